//! The tests, and what is known of them.

use std::fmt;

use foldhash::HashSet;
use sbst_io::{Coverage, Names};
use sbst_traits::require;
use serde::{Deserialize, Serialize};

use crate::search::Sets;
use crate::{Error, Result};

pub(crate) const COSTS: std::ops::RangeInclusive<f64> = 0.0..=1e30;

/// One test, or a group that is only ever run whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Test {
    /// Its name, which no other test has.
    pub name: String,
    /// What running it costs, in any unit.
    pub cost: f64,
    /// The share of its past runs that failed, or 1 for a test that has found a fault.
    pub failure_rate: f64,
    /// Why it must run whatever it costs, if it must.
    pub required: Option<Required>,
    /// Whether its last run was skipped or expected to fail.
    #[serde(skip)]
    pub(crate) cannot_fail: bool,
}

impl Test {
    /// A test that has never failed and need not run.
    pub fn new(name: impl Into<String>, cost: f64) -> Self {
        Self { name: name.into(), cost, failure_rate: 0.0, required: None, cannot_fail: false }
    }

    /// Sets the failure rate, from 0 to 1.
    #[must_use]
    pub fn failure_rate(self, failure_rate: f64) -> Self {
        Self { failure_rate, ..self }
    }

    /// Puts the test in every selection.
    #[must_use]
    pub fn required(self, why: Required) -> Self {
        Self { required: Some(why), ..self }
    }
}

/// Why a test must run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Required {
    /// It failed when it last ran.
    FailedLastTime,
    /// It has no recorded run.
    New,
    /// What it covers is unknown.
    NoCoverage,
    /// You said so.
    Always,
    /// No report says how long it takes.
    NoCost,
    /// It was skipped or expected to fail, but covers a change, after which that may be different.
    SkippedBeforeChange,
    /// Its file starts processes, whose code the coverage may lack.
    StartsProcesses,
}

impl fmt::Display for Required {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FailedLastTime => "it failed last time",
            Self::New => "it is new",
            Self::NoCoverage => "it has no coverage data",
            Self::Always => "it always runs",
            Self::NoCost => "it has no recorded time",
            Self::SkippedBeforeChange => "it was skipped last time, but covers the change",
            Self::StartsProcesses => "it may run the change in a child process",
        })
    }
}

/// Tests with their costs, and the elements and faults that each one covers.
///
/// An element is whatever you measure: a line, a branch, a method, a requirement.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Suite {
    pub(crate) tests: Vec<Test>,
    #[serde(skip)]
    names: Names,
    pub(crate) elements: Incidence,
    pub(crate) faults: Incidence,
}

/// Named things, and which of them each test has.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Incidence {
    pub names: Names,
    pub sets: Sets,
}

impl Incidence {
    pub fn new<'a>(names: Names, lists: impl Iterator<Item = &'a [u32]> + Clone) -> Self {
        let mut sets = Sets::with_capacity(0, lists.clone().map(<[u32]>::len).sum());
        lists.for_each(|list| sets.push(list));
        Self { names, sets }
    }

    /// Takes out the things that are marked, and numbers the others anew.
    pub fn remove(&mut self, is_marked: &[bool]) {
        if !is_marked.contains(&true) {
            return;
        }
        let (mut names, mut sets) = (Names::default(), Sets::default());
        let number =
            |(name, is_marked): (_, &bool)| (!is_marked).then(|| names.intern(name) as u32);
        let numbers: Vec<_> = self.names.iter().zip(is_marked).map(number).collect();
        for own in self.sets.iter() {
            sets.push(&own.iter().filter_map(|&old| numbers[old as usize]).collect::<Vec<_>>());
        }
        *self = Self { names, sets };
    }

    /// Leaves a test that cannot fail only what no other test has, so that it replaces none.
    pub fn discount(&mut self, tests: &[Test]) {
        let mut is_checked = vec![false; self.names.len()];
        for (own, _) in self.sets.iter().zip(tests).filter(|(_, test)| !test.cannot_fail) {
            own.iter().for_each(|&thing| is_checked[thing as usize] = true);
        }
        let mut sets = Sets::default();
        for (own, test) in self.sets.iter().zip(tests) {
            let counts = |thing: &u32| !test.cannot_fail || !is_checked[*thing as usize];
            sets.push(&own.iter().copied().filter(counts).collect::<Vec<_>>());
        }
        self.sets = sets;
    }
}

impl Suite {
    /// A suite without coverage. Names must differ, and costs must not be negative.
    pub fn new(tests: impl IntoIterator<Item = Test>) -> Result<Self> {
        let tests: Vec<_> = tests.into_iter().collect();
        let mut names = Names::default();
        for (index, Test { name, cost, failure_rate, .. }) in tests.iter().enumerate() {
            if names.intern(name) != index {
                return Err(Error::DuplicateTest(name.clone()));
            } else if !COSTS.contains(cost) {
                return Err(Error::Cost { test: name.clone(), cost: *cost });
            } else if !(0.0..=1.0).contains(failure_rate) {
                return Err(Error::FailureRate { test: name.clone(), rate: *failure_rate });
            }
        }
        if tests.is_empty() {
            return Err(Error::NoTests);
        }
        let none = Incidence::new(Names::default(), tests.iter().map(|_| &[][..]));
        Ok(Self { tests, names, elements: none.clone(), faults: none })
    }

    /// Sets what each test covers. A test that `coverage` does not list must then always run.
    pub fn with_coverage(mut self, coverage: &Coverage) -> Result<Self> {
        self.elements = self.incidence(coverage, "the coverage")?;
        for test in self.tests.iter_mut().filter(|test| coverage.covered_by(&test.name).is_none()) {
            test.required.get_or_insert(Required::NoCoverage);
        }
        Ok(self)
    }

    /// Sets what each test covers, in the order of the tests. The elements are the numbers below
    /// `count`, and some test must cover each of them.
    pub fn with_numbered_coverage(
        mut self,
        count: u32,
        coverage: impl IntoIterator<Item: AsRef<[u32]>>,
    ) -> Result<Self> {
        let (mut sets, mut sorted) = (Sets::default(), Vec::new());
        for list in coverage {
            let mut list = list.as_ref();
            if !list.is_sorted_by(|a, b| a < b) {
                list.clone_into(&mut sorted);
                sorted.sort_unstable();
                sorted.dedup();
                list = &sorted;
            }
            if let Some(&last) = list.last() {
                require(last < count, "an element's number", last, "below the count of elements")?;
            }
            sets.push(list);
        }
        let (lists, tests) = (sets.len(), self.tests.len());
        require(lists == tests, "the number of coverage lists", lists, "the number of tests")?;
        if let Some(element) = sets.counts(count as usize).iter().position(|&tests| tests == 0) {
            return Err(Error::Uncovered(element.to_string()));
        }
        self.elements = Incidence { names: Names::default(), sets };
        (0..count).for_each(|element| _ = self.elements.names.intern(&element.to_string()));
        Ok(self)
    }

    /// Sets which past faults each test finds. Distinct faults then count instead of failure rates,
    /// and the cheapest suite finds them all.
    pub fn with_faults(mut self, faults: &Coverage) -> Result<Self> {
        self.faults = self.incidence(faults, "the fault matrix")?;
        Ok(self)
    }

    /// The tests, in the order given.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// The place in [`Suite::tests`] of the test of this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.find(name)
    }

    /// The names of the elements.
    pub fn elements(&self) -> &Names {
        &self.elements.names
    }

    /// The numbers in [`Suite::elements`] of what the test at this place covers, ascending.
    pub fn covered_by(&self, test: usize) -> Option<&[u32]> {
        (test < self.tests.len()).then(|| &self.elements.sets[test as u32])
    }

    /// Keeps the tests that cannot fail from standing in for others. Those that cover one of the
    /// `changed` elements still run.
    pub(crate) fn discount_tests_that_cannot_fail(&mut self, changed: &[String]) {
        let changed: HashSet<_> =
            changed.iter().filter_map(|name| self.elements().find(name)).collect();
        for (test, own) in self.tests.iter_mut().zip(self.elements.sets.iter()) {
            if test.cannot_fail && own.iter().any(|&element| changed.contains(&(element as usize)))
            {
                test.required.get_or_insert(Required::SkippedBeforeChange);
            }
        }
        self.elements.discount(&self.tests);
        self.faults.discount(&self.tests);
    }

    fn incidence(&self, coverage: &Coverage, place: &'static str) -> Result<Incidence> {
        if let Some(test) = coverage.tests().iter().find(|test| self.find(test).is_none()) {
            return Err(Error::UnknownTest { test: test.to_owned(), place });
        }
        let lists = self.tests.iter().map(|t| coverage.covered_by(&t.name).unwrap_or_default());
        Ok(Incidence::new(coverage.units().clone(), lists))
    }
}

#[derive(Deserialize)]
struct Unchecked {
    tests: Vec<Test>,
    elements: Incidence,
    faults: Incidence,
}

impl TryFrom<Unchecked> for Suite {
    type Error = Error;

    fn try_from(Unchecked { tests, elements, faults }: Unchecked) -> Result<Self> {
        for Incidence { names, sets } in [&elements, &faults] {
            let fits = sets.len() == tests.len() && sets.iter().all(|set| names.has_ascending(set));
            require(fits, "a stored suite", "damaged", "whole")?;
        }
        Ok(Self { elements, faults, ..Self::new(tests)? })
    }
}
