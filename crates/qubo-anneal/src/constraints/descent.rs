//! Local search among feasible values. In the penalized model, exchanging two items of a knapsack
//! also takes several slack variables, so a sampler that flips one at a time freezes too early.

use super::row::Row;
use crate::Model;

/// A gain below this share of the objective's largest weight may be rounding.
const LEAST_GAIN: f64 = 1e-9;

pub(super) struct Descent<'a> {
    linear: &'a [f64],
    rows: &'a [Row],
    /// For each variable, its couplers in the objective and its coefficients in the rows.
    neighbours: Vec<Vec<(usize, f64)>>,
    columns: Vec<Vec<(usize, i64)>>,
    least_gain: f64,
    /// The terms that were looked at so far.
    pub work: usize,
}

struct State<'a> {
    bits: &'a mut [i8],
    /// What each variable adds to the objective by being 1.
    fields: Vec<f64>,
    rooms: Vec<i64>,
}

impl State<'_> {
    /// By how much a flip changes the variable.
    fn step(&self, variable: usize) -> i8 {
        1 - 2 * self.bits[variable]
    }

    fn cost(&self, variable: usize) -> f64 {
        f64::from(self.step(variable)) * self.fields[variable]
    }
}

impl<'a> Descent<'a> {
    pub fn new(qubo: &'a Model, rows: &'a [Row]) -> Self {
        let mut neighbours = vec![Vec::new(); qubo.variables()];
        for (i, j, weight) in qubo.terms() {
            neighbours[i].push((j, weight));
            neighbours[j].push((i, weight));
        }
        let mut columns = vec![Vec::new(); qubo.variables()];
        for (index, row) in rows.iter().enumerate() {
            row.terms
                .iter()
                .for_each(|&(variable, factor)| columns[variable].push((index, factor)));
        }
        let least_gain = LEAST_GAIN * qubo.weights().map(f64::abs).fold(0.0, f64::max);
        Self { linear: qubo.linear(), rows, neighbours, columns, least_gain, work: 0 }
    }

    /// Flips one variable, or one and another that mends what it broke, while that gains.
    /// Infeasible `bits` stay as they are.
    pub fn improve(&mut self, bits: &mut [i8]) {
        let rooms: Vec<_> = self.rows.iter().map(|row| row.room(bits)).collect();
        if !self.rows.iter().zip(&rooms).all(|(row, &room)| row.allows(room)) {
            return;
        }
        let field = |(linear, neighbours): (&f64, &Vec<(usize, f64)>)| {
            linear + neighbours.iter().map(|&(j, weight)| weight * f64::from(bits[j])).sum::<f64>()
        };
        let fields = self.linear.iter().zip(&self.neighbours).map(field).collect();
        let mut state = State { bits, fields, rooms };
        while (0..self.linear.len()).filter(|&first| self.try_move(&mut state, first)).count() > 0 {
        }
    }

    fn try_move(&mut self, state: &mut State<'_>, first: usize) -> bool {
        let cost = state.cost(first);
        self.flip(state, first);
        let rows = self.columns[first].iter().map(|&(row, _)| row);
        let broken: Vec<_> = rows.filter(|&row| !self.rows[row].allows(state.rooms[row])).collect();
        let mut best = (-self.least_gain, None);
        if let Some(&row) = broken.first() {
            self.work += self.rows[row].terms.len();
            for &(second, _) in self.rows[row].terms.iter().filter(|term| term.0 != first) {
                let total = cost + state.cost(second);
                if total < best.0 && self.mends(state, second, broken.len()) {
                    best = (total, Some(second));
                }
            }
        } else if cost < best.0 {
            return true;
        }
        self.flip(state, best.1.unwrap_or(first));
        best.1.is_some()
    }

    /// Whether all rows hold after a flip of `variable`, if `broken` of them do not before it.
    fn mends(&self, state: &State<'_>, variable: usize, broken: usize) -> bool {
        let step = i64::from(state.step(variable));
        let mut mended = 0;
        let holds = |&(row, factor): &(usize, i64)| {
            let (row, room) = (&self.rows[row], state.rooms[row]);
            mended += usize::from(!row.allows(room));
            row.allows(room - step * factor)
        };
        self.columns[variable].iter().all(holds) && mended == broken
    }

    fn flip(&mut self, state: &mut State<'_>, variable: usize) {
        let step = state.step(variable);
        state.bits[variable] += step;
        for &(other, weight) in &self.neighbours[variable] {
            state.fields[other] += f64::from(step) * weight;
        }
        for &(row, factor) in &self.columns[variable] {
            state.rooms[row] -= i64::from(step) * factor;
        }
        self.work += 1 + self.neighbours[variable].len() + self.columns[variable].len();
    }
}
