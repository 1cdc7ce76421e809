//! What is known of the tests of one command.
//!
//! A record describes one state of the project. Its invariant: a test that is not due has passed on
//! code and inputs that, as far as it used them, are the same as in that state. So a record can be
//! [advanced](Record::advance) to any other state, by marking the tests that the differences reach,
//! and two records of one state can be [merged](Record::merge).

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use test_selector::Past;

use crate::change::{self, Change, Loading};
use crate::input::Input;
use crate::runner::{Listing, Ran};
use crate::spread::Spread;
use crate::symbol::{Fingerprint, Symbol, tidy};
use crate::trace::{Branch, Seen, Trace, join};
use crate::tree::Tree;
use crate::{Reason, Status};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Record {
    pub tree: Tree,
    pub tests: BTreeMap<String, Known>,
    environment: BTreeMap<String, Fingerprint>,
    /// `None` for one that did not exist.
    inputs: BTreeMap<Input, Option<Fingerprint>>,
    shared: BTreeMap<Symbol, Trace>,
    /// The source files that any run has loaded, and those that the last listing did.
    loaded: BTreeSet<String>,
    loaded_early: BTreeSet<String>,
}

/// A test that has run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Known {
    pub due: Option<Reason>,
    pub status: Status,
    pub past: Past,
    pub trace: Trace,
    pub branches: Option<Vec<Branch>>,
}

impl Record {
    /// Brings the record to the state of `tree` and `listing`.
    pub fn advance(&mut self, root: &Path, tree: &Tree, listing: &Listing) {
        self.loaded.extend(listing.seen.loaded.iter().cloned());
        let loading = Loading {
            ever: &self.loaded,
            early_before: &self.loaded_early,
            early_now: &listing.seen.loaded,
        };
        let mut changes =
            change::between(&self.tree, tree, listing.loads_files.then_some(&loading));
        changes.extend(self.refresh_environment(listing));
        changes.extend(self.refresh_inputs(root));
        let old_tree = std::mem::replace(&mut self.tree, tree.clone());
        self.loaded_early.clone_from(&listing.seen.loaded);

        if !changes.is_empty() && !self.tests.is_empty() {
            // Only the listing knows what a new declaration runs.
            self.learn(root, &listing.seen);
            // The old units of a changed file say where the effect of removed code went.
            let removed =
                old_tree.differences(tree).into_iter().map(|path| (path, old_tree.units(path)));
            let present = tree.files.iter().map(|(path, file)| (path.as_str(), &file.units[..]));
            let counts = |path: &str| !listing.loads_files || self.loaded.contains(path);
            let files = removed.chain(present).filter(|(path, _)| counts(path));
            let is_late = |path: &str| !self.loaded_early.contains(path);
            let mut spread = Spread::new(&changes, files, is_late, &self.shared);
            for test in self.tests.values_mut().filter(|test| test.due.is_none()) {
                test.due = spread.affects(&test.trace);
            }
            // Every test that uses such work is now due, and will record it afresh.
            self.shared.retain(|&work, _| !spread.reaches(work));
        }
        self.learn(root, &listing.seen);
    }

    /// Takes from `other`, which describes the same state, the later run of each test.
    pub fn merge(&mut self, other: Self) {
        for (name, theirs) in other.tests {
            match self.tests.entry(name) {
                Entry::Vacant(entry) => _ = entry.insert(theirs),
                Entry::Occupied(mut entry) => {
                    let rank = |test: &Known| (test.past.runs(), test.due.is_some());
                    if rank(&theirs) > rank(entry.get()) {
                        entry.insert(theirs);
                    }
                }
            }
        }
        other.shared.iter().for_each(|(&work, trace)| join(&mut self.shared, work, trace));
        self.inputs.extend(other.inputs);
        self.loaded.extend(other.loaded);
    }

    /// Adds what a run saw beside its tests.
    pub fn learn(&mut self, root: &Path, seen: &Seen) {
        seen.shared.iter().for_each(|(&work, trace)| join(&mut self.shared, work, trace));
        self.loaded.extend(seen.loaded.iter().cloned());
        for input in &seen.inputs {
            let is_in_tree =
                matches!(input, Input::File(path) if self.tree.files.contains_key(path));
            if !is_in_tree && !self.inputs.contains_key(input) {
                self.inputs.insert(input.clone(), input.fingerprint(root));
            }
        }
    }

    /// Adds the tests of one run. With a `doubt`, even those that passed stay due.
    pub fn add(&mut self, tests: Vec<Ran>, has_branches: bool, doubt: Option<&Reason>) {
        let failures = tests.iter().filter(|test| test.status == Status::Failed).count();
        for ran in tests {
            self.add_one(ran, failures, has_branches, doubt);
        }
    }

    fn add_one(
        &mut self,
        mut ran: Ran,
        failures: usize,
        has_branches: bool,
        doubt: Option<&Reason>,
    ) {
        let has_failed = ran.status == Status::Failed;
        let mut past = self.tests.remove(&ran.name).map(|test| test.past).unwrap_or_default();
        past.add_among(has_failed, ran.seconds, failures);
        tidy(&mut ran.trace);
        ran.branches.sort_unstable();
        ran.branches.dedup();
        let test = Known {
            due: if has_failed { Some(Reason::Failed) } else { doubt.cloned() },
            status: ran.status,
            past,
            trace: ran.trace,
            branches: has_branches.then_some(ran.branches),
        };
        self.tests.insert(ran.name, test);
    }

    /// Whether the last run of this test could be watched in full.
    pub fn has_watched(&self, name: &str) -> bool {
        self.tests.get(name).is_some_and(|test| !test.trace.contains(&Symbol::ANY_FILE))
    }

    /// Forgets the inputs that nothing reads any more.
    pub fn prune(&mut self) {
        let mut unused: HashSet<_> = self.inputs.keys().map(Input::symbol).collect();
        for trace in self.tests.values().map(|test| &test.trace).chain(self.shared.values()) {
            if unused.is_empty() {
                return;
            }
            trace.iter().for_each(|symbol| _ = unused.remove(symbol));
        }
        self.inputs.retain(|input, _| !unused.contains(&input.symbol()));
    }

    fn refresh_environment(&mut self, listing: &Listing) -> Vec<Change> {
        let now =
            listing.environment.iter().map(|(name, value)| (name.clone(), Fingerprint::of(value)));
        let before = std::mem::replace(&mut self.environment, now.collect());
        let names: BTreeSet<_> = before.keys().chain(self.environment.keys()).collect();
        let changed =
            names.into_iter().filter(|&name| before.get(name) != self.environment.get(name));
        let change = |name| Change {
            sentence: format!("{name} changed"),
            touches: vec![Symbol::EVERYTHING],
        };
        changed.map(change).collect()
    }

    fn refresh_inputs(&mut self, root: &Path) -> Vec<Change> {
        let mut changes = Vec::new();
        for (input, stored) in &mut self.inputs {
            let now = input.fingerprint(root);
            if std::mem::replace(stored, now) != now {
                let sentence = format!("{} changed", input.label());
                changes.push(Change { sentence, touches: vec![input.symbol()] });
            }
        }
        changes
    }
}
