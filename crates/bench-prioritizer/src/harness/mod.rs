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

pub(crate) mod action;
mod cargo;
mod catch2;
pub(crate) mod columns;
mod criterion;
mod dotnet;
mod family;
mod folder;
mod go;
mod google;
mod hyperfine;
pub(crate) mod jmh;
mod jmh_console;
pub(crate) mod json;
mod libtest;
mod pytest;
mod reader;
mod reading;
mod sample;
mod tables;
mod vitest;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use sbst_io::Names;
use serde::{Deserialize, Serialize};

pub(crate) use self::criterion::cut_id;
pub use self::family::spread_coverage;
pub(crate) use self::family::{families, spread_failures};
pub use self::reader::Reader;
pub(crate) use self::reader::no_results;
use self::reading::{Identity, Occurrences, Reading};
pub use self::sample::{Fork, Sample};
use crate::{Measurement, Result};

const NO_RESULT: &str = "it started and gave no result";

/// One run of a suite: a [`Sample`] for each benchmark, in the order in which they came.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(into = "Stored", from = "Stored")]
pub struct Results {
    names: Names,
    samples: Vec<Sample>,
    /// By the names of the samples whose harness says more than a name.
    identities: HashMap<String, Identity>,
    failures: Vec<String>,
    /// Whether the format leaves out a benchmark that fails.
    pub(crate) hides_failures: bool,
}

/// Results as serde sees them.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Samples(Vec<Sample>),
    Failed { samples: Vec<Sample>, failures: Vec<String> },
}

impl Results {
    /// Reads a result file, or all result files under a folder.
    ///
    /// A benchmark that several files hold gets the forks of all, so a folder of repeated runs
    /// makes one sample of several processes. A run without any benchmark is an error.
    /// [`Reader`] has the options.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Reader::default().read([path])
    }

    /// Reads the text of a result file, or what a harness printed. Errors call it `name`.
    pub fn parse(text: &str, name: impl AsRef<Path>) -> Result<Self> {
        Reader::default().parse(text, name)
    }

    /// The samples.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// What went wrong outside any one benchmark, such as a package that did not build.
    pub fn failures(&self) -> &[String] {
        &self.failures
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

    pub(crate) fn names(&self) -> &Names {
        &self.names
    }

    /// The run with the `known` names of its benchmarks, which may have had namesakes there.
    pub(crate) fn named_like(&self, known: &Names) -> Cow<'_, Self> {
        let other_name = |sample: &Sample| {
            let name = self.identities.get(&sample.benchmark)?.known_name(known)?;
            self.get(&name).is_none().then_some(name)
        };
        if self.samples.iter().all(|sample| other_name(sample).is_none()) {
            return Cow::Borrowed(self);
        }
        Cow::Owned(self.with_samples(self.samples.iter().map(|sample| match other_name(sample) {
            Some(benchmark) => Sample { benchmark, ..sample.clone() },
            None => sample.clone(),
        })))
    }

    /// The same run with other samples.
    fn with_samples(&self, samples: impl IntoIterator<Item = Sample>) -> Self {
        let (failures, hides_failures) = (self.failures.clone(), self.hides_failures);
        Self { failures, hides_failures, ..samples.into_iter().collect() }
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

impl From<Stored> for Results {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Samples(samples) => Self::from_iter(samples),
            Stored::Failed { samples, failures } => Self { failures, ..Self::from_iter(samples) },
        }
    }
}

impl From<Results> for Stored {
    fn from(Results { samples, failures, .. }: Results) -> Self {
        if failures.is_empty() {
            Self::Samples(samples)
        } else {
            Self::Failed { samples, failures }
        }
    }
}

/// Half a step of a number's last digit.
fn rounding_of(number: &str) -> f64 {
    let decimals = number.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    0.5 * 0.1_f64.powi(decimals as i32)
}

/// The lines with their numbers, whether LF, CRLF or CR ends them.
fn numbered_lines(text: &str) -> impl Iterator<Item = (u64, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}
