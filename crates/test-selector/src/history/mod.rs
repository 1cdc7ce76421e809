//! An order of tests from their past runs alone.

mod learner;
mod likeness;
mod order;
mod past;
#[cfg(test)]
mod tests;

use core_metrics::stats::median;
use itertools::Itertools;
use sbst_io::Names;

use self::learner::{Evidence, Example, Learner};
use self::likeness::Likeness;
pub use self::order::{Order, Ranked};
pub use self::past::Past;
use self::past::SHORTEST;
use crate::files::pair;

/// One run of one test.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Run<'a> {
    /// The test's name.
    pub test: &'a str,
    /// Whether it failed.
    pub failed: bool,
    /// How long it took, or NaN if that is unknown.
    pub seconds: f64,
}

/// The past builds of a project, and what they teach about which of its tests fail.
///
/// ```
/// use test_selector::{History, Run};
///
/// let mut history = History::default();
/// for failed in [false, true, false] {
///     let steady = Run { test: "steady", failed: false, seconds: 2.0 };
///     history.add(&[steady, Run { test: "shaky", failed, seconds: 3.0 }]);
/// }
/// assert_eq!(history.order(&[]).selected, ["shaky", "steady"]);
/// ```
#[derive(Debug, Clone, Default)]
pub struct History {
    names: Names,
    /// For each test, its past, and how many builds there had been after its last run.
    tests: Vec<(Past, usize)>,
    builds: usize,
    learner: Learner,
}

/// What is known of a test before a build.
struct Outlook<'a> {
    past: &'a Past,
    seconds: f64,
    like: Option<&'a str>,
    evidence: Evidence,
}

impl History {
    /// Adds the newest build, in which each test ran at most once. Leave skipped tests out.
    pub fn add(&mut self, build: &[Run<'_>]) {
        self.add_after(build, &[]);
    }

    /// As [`History::add`], and learns as well how much the `changed` files say in this project.
    pub fn add_after(&mut self, build: &[Run<'_>], changed: &[String]) {
        let places: Vec<_> = build.iter().map(|run| self.place_of(run.test)).collect();
        let failures = build.iter().filter(|run| run.failed).count();
        if failures > 0 && self.builds > 0 {
            let tests = build.iter().zip(&places).map(|(run, &place)| (run.test, Some(place)));
            let outlooks = self.outlooks(&tests.collect_vec(), changed, true);
            let examples =
                outlooks.iter().zip(build).map(|(Outlook { past, evidence, .. }, run)| {
                    let broke = run.failed && past.runs() > 0 && !past.failed_last();
                    Example { evidence: *evidence, failed: run.failed, broke }
                });
            let examples = examples.collect_vec();
            self.learner.learn(&examples);
        }
        self.builds += 1;
        for (run, place) in build.iter().zip(places) {
            let (past, seen) = &mut self.tests[place];
            past.add_among(run.failed, run.seconds, failures);
            *seen = self.builds;
        }
    }

    /// All tests that it knows, the most risk for each second first. `changed` has the paths of the
    /// files that have changed, if those are known.
    pub fn order(&self, changed: &[String]) -> Order {
        let tests = self.names.iter().zip((0..).map(Some)).collect_vec();
        // A test that has long been absent is more likely gone than overdue.
        self.rank(self.names.iter(), &self.outlooks(&tests, changed, false))
    }

    /// As [`History::order`], for exactly the tests of `suite`, which may be new. A name may also be
    /// that of a class or a file, and then stands for the recorded tests in it.
    pub fn order_of(&self, suite: &[String], changed: &[String]) -> Order {
        let listed = Names::from_iter(suite);
        let mut members = vec![Vec::new(); listed.len()];
        for (place, found) in pair(&self.names.iter().collect_vec(), &listed).iter().enumerate() {
            found.iter().for_each(|found| members[found.other].push(Some(place)));
        }
        if members.iter().all(Vec::is_empty) {
            log::warn!("no test of the suite has a recorded run; are they named alike in both?");
        }
        members.iter_mut().filter(|own| own.is_empty()).for_each(|own| own.push(None));
        let tests = listed
            .iter()
            .zip(members)
            .flat_map(|(name, own)| own.into_iter().map(move |place| (name, place)));
        let tests = tests.collect_vec();
        self.rank(tests.iter().map(|test| test.0), &self.outlooks(&tests, changed, true))
    }

    /// Adds a test if it is new, perhaps with a failure rate that is stated and not seen.
    pub(crate) fn mention(&mut self, test: &str, rate: Option<f64>) {
        let place = self.place_of(test);
        let past = &mut self.tests[place].0;
        past.blame = rate.unwrap_or(past.blame);
    }

    fn place_of(&mut self, test: &str) -> usize {
        let place = self.names.intern(test);
        self.tests.resize_with(self.names.len(), Default::default);
        place
    }

    /// Each of the `tests` has its name, and its place unless it is new.
    fn outlooks<'a>(
        &'a self,
        tests: &[(&str, Option<usize>)],
        changed: &'a [String],
        counts_absence: bool,
    ) -> Vec<Outlook<'a>> {
        let record = |place: Option<usize>| {
            place.map_or((&Past::NONE, 0), |place| (&self.tests[place].0, self.tests[place].1))
        };
        let times = tests.iter().filter_map(|test| record(test.1).0.seconds()).collect_vec();
        let (usual, likeness) = (median(&times).unwrap_or(1.0), Likeness::to(changed));
        let outlook = |&(name, place): &(&str, _)| {
            let ((past, seen), like) = (record(place), likeness.of(name));
            let missed = if counts_absence && past.runs() > 0 { self.builds - seen } else { 0 };
            let seconds = past.seconds().unwrap_or(usual);
            let evidence = past.evidence(seconds, missed, like.map_or(0.0, |like| like.1));
            Outlook { past, seconds, like: like.map(|like| like.0), evidence }
        };
        tests.iter().map(outlook).collect()
    }

    /// Neighbours of one name are one test, which is explained by the riskiest of them.
    fn rank<'a>(&self, names: impl Iterator<Item = &'a str>, outlooks: &[Outlook<'_>]) -> Order {
        let shares = self.learner.shares(outlooks.iter().map(|outlook| &outlook.evidence));
        let tests = itertools::izip!(names, outlooks, shares).collect_vec();
        let ranked = tests.chunk_by(|a, b| a.0 == b.0).filter_map(|group| {
            let (name, riskiest, _) = group.iter().max_by(|a, b| a.2.total_cmp(&b.2))?;
            Some(Ranked {
                test: (*name).to_owned(),
                cost: group.iter().map(|member| member.1.seconds).sum(),
                risk: group.iter().map(|member| member.2).sum(),
                runs: riskiest.past.runs(),
                passes_since_failure: riskiest.past.passes_since_failure(),
                like: riskiest.like.map(str::to_owned),
            })
        });
        let priority = |test: &Ranked| test.risk / test.cost.max(SHORTEST);
        Order::of(ranked.sorted_by(|a, b| priority(b).total_cmp(&priority(a))).collect())
    }
}
