//! Powers and logarithms to about nine digits, without branches or tables.
//!
//! Unlike the system's, they vectorize, and give the same bits on every platform.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Runs the block compiled for the widest SIMD instructions that the processor has.
/// Only what is inlined into it gains.
macro_rules! vectorized {
    ($body:block) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _ => $body)
    };
}
pub(crate) use vectorized;

/// Adding this rounds a small number to an integer, and leaves that integer in the low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// 2 to the power `x`, saturating near the ends of the normal range.
#[inline(always)]
pub(crate) fn exp2(x: f64) -> f64 {
    let x = min(max(x, -1000.0), 1000.0);
    let rounded = x + ROUNDER;
    let r = (x - (rounded - ROUNDER)) * LN_2;
    // Taylor's series, grouped so that its parts can run at the same time.
    let r2 = r * r;
    let low = (1.0 + r) + r2 * (1.0 / 2.0 + r * (1.0 / 6.0));
    let middle = 1.0 / 24.0 + r * (1.0 / 120.0);
    let high = (1.0 / 720.0 + r * (1.0 / 5040.0)) + r2 * (1.0 / 40320.0);
    let series = low + (r2 * r2) * (middle + r2 * high);
    f64::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 52))
}

/// The base-2 logarithm of `x ≥ 0`. Zero gives -1023 and infinity 1024.
#[inline(always)]
pub(crate) fn log2(x: f64) -> f64 {
    // Splits x into 2^exponent times a mantissa between 1/√2 and √2.
    let shifted = x.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = f64::from_bits(ROUNDER.to_bits() | (shifted >> 52)) - (ROUNDER + 1023.0);
    let mantissa = f64::from_bits((shifted & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits());
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let s2 = s * s;
    let s4 = s2 * s2;
    let tail = (1.0 / 5.0 + s2 * (1.0 / 7.0)) + s4 * (1.0 / 9.0 + s2 * (1.0 / 11.0));
    exponent + (2.0 * LOG2_E * s) * ((1.0 + s2 * (1.0 / 3.0)) + s4 * tail)
}

/// `base ≥ 0` to the power `exponent`.
#[inline(always)]
pub(crate) fn pow(base: f64, exponent: f64) -> f64 {
    exp2(exponent * log2(base))
}

/// e to the power `x`.
#[inline(always)]
pub(crate) fn exp(x: f64) -> f64 {
    exp2(x * LOG2_E)
}

/// The natural logarithm of `x ≥ 0`.
#[inline(always)]
pub(crate) fn ln(x: f64) -> f64 {
    log2(x) * LN_2
}

/// `a - b`, kept finite.
#[inline(always)]
pub(crate) fn gap(a: f64, b: f64) -> f64 {
    min(max(a - b, f64::MIN), f64::MAX)
}

/// The dot product, summed in a fixed order that vectorizes.
#[inline(always)]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    let halves: [f64; 4] = std::array::from_fn(|lane| sums[lane] + sums[lane + 4]);
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    (halves[0] + halves[2]) + (halves[1] + halves[3]) + rest
}

/// Adds `factor` times `other` to `sum`.
#[inline(always)]
pub(crate) fn add_multiple(sum: &mut [f64], factor: f64, other: &[f64]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += factor * other);
}

/// An exponent, with a cheaper way to raise to the small whole numbers that are nearly always used.
#[derive(Clone, Copy)]
pub(crate) enum Exponent {
    Small(u8),
    Any(f64),
}

impl Exponent {
    const BITS: u8 = 5;

    #[inline(always)]
    pub fn new(value: f64) -> Self {
        let whole = value as u8;
        if f64::from(whole) == value && whole >> Self::BITS == 0 {
            Self::Small(whole)
        } else {
            Self::Any(value)
        }
    }

    /// `base`, from 0 to 1, to this power.
    #[inline(always)]
    pub fn raise(self, base: f64) -> f64 {
        match self {
            Self::Any(exponent) => pow(base, exponent),
            Self::Small(exponent) => {
                // Subnormal products are very slow, and too small to matter.
                let (mut square, mut power) = (max(base, 1e-9), 1.0);
                for bit in 0..Self::BITS {
                    power *= if exponent >> bit & 1 == 1 { square } else { 1.0 };
                    square *= square;
                }
                power
            }
        }
    }
}

/// One instruction, where `f64::min` spends three on NaN.
#[inline(always)]
pub(crate) fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The counterpart of [`min`].
#[inline(always)]
pub(crate) fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library() {
        for step in -20_000..20_000 {
            let x = f64::from(step) * 0.0437;
            assert!((exp2(x) / x.exp2() - 1.0).abs() < 1e-9, "exp2({x})");
            assert!((log2(x.exp2()) - x).abs() < 1e-9, "log2(2^{x})");
        }
    }

    #[test]
    fn the_ends_stay_finite() {
        assert_eq!(pow(1.0, 21.0), 1.0);
        assert!(pow(0.0, 21.0) < 1e-300);
        assert!(pow(f64::INFINITY, -21.0) < 1e-300);
        assert!(exp2(1e9).is_finite());
    }
}
