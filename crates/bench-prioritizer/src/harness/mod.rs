//! What benchmark harnesses write, recognised from the content.
//!
//! ```
//! # use bench_prioritizer::harness::Results;
//! let output = "pkg: demo\nBenchmarkSort-8  1000  120 ns/op\nBenchmarkSort-8  1000  124 ns/op\n";
//! let results = Results::parse(output, "go test")?;
//! let sort = results.get("demo.BenchmarkSort-8").unwrap();
//! assert_eq!((sort.mean(), sort.forks.len()), (Some(122.0), 2));
//! # Ok::<(), bench_prioritizer::Error>(())
//! ```

mod criterion;
mod family;
mod folder;
mod go;
mod google;
mod hyperfine;
pub(crate) mod jmh;
mod json;
mod libtest;
mod pytest;
mod sample;
mod tables;

use std::io::{self, ErrorKind};
use std::path::Path;

use sbst_io::{Names, ReadError, read_text};
use serde::{Deserialize, Serialize};

pub use self::family::spread_coverage;
pub(crate) use self::family::{families, spread_failures};
pub use self::sample::{Fork, Sample};
use crate::{Measurement, Result};

const FORMATS: &str = "JMH JSON or CSV (`-rf json`), Criterion's folder or output, libtest bench \
                       output, Google Benchmark JSON, `go test -bench` output, pytest-benchmark \
                       JSON, hyperfine JSON, `pa` CSV, or a table with `benchmark` and `value`";

/// One run of a suite: a [`Sample`] for each benchmark, in the order in which they came.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(into = "Vec<Sample>", from = "Vec<Sample>")]
pub struct Results {
    names: Names,
    samples: Vec<Sample>,
}

impl Results {
    /// Reads a result file, or all result files under a folder.
    ///
    /// A benchmark that several files hold gets the forks of all, so a folder of repeated runs
    /// makes one sample of several processes. A run without any benchmark is an error.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_baseline(path, criterion::LATEST)
    }

    /// As [`Results::read`], taking what Criterion stored under `--save-baseline NAME`.
    pub fn read_baseline(path: impl AsRef<Path>, baseline: &str) -> Result<Self> {
        let path = path.as_ref();
        if path.is_dir() {
            Ok(folder::read(path, baseline)?)
        } else {
            Self::parse(&read_text(path)?, path)
        }
    }

    /// Reads the text of a result file, or what a harness printed. Errors call it `name`.
    pub fn parse(text: &str, name: impl AsRef<Path>) -> Result<Self> {
        let path = name.as_ref();
        Ok(recognise(text, path)?.ok_or_else(|| no_results(path))?)
    }

    /// The samples.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// The sample of one benchmark.
    pub fn get(&self, benchmark: &str) -> Option<&Sample> {
        self.names.find(benchmark).map(|index| &self.samples[index])
    }

    /// The samples as rows of a [`History`](crate::History).
    pub fn measurements(&self) -> Vec<Measurement> {
        self.samples.iter().map(Sample::measurement).collect()
    }

    /// Adds a sample, or its forks if the benchmark is here already.
    pub fn add(&mut self, sample: Sample) {
        match self.samples.get_mut(self.names.intern(&sample.benchmark)) {
            Some(known) => known.absorb(sample),
            None => self.samples.push(sample),
        }
    }
}

impl Extend<Sample> for Results {
    fn extend<I: IntoIterator<Item = Sample>>(&mut self, samples: I) {
        samples.into_iter().for_each(|sample| self.add(sample));
    }
}

impl FromIterator<Sample> for Results {
    fn from_iter<I: IntoIterator<Item = Sample>>(samples: I) -> Self {
        let mut results = Self::default();
        results.extend(samples);
        results
    }
}

impl IntoIterator for Results {
    type Item = Sample;
    type IntoIter = std::vec::IntoIter<Sample>;

    fn into_iter(self) -> Self::IntoIter {
        self.samples.into_iter()
    }
}

impl From<Vec<Sample>> for Results {
    fn from(samples: Vec<Sample>) -> Self {
        samples.into_iter().collect()
    }
}

impl From<Results> for Vec<Sample> {
    fn from(results: Results) -> Self {
        results.samples
    }
}

/// `None` if no format finds a benchmark, and an error if a known format is broken.
pub(crate) fn recognise(text: &str, path: &Path) -> Result<Option<Results>, ReadError> {
    type Parser = fn(&str, &Path) -> Result<Results, ReadError>;
    let parsers: [Parser; 5] =
        [json::parse, tables::parse, go::parse, libtest::parse, criterion::parse_output];
    for parse in parsers {
        let results = parse(text, path)?;
        if !results.samples.is_empty() {
            return Ok(Some(results));
        }
    }
    Ok(None)
}

pub(crate) fn no_results(path: &Path) -> ReadError {
    invalid(path, format!("it holds no benchmark results; give {FORMATS}"))
}

fn invalid(path: &Path, problem: String) -> ReadError {
    ReadError::io(path, io::Error::new(ErrorKind::InvalidData, problem))
}

/// The lines with their numbers, whether LF, CRLF or CR ends them.
fn numbered_lines(text: &str) -> impl Iterator<Item = (u64, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}
