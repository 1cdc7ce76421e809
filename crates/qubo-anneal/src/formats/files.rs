//! Models and samples in files. A file that is read may be gzipped, and hold up to 1 GiB.

use std::io;
use std::path::Path;

use sbst_io::{ReadError, read_text, write_atomically};

use super::{from_json, to_json};
use crate::{Error, Format, Model, SampleSet, Vartype};

impl Model {
    /// Reads a file in any [`Format`]. An error names the file and the line.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::read_with_format(path)?.0)
    }

    /// The same, with the format that the file was in.
    pub fn read_with_format(path: impl AsRef<Path>) -> Result<(Self, Format), Error> {
        read(path.as_ref(), |text| {
            let format = Format::of(text);
            Ok((format.parse(text)?, format))
        })
    }

    /// Reads a file whose variables are of this type, as [`Format::parse_as`] does.
    pub fn read_as(path: impl AsRef<Path>, vartype: Vartype) -> Result<Self, Error> {
        read(path.as_ref(), |text| Format::of(text).parse_as(text, vartype))
    }

    /// Writes a file, replacing any old one in one step.
    pub fn write(&self, path: impl AsRef<Path>, format: Format) -> Result<(), Error> {
        Ok(write_atomically(path.as_ref(), format.to_text(self)?.as_bytes())?)
    }
}

impl SampleSet {
    /// Reads dimod's `SampleSet` JSON. The energies are the file's; see [`rescored`](Self::rescored).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        read(path.as_ref(), from_json)
    }

    /// Writes dimod's `SampleSet` JSON, replacing any old file in one step.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(write_atomically(path.as_ref(), to_json(self).as_bytes())?)
    }
}

fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, Error>) -> Result<T, Error> {
    parse(&read_text(path)?).map_err(|error| match error {
        Error::Syntax { line, problem } => ReadError::line(path, line, problem).into(),
        other => ReadError::io(path, io::Error::other(other.to_string())).into(),
    })
}
