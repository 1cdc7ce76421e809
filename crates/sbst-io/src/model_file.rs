use std::path::Path;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::{ReadError, WriteError, read_text, write_atomically};

/// The name and version of a stored format.
///
/// ```
/// const FORMAT: sbst_io::Format = sbst_io::Format { name: "weights", version: 1 };
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("model.json");
/// FORMAT.save(&path, &[0.5, 2.0])?;
/// assert_eq!(FORMAT.load::<Vec<f64>>(&path)?, [0.5, 2.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Format<'a> {
    /// What such a file is called, such as `tuning-gain model`.
    pub name: &'a str,
    /// The version that this release writes and reads.
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
struct Stored<Model> {
    format: String,
    version: u32,
    model: Model,
}

impl Format<'_> {
    /// Writes `model` as JSON with [`write_atomically`].
    pub fn save(self, path: impl AsRef<Path>, model: &impl Serialize) -> Result<(), WriteError> {
        let stored = Stored { format: self.name.into(), version: self.version, model };
        let json = serde_json::to_vec(&stored)
            .map_err(|error| WriteError { path: path.as_ref().to_owned(), cause: error.into() })?;
        write_atomically(path, &json)
    }

    /// The model that [`save`](Self::save) wrote.
    pub fn load<Model: DeserializeOwned>(self, path: impl AsRef<Path>) -> Result<Model, ReadError> {
        let (text, path) = (read_text(&path)?, path.as_ref());
        let not_whole =
            |error| ReadError::invalid(path, format!("it is not a whole {} ({error})", self.name));
        let head: Stored<IgnoredAny> = serde_json::from_str(&text).map_err(not_whole)?;
        self.check(path, Format { name: &head.format, version: head.version })?;
        Ok(serde_json::from_str::<Stored<Model>>(&text).map_err(not_whole)?.model)
    }

    /// Refuses a file of another kind, or one that a later release wrote.
    pub fn check(self, path: &Path, found: Format<'_>) -> Result<(), ReadError> {
        let problem = if found.name != self.name {
            format!("it holds no {}", self.name)
        } else if found.version != self.version {
            let (found, own) = (found.version, self.version);
            format!("format version {found} needs a newer release; this one reads {own}")
        } else {
            return Ok(());
        };
        Err(ReadError::invalid(path, problem))
    }
}
