//! A suite from the files that a team has.

mod builds;
mod filter;
mod matching;
mod records;
mod roster;
mod test_code;
mod tree;

use std::path::PathBuf;

use glob::Pattern;
use sbst_io::{Coverage, Granularity, Names, Side, read_list};
use sbst_traits::{SettingError, some_of};
use serde::{Deserialize, Serialize};

pub use self::filter::Runner;
pub(crate) use self::matching::pair;
use self::roster::Roster;
pub(crate) use self::tree::Tree;
use crate::changed::reach;
use crate::suite::Incidence;
use crate::{Changed, Error, Required, Result, Selection, Suite, Test};

/// The files to read. Any of them may be gzipped.
///
/// ```no_run
/// # use test_selector::{Files, Runner, select};
/// let files = Files { coverage: Some("coverage.json".into()), ..Files::new(["junit.xml"]) };
/// let input = files.read()?;
/// println!("{}", input.filter(Runner::Pytest, &select(&input.suite)?));
/// # Ok::<(), test_selector::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Files {
    /// JUnit XML reports, folders of them, or tables with the columns `test` and `cost`, the oldest
    /// first. Without any, each test of the coverage costs 1.
    pub tests: Vec<PathBuf>,
    /// What each test covers, in any form that [`Coverage::read`] takes.
    pub coverage: Option<PathBuf>,
    /// What an element of a coverage report is. By default a line.
    pub granularity: Granularity,
    /// A table with a `test` column, and a column of 0 and 1 for each past fault.
    pub faults: Option<PathBuf>,
    /// The tests that exist now, one a line. Those without a record are new, and records of others
    /// are set aside.
    pub listing: Option<PathBuf>,
    /// The tests that must always run, or their classes, files or folders, one a line.
    pub always: Option<PathBuf>,
    /// A git diff, or changed elements, classes and files, one a line.
    pub changed: Option<PathBuf>,
    /// Whether the coverage was measured before that change or after it.
    pub side: Side,
    /// Patterns such as `*.md` for changed files that no test depends on.
    pub ignore: Vec<String>,
}

/// What the files say.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Input {
    /// The tests. Those that share one record of coverage are one test, named after their method,
    /// class or module.
    pub suite: Suite,
    /// What has changed, for [`Selector::changed`](crate::Selector::changed).
    pub changed: Option<Changed>,
    /// Where the files disagree.
    pub mismatches: Mismatches,
    /// For each test, its members if it is a group.
    members: Vec<Vec<String>>,
    test_files: Vec<String>,
    /// Why a change may reach further than its own lines.
    pub(crate) doubts: Vec<String>,
}

impl From<Suite> for Input {
    /// A suite that comes from no files, so that it too has filters and a page.
    fn from(suite: Suite) -> Self {
        Self {
            members: vec![Vec::new(); suite.tests().len()],
            suite,
            changed: None,
            mismatches: Mismatches::default(),
            test_files: Vec::new(),
            doubts: Vec::new(),
        }
    }
}

/// The names that one file has and another lacks.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mismatches {
    /// Tests that the coverage does not name. They always run.
    pub without_coverage: Vec<String>,
    /// Tests that have no recorded cost. They always run, and are taken to cost the median.
    pub without_cost: Vec<String>,
    /// Tests whose last run was skipped or expected to fail. They replace no other test.
    #[serde(default)]
    pub cannot_fail: Vec<String>,
    /// Tests that are not in the listing any more. They are never selected.
    pub removed: Vec<String>,
    /// Elements that only removed tests covered.
    pub uncovered: Vec<String>,
    /// Rows of the fault matrix that match no test.
    pub unknown_in_faults: Vec<String>,
    /// Faults that no test finds.
    pub unfound_faults: Vec<String>,
}

impl Files {
    /// Only costs and failures.
    pub fn new(tests: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        Self {
            tests: tests.into_iter().map(Into::into).collect(),
            coverage: None,
            granularity: Granularity::Line,
            faults: None,
            listing: None,
            always: None,
            changed: None,
            side: Side::Old,
            ignore: Vec::new(),
        }
    }

    /// Reads the files, and matches their names.
    pub fn read(&self) -> Result<Input> {
        let mut tests = records::read(&self.tests)?;
        let mut tree = Tree::near(self.coverage.as_ref().or(self.tests.first()));
        tests.iter_mut().for_each(|test| test.name = tree.node_id(&test.name));
        let coverage = self.coverage.as_ref().map(|path| Coverage::read_by(path, self.granularity));
        let coverage = coverage.transpose()?;
        if let Some(coverage) = &coverage
            && self.tests.is_empty()
        {
            tests.extend(coverage.tests().iter().map(|name| Test::new(name, 1.0)));
        }
        if tests.is_empty() {
            return Err(Error::NoTests);
        }
        let mut roster = Roster::new(tests);
        if let Some(path) = &self.listing {
            roster.keep_listed(read_list(path)?)?;
        }
        let recorded = roster.tests.len();
        let elements = coverage.as_ref().map(|own| roster.group_by(own, self.listing.is_some()));
        let unmatched = &roster.mismatches.without_coverage;
        // Without a listing, the names of the coverage would be run as new tests.
        if let (Some(coverage), None, Some(test)) = (&coverage, &self.listing, unmatched.first())
            && unmatched.len() == recorded
        {
            let covered = some_of(coverage.tests().iter().take(2));
            return Err(Error::NoNameMatches { test: test.clone(), covered });
        }
        if let Some(path) = &self.always {
            roster.require(read_list(path)?, Required::Always)?;
        }
        let faults = self.faults.as_deref().map(Coverage::read_matrix).transpose()?;
        let faults = faults.map(|(found, unfound)| roster.faults(&found, unfound));

        let Roster { tests, members, mut mismatches, .. } = roster;
        let mut suite = Suite::new(tests)?;
        suite.elements = elements.unwrap_or(suite.elements);
        suite.faults = faults.unwrap_or(suite.faults);
        let test_code = coverage.as_ref().map(|own| test_code::find(own, &suite));
        let (test_files, is_test_code) = test_code.unwrap_or_default();
        mismatches.without_coverage.extend(suite.require_tests_that_cover_only(&is_test_code));
        let mut doubts = Vec::new();
        let changed = self.read_changed(coverage.as_ref(), &suite, &tree, &mut doubts)?;
        match &changed {
            Some(changed) if changed.units.is_empty() => {}
            Some(_) => suite.require_tests_with_children(&tree),
            None => suite.elements.remove(&is_test_code),
        }
        let idle = suite.tests().iter().filter(|test| test.cannot_fail && test.required.is_none());
        mismatches.cannot_fail = idle.map(|test| test.name.clone()).collect();
        if suite.tests().iter().any(|test| test.cannot_fail) {
            suite.discount_tests_that_cannot_fail(changed.as_ref().map_or(&[], |own| &own.units));
        }
        Names::from_iter(suite.tests().iter().map(|test| &test.name)).point_out_lookalikes("tests");
        Ok(Input { suite, changed, mismatches, members, test_files, doubts })
    }

    fn read_changed(
        &self,
        coverage: Option<&Coverage>,
        suite: &Suite,
        tree: &Tree,
        doubts: &mut Vec<String>,
    ) -> Result<Option<Changed>> {
        let Some(path) = &self.changed else { return Ok(None) };
        let pattern = |text: &String| {
            Pattern::new(text).map_err(|_| {
                let expected = "a glob such as `docs/*` or `*.md`";
                SettingError::new("a pattern to ignore", format_args!("`{text}`"), expected)
            })
        };
        let ignored: Vec<_> = self.ignore.iter().map(pattern).collect::<Result<_, _>>()?;
        let coverage = coverage.ok_or(Error::NothingToKeep)?;
        let (mut changed, mut reasons) = reach(path, self.side, coverage, suite, tree)?;
        let counts = |file: &String| !ignored.iter().any(|pattern| pattern.matches(file));
        changed.unknown.retain(counts);
        reasons.retain(|(file, _)| counts(file));
        doubts.extend(reasons.into_iter().map(|(file, why)| format!("`{file}`: {why}")));
        Ok(Some(changed))
    }
}

impl Input {
    /// The files of tests that the coverage measures as well. They are nothing to cover, but tell
    /// which tests a change has edited.
    pub fn measured_test_files(&self) -> Vec<String> {
        self.test_files.clone()
    }

    /// The text that makes `runner` run this selection.
    pub fn filter(&self, runner: Runner, selection: &Selection) -> String {
        // A group's own name also runs any members that it has gained, where a runner takes it.
        let needs_members = |name: &str| match runner {
            Runner::Pytest => false,
            Runner::Surefire => name.contains('#'),
            Runner::Nextest | Runner::Go => true,
        };
        runner.filter(selection.selected.iter().flat_map(|name| {
            let members = self.suite.find(name).and_then(|test| self.members.get(test));
            let members = members.filter(|members| needs_members(name) && !members.is_empty());
            members.map_or(std::slice::from_ref(name), Vec::as_slice).iter().map(String::as_str)
        }))
    }
}

fn unused(incidence: &Incidence) -> impl Iterator<Item = String> {
    let counts = incidence.sets.counts(incidence.names.len());
    incidence.names.iter().zip(counts).filter(|thing| thing.1 == 0).map(|thing| thing.0.to_owned())
}
