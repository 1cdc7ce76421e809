//! The folder that an analysis is written to.

use std::fs;
use std::path::{Path, PathBuf};

use sbst_io::OutputFolder;

use super::matilda::table_names;
use crate::{Analysis, Dataset, Error, Instances, Model, Result};

const REPORT: &str = "report.html";

const TABLES: OutputFolder = OutputFolder {
    manifest: ".sbst-isa",
    format: sbst_traits::Format::new("sbst isa", &[]),
    is_shared: true,
    recognize: unlisted_tables,
};
const EVERYTHING: OutputFolder = OutputFolder { recognize: all_unlisted, ..TABLES };

impl Analysis {
    /// The name of the model's file in a folder of output.
    pub const MODEL_FILE: &str = "model.json";

    /// Writes MATILDA's CSV files into `folder`, which is made if need be.
    ///
    /// They replace the whole output of an earlier analysis there, as [`sbst_io::OutputFolder`]
    /// describes. Other files stay, and it is an error if one of them is in the way.
    pub fn write_tables(&self, folder: impl AsRef<Path>) -> Result<()> {
        replace(TABLES, folder.as_ref(), |new| self.put_tables(new))
    }

    /// As [`write_tables`](Self::write_tables), with `model.json` and `report.html`.
    #[cfg(feature = "report")]
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        replace(EVERYTHING, folder.as_ref(), |new| {
            self.put_tables(new)?;
            self.model.save(new.join(Self::MODEL_FILE))?;
            Ok(sbst_io::write_atomically(new.join(REPORT), self.report().to_html().as_bytes())?)
        })
    }

    /// Fails if `folder` has a file that is in the way of the tables, the model or the page of an
    /// analysis of `data`. Call it before long work.
    pub fn check_output(folder: impl AsRef<Path>, data: &Dataset) -> Result<()> {
        let mut names = table_names(data.performance.names());
        names.extend([Self::MODEL_FILE, REPORT].map(PathBuf::from));
        Ok(EVERYTHING.check(folder.as_ref(), &names)?)
    }
}

/// An error names the file's place in `folder`, since the place where it was put together is gone.
fn replace(
    kind: OutputFolder,
    folder: &Path,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<()> {
    let mut written = kind.write(folder, fill);
    if let Err(Error::Write(error)) = &mut written {
        error.path = folder.join(error.path.file_name().unwrap_or_default());
    }
    written
}

/// The tables that release 0.1 wrote, which kept no manifest. MATILDA's own have the same names and
/// headers, but it writes no `recommended.csv`.
fn unlisted_tables(folder: &Path) -> Vec<PathBuf> {
    let starts_with = |name: &Path, header: &str| {
        fs::read_to_string(folder.join(name)).is_ok_and(|text| text.starts_with(header))
    };
    if !starts_with("recommended.csv".as_ref(), "Row,Technique\n") {
        return Vec::new();
    }
    let footprints = Instances::read(folder.join("footprint_performance.csv"));
    let mut names = table_names(&footprints.map(|table| table.names).unwrap_or_default());
    names.retain(|name| starts_with(name, "Row,"));
    names
}

/// Those tables, and the model and the page that were written with them.
// Inlined so that only a program that writes a folder compiles the reading of a model.
#[inline]
fn all_unlisted(folder: &Path) -> Vec<PathBuf> {
    let mut names = unlisted_tables(folder);
    if names.is_empty() {
        return names;
    }
    if Model::load(folder.join(Analysis::MODEL_FILE)).is_ok() {
        names.push(Analysis::MODEL_FILE.into());
    }
    let page = fs::read_to_string(folder.join(REPORT)).unwrap_or_default();
    if page.contains("<title>Instance space</title>") {
        names.push(REPORT.into());
    }
    names
}
