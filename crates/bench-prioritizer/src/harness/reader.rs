//! From files and text to results.

use std::path::Path;

use sbst_io::{ReadError, read_text};

use super::{Reading, Results, cargo, catch2, criterion, folder, go, jmh_console, json, tables};
use crate::{OtherColumns, Result};

const FORMATS: &str = "JMH JSON, CSV or output, Criterion's folder or output, libtest bench \
                       output, Google Benchmark JSON, `go test -bench` output, pytest-benchmark \
                       JSON, hyperfine, BenchmarkDotNet or vitest JSON, Catch2 output, \
                       `[{name, unit, value}]`, `pa` CSV, or a table with `benchmark` and `value`";

/// How to read results, where [`Results::read`] is not enough.
///
/// ```
/// # use bench_prioritizer::{OtherColumns, harness::Reader};
/// let columns = OtherColumns { name_by: vec!["size".into()], ..OtherColumns::default() };
/// let reader = Reader { columns, ..Reader::default() };
/// let results = reader.parse("benchmark,size,value\nsort,10,1\nsort,99,7\n", "a table")?;
/// assert_eq!(results.get("sort(size=99)").unwrap().mean(), Some(7.0));
/// # Ok::<(), bench_prioritizer::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reader {
    /// Take what Criterion stored under `--save-baseline NAME`, and not its latest run.
    pub baseline: Option<String>,
    /// What the other columns of a plain table mean.
    pub columns: OtherColumns,
}

impl Reader {
    /// Reads files and folders as one run. Each must hold a benchmark or a failure.
    pub fn read(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Results> {
        let mut reading = Reading::default();
        for path in paths {
            let path = path.as_ref();
            reading.append(match path.is_dir() {
                true => folder::read(path, self)?,
                false => self.require(&read_text(path)?, path)?,
            });
        }
        Ok(reading.finish())
    }

    /// Reads the text of a result file, or what a harness printed. Errors call it `name`.
    pub fn parse(&self, text: &str, name: impl AsRef<Path>) -> Result<Results> {
        Ok(self.require(text, name.as_ref())?.finish())
    }

    pub(super) fn baseline(&self) -> &str {
        self.baseline.as_deref().unwrap_or(criterion::LATEST)
    }

    fn require(&self, text: &str, path: &Path) -> Result<Reading> {
        let reading = self.recognise(text, path)?;
        if reading.is_empty() { Err(no_results(path).into()) } else { Ok(reading) }
    }

    /// The reading is empty if no format finds anything. A known format that is broken is an error.
    pub(crate) fn recognise(&self, text: &str, path: &Path) -> Result<Reading> {
        let reading = json::parse(text, path)?;
        if !reading.is_empty() || reading.has_skips {
            return Ok(reading);
        }
        if let Some(reading) = tables::parse(text, path, &self.columns)? {
            return Ok(reading);
        }
        // One log may hold the output of several.
        let mut reading = go::parse(text, path)?;
        reading.append(cargo::parse(text, path)?);
        reading.append(catch2::parse(text, path)?);
        reading.append(jmh_console::parse(text, path)?);
        Ok(reading)
    }
}

pub(crate) fn no_results(path: &Path) -> ReadError {
    ReadError::invalid(path, format!("it holds no benchmark results; give {FORMATS}"))
}
