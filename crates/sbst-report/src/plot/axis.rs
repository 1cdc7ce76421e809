//! An axis that fits any data, also ranges that are empty, tiny or huge.

use sbst_traits::figure;

use super::Scale;
use crate::text::{shortened, widest};

/// Beyond this size the span of an axis could overflow.
const LARGEST: f64 = 1e300;
const MOST_TICKS: usize = 9;
const NAME_COLUMNS: usize = 18;

pub(super) struct Axis {
    is_log: bool,
    /// The ends, as exponents of ten if the axis is logarithmic.
    low: f64,
    high: f64,
    ticks: Vec<(f64, String)>,
}

impl Scale {
    pub(super) fn holds(&self, value: f64) -> bool {
        value.abs() <= LARGEST && (!self.is_log || value >= 1.0 / LARGEST)
    }
}

impl Axis {
    /// An axis around `values`, all of which `scale` must hold.
    pub fn new(scale: &Scale, values: impl Iterator<Item = f64>) -> Self {
        let mut axis = Self { is_log: scale.is_log, low: 0.0, high: 1.0, ticks: Vec::new() };
        let named = (0..scale.names.len()).map(|index| index as f64).filter(|&at| scale.holds(at));
        let (mut low, mut high, mut is_whole) = (f64::INFINITY, f64::NEG_INFINITY, true);
        for value in values.chain(named.clone()) {
            (low, high) = (low.min(value), high.max(value));
            is_whole &= value.fract() == 0.0;
        }
        if low > high {
            return axis;
        }
        let (low, high) = (axis.transform(low), axis.transform(high));
        let size = low.abs().max(high.abs());
        let margin = match high - low {
            span if span > (size * 1e-9).max(1.0 / LARGEST) => span * 0.03,
            _ if scale.is_log || size < 1.0 / LARGEST => 0.5,
            _ => size * 0.1,
        };
        (axis.low, axis.high) = (low - margin, high + margin);
        axis.ticks = if scale.names.is_empty() {
            let labelled = |value| (value, figure(value).digits(13).to_string());
            let values = axis.round_values().into_iter().map(labelled);
            let fits = |label: &str| label.parse().is_ok_and(|value: f64| value.fract() == 0.0);
            values.filter(|(_, label)| !is_whole || fits(label)).collect()
        } else {
            named.map(|at| (at, shortened(&scale.names[at as usize], NAME_COLUMNS))).collect()
        };
        axis
    }

    /// Keeps as many ticks as have room for their labels, side by side in `columns`.
    pub fn fit_labels(mut self, columns: usize) -> Self {
        let gaps = self.ticks.array_windows().map(|[a, b]| self.place(b.0) - self.place(a.0));
        let room = gaps.fold(1.0, f64::min) * columns as f64;
        let step = ((self.label_columns() + 2) as f64 / room).ceil() as usize;
        self.ticks = self.ticks.into_iter().step_by(step.max(1)).collect();
        self
    }

    pub fn ticks(&self) -> &[(f64, String)] {
        &self.ticks
    }

    pub fn label_columns(&self) -> usize {
        widest(self.ticks.iter().map(|tick| &tick.1))
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub fn place(&self, value: f64) -> f64 {
        (self.transform(value) - self.low) / (self.high - self.low)
    }

    fn transform(&self, value: f64) -> f64 {
        if self.is_log { value.log10() } else { value }
    }

    fn round_values(&self) -> Vec<f64> {
        let power = |exponent: f64| 10_f64.powf(exponent);
        let mut values = match self.high - self.low {
            _ if !self.is_log => round_steps(self.low, self.high),
            ..1.0 => round_steps(power(self.low), power(self.high)),
            ..3.0 => (self.low.floor() as i32..=self.high as i32)
                .flat_map(|exponent| [1.0, 2.0, 5.0].map(|times| times * power(exponent.into())))
                .collect(),
            _ => {
                let exponents = round_steps(self.low, self.high).into_iter();
                exponents.filter(|exponent| exponent.fract() == 0.0).map(power).collect()
            }
        };
        values.retain(|&value| (0.0..=1.0).contains(&self.place(value)));
        values
    }
}

/// Evenly spaced round numbers from `low` to `high`.
fn round_steps(low: f64, high: f64) -> Vec<f64> {
    let unit = 10_f64.powf((high - low).log10().floor() - 1.0);
    if !unit.is_normal() {
        return vec![low];
    }
    // In this unit the range is 10 to 100 long, so a step of 20 always gives few enough.
    let places =
        |step: f64| (low / unit / step).ceil() as i64..=(high / unit / step).floor() as i64;
    let is_sparse = |&step: &f64| places(step).count() <= MOST_TICKS;
    let step = [1.0, 2.0, 5.0, 10.0].into_iter().find(is_sparse).unwrap_or(20.0);
    places(step).map(|place| place as f64 * step * unit).collect()
}
