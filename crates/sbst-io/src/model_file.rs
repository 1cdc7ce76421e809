//! A model stored as one JSON object, with the name and version of its [`Format`].
//!
//! The format's upgrades get the JSON of the model alone.
//!
//! ```
//! use sbst_io::{Format, model_file};
//!
//! const FIRST: Format = Format::new("weights", &[]);
//! const SECOND: Format = Format::new("weights", &[|weight| Ok(format!("[{weight}]"))]);
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("model.json");
//! model_file::save(FIRST, &path, &0.5)?;
//! assert_eq!(model_file::load::<Vec<f64>>(SECOND, &path)?, [0.5]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::path::Path;

use sbst_traits::Format;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{ReadError, WriteError, read_text, write_atomically};

#[derive(Serialize, Deserialize)]
struct Stored<Model> {
    format: String,
    version: u32,
    model: Model,
}

/// Writes `model` with [`write_atomically`].
pub fn save(
    format: Format,
    path: impl AsRef<Path>,
    model: &impl Serialize,
) -> Result<(), WriteError> {
    let stored = Stored { format: format.name().into(), version: format.version(), model };
    let json = serde_json::to_vec(&stored)
        .map_err(|error| WriteError { path: path.as_ref().to_owned(), cause: error.into() })?;
    write_atomically(path, &json)
}

/// The model that [`save`] wrote, in this or an earlier version. Fails for a damaged file, one of
/// another format, and one that a later release wrote.
pub fn load<Model: DeserializeOwned>(
    format: Format,
    path: impl AsRef<Path>,
) -> Result<Model, ReadError> {
    let (text, path) = (read_text(&path)?, path.as_ref());
    let not_whole =
        |error| ReadError::invalid(path, format!("it is not a whole {} ({error})", format.name()));
    let stored: Stored<&RawValue> = serde_json::from_str(&text).map_err(not_whole)?;
    let model = format
        .check_name(&stored.format)
        .and_then(|()| format.open(stored.version, stored.model.get()));
    let model = model.map_err(|error| ReadError::invalid(path, error.to_string()))?;
    serde_json::from_str(&model).map_err(not_whole)
}
