//! Branch distance and approach level, after Korel, Tracey and Wegener.

use std::ops::Not;

/// What a missing character adds to the distance of two texts: more than any wrong one.
const MISSING_CHARACTER: f64 = char::MAX as u32 as f64 + 1.0;

/// A condition, with how far it is from the other outcome. That distance is always above 0 and
/// finite, whatever the operands are.
///
/// ```
/// use moea_engine::coverage::Branch;
///
/// let both = Branch::equal(7, 10).and(Branch::less(5, 5));
/// assert_eq!((both.holds(), both.distance_to(true), both.distance_to(false)), (false, 4.0, 0.0));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Branch {
    holds: bool,
    to_other: f64,
}

impl Branch {
    /// A condition with a distance of your own from its other outcome. NaN counts as the farthest.
    pub fn new(holds: bool, to_other: f64) -> Self {
        let to_other = if to_other.is_nan() { f64::MAX } else { to_other };
        Self { holds, to_other: to_other.clamp(f64::MIN_POSITIVE, f64::MAX) }
    }

    /// A condition that gives no guidance: its distance is 1.
    pub fn flag(holds: bool) -> Self {
        Self::new(holds, 1.0)
    }

    /// `a == b`. For `a != b`, negate it with `!`.
    pub fn equal<T: Operand>(a: T, b: T) -> Self {
        Self::new(a == b, if a == b { T::STEP } else { a.gap(b) })
    }

    /// `a < b`.
    pub fn less<T: Operand>(a: T, b: T) -> Self {
        Self::new(a < b, a.gap(b) + if a < b { 0.0 } else { T::STEP })
    }

    /// `a <= b`.
    pub fn less_or_equal<T: Operand>(a: T, b: T) -> Self {
        Self::new(a <= b, a.gap(b) + if a <= b { T::STEP } else { 0.0 })
    }

    /// `a > b`.
    pub fn greater<T: Operand>(a: T, b: T) -> Self {
        Self::less(b, a)
    }

    /// `a >= b`.
    pub fn greater_or_equal<T: Operand>(a: T, b: T) -> Self {
        Self::less_or_equal(b, a)
    }

    /// `low <= value && value <= high`.
    pub fn within<T: Operand>(value: T, low: T, high: T) -> Self {
        Self::less_or_equal(low, value).and(Self::less_or_equal(value, high))
    }

    /// `a == b` for texts: the gaps between their characters from the left, and much for each
    /// character that one lacks.
    pub fn equal_text(a: &str, b: &str) -> Self {
        let gaps: f64 = a.chars().zip(b.chars()).map(|(a, b)| a.gap(b)).sum();
        let missing = a.chars().count().gap(b.chars().count());
        Self::new(a == b, (gaps + MISSING_CHARACTER * missing).max(1.0))
    }

    /// Both. To become true each must, and to become false either will do.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        if self.holds && other.holds {
            Self::new(true, self.to_other.min(other.to_other))
        } else {
            Self::new(false, self.distance_to(true) + other.distance_to(true))
        }
    }

    /// Either.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        !(!self).and(!other)
    }

    /// The outcome.
    pub fn holds(self) -> bool {
        self.holds
    }

    /// How far it is from `outcome`; 0 if that is its own.
    pub fn distance_to(self, outcome: bool) -> f64 {
        if outcome == self.holds { 0.0 } else { self.to_other }
    }
}

impl Not for Branch {
    type Output = Self;

    fn not(self) -> Self {
        Self { holds: !self.holds, ..self }
    }
}

/// A value that a [`Branch`] compares: an integer, a float or a character.
pub trait Operand: Copy + PartialOrd {
    /// The least change that makes a value another. For floats it is 0.
    const STEP: f64;

    /// The size of the difference.
    fn gap(self, other: Self) -> f64;
}

macro_rules! operands {
    ($($type:ty),*: $step:literal, |$a:ident, $b:ident| $gap:expr) => {$(
        impl Operand for $type {
            const STEP: f64 = $step;

            #[inline]
            fn gap(self, other: Self) -> f64 {
                let ($a, $b) = (self, other);
                $gap
            }
        }
    )*};
}
operands!(i8, i16, i32, i64, i128, isize: 1.0, |a, b| a.abs_diff(b) as f64);
operands!(u8, u16, u32, u64, u128, usize: 1.0, |a, b| a.abs_diff(b) as f64);
operands!(char: 1.0, |a, b| u32::from(a).gap(b.into()));
operands!(f64: 0.0, |a, b| (a - b).abs());
operands!(f32: 0.0, |a, b| f64::from(a).gap(b.into()));

/// Arcuri's `d / (d + 1)`, which maps a distance to between 0 and 1 and keeps the order.
/// Infinity gives 1, and a negative distance NaN.
pub fn normalize(distance: f64) -> f64 {
    match distance {
        f64::INFINITY => 1.0,
        0.0.. => distance / (distance + 1.0),
        _ => f64::NAN,
    }
}

/// The distance from a target that a test did not reach: the number of further branches that stood
/// before it, plus the normalized `distance` at the one where the test turned away.
///
/// A search whose [`Targets`](super::Targets) have their dependencies does not need it.
pub fn approach(level: usize, distance: f64) -> f64 {
    level as f64 + normalize(distance)
}
