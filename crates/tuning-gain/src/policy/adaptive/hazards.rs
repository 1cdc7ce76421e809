//! Keeping away from values that make the generator fail. A failure has no score, so the model
//! alone would stay curious about them forever.

use super::basis::Basis;
use crate::runs::{Cells, has_score};
use crate::{Configuration, IndexMap, Runs};

const LEAST_FAILURES: usize = 3;

/// Pairs of an axis and one of its levels, in order. No default is among them.
#[derive(Clone, Default)]
pub(super) struct Barred(Vec<(usize, usize)>);

impl Barred {
    /// The values that fail on the subjects taken together.
    pub fn for_all(basis: &Basis, runs: &Runs) -> Self {
        let all = (0..runs.subjects().len()).map(|subject| runs.cells(subject));
        Self::default().and(basis, all.filter(|cells| has_score(cells)))
    }

    /// Also the values with which two thirds of these subjects' trials fail.
    pub fn and<'a>(
        &self,
        basis: &Basis,
        subjects: impl Iterator<Item = &'a Cells> + Clone,
    ) -> Self {
        let cells = subjects.flatten();
        if cells.clone().all(|(_, cell)| cell.failures() == 0) {
            return self.clone();
        }
        let mut tallies = IndexMap::default();
        for (configuration, cell) in cells {
            for level in changed_levels(basis, configuration) {
                let (failures, scores) = tallies.entry(level).or_insert((0, 0));
                *failures += cell.failures();
                *scores += cell.scores.len();
            }
        }
        tallies.retain(|_, &mut (failures, scores)| is_hazard(failures, scores));
        self.with(tallies.into_keys())
    }

    pub fn with(&self, more: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut levels: Vec<_> = more.chain(self.0.iter().copied()).collect();
        levels.sort_unstable();
        Self(levels)
    }

    pub fn has_level(&self, axis: usize, level: usize) -> bool {
        self.0.binary_search(&(axis, level)).is_ok()
    }

    pub fn has(&self, basis: &Basis, configuration: &Configuration) -> bool {
        !self.0.is_empty()
            && changed_levels(basis, configuration).any(|(axis, level)| self.has_level(axis, level))
    }
}

/// Whether the default fails on these subjects taken together, though something else works.
pub(super) fn default_fails<'a>(basis: &Basis, subjects: impl Iterator<Item = &'a Cells>) -> bool {
    let default = basis.space.default_configuration();
    let cells = subjects.filter(|cells| has_score(cells)).filter_map(|cells| cells.get(default));
    let (failures, scores) = cells.fold((0, 0), |(failures, scores), cell| {
        (failures + cell.failures(), scores + cell.scores.len())
    });
    is_hazard(failures, scores)
}

fn is_hazard(failures: usize, scores: usize) -> bool {
    failures >= LEAST_FAILURES.max(2 * scores)
}

pub(super) fn changed_levels(
    basis: &Basis,
    configuration: &Configuration,
) -> impl Iterator<Item = (usize, usize)> {
    let default = basis.space.default_configuration();
    let axes = basis.axes.iter().enumerate();
    axes.filter(|(_, axis)| configuration.code(axis.parameter) != default.code(axis.parameter))
        .filter_map(|(index, axis)| Some((index, axis.level(configuration)?)))
}
