use core_metrics::pareto::{self, Dominance};
use rand::RngExt;
use sbst_traits::require_within;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{MOST_MEMBERS, State, Task, require_population};
use crate::archive::Archive;
use crate::math::{min, vectorized};
use crate::member::points_of;
use crate::operators::distinct_pair;
use crate::steps::{Member, Recipe, Strategy};
use crate::survival::Survival;
use crate::{Error, SearchRng};

/// MOCell: each member lives in a cell of a torus, and mates and competes only with its eight
/// neighbours. The other parent and the result come from an archive thinned by crowding distance.
///
/// The asynchronous variant aMOCell4 of Nebro, Durillo, Luna, Dorronsoro and Alba, "Design Issues
/// in a Multiobjective Cellular Genetic Algorithm".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoCell {
    population: usize,
    archive: usize,
    batch: usize,
    /// The entrants in the tournament for the parent from the archive.
    tournament: usize,
}

impl MoCell {
    /// A grid as nearly square as `population` allows, with an archive of the same size.
    /// The archive's parent is the least crowded of five, which converges and spreads better.
    pub fn new(population: usize) -> Self {
        Self { tournament: 5, ..Self::classic(population) }
    }

    /// As published: the archive's parent is the less crowded of two.
    pub fn classic(population: usize) -> Self {
        Self { population, archive: population, batch: 1, tournament: 2 }
    }

    /// Sets the size of the archive.
    #[must_use]
    pub fn archive(self, archive: usize) -> Self {
        Self { archive, ..self }
    }

    /// Breeds this many cells at a time, so that threads can evaluate them. The default is 1.
    #[must_use]
    pub fn batch(self, cells: usize) -> Self {
        Self { batch: cells, ..self }
    }

    pub(super) fn start(&self, _task: &Task) -> Result<State, Error> {
        require_population(self.population, 1)?;
        require_within("the archive", self.archive, 1..=MOST_MEMBERS)?;
        require_within("the batch", self.batch, 1..=self.population)?;
        let divides = |rows: &usize| self.population.is_multiple_of(*rows);
        let rows = (1..=self.population.isqrt()).rev().find(divides).unwrap_or(1);
        Ok(State::Grid(Grid {
            settings: self.clone(),
            columns: self.population / rows,
            cells: Vec::new(),
            turn: 0,
            archive: Archive::default(),
            distances: Vec::new(),
        }))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Grid {
    settings: MoCell,
    columns: usize,
    cells: Vec<Member>,
    /// The cell that breeds next.
    turn: usize,
    archive: Archive,
    /// The crowding distance of each member of the archive, with `f64::MAX` for infinity.
    distances: Vec<f64>,
}

impl Grid {
    /// The eight cells around `cell`, then `cell` itself.
    fn neighbourhood(&self, cell: usize) -> [usize; 9] {
        let (size, width) = (self.cells.len(), self.columns);
        let x = cell % width;
        let row = cell - x;
        let (left, right) =
            (x.checked_sub(1).unwrap_or(width - 1), if x + 1 == width { 0 } else { x + 1 });
        let up = row.checked_sub(width).unwrap_or(size - width);
        let down = if row + width == size { 0 } else { row + width };
        [
            up + left,
            up + x,
            up + right,
            row + left,
            row + right,
            down + left,
            down + x,
            down + right,
            cell,
        ]
    }

    fn place(&mut self, child: &Member, cell: usize) {
        let loser = match child.relation(&self.cells[cell]) {
            Dominance::Dominated => return,
            Dominance::Dominates => Some(cell),
            Dominance::Equal | Dominance::Incomparable => self.worst_around(cell, child),
        };
        if let Some(loser) = loser {
            self.cells[loser] = child.clone();
        }
        self.store(child);
    }

    /// The cell around `cell` whose member NSGA-II would drop for `child`, if any.
    fn worst_around(&self, cell: usize, child: &Member) -> Option<usize> {
        let cells = self.neighbourhood(cell);
        let rival = |index: usize| cells.get(index).map_or(child, |&cell| &self.cells[cell]);
        let rivals: [&Member; RIVALS] = std::array::from_fn(rival);
        let last = last_front(&rivals);
        let crowded = match points_of(last.iter().map(|&index| rivals[index])) {
            Some(points) if last.len() > 2 => most_crowded(&pareto::crowding_distances(&points)),
            _ => 0,
        };
        cells.get(last[crowded]).copied()
    }

    fn store(&mut self, member: &Member) {
        if self.archive.admit(member).is_none() {
            return;
        }
        let Some(points) = self.archive.columns().to_points() else { return };
        self.distances = pareto::crowding_distances(&points);
        self.distances.iter_mut().for_each(|distance| *distance = min(*distance, f64::MAX));
        if self.distances.len() > self.settings.archive {
            let crowded = most_crowded(&self.distances);
            self.archive.remove(crowded);
            self.distances.remove(crowded);
        }
    }
}

/// A cell, its neighbours and its child.
const RIVALS: usize = 10;

/// The rivals in the worst front. So few are sorted fastest by peeling bit masks.
fn last_front(rivals: &[&Member; RIVALS]) -> SmallVec<[usize; RIVALS]> {
    let mut dominators = [0u16; RIVALS];
    for a in 0..RIVALS {
        for b in 0..a {
            let relation = rivals[a].relation(rivals[b]);
            dominators[b] |= u16::from(relation == Dominance::Dominates) << a;
            dominators[a] |= u16::from(relation == Dominance::Dominated) << b;
        }
    }
    let mut left = (1 << RIVALS) - 1;
    loop {
        let dominated = (0..RIVALS)
            .fold(0, |set, index| set | u16::from(dominators[index] & left != 0) << index);
        if dominated == 0 {
            return (0..RIVALS).filter(|index| left >> index & 1 == 1).collect();
        }
        left = dominated;
    }
}

fn most_crowded(distances: &[f64]) -> usize {
    // Distances are not negative, so their bits order them, and integers vectorize.
    let least = vectorized!({ distances.iter().map(|distance| distance.to_bits()).min() });
    distances.iter().position(|distance| Some(distance.to_bits()) == least).unwrap_or(0)
}

impl Strategy for Grid {
    fn first_generation(&self) -> usize {
        self.settings.population
    }

    fn absorb(&mut self, children: &[Member], rng: &mut SearchRng) {
        if self.cells.is_empty() {
            self.cells = children.to_vec();
            if children.len() > self.settings.population {
                Survival::crowding().apply(&mut self.cells, self.settings.population, rng);
            }
            children.iter().for_each(|child| self.store(child));
            return;
        }
        for child in children {
            self.place(child, self.turn);
            self.turn = (self.turn + 1) % self.cells.len();
        }
    }

    fn propose(&mut self, plan: &mut Vec<Recipe>, rng: &mut SearchRng) {
        let stored = self.archive.members();
        plan.extend((self.turn..self.turn + self.settings.batch).map(|turn| {
            let around = self.neighbourhood(turn % self.cells.len());
            let mut neighbour = || {
                let (a, b) = distinct_pair(around.len(), rng);
                let (a, b) = (&self.cells[around[a]], &self.cells[around[b]]);
                if b.relation(a) == Dominance::Dominates { b.slot } else { a.slot }
            };
            let parents = match stored.len() {
                0 => return Recipe::Random,
                1 => [neighbour(), neighbour()],
                _ => {
                    let mate = neighbour();
                    let entrants =
                        (0..self.settings.tournament).map(|_| rng.random_range(0..stored.len()));
                    let winner = entrants.max_by_key(|&entrant| self.distances[entrant].to_bits());
                    // The child takes after the first parent in every gene that is not crossed.
                    [stored[winner.unwrap_or(0)].slot, mate]
                }
            };
            Recipe::Children { parents, twins: false }
        }));
    }

    fn result(&self) -> &[Member] {
        self.archive.members()
    }

    fn others(&self) -> &[Member] {
        &self.cells
    }
}
