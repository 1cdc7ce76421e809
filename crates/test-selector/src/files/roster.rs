//! One list of tests from files that each name them in their own way.

use core_metrics::stats::median;
use itertools::Itertools;
use sbst_io::test_name::enclosing;
use sbst_io::{Coverage, Names};
use sbst_traits::some_of;

use super::matching::{Match, pair};
use super::{Mismatches, unused};
use crate::suite::Incidence;
use crate::{Error, Required, Result, Test};

pub struct Roster {
    pub tests: Vec<Test>,
    /// For each test, its members if it is a group.
    pub members: Vec<Vec<String>>,
    pub mismatches: Mismatches,
    typical_cost: f64,
}

impl Roster {
    pub fn new(mut tests: Vec<Test>) -> Self {
        let costs: Vec<_> =
            tests.iter().map(|test| test.cost).filter(|cost| !cost.is_nan()).collect();
        let typical_cost = median(&costs).unwrap_or(1.0);
        let mut mismatches = Mismatches::default();
        for test in tests.iter_mut().filter(|test| test.cost.is_nan()) {
            test.cost = typical_cost;
            // Where no test has a time, all are equal, as they are without any report.
            if !costs.is_empty() {
                test.required.get_or_insert(Required::NoCost);
                mismatches.without_cost.push(test.name.clone());
            }
        }
        if costs.is_empty() {
            log::warn!("no test has a recorded time, so each is taken to cost 1");
        }
        Self { tests, members: Vec::new(), mismatches, typical_cost }
    }

    pub fn keep_listed(&mut self, listed: Vec<String>) -> Result<()> {
        let listed = Names::from_iter(&without_summary(listed));
        let recorded = std::mem::take(&mut self.tests);
        let mut has_record = vec![false; listed.len()];
        let matched = matches(&recorded, &listed);
        if matched.iter().all(Option::is_none) {
            let (test, listed) = (recorded[0].name.clone(), some_of(listed.iter().take(2)));
            return Err(Error::NoListedNameMatches { test, listed });
        }
        for (test, found) in recorded.iter().zip(matched) {
            // pytest lists every parameter, and refuses one that is gone.
            let is_same =
                |found: &Match<'_>| found.stem == test.name || !is_node_id(&listed[found.other]);
            let Some(found) = found.filter(is_same) else {
                self.mismatches.removed.push(test.name.clone());
                continue;
            };
            has_record[found.other] = true;
            let name = if found.stem == test.name { best_name(found, &listed) } else { &test.name };
            self.tests.push(Test { name: name.to_owned(), ..*test });
        }
        for (name, _) in listed.iter().zip(has_record).filter(|(_, has_record)| !has_record) {
            self.add_new(name);
        }
        Ok(())
    }

    /// Makes one test of those that share a record of coverage, and returns what each covers.
    pub fn group_by(&mut self, coverage: &Coverage, is_complete: bool) -> Incidence {
        let names = coverage.tests();
        let covered_by = |other: usize| coverage.covered_by(&names[other]).unwrap_or_default();
        let recorded = std::mem::take(&mut self.tests);
        let mut lists: Vec<&[u32]> = Vec::new();
        let mut places: Vec<Option<usize>> = vec![None; names.len()];
        for (test, found) in recorded.iter().zip(matches(&recorded, names)) {
            let Some(found) = found else {
                let required = test.required.or(Some(Required::NoCoverage));
                self.mismatches.without_coverage.push(test.name.clone());
                self.tests.push(Test { required, ..test.clone() });
                lists.push(&[]);
                continue;
            };
            let place = *places[found.other].get_or_insert_with(|| {
                // A group can fail as soon as one of its members can.
                self.tests
                    .push(Test { cannot_fail: true, ..Test::new(best_name(found, names), 0.0) });
                lists.push(covered_by(found.other));
                lists.len() - 1
            });
            let group = &mut self.tests[place];
            group.cost += test.cost;
            group.cannot_fail &= test.cannot_fail;
            group.failure_rate = group.failure_rate.max(test.failure_rate);
            group.required = group.required.into_iter().chain(test.required).min();
            if found.stem != test.name {
                self.members.resize_with(lists.len(), Vec::new);
                self.members[place].push(test.name.clone());
            }
        }
        let known = Names::from_iter(&self.mismatches.removed);
        for other in (0..names.len()).filter(|&other| places[other].is_none()) {
            if !is_complete {
                self.add_new(&names[other]);
                lists.push(covered_by(other));
            } else if known.find(&names[other]).is_none() {
                self.mismatches.removed.push(names[other].to_owned());
            }
        }
        // A report without any covered code may be one whose recording failed.
        for (test, list) in self.tests.iter_mut().zip(&lists) {
            if list.is_empty() && test.required.is_none() && coverage.is_from_reports() {
                test.required = Some(Required::NoCoverage);
                self.mismatches.without_coverage.push(test.name.clone());
            }
        }
        let elements = Incidence::new(coverage.units().clone(), lists.into_iter());
        if is_complete {
            self.mismatches.uncovered.extend(unused(&elements));
        }
        elements
    }

    /// A name stands for a test, or for every test in a method, class, file or folder.
    pub fn require(&mut self, names: Vec<String>, why: Required) -> Result<()> {
        let (names, (places, own)) = (Names::from_iter(&names), self.own_names());
        let given = names.iter().map(|name| name.trim_end_matches('/')).zip(0..);
        let matched =
            pair(&own, &names).into_iter().flatten().map(|found| (found.stem, found.other));
        let stems = given.chain(matched).unique().into_group_map();
        let (mut is_known, mut tests) = (vec![false; names.len()], Vec::new());
        for (place, name) in places.into_iter().zip(own) {
            for &other in enclosing(name).filter_map(|stem| stems.get(stem)).flatten() {
                is_known[other] = true;
                tests.push(place);
            }
        }
        if let Some(other) = is_known.iter().position(|is_known| !is_known) {
            let place = "the list of tests that always run";
            return Err(Error::UnknownTest { test: names[other].to_owned(), place });
        }
        tests.into_iter().for_each(|test| _ = self.tests[test].required.get_or_insert(why));
        Ok(())
    }

    pub fn faults(&mut self, found: &Coverage, unfound: Vec<String>) -> Incidence {
        let mut lists = vec![Vec::new(); self.tests.len()];
        for (name, tests) in found.tests().iter().zip(self.tests_named(found.tests())) {
            match tests[..] {
                [test] => lists[test].extend(found.covered_by(name).unwrap_or_default()),
                // Which of several tests finds the fault is unknown.
                _ => self.mismatches.unknown_in_faults.push(name.to_owned()),
            }
        }
        for list in &mut lists {
            list.sort_unstable();
            list.dedup();
        }
        let faults = Incidence::new(found.units().clone(), lists.iter().map(Vec::as_slice));
        self.mismatches.unfound_faults = unused(&faults).chain(unfound).collect();
        faults
    }

    /// For each name, the tests that it stands for, or whose member it is.
    fn tests_named(&self, names: &Names) -> Vec<Vec<usize>> {
        let mut named = vec![Vec::new(); names.len()];
        let (places, own) = self.own_names();
        for (place, found) in places.into_iter().zip(pair(&own, names)) {
            found.into_iter().for_each(|found| named[found.other].push(place));
        }
        named.iter_mut().for_each(Vec::dedup);
        named
    }

    /// The names of all tests and members, and the place of each one's test.
    fn own_names(&self) -> (Vec<usize>, Vec<&str>) {
        (self.tests.iter().enumerate())
            .flat_map(|(place, test)| {
                let members = self.members.get(place).into_iter().flatten();
                members.chain([&test.name]).map(move |name| (place, name.as_str()))
            })
            .unzip()
    }

    fn add_new(&mut self, name: &str) {
        self.mismatches.without_cost.push(name.to_owned());
        self.tests.push(Test::new(name, self.typical_cost).required(Required::New));
    }
}

/// pytest ends its list with a summary.
pub fn without_summary(mut listed: Vec<String>) -> Vec<String> {
    if listed.iter().any(|line| is_node_id(line)) {
        listed.retain(|line| is_node_id(line));
    }
    listed
}

fn matches<'a>(tests: &'a [Test], others: &Names) -> Vec<Option<Match<'a>>> {
    pair(&tests.iter().map(|test| test.name.as_str()).collect::<Vec<_>>(), others)
}

/// A JUnit report only hints at pytest's own name for a test, so that one wins.
fn best_name<'a>(found: Match<'a>, others: &'a Names) -> &'a str {
    Some(&others[found.other]).filter(|name| is_node_id(name)).unwrap_or(found.stem)
}

/// Whether pytest gives this name to a test, or to the doctest of a text file.
fn is_node_id(name: &str) -> bool {
    [".py::", ".rst::", ".txt::", ".md::"].iter().any(|suffix| name.contains(suffix))
}
