//! One constraint in normal form, and its penalty.
//!
//! Its *room* is `bound - Σ coefficient × variable`. An equality needs a room of 0, and its penalty
//! is `room²`. An inequality needs a room of 0 or more. Its penalty is `d (d - 1) / 2`, where `d` is
//! the room less an even number spelled by slack variables. That is zero at two values of `d`, so it
//! takes one slack variable fewer than a square would, and none for "at most one".

use std::collections::BTreeMap;

use super::{Constraint, Relation};
use crate::{Error, Model};

/// A penalty's terms add up to at most 8 times the square of this, so together they round by less
/// than a 64th of its weight. Much more, and rounding would outweigh the objective.
const MOST_TOTAL: i128 = 1 << 22;

#[derive(Debug, Clone)]
pub(super) struct Row {
    pub name: String,
    pub is_equality: bool,
    /// Without a common divisor. Empty if the constraint always holds.
    pub terms: Vec<(usize, i64)>,
    bound: i64,
    /// What the user's numbers were divided by, and what that left of their bound.
    divisor: (i128, i128),
}

impl Row {
    pub fn new(constraint: &Constraint, objective: &Model) -> Result<Self, Error> {
        let sign = if constraint.relation == Relation::AtLeast { -1 } else { 1 };
        let mut sums = BTreeMap::new();
        for (label, coefficient) in &constraint.terms {
            let unknown =
                || constraint.error(format!("names {label}, which the model does not have"));
            let variable = objective.label_set().index_of(label).ok_or_else(unknown)?;
            *sums.entry(variable).or_insert(0) += sign * i128::from(*coefficient);
        }
        sums.retain(|_, sum| *sum != 0);
        let divisor = sums.values().fold(0, |divisor, &sum| gcd(divisor, sum.abs())).max(1);
        sums.values_mut().for_each(|sum| *sum /= divisor);
        let whole = sign * i128::from(constraint.bound);
        let (bound, rest) = (whole.div_euclid(divisor), whole.rem_euclid(divisor));

        let lowest: i128 = sums.values().map(|&sum| sum.min(0)).sum();
        let highest: i128 = sums.values().map(|&sum| sum.max(0)).sum();
        let is_equality = constraint.relation == Relation::Equal;
        if bound < lowest || is_equality && (bound > highest || rest != 0) {
            return Err(constraint.error("can never hold"));
        }
        let (name, divisor) = (constraint.name.clone(), (divisor, rest));
        if !is_equality && bound >= highest {
            return Ok(Self { name, is_equality, terms: Vec::new(), bound: 0, divisor });
        }
        if highest - lowest > MOST_TOTAL {
            let problem =
                format!("has coefficients that add up to over {MOST_TOTAL}; use a coarser unit");
            return Err(constraint.error(problem));
        }
        let terms = sums.into_iter().map(|(variable, sum)| (variable, sum as i64)).collect();
        Ok(Self { name, is_equality, terms, bound: bound as i64, divisor })
    }

    /// Whether this is an inequality that any one of its variables can satisfy by itself.
    pub fn any_one_will_do(&self) -> bool {
        let least_room = self.bound - self.terms.iter().map(|term| term.1.max(0)).sum::<i64>();
        !self.is_equality && self.terms.iter().all(|term| least_room + term.1.abs() >= 0)
    }

    fn most_room(&self) -> i64 {
        self.bound - self.terms.iter().map(|term| term.1.min(0)).sum::<i64>()
    }

    /// How many slack variables the penalty needs. They are worth 2, 4, 8 and so on.
    pub fn slacks(&self) -> usize {
        if self.is_equality { 0 } else { self.most_room().max(1).ilog2() as usize }
    }

    pub fn couplers(&self) -> usize {
        let size = self.terms.len() + self.slacks();
        size.saturating_mul(size.saturating_sub(1)) / 2
    }

    /// Adds the penalty's terms, with its slack variables numbered from `first_slack`, and returns
    /// its constant.
    pub fn expand(
        &self,
        first_slack: usize,
        weight: f64,
        into: &mut Vec<(usize, usize, f64)>,
    ) -> f64 {
        let slacks = (0..self.slacks()).map(|bit| (first_slack + bit, 2 << bit));
        let terms: Vec<_> = self.terms.iter().copied().chain(slacks).collect();
        // The penalty is d (d - shift) / (1 + shift).
        let (b, shift) = (self.bound, i64::from(!self.is_equality));
        let weighted = |whole: i64| weight * (whole / (1 + shift)) as f64;
        for (place, &(i, a)) in terms.iter().enumerate() {
            into.push((i, i, weighted(a * (a - 2 * b + shift))));
            into.extend(terms[..place].iter().map(|&(j, other)| (j, i, weighted(2 * a * other))));
        }
        weighted(b * (b - shift))
    }

    /// The values of the slack variables that give the least penalty.
    pub fn best_slacks(&self, values: &[i8]) -> impl Iterator<Item = bool> {
        let room = self.room(values).max(0);
        (0..self.slacks()).map(move |bit| room >> (bit + 1) & 1 == 1)
    }

    /// By how much the user's sum misses the user's bound; 0 if the constraint holds.
    pub fn excess(&self, values: &[i8]) -> u64 {
        let room = i128::from(self.room(values)) * self.divisor.0 + self.divisor.1;
        let excess = if self.is_equality { room.abs() } else { (-room).max(0) };
        excess.try_into().unwrap_or(u64::MAX)
    }

    pub fn allows(&self, room: i64) -> bool {
        room == 0 || room > 0 && !self.is_equality
    }

    pub fn room(&self, values: &[i8]) -> i64 {
        self.bound
            - self.terms.iter().filter(|term| values[term.0] == 1).map(|term| term.1).sum::<i64>()
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
