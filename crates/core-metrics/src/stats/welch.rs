use serde::{Deserialize, Serialize};
use statrs::distribution::{Continuous, ContinuousCDF, StudentsT};

use super::{PValue, mean, variance};
use crate::error::{Result, check_level, in_range};

/// The result of Welch's t-test.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Welch {
    /// The mean of `x` minus the mean of `y`.
    pub difference: f64,
    /// The standard error of that difference.
    pub standard_error: f64,
    /// By the Welch-Satterthwaite equation.
    pub degrees_of_freedom: f64,
    /// The p-values.
    pub p: PValue,
}

/// Welch's t-test of the means of two independent samples, of at least two values each.
///
/// Two constant samples have a p-value of 1 if they are equal, and of 0 if not.
///
/// ```
/// let test = core_metrics::stats::welch(&[10.1, 10.3, 10.2], &[9.0, 9.3, 9.1])?;
/// let (low, high) = test.interval(0.99)?;
/// assert!(test.p.two_sided < 0.01 && 0.0 < low && high < 2.0);
/// # Ok::<(), core_metrics::Error>(())
/// ```
pub fn welch(x: &[f64], y: &[f64]) -> Result<Welch> {
    let (x_count, y_count) = (x.len() as f64, y.len() as f64);
    let (x_part, y_part) = (variance(x)? / x_count, variance(y)? / y_count);
    let difference = in_range("the difference", mean(x)? - mean(y)?)?;
    Ok(Welch::of_estimates(difference, [(x_part, x_count - 1.0), (y_part, y_count - 1.0)]))
}

impl Welch {
    /// The test of a `difference` between two independent estimates, each given as its squared
    /// standard error and its degrees of freedom.
    pub fn of_estimates(difference: f64, estimates: [(f64, f64); 2]) -> Self {
        let [(x_part, x_freedom), (y_part, y_freedom)] = estimates;
        let x_share = if x_part == y_part { 0.5 } else { x_part / (x_part + y_part) };
        let degrees_of_freedom =
            1.0 / (x_share.powi(2) / x_freedom + (1.0 - x_share).powi(2) / y_freedom);
        let standard_error = (x_part + y_part).sqrt();
        let t = difference / standard_error;
        let p =
            if t.is_nan() { PValue::NO_EVIDENCE } else { PValue::student(t, degrees_of_freedom) };
        Self { difference, standard_error, degrees_of_freedom, p }
    }

    /// The two-sided interval for the difference, at a `confidence` such as 0.99.
    pub fn interval(&self, confidence: f64) -> Result<(f64, f64)> {
        check_level("the confidence", confidence)?;
        let critical = StudentsT::new(0.0, 1.0, self.degrees_of_freedom)
            .map_or(f64::INFINITY, |student| critical_value(&student, (1.0 - confidence) / 2.0));
        let margin = critical * self.standard_error;
        Ok((self.difference - margin, self.difference + margin))
    }
}

/// The value above which `tail` of the distribution lies. The tail is convex, so Newton's method
/// climbs to it from 0. statrs' own inverse has loops without a bound.
fn critical_value(student: &StudentsT, tail: f64) -> f64 {
    let mut value = 0.0;
    for _ in 0..100 {
        let step = (student.sf(value) - tail) / student.pdf(value);
        value += step;
        if step <= 1e-9 * value {
            break;
        }
    }
    value
}
