//! Random histories with planted outcomes, on real `git` and without a JVM.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs::{self, File};
use std::process::Command;

use rand::RngExt;
use sbst_io::git::{Narrowing, detached_git};
use sbst_traits::Seed;
use tempfile::TempDir;

use super::*;
use crate::Repository;

struct Graph {
    folder: TempDir,
    repository: Repository,
    ids: Vec<String>,
    parents: Vec<Vec<usize>>,
    /// Each commit counts among its own.
    ancestors: Vec<BTreeSet<usize>>,
}

impl Graph {
    fn new(parents: Vec<Vec<usize>>) -> Self {
        let (mut script, mut ancestors) = (String::new(), Vec::<BTreeSet<_>>::new());
        for (at, own) in parents.iter().enumerate() {
            let (mark, time) = (at + 1, 1_000_000_000 + at);
            writeln!(script, "commit refs/heads/c{at:04}\nmark :{mark}").unwrap();
            writeln!(script, "committer A <a@example.org> {time} +0000\ndata 0").unwrap();
            for (word, parent) in ["from", "merge"].iter().zip(own) {
                writeln!(script, "{word} :{}", parent + 1).unwrap();
            }
            ancestors.push(
                own.iter().flat_map(|&parent| ancestors[parent].clone()).chain([at]).collect(),
            );
        }
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("script");
        fs::write(&input, script).unwrap();
        let git = |arguments: &str| {
            let mut git = detached_git();
            git.current_dir(&folder).args(arguments.split(' ')).stdin(File::open(&input).unwrap());
            String::from_utf8(Command::output(&mut git).unwrap().stdout).unwrap()
        };
        git("init --bare --initial-branch=c0000");
        git("fast-import");
        let ids = git("for-each-ref --format=%(objectname)").lines().map(String::from).collect();
        let repository = Repository::open(&folder).unwrap();
        Self { folder, repository, ids, parents, ancestors }
    }

    fn line(length: usize) -> Self {
        Self::new((0..length).map(|at| at.checked_sub(1).into_iter().collect()).collect())
    }

    /// Each commit has one or two of the four before it as its parents.
    fn random(length: usize, rng: &mut impl RngExt) -> Self {
        let parents = (0..length).map(|at| {
            let picks = [(); 2].map(|()| at.saturating_sub(rng.random_range(1..5)));
            picks.into_iter().filter(|&parent| parent < at).collect::<crate::IndexSet<_>>()
        });
        Self::new(parents.map(Vec::from_iter).collect())
    }

    /// What `git bisect` leaves between the first commit and the last.
    fn search_with_git(&self, outcome: impl Fn(usize) -> TestOutcome) -> BTreeSet<usize> {
        let bisect = |arguments: &[&str]| {
            let mut git = detached_git();
            git.current_dir(&self.folder).env("LC_ALL", "C").arg("bisect").args(arguments);
            String::from_utf8(git.output().unwrap().stdout).unwrap()
        };
        let position = |id: &str| self.ids.iter().position(|known| known == id);
        let mut said = bisect(&["start", "--no-checkout", self.ids.last().unwrap(), &self.ids[0]]);
        while said.starts_with("Bisecting") {
            let next = position(&self.repository.commit_under_test().unwrap().id).unwrap();
            said = bisect(&[match outcome(next) {
                TestOutcome::Pass => "good",
                TestOutcome::Fail { .. } => "bad",
                TestOutcome::Undecided { .. } => "skip",
            }]);
        }
        said.lines().filter_map(|line| position(line.split(' ').next()?)).collect()
    }

    /// The candidates that are left between `old` and the last commit, and how many were tried.
    fn search(&self, old: usize, outcome: impl Fn(usize) -> TestOutcome) -> (Vec<usize>, usize) {
        let position = |id: &str| self.ids.iter().position(|known| known == id).unwrap();
        let (new, mut tried) = (self.ids.len() - 1, BTreeSet::new());
        let ends = [old, new].map(&outcome);
        let mut oracle = |id: &str, _| {
            tried.insert(position(id));
            Ok::<_, Halt>(answer(&ends, &outcome(position(id))))
        };
        let mut narrowing = Narrowing::new(&self.repository.git, &mut oracle);
        narrowing.run(&self.ids[old], &self.ids[new], false).unwrap();
        (narrowing.candidates.iter().map(|id| position(id)).collect(), tried.len())
    }
}

fn fail(exception: &str) -> TestOutcome {
    TestOutcome::Fail { exception: exception.into(), message: String::new() }
}

fn planted(is_skipped: bool, fails: bool) -> TestOutcome {
    match (is_skipped, fails) {
        (true, _) => TestOutcome::Undecided { cause: String::new() },
        (_, true) => fail("Bug"),
        _ => TestOutcome::Pass,
    }
}

#[test]
#[ignore = "needs git"]
fn what_is_left_is_all_that_trying_every_commit_would_leave() {
    for seed in 0..8 {
        let mut rng = Seed::new(seed).rng();
        let graph = Graph::random(40, &mut rng);
        let all = Vec::from_iter(graph.ancestors[39].iter().copied());
        for share in [0.0, 0.3, 0.7] {
            let culprit = all[rng.random_range(1..all.len())];
            let skipped: Vec<_> =
                (0..40).map(|at| at % 39 != 0 && rng.random_bool(share)).collect();
            let has = |at: usize, cause: usize| graph.ancestors[at].contains(&cause);
            let (left, _) = graph.search(0, |at| planted(skipped[at], has(at, culprit)));
            let fits = |&cause: &usize| {
                all.iter().all(|&at| skipped[at] || has(at, cause) == has(at, culprit))
            };
            let possible: Vec<_> = all.iter().copied().filter(fits).collect();
            assert!(
                possible.iter().all(|commit| left.contains(commit)),
                "{seed}: {left:?} {possible:?}"
            );
            assert!(left[1..].iter().all(|&commit| skipped[commit]), "{seed}: {left:?}");
        }

        // Outcomes that come and go still end at a commit that differs from a parent.
        let old = all[all.len() / 3];
        let fails: Vec<_> = (0..40).map(|at| at == 39 || (at != old && rng.random())).collect();
        let (left, _) = graph.search(old, |at| planted(false, fails[at]));
        assert!(left.len() == 1 && fails[left[0]], "{seed}: {left:?}");
        assert!(graph.parents[left[0]].iter().any(|&parent| !fails[parent]), "{seed}: {left:?}");
    }
}

#[test]
#[ignore = "needs git"]
fn the_answer_is_that_of_git_bisect() {
    for seed in 0..6 {
        let mut rng = Seed::new(seed).rng();
        let graph = if seed % 3 == 0 { Graph::line(30) } else { Graph::random(30, &mut rng) };
        let all = Vec::from_iter(graph.ancestors[29].iter().copied());
        for share in [0.0, 0.2, 0.6] {
            let culprit = all[rng.random_range(1..all.len())];
            let skipped: Vec<_> =
                (0..30).map(|at| at % 29 != 0 && rng.random_bool(share)).collect();
            let outcome = |at: usize| planted(skipped[at], graph.ancestors[at].contains(&culprit));
            let ours = BTreeSet::from_iter(graph.search(0, outcome).0);
            let theirs = graph.search_with_git(outcome);
            assert!(ours.contains(&culprit) && theirs.contains(&culprit), "{ours:?} {theirs:?}");
            // Around merges, the range that skips leave depends on the order of the tries.
            if seed % 3 == 0 || share == 0.0 {
                assert_eq!(ours, theirs, "{seed}");
            }
        }
    }
}

#[test]
#[ignore = "needs git"]
fn a_branch_from_before_the_old_end_is_not_blamed_for_what_it_inherited() {
    // The bug in 0 was fixed in 1, and came back with the merge of 2 to 5.
    let parents = [&[][..], &[0], &[0], &[2], &[3], &[4], &[1, 5], &[6]];
    let graph = Graph::new(parents.map(Vec::from).into());
    assert_eq!(graph.search(1, |at| planted(false, at != 1)).0, [6]);
    assert_eq!(graph.search(1, |at| planted(at == 2, at != 1)).0, [6]);
}

#[test]
#[ignore = "needs git"]
fn a_broken_stretch_or_another_bug_is_stepped_around() {
    let graph = Graph::line(500);
    for culprit in [20, 480] {
        let (left, tried) = graph.search(0, |at| planted((50..450).contains(&at), at >= culprit));
        assert!(left == [culprit] && tried < 25, "{left:?} after {tried}");
    }
    let with_other = |stretch: std::ops::Range<usize>| {
        graph.search(0, |at| {
            if stretch.contains(&at) { fail("Other") } else { planted(false, at >= 400) }
        })
    };
    assert_eq!(with_other(100..300).0, [400]);
    let (left, tried) = with_other(100..400);
    assert!(left == [100] && tried < 40, "{left:?} after {tried}");
}
