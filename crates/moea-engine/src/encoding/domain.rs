use std::fmt::{self, Display};

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Axis, Domain};
use crate::SearchRng;
use crate::math::{max, min};
use crate::operators::polynomial_mutation;

/// The real numbers between two bounds, inclusive.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct RealRange(pub f64, pub f64);

impl Domain for RealRange {
    type Value = f64;

    fn validate(&self) -> Result<(), &'static str> {
        let usable = (0.0..f64::INFINITY).contains(&(self.1 - self.0));
        usable.then_some(()).ok_or("a range of finite width, lower bound first")
    }

    fn contains(&self, value: f64) -> bool {
        (self.0..=self.1).contains(&value)
    }

    #[inline]
    fn sample(&self, rng: &mut SearchRng) -> f64 {
        self.nearest(self.0 + rng.random::<f64>() * (self.1 - self.0))
    }

    #[inline]
    fn mutate(&self, value: f64, eta: f64, rng: &mut SearchRng) -> f64 {
        polynomial_mutation(value, (self.0, self.1), eta, rng)
    }

    #[inline]
    fn interval(&self) -> Option<(f64, f64)> {
        Some((self.0, self.1))
    }

    #[inline]
    fn number(&self, value: f64) -> f64 {
        value
    }

    #[inline]
    fn nearest(&self, number: f64) -> f64 {
        min(max(number, self.0), self.1)
    }

    fn axis(&self) -> Option<Axis> {
        Some(if self.0 < self.1 { Axis::Real } else { Axis::Integer(1) })
    }

    /// Up and down by a quarter of the range, a sixteenth, and so on to a millionth.
    fn moves(&self) -> usize {
        20
    }

    fn moved(&self, value: f64, index: usize) -> f64 {
        self.nearest(value + (self.1 - self.0) / 4.0 / signed_power_of_four(index))
    }
}

/// The integers between two bounds, inclusive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct IntegerRange(pub i64, pub i64);

impl Domain for IntegerRange {
    type Value = i64;

    fn validate(&self) -> Result<(), &'static str> {
        // The operators work in f64, and need half steps.
        const LIMIT: i64 = 1 << 51;
        let usable = [-LIMIT, self.0, self.1, LIMIT].is_sorted();
        usable.then_some(()).ok_or("a range within ±2^51, lower bound first")
    }

    fn contains(&self, value: i64) -> bool {
        (self.0..=self.1).contains(&value)
    }

    #[inline]
    fn sample(&self, rng: &mut SearchRng) -> i64 {
        rng.random_range(self.0..=self.1)
    }

    fn mutate(&self, value: i64, eta: f64, rng: &mut SearchRng) -> i64 {
        let number = value as f64;
        let moved = polynomial_mutation(number, self.widened(), eta, rng);
        // In a narrow range nearly every step would round back to where it began.
        let step = if moved < number { -1.0 } else { 1.0 };
        let choices = [moved, number + step, number - step].map(|choice| self.nearest(choice));
        choices.into_iter().find(|&choice| choice != value).unwrap_or(value)
    }

    #[inline]
    fn interval(&self) -> Option<(f64, f64)> {
        Some(self.widened())
    }

    #[inline]
    fn number(&self, value: i64) -> f64 {
        value as f64
    }

    #[inline]
    fn nearest(&self, number: f64) -> i64 {
        (number.round() as i64).max(self.0).min(self.1)
    }

    fn axis(&self) -> Option<Axis> {
        Some(Axis::Integer(self.1.abs_diff(self.0) + 1))
    }

    /// Up and down by 1, 4, 16 and so on.
    fn moves(&self) -> usize {
        self.1.abs_diff(self.0).checked_ilog(4).map_or(0, |scales| 2 * (scales as usize + 1))
    }

    fn moved(&self, value: i64, index: usize) -> i64 {
        self.nearest(value as f64 + signed_power_of_four(index))
    }
}

impl IntegerRange {
    /// Gives the two ends as much of the number line as the other values have.
    #[inline]
    fn widened(&self) -> (f64, f64) {
        (self.0 as f64 - 0.5, self.1 as f64 + 0.5)
    }
}

/// 1, -1, 4, -4, 16, …
fn signed_power_of_four(index: usize) -> f64 {
    4f64.powi((index / 2) as i32) * if index.is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// This many unordered choices, numbered from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices(pub usize);

impl Domain for Choices {
    type Value = usize;

    fn validate(&self) -> Result<(), &'static str> {
        (1..=u32::MAX as usize).contains(&self.0).then_some(()).ok_or("from 1 to 2^32 - 1 choices")
    }

    fn contains(&self, value: usize) -> bool {
        value < self.0
    }

    #[inline]
    fn sample(&self, rng: &mut SearchRng) -> usize {
        rng.random_range(0..self.0)
    }

    fn mutate(&self, value: usize, _eta: f64, rng: &mut SearchRng) -> usize {
        if self.0 > 1 { self.moved(value, rng.random_range(0..self.moves())) } else { value }
    }

    #[inline]
    fn interval(&self) -> Option<(f64, f64)> {
        None
    }

    fn number(&self, value: usize) -> f64 {
        value as f64
    }

    fn nearest(&self, number: f64) -> usize {
        (number.round() as usize).min(self.moves())
    }

    fn axis(&self) -> Option<Axis> {
        Some(Axis::Choice(self.0 as u64))
    }

    fn moves(&self) -> usize {
        self.0.saturating_sub(1)
    }

    fn moved(&self, value: usize, index: usize) -> usize {
        index + usize::from(index >= value)
    }
}

/// False or true.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bit;

impl Domain for Bit {
    type Value = bool;

    fn validate(&self) -> Result<(), &'static str> {
        Ok(())
    }

    fn contains(&self, _value: bool) -> bool {
        true
    }

    #[inline]
    fn sample(&self, rng: &mut SearchRng) -> bool {
        rng.random()
    }

    #[inline]
    fn mutate(&self, value: bool, _eta: f64, _rng: &mut SearchRng) -> bool {
        !value
    }

    #[inline]
    fn interval(&self) -> Option<(f64, f64)> {
        None
    }

    fn number(&self, value: bool) -> f64 {
        value.into()
    }

    fn nearest(&self, number: f64) -> bool {
        number >= 0.5
    }

    fn axis(&self) -> Option<Axis> {
        Some(Axis::Choice(2))
    }

    fn moves(&self) -> usize {
        1
    }

    fn moved(&self, value: bool, _index: usize) -> bool {
        !value
    }
}

impl Display for RealRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}..={:?}", self.0, self.1)
    }
}

impl Display for IntegerRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..={}", self.0, self.1)
    }
}

impl Display for Choices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} choices", self.0)
    }
}

impl Display for Bit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a bit")
    }
}
