use std::fmt::{Debug, Display};

use serde::{Deserialize, Serialize};

use super::{Branch, Target};
use crate::Error;

/// From this many entries on, repeats are merged before more room is taken.
const CROWDED: usize = 1 << 16;

/// Something to cover with tests of type `S`.
///
/// A closure is a subject if it returns [`Distances`], a `Vec` of targets with their distances, a
/// `Vec` with a distance for every target, or an `Option` or `Result` of those.
pub trait Subject<S: ?Sized> {
    /// Runs one test.
    fn run(&self, test: &S) -> Distances;
}

impl<S: ?Sized, F: Fn(&S) -> R, R: Into<Distances>> Subject<S> for F {
    fn run(&self, test: &S) -> Distances {
        self(test).into()
    }
}

/// How far one test was from the targets that it reached, or a failure.
///
/// A distance of 0 covers its target. A target that is left out, or has an infinite distance, was
/// not reached. Of several distances from one target, as in a loop, the least counts. A distance
/// that is negative or NaN makes the whole test a failure, which uses up budget and covers nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Unchecked")]
pub struct Distances {
    reached: Vec<(usize, f64)>,
    error: Option<String>,
}

impl Distances {
    /// Those of a test that has reached nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Those of a test that gave no result, such as one that ran out of time.
    pub fn failed_with(error: impl Display) -> Self {
        Self { reached: Vec::new(), error: Some(error.to_string()) }
    }

    /// Notes a distance from a target.
    #[inline]
    pub fn record(&mut self, target: usize, distance: f64) {
        if (0.0..f64::INFINITY).contains(&distance) {
            // A long loop must not fill the memory.
            if self.reached.len() == self.reached.capacity() && self.reached.len() >= CROWDED {
                keep_least(&mut self.reached);
                self.reached.reserve(self.reached.len());
            }
            self.reached.push((target, distance));
        } else if distance != f64::INFINITY && self.error.is_none() {
            self.error = Some(format!("its distance from target {target} is {distance}"));
        }
    }

    /// Notes both outcomes of the branch with this `number`, and gives the one that it takes.
    /// They are the targets `2 * number` for true, and the next for false.
    #[inline]
    pub fn branch(&mut self, number: usize, branch: Branch) -> bool {
        self.record(number.saturating_mul(2), branch.distance_to(true));
        self.record(number.saturating_mul(2) | 1, branch.distance_to(false));
        branch.holds()
    }

    /// The targets with their distances. A target may come more than once. A failure has none.
    pub fn iter(&self) -> impl Iterator<Item = (usize, f64)> {
        let reached = if self.error.is_some() { &[] } else { &self.reached[..] };
        reached.iter().copied()
    }

    /// Why the test failed, if it did.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// Fails if a target is not below `count`.
    pub(super) fn to_row(&self, count: usize) -> Result<Row, Error> {
        if let Some((target, _)) = self.iter().find(|&(target, _)| target >= count) {
            return Err(Error::UnknownTarget { target, count });
        }
        let mut row: Row = self.iter().map(|(target, far)| (target as Target, far)).collect();
        keep_least(&mut row);
        Ok(row)
    }
}

/// A test's finite distances, once for each target and in their order.
pub(super) type Row = Vec<(Target, f64)>;

/// The distance in a row from a target that it does not hold. JSON has no infinity.
pub(super) const UNREACHED: f64 = f64::MAX;

pub(super) fn distance_in(row: &Row, target: Target) -> f64 {
    row.binary_search_by_key(&target, |entry| entry.0).map_or(UNREACHED, |at| row[at].1)
}

fn keep_least<T: Ord + Copy>(entries: &mut Vec<(T, f64)>) {
    entries.sort_unstable_by_key(|entry| entry.0);
    entries.dedup_by(|later, kept| {
        let is_repeat = later.0 == kept.0;
        if is_repeat {
            kept.1 = kept.1.min(later.1);
        }
        is_repeat
    });
}

#[derive(Deserialize)]
struct Unchecked {
    reached: Vec<(usize, f64)>,
    error: Option<String>,
}

impl From<Unchecked> for Distances {
    fn from(stored: Unchecked) -> Self {
        stored.error.map_or_else(|| stored.reached.into(), Self::failed_with)
    }
}

impl FromIterator<(usize, f64)> for Distances {
    fn from_iter<I: IntoIterator<Item = (usize, f64)>>(entries: I) -> Self {
        let entries = entries.into_iter();
        let room = entries.size_hint().0.min(CROWDED);
        let mut distances = Self { reached: Vec::with_capacity(room), error: None };
        entries.for_each(|(target, distance)| distances.record(target, distance));
        distances
    }
}

impl From<Vec<(usize, f64)>> for Distances {
    fn from(entries: Vec<(usize, f64)>) -> Self {
        entries.into_iter().collect()
    }
}

impl From<Vec<f64>> for Distances {
    fn from(distances: Vec<f64>) -> Self {
        distances.into_iter().enumerate().collect()
    }
}

impl<T: Into<Distances>> From<Option<T>> for Distances {
    fn from(value: Option<T>) -> Self {
        value.map_or_else(|| Self::failed_with("it gave no distances"), Into::into)
    }
}

impl<T: Into<Distances>, E: Debug> From<Result<T, E>> for Distances {
    fn from(value: Result<T, E>) -> Self {
        value.map_or_else(|error| Self::failed_with(format_args!("{error:?}")), Into::into)
    }
}
