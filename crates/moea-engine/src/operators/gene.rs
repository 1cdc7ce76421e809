//! What the operators need to know of a gene.

use std::fmt::{Debug, Display};

use serde::{Deserialize, Serialize};

use crate::SearchRng;

/// The values that one gene of a [`Genes`](crate::encoding::Genes) encoding can take.
pub trait Domain: Display {
    /// The gene.
    type Value: Copy + PartialEq + Debug;

    /// Says what the domain should be, if it is not usable.
    fn validate(&self) -> Result<(), &'static str>;

    /// Whether `value` is in the domain.
    fn contains(&self, value: Self::Value) -> bool;

    /// A uniformly random value.
    fn sample(&self, rng: &mut SearchRng) -> Self::Value;

    /// A mutated value. `eta` is the distribution index, for numbers.
    fn mutate(&self, value: Self::Value, eta: f64, rng: &mut SearchRng) -> Self::Value;

    /// The stretch of the number line that the values stand for; `None` if they have no order.
    fn interval(&self) -> Option<(f64, f64)>;

    /// Where `value` lies on the number line.
    fn number(&self, value: Self::Value) -> f64;

    /// The value closest to `number`.
    fn nearest(&self, number: f64) -> Self::Value;

    /// What kind of axis the gene is. Without one, the algorithms that work on coordinates are not used.
    fn axis(&self) -> Option<Axis> {
        None
    }

    /// The number of hill-climbing moves.
    fn moves(&self) -> usize;

    /// Where the move `index`, below [`moves`](Self::moves), leads.
    fn moved(&self, value: Self::Value, index: usize) -> Self::Value;
}

/// One variable, as the algorithms that work on coordinates see it: a number from 0 to 1.
///
/// Each of a few values has an equal stretch of the axis, and lies in the middle of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Axis {
    /// Any number.
    Real,
    /// This many values in order.
    Integer(u64),
    /// This many values without an order.
    Choice(u64),
}

impl Axis {
    /// The stretch that each value has; 0 for real numbers.
    pub(crate) fn step(self) -> f64 {
        match self {
            Self::Real => 0.0,
            Self::Integer(values) | Self::Choice(values) => 1.0 / values as f64,
        }
    }

    /// Whether values that lie near each other are alike.
    pub(crate) fn is_ordered(self) -> bool {
        !matches!(self, Self::Choice(_))
    }

    /// The coordinate of the value that is nearest to `coordinate`.
    pub(crate) fn snap(self, coordinate: f64) -> f64 {
        match self {
            Self::Real => coordinate.clamp(0.0, 1.0),
            Self::Integer(values) | Self::Choice(values) => {
                let level = ((coordinate * values as f64) as u64).min(values.saturating_sub(1));
                (level as f64 + 0.5) / values as f64
            }
        }
    }
}

/// An integer type for the items of a [`Permutation`](crate::Permutation).
pub trait Item: Copy + PartialEq {
    /// The largest index that it holds.
    const MOST: usize;

    /// The item with this index, which is at most [`MOST`](Self::MOST).
    fn from_index(index: usize) -> Self;

    /// The item as an index.
    fn index(self) -> usize;
}

macro_rules! items {
    ($($integer:ty),*) => {$(
        impl Item for $integer {
            const MOST: usize = Self::MAX as usize;

            #[inline]
            fn from_index(index: usize) -> Self {
                index as Self
            }

            #[inline]
            fn index(self) -> usize {
                self as usize
            }
        }
    )*};
}
items!(u16, u32, usize);
