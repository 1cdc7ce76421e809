//! PRELIM's bounding, and the Box-Cox transformation ("An Analysis of Transformations").
//!
//! A value `x` is clipped, and becomes `(exp(λ·l) - 1) / λ`, where `l` is `ln(1 + (x - origin) / unit)`
//! less its mean. With that centring, the most likely `λ` is the one with the least variance of the
//! results. These are then standardized.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use sbst_traits::Threads;
use serde::{Deserialize, Serialize};

use crate::error::{Result, SettingError, require, require_len};
use crate::matrix::{check, ratio};

/// The power is sought where it stretches the values by at most `e` to this.
const MOST_STRETCH: f64 = 50.0;
/// No training value is as many deviations from the mean, but a new one could overflow.
const FARTHEST: f64 = 1e6;

/// How columns are made fit for linear methods.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scaling {
    /// Clips each feature to this many interquartile ranges around its median. A feature whose
    /// range is 0 is not clipped, since that would flatten it.
    pub clip: Option<f64>,
    /// Applies Box-Cox, and then standardizes.
    pub normalize: bool,
}

impl Default for Scaling {
    fn default() -> Self {
        Self { clip: Some(5.0), normalize: true }
    }
}

/// A fitted [`Scaling`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Scaler {
    /// One for each column.
    pub columns: Vec<ColumnScale>,
}

/// What a [`Scaler`] knows of one column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ColumnScale {
    /// What fills a gap.
    pub median: f64,
    /// The lowest and the highest value that was seen.
    pub seen: [f64; 2],
    /// What values are clipped to. The lower is never below what was seen.
    pub limits: [f64; 2],
    power: Option<BoxCox>,
}

/// Logarithms are taken from their mean, which keeps the powers in range and changes nothing else.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct BoxCox {
    /// Values are shifted so that `origin` becomes `unit`.
    origin: f64,
    unit: f64,
    centre: f64,
    lambda: f64,
    mean: f64,
    deviation: f64,
}

impl Scaling {
    /// Fits each feature. NaN is a gap.
    pub fn fit(&self, features: ArrayView2<'_, f64>) -> Result<Scaler> {
        self.check()?;
        let known = features.mapv(|value| if value.is_nan() { 0.0 } else { value });
        check("the matrix of features", known.view(), features.nrows())?;
        Ok(self.fit_columns(features, None))
    }

    /// Transforms [`Outcomes::scores`](crate::Outcomes::scores). They are not clipped, and all
    /// columns are shifted alike.
    pub fn scores(&self, scores: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
        check("the matrix of scores", scores, scores.nrows())?;
        let lowest = scores.iter().copied().fold(f64::INFINITY, f64::min);
        Self { clip: None, ..*self }.fit_columns(scores, Some(lowest)).apply(scores)
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        let clip = self.clip.unwrap_or(1.0);
        require(clip > 0.0 && clip <= 1e6, "the clipping range", clip, "above 0 and at most 1e6")
    }

    fn fit_columns(&self, matrix: ArrayView2<'_, f64>, origin: Option<f64>) -> Scaler {
        let fit = |column| self.fit_column(matrix.column(column), origin);
        Scaler { columns: Threads::map(matrix.ncols(), fit) }
    }

    fn fit_column(&self, column: ArrayView1<'_, f64>, origin: Option<f64>) -> ColumnScale {
        let mut values: Vec<f64> = column.iter().copied().filter(|value| !value.is_nan()).collect();
        values.sort_unstable_by(f64::total_cmp);
        if values.is_empty() {
            values.push(0.0);
        }
        let [lowest, first, median, third, highest] =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| hazen_quantile(&values, share));
        let limits = match self.clip.map(|clip| clip * (third - first)) {
            Some(reach) if reach > 0.0 => [lowest.max(median - reach), median + reach],
            _ => [lowest, highest],
        };
        let mut scale = ColumnScale { median, seen: [lowest, highest], limits, power: None };
        if self.normalize {
            let gaps = (median, column.len().saturating_sub(values.len()) as f64);
            let equals = values.chunk_by(|a, b| a == b);
            let counted = equals.map(|equal| (scale.clipped(equal[0]), equal.len() as f64));
            let shift = origin.map_or((limits[0], 1.0), |origin| (origin, f64::EPSILON));
            scale.power = Some(BoxCox::fit(counted.chain([gaps]).collect(), shift));
        }
        scale
    }
}

impl Scaler {
    /// Fills, clips and transforms `features`, which need not be those that were fitted.
    pub fn apply(&self, features: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
        self.map(features, ColumnScale::apply)
    }

    /// Only fills the gaps.
    pub(crate) fn filled(&self, features: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
        self.map(features, ColumnScale::filled)
    }

    fn map(
        &self,
        features: ArrayView2<'_, f64>,
        change: impl Fn(&ColumnScale, f64) -> f64,
    ) -> Result<Array2<f64>> {
        require_len("the number of features", features.ncols(), self.columns.len())?;
        let mut changed = features.as_standard_layout().into_owned();
        for (mut column, scale) in changed.axis_iter_mut(Axis(1)).zip(&self.columns) {
            column.mapv_inplace(|value| change(scale, value));
        }
        Ok(changed)
    }
}

impl ColumnScale {
    /// The Box-Cox power, if the column is normalized.
    pub fn lambda(&self) -> Option<f64> {
        self.power.as_ref().map(|power| power.lambda)
    }

    /// Fills, clips and transforms one value.
    pub fn apply(&self, value: f64) -> f64 {
        let value = self.clipped(self.filled(value));
        self.power.as_ref().map_or(value, |power| power.apply(value))
    }

    /// The value within the limits that [`apply`](Self::apply) turns into `scaled`.
    pub fn invert(&self, scaled: f64) -> f64 {
        self.clipped(self.power.as_ref().map_or(scaled, |power| power.invert(scaled)))
    }

    fn filled(&self, value: f64) -> f64 {
        if value.is_nan() { self.median } else { value }
    }

    fn clipped(&self, value: f64) -> f64 {
        value.max(self.limits[0]).min(self.limits[1])
    }
}

impl BoxCox {
    /// Fits values, each with how often it occurs.
    fn fit(mut counted: Vec<(f64, f64)>, (origin, unit): (f64, f64)) -> Self {
        let mut fitted = Self { origin, unit, centre: 0.0, lambda: 0.0, mean: 0.0, deviation: 0.0 };
        counted.iter_mut().for_each(|(value, _)| *value = fitted.log(*value));
        let (total, lowest) = (counted.iter().map(|(_, count)| count).sum::<f64>(), counted[0].0);
        let span = counted.iter().map(|(log, _)| log - lowest).fold(0.0, f64::max);
        fitted.centre = counted.iter().map(|(log, count)| log * count / total).sum();
        if span < f64::MIN_POSITIVE.sqrt() {
            return fitted;
        }
        let moments = |lambda: f64| {
            let (mut sum, mut squares) = (0.0, 0.0);
            for &(log, count) in &counted {
                let value = power(log - fitted.centre, lambda);
                (sum, squares) = (sum + count * value, squares + count * value * value);
            }
            (sum / total, (squares - sum * sum / total) / (total - 1.0))
        };
        // Around the mean logarithm, the likelihood only depends on the variance.
        let lambda = minimum(|stretch| moments(stretch / span).1.ln()) / span;
        let (mean, variance) = moments(lambda);
        Self { lambda, mean, deviation: variance.max(0.0).sqrt(), ..fitted }
    }

    fn log(&self, value: f64) -> f64 {
        ((value - self.origin) / self.unit).ln_1p() - self.centre
    }

    fn apply(&self, value: f64) -> f64 {
        let offset = power(self.log(value), self.lambda) - self.mean;
        ratio(offset, self.deviation).clamp(-FARTHEST, FARTHEST)
    }

    fn invert(&self, scaled: f64) -> f64 {
        let value = self.mean + scaled * self.deviation;
        let log = match self.lambda {
            0.0 => value,
            lambda => (lambda * value).max(-1.0).ln_1p() / lambda,
        };
        self.origin + self.unit * (log + self.centre).exp_m1()
    }
}

fn power(log: f64, lambda: f64) -> f64 {
    if lambda == 0.0 { log } else { (lambda * log).exp_m1() / lambda }
}

/// Where a convex function is lowest within [`MOST_STRETCH`] of 0, by Newton's method on its
/// differences. Steps that would leave the known bracket halve it instead.
fn minimum(function: impl Fn(f64) -> f64) -> f64 {
    const STEP: f64 = 1e-3;
    let (mut low, mut at, mut high) = (-MOST_STRETCH, 0.0, MOST_STRETCH);
    for _ in 0..40 {
        let [before, here, after] = [at - STEP, at, at + STEP].map(&function);
        *(if after > before { &mut high } else { &mut low }) = at;
        let newton = at - STEP * (after - before) / (2.0 * (after - 2.0 * here + before));
        let next = if (low..=high).contains(&newton) { newton } else { low.midpoint(high) };
        if (next - std::mem::replace(&mut at, next)).abs() < STEP {
            break;
        }
    }
    at
}

/// The `i`th of `n` sorted values lies at `(i - 1/2) / n`, as in MATLAB.
fn hazen_quantile(sorted: &[f64], share: f64) -> f64 {
    let position = (share * sorted.len() as f64 - 0.5).clamp(0.0, (sorted.len() - 1) as f64);
    let (below, above) = (sorted[position as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}
