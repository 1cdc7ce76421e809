use core_metrics::pareto::Dominance;
use sbst_traits::require_within;
use serde::{Deserialize, Serialize};

use super::{MOST_MEMBERS, State, Task};
use crate::archive::Archive;
use crate::math::{max, min, vectorized};
use crate::steps::{Member, Recipe, Strategy};
use crate::{Error, SearchRng};

/// (1+1) PAES: mutate one solution, and move on when the mutant is better, or new and in an
/// emptier cell of a grid over the archive. It evaluates one candidate at a time.
///
/// Knowles and Corne, "Approximating the Nondominated Front Using the Pareto Archived Evolution
/// Strategy".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Paes {
    archive: usize,
    bisections: u32,
}

impl Paes {
    /// Keeps up to `archive` solutions, on a grid of 5 bisections.
    pub fn new(archive: usize) -> Self {
        Self { archive, bisections: 5 }
    }

    /// Sets how often the grid halves each objective's range.
    #[must_use]
    pub fn bisections(self, bisections: u32) -> Self {
        Self { bisections, ..self }
    }

    pub(super) fn start(&self, _task: &Task) -> Result<State, Error> {
        require_within("the archive", self.archive, 1..=MOST_MEMBERS)?;
        require_within("bisections", self.bisections, 1..=20)?;
        Ok(State::Walk(Walk { settings: self.clone(), current: None, archive: Archive::default() }))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Walk {
    settings: Paes,
    current: Option<Member>,
    archive: Archive,
}

impl Walk {
    fn step(&mut self, child: &Member) {
        let relation =
            self.current.as_ref().map_or(Dominance::Dominates, |current| child.relation(current));
        let moves_on = match relation {
            Dominance::Dominated => false,
            // Drifting across a plateau costs nothing.
            Dominance::Equal => true,
            Dominance::Dominates => {
                self.store(child);
                !child.evaluation.is_failed()
            }
            Dominance::Incomparable => self.store(child),
        };
        if moves_on {
            self.current = Some(child.clone());
        }
    }

    /// Offers `child` to the archive, and says whether it is new and in an emptier cell than the
    /// current solution.
    fn store(&mut self, child: &Member) -> bool {
        let Some(position) = self.archive.admit(child) else { return false };
        let current = self.current.as_ref().unwrap_or(child);
        let (cells, current_cell) = self.cells(current.objectives());
        let crowd = |cell: u64| cells.iter().filter(|&&other| other == cell).count();
        // The child is not counted in its own crowd, as it has only just been added.
        let emptier =
            cells[position] != current_cell && crowd(cells[position]) - 1 < crowd(current_cell);

        if cells.len() > self.settings.archive {
            let crowds: Vec<usize> =
                vectorized!({ cells.iter().map(|&cell| crowd(cell)).collect() });
            let most = crowds.iter().copied().max().unwrap_or(0);
            let crowded = crowds.iter().position(|&crowd| crowd == most).unwrap_or(position);
            self.archive.remove(if crowds[position] == most { position } else { crowded });
        }
        emptier
    }

    /// A number for the cell of each member, and for that of one more point.
    fn cells(&self, point: &[f64]) -> (Vec<u64>, u64) {
        let divisions = f64::from(1u32 << self.settings.bisections);
        let mut cells = vec![0u64; self.archive.members().len()];
        let mut own = 0;
        for (column, &value) in self.archive.columns().iter().zip(point) {
            let (low, high) =
                column.iter().fold((value, value), |(low, high), &x| (min(low, x), max(high, x)));
            let scale = divisions / max(high - low, f64::MIN_POSITIVE);
            let extend = |cell: u64, x: f64| {
                let step = min((x - low) * scale, divisions - 1.0) as u32;
                cell.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(step.into())
            };
            cells.iter_mut().zip(column).for_each(|(cell, &x)| *cell = extend(*cell, x));
            own = extend(own, value);
        }
        (cells, own)
    }
}

impl Strategy for Walk {
    fn first_generation(&self) -> usize {
        1
    }

    fn absorb(&mut self, children: &[Member], _rng: &mut SearchRng) {
        children.iter().for_each(|child| self.step(child));
    }

    fn propose(&mut self, plan: &mut Vec<Recipe>, _rng: &mut SearchRng) {
        plan.push(
            self.current
                .as_ref()
                .map_or(Recipe::Random, |current| Recipe::Mutant { parent: current.slot }),
        );
    }

    fn result(&self) -> &[Member] {
        self.archive.members()
    }

    fn others(&self) -> &[Member] {
        self.current.as_slice()
    }
}
