//! Which number to change, and by how much, when nothing better is known.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::leads::Lead;
use crate::encoding::{Number, NumberKind};
use crate::{SearchRng, math};

/// A hint, a number near the centre of the sweep, or any. It is yet to be taken modulo `count`.
pub(super) fn likely_number(lead: &Lead, count: usize, rng: &mut SearchRng) -> usize {
    match (rng.random_range(0..3), lead.hints.choose(rng)) {
        (0, Some(&hint)) => hint,
        (0 | 1, _) => {
            lead.sweep.centre + near(count, rng) + count - usize::from(rng.random::<bool>())
        }
        _ => rng.random_range(0..count),
    }
}

/// A step forwards or backwards round `count + 1` places, which is more often short than long.
pub(super) fn near(count: usize, rng: &mut SearchRng) -> usize {
    let length = (math::pow(count as f64 + 1.0, rng.random()) as usize).clamp(1, count);
    if rng.random() { length } else { count + 1 - length }
}

pub(super) fn fine_step(number: &Number) -> f64 {
    if number.kind == NumberKind::Real { number.width() / (1 << 24) as f64 } else { 1.0 }
}

/// A length from the finest step to the whole range, with each order of magnitude as likely.
pub(super) fn any_step(number: &Number, rng: &mut SearchRng) -> f64 {
    let fine = fine_step(number);
    (fine * math::pow((number.width() / fine).max(1.0), rng.random())).min(f64::MAX)
}

pub(super) fn another_value(number: &Number, rng: &mut SearchRng) -> f64 {
    let value = number.bounds.0 + rng.random::<f64>() * number.width();
    match number.kind {
        NumberKind::Real => value,
        _ => value.floor() + f64::from(value.floor() >= number.value),
    }
}
