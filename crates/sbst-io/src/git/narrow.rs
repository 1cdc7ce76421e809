//! Narrowing a range of commits down to the one where an outcome changes.
//!
//! `git rev-list --bisect-all` is the half of `git bisect` that chooses a commit. The other half
//! keeps its marks in refs, where the user's own bisection has them, so ours stay in memory.
//!
//! A commit is on the *old* or the *new* side by the end that its outcome agrees with, and is
//! *skipped* if with neither. The *candidates* are the ancestors of the earliest new commit that no
//! old commit has, so the change is always among them. The search ends when all but that new one
//! are skipped.

use foldhash::HashMap;

use super::{Git, GitError};

/// Which commits count as lying between two others.
#[derive(Clone, Copy, PartialEq)]
enum Walk {
    /// All that the new end has and the old one has not.
    All,
    FirstParent,
    /// Only the descendants of the latest old commit.
    Descendants,
}

/// The end of the range that a commit agrees with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// It is from before the change.
    Old,
    /// It has the change.
    New,
}

/// What a commit has shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    /// It agrees with this end.
    Surely(Side),
    /// It is only like this end, as with a failure of another kind. That counts as a last resort.
    Perhaps(Side),
    /// It cannot be judged.
    Skip,
}

/// Gives the answer at a commit, and is told how many may still be the one. It may be asked twice.
pub type Oracle<'a, E> = &'a mut dyn FnMut(&str, usize) -> Result<Answer, E>;

/// A search for the first commit that has a change.
pub struct Narrowing<'a, E> {
    repository: &'a Git,
    oracle: Oracle<'a, E>,
    known: HashMap<String, Answer>,
    /// Whether [`Answer::Perhaps`] counts. At first it is skipped, as it may be another change.
    is_lenient: bool,
    /// The commits that may be the first to have changed, the newest first.
    pub candidates: Vec<String>,
}

impl<'a, E: From<GitError>> Narrowing<'a, E> {
    /// A search that has asked nothing yet.
    pub fn new(repository: &'a Git, oracle: Oracle<'a, E>) -> Self {
        let (known, candidates) = Default::default();
        Self { repository, oracle, known, is_lenient: false, candidates }
    }

    /// Narrows the candidates. `old` is an ancestor of `new`.
    pub fn run(&mut self, old: &str, new: &str, first_parent: bool) -> Result<(), E> {
        self.halve(old, new, if first_parent { Walk::FirstParent } else { Walk::All })?;
        // Bisection takes it that all ancestors of an old commit are old. A branch that left
        // before `old` may break that, and then its first commits would get the blame.
        let (left, mut is_doubtful) = (self.candidates.clone(), false);
        for id in &left {
            let parents = self.repository.commit(id)?.parents;
            is_doubtful |= parents.is_empty() && left.len() == 1;
            let parents = parents.iter().take(if first_parent { 1 } else { usize::MAX });
            for parent in parents.filter(|parent| !left.contains(parent)) {
                is_doubtful |= self.ask(parent)? == Some(Side::New);
            }
        }
        if is_doubtful { self.halve(old, new, Walk::Descendants) } else { Ok(()) }
    }

    fn halve(&mut self, old: &str, new: &str, walk: Walk) -> Result<(), E> {
        let (mut olds, mut new) = (vec![old.to_owned()], new.to_owned());
        let limit = match walk {
            Walk::All => None,
            Walk::FirstParent => Some("--first-parent"),
            Walk::Descendants => Some("--ancestry-path"),
        };
        loop {
            let list = |order| {
                let options: Vec<_> = limit.into_iter().chain([order]).collect();
                self.repository.range(&options, &new, &olds)
            };
            let middle = list("--bisect-all")?.into_iter().next().filter(|id| *id != new);
            self.candidates = list("--topo-order")?;
            let (next, side) = loop {
                let Some(next) = self.choose(middle.as_ref()) else { return Ok(()) };
                if let Some(side) = self.ask(&next)? {
                    break (next, side);
                }
            };
            match side {
                Side::New => new = next,
                Side::Old if walk == Walk::Descendants => olds = vec![next],
                Side::Old => olds.push(next),
            }
        }
    }

    /// Git's choice, unless that is skipped. Broken commits come in stretches, so the edges of the
    /// skipped ones are looked for first, and then the widest gap among them is halved.
    fn choose(&mut self, middle: Option<&String>) -> Option<String> {
        let is_skipped =
            |id: &String| self.known.get(id).is_some_and(|&answer| self.side(answer).is_none());
        if !is_skipped(middle?) {
            return middle.cloned();
        }
        let gaps: Vec<_> = self.candidates.get(1..)?.split(is_skipped).collect();
        let widest = |gaps: &[&[String]]| {
            let gap = gaps.iter().max_by_key(|gap| gap.len())?;
            gap.get(gap.len() / 2).cloned()
        };
        if let Some(next) = widest(&[gaps.first()?, gaps.last()?]) {
            return Some(next);
        }
        let is_alike = |id: &String| is_skipped(id) && self.known[id] != Answer::Skip;
        if self.candidates.iter().any(is_alike) {
            self.is_lenient = true;
            return self.choose(middle);
        }
        widest(&gaps)
    }

    fn ask(&mut self, id: &str) -> Result<Option<Side>, E> {
        let answer = (self.oracle)(id, self.candidates.len())?;
        self.known.insert(id.into(), answer);
        Ok(self.side(answer))
    }

    fn side(&self, answer: Answer) -> Option<Side> {
        match answer {
            Answer::Surely(side) => Some(side),
            Answer::Perhaps(side) if self.is_lenient => Some(side),
            _ => None,
        }
    }
}
