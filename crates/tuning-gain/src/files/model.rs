use std::path::Path;

use sbst_io::Format;

use crate::Result;
use crate::ranking::GainModel;

const FORMAT: Format = Format { name: "tuning-gain model", version: 1 };

impl GainModel {
    /// Writes the model as JSON. A kill leaves the old file or the new one.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(FORMAT.save(path, self)?)
    }

    /// The model that [`save`](Self::save) wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(FORMAT.load(path)?)
    }
}
