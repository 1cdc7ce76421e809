use std::path::Path;

use sbst_io::{Format, model_file};

use crate::{Model, Result};

const FORMAT: Format = Format::new("isa-pilot model", &[]);

impl Model {
    /// Writes the model as JSON. A kill leaves the old file or the new one.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(model_file::save(FORMAT, path, self)?)
    }

    /// The model that [`save`](Self::save) wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(model_file::load(FORMAT, path)?)
    }
}
