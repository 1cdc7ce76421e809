mod cobertura;
mod contexts;
mod form;
mod go;
mod jacoco;
mod lcov;
mod list;
mod matrix;
mod numbered;
mod pairs;
mod patch;
mod plain;
mod reports;
mod source;
mod xml;

use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::pairs::COST_COLUMNS;
pub use self::patch::{Edit, Patch, Side};
pub use self::source::{Granularity, Outline};
use crate::{Names, ReadError};

/// In stored places, these stand for a unit's number.
const OUTSIDE_TESTS: usize = usize::MAX;
/// Only coverage that the first version stored has these.
const DECLARATIONS: usize = usize::MAX - 1;
const FIXTURE: usize = usize::MAX - 2;

/// Stands between a unit's name and its module, where another module has a file of the same path.
const IN_MODULE: &str = " in module ";

/// What a report shows some lines of a source file to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The unit of this number.
    Unit(usize),
    /// Code that ran outside any test, as on import.
    OutsideTests,
    /// Constants, types and signatures, which have no code of their own.
    Declarations,
    /// Code that ran while a test was set up or torn down.
    Fixture,
}

/// Which units of code each test or benchmark covers. A unit is any name: a method, a line, a file.
///
/// ```
/// # use sbst_io::Coverage;
/// let coverage = Coverage::from_iter([("parse", ["lex", "tree"]), ("print", ["tree", "out"])]);
/// assert_eq!(coverage.covered_by("print"), Some(&[1, 2][..]));
/// assert_eq!(&coverage.units()[2], "out");
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Coverage {
    tests: Names,
    units: Names,
    covered: Vec<Vec<u32>>,
    /// The source files of JaCoCo and LCOV reports, and where each has its units.
    files: Names,
    places: Vec<Vec<(usize, source::Span)>>,
    outlines: Vec<Outline>,
    may_have_only_first_tests: bool,
}

impl Coverage {
    /// Reads a table with the columns `benchmark` (or `test`), `unit` and perhaps `hits`, a
    /// [matrix](Coverage::read_matrix), or a list in which each
    /// line has a name and then its units, separated by tabs or, in a file without tabs, by spaces.
    ///
    /// It also reads JaCoCo XML, LCOV and Go profiles, by method: one report, or a folder of them, in
    /// which Cobertura XML may be too. A test is
    /// named by LCOV's `TN`, or else by its report's path in the folder, without the extension.
    /// And it reads coverage.py's JSON report with contexts, by line.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::read_by(path, Granularity::default())
    }

    /// As [`Coverage::read`], with a choice of what a unit of a report is.
    pub fn read_by(path: impl AsRef<Path>, granularity: Granularity) -> Result<Self, ReadError> {
        reports::read(path.as_ref(), granularity)
    }

    /// The tests or benchmarks.
    pub fn tests(&self) -> &Names {
        &self.tests
    }

    /// The units that any of them covers.
    pub fn units(&self) -> &Names {
        &self.units
    }

    /// The numbers in [`Coverage::units`] of what `test` covers, ascending.
    /// `None` if the test is not listed.
    pub fn covered_by(&self, test: &str) -> Option<&[u32]> {
        self.tests.find(test).map(|test| &self.covered[test][..])
    }

    /// Whether a tool measured it. A test without any unit may then have failed to be recorded.
    pub fn is_from_reports(&self) -> bool {
        !self.files.is_empty()
    }

    /// The source files that the reports name.
    pub fn files(&self) -> &Names {
        &self.files
    }

    /// What is known of the lines of the file with this number in [`Coverage::files`].
    pub fn places(&self, file: usize) -> impl Iterator<Item = (Place, RangeInclusive<u32>)> {
        self.places.get(file).into_iter().flatten().map(|(unit, lines)| match *unit {
            OUTSIDE_TESTS => (Place::OutsideTests, lines.clone()),
            DECLARATIONS => (Place::Declarations, lines.clone()),
            FIXTURE => (Place::Fixture, lines.clone()),
            unit => (Place::Unit(unit), lines.clone()),
        })
    }

    /// Where the file with this number has code, if that is known.
    pub fn outline(&self, file: usize) -> Option<&Outline> {
        self.outlines.get(file)
    }

    /// Whether it may name only the first test that ran each line, as coverage.py does with its
    /// `sysmon` core. The sign of that is that no line has two tests.
    pub fn may_have_only_first_tests(&self) -> bool {
        self.may_have_only_first_tests
    }

    /// A unit's name without the module that tells it from its namesakes.
    pub fn without_module(unit: &str) -> &str {
        unit.split_once(IN_MODULE).map_or(unit, |(name, _)| name)
    }

    /// The list of `test`, which is added if it is new, and the names of the units.
    fn entry(&mut self, test: &str) -> (&mut Vec<u32>, &mut Names) {
        let test = self.tests.intern(test);
        self.covered.resize_with(self.tests.len(), Vec::new);
        (&mut self.covered[test], &mut self.units)
    }
}

impl<T: AsRef<str>, U: IntoIterator<Item: AsRef<str>>> FromIterator<(T, U)> for Coverage {
    fn from_iter<I: IntoIterator<Item = (T, U)>>(tests: I) -> Self {
        let mut builder = CoverageBuilder::default();
        tests.into_iter().for_each(|(test, units)| builder.add(test.as_ref(), units));
        builder.finish()
    }
}

#[derive(Deserialize)]
struct Unchecked {
    tests: Names,
    units: Names,
    covered: Vec<Vec<u32>>,
    files: Names,
    places: Vec<Vec<(usize, source::Span)>>,
    #[serde(default)]
    outlines: Vec<Outline>,
    #[serde(default)]
    may_have_only_first_tests: bool,
}

impl TryFrom<Unchecked> for Coverage {
    type Error = &'static str;

    fn try_from(
        Unchecked { tests, units, covered, files, places, outlines, may_have_only_first_tests }: Unchecked,
    ) -> Result<Self, Self::Error> {
        let is_whole = (covered.len(), places.len()) == (tests.len(), files.len())
            && covered.iter().all(|list| units.has_ascending(list))
            && places.iter().flatten().all(|&(unit, _)| unit < units.len() || unit >= FIXTURE);
        is_whole
            .then_some(Self {
                tests,
                units,
                covered,
                files,
                places,
                outlines,
                may_have_only_first_tests,
            })
            .ok_or("the coverage is damaged")
    }
}

/// Collects [`Coverage`] in any order, with repeats.
#[derive(Debug, Default)]
pub struct CoverageBuilder {
    coverage: Coverage,
    numbered: numbered::Numbered,
    /// For each of the coverage's files, the modules that have one of that path.
    modules: Vec<Vec<String>>,
}

impl CoverageBuilder {
    /// Notes that `test` covers `units`, of which there may be none.
    pub fn add(&mut self, test: &str, units: impl IntoIterator<Item: AsRef<str>>) {
        let (covered, names) = self.coverage.entry(test);
        covered.extend(units.into_iter().map(|unit| self.numbered.intern(names, unit.as_ref())));
    }

    /// The coverage, with each unit once for each test.
    pub fn finish(mut self) -> Coverage {
        let mut bits = vec![0; self.coverage.units.len().div_ceil(64)];
        for units in &mut self.coverage.covered {
            if bits.len() <= units.len() {
                sort_dense(units, &mut bits);
            } else {
                units.sort_unstable();
                units.dedup();
            }
            units.shrink_to_fit();
        }
        self.coverage
    }
}

/// Sorts and removes repeats through a bit for each unit. The `bits` are clear before and after.
fn sort_dense(units: &mut Vec<u32>, bits: &mut [u64]) {
    units.drain(..).for_each(|unit| bits[unit as usize / 64] |= 1 << (unit % 64));
    for (first, word) in (0..).step_by(64).zip(bits) {
        let mut left = std::mem::take(word);
        units.extend((0..left.count_ones()).map(|_| {
            let unit = first + left.trailing_zeros();
            left &= left - 1;
            unit
        }));
    }
}
