//! One parameter. Inside the crate each value has a *code*: its place in a list, or else the
//! number itself.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Value;
use crate::{Error, Result};

const MOST_VALUES: usize = 1_000;
/// Up to here, an `f64` holds every whole number.
const MOST_WHOLE: f64 = (1u64 << 53) as f64;
/// Enough for the smallest `f64`, a part of which rounds to 0.
const MOST_DECIMALS: f64 = 330.0;
/// The steps in which a range is tried.
const STEPS: usize = 32;

/// A setting of the generator, with the values that it may take and its default.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[must_use]
pub struct Parameter {
    #[serde(skip)]
    name: String,
    #[serde(flatten)]
    pub(crate) domain: Domain,
    default: Value,
    pub(crate) log: bool,
    pub(crate) run_length: bool,
    pub(crate) when: Option<(String, Vec<Value>)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Domain {
    Values(Vec<Value>),
    Integers(f64, f64),
    Reals(f64, f64),
}

impl Parameter {
    /// One of these values. If they are all numbers, neighbours are expected to do alike.
    pub fn values<V: Into<Value>>(
        name: impl Into<String>,
        values: impl IntoIterator<Item = V>,
        default: V,
    ) -> Self {
        Self::new(
            name,
            Domain::Values(values.into_iter().map(Into::into).collect()),
            default.into(),
        )
    }

    /// A whole number in `range`.
    pub fn integer(name: impl Into<String>, range: RangeInclusive<i64>, default: i64) -> Self {
        let (least, most) = range.into_inner();
        Self::new(name, Domain::Integers(least as f64, most as f64), default.into())
    }

    /// A real number in `range`.
    pub fn real(name: impl Into<String>, range: RangeInclusive<f64>, default: f64) -> Self {
        Self::new(name, Domain::Reals(*range.start(), *range.end()), default.into())
    }

    pub(crate) fn new(name: impl Into<String>, domain: Domain, default: Value) -> Self {
        Self { name: name.into(), domain, default, log: false, run_length: false, when: None }
    }

    /// Spreads the values of a positive range evenly over its logarithm.
    pub fn log(self) -> Self {
        Self { log: true, ..self }
    }

    /// Marks a list of numbers as the length of a run, such as seconds of search. The default must
    /// be the shortest, and a trial at `n` times that length uses up `n` trials of the budget.
    pub fn run_length(self) -> Self {
        Self { run_length: true, ..self }
    }

    /// Tunes this parameter only while an earlier list, `parent`, has one of `values`. Otherwise it
    /// keeps its default.
    pub fn when(
        self,
        parent: impl Into<String>,
        values: impl IntoIterator<Item = impl Into<Value>>,
    ) -> Self {
        Self { when: Some((parent.into(), values.into_iter().map(Into::into).collect())), ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its default.
    pub fn default(&self) -> &Value {
        &self.default
    }

    pub(super) fn check(&self) -> Result<()> {
        let problem = match self.domain {
            _ if self.name.is_empty() => Some("it has no name"),
            Domain::Values(ref values) => self.problem_of_list(values),
            Domain::Integers(least, most) if least.abs().max(most.abs()) >= MOST_WHOLE => {
                Some("its bounds must lie within ±2^53")
            }
            Domain::Integers(least, most) | Domain::Reals(least, most) => [
                (
                    !(least < most && (most - least).is_finite()),
                    "it needs finite bounds, the lower one first",
                ),
                (self.log && least <= 0.0, "a logarithmic range must be above 0"),
                (self.run_length, "a run length needs a list of values"),
            ]
            .into_iter()
            .find_map(|(holds, problem)| holds.then_some(problem)),
        };
        match problem {
            Some(problem) => Err(Error::parameter(&self.name, problem)),
            None => self.code(&self.default).map(drop),
        }
    }

    fn problem_of_list(&self, values: &[Value]) -> Option<&'static str> {
        let is_longer = |value: &Value| value.as_f64() >= self.default.as_f64();
        let are_lengths = self.default.as_f64() > Some(0.0) && values.iter().all(is_longer);
        if values.len() > MOST_VALUES {
            Some("it has over 1,000 values; give a range")
        } else if values.iter().filter_map(Value::as_f64).any(|number| !number.is_finite()) {
            Some("its numbers must be finite")
        } else if (0..values.len()).any(|at| values[..at].contains(&values[at])) {
            Some("a value is listed twice")
        } else if self.log {
            Some("only a range can be logarithmic")
        } else if self.run_length && (self.when.is_some() || !are_lengths) {
            Some("run lengths are positive numbers without a condition, the default the shortest")
        } else {
            None
        }
    }

    pub(crate) fn code(&self, value: &Value) -> Result<f64> {
        let code = match &self.domain {
            // A table does not tell the text `1` from the number.
            Domain::Values(values) => (values.iter().position(|own| own == value))
                .or_else(|| values.iter().position(|own| Value::parse(&own.to_string()) == *value))
                .map(|place| place as f64),
            _ => value.as_f64(),
        };
        code.filter(|&code| self.has(code)).ok_or_else(|| {
            let expected = match &self.domain {
                Domain::Values(values) => {
                    let first: Vec<_> = values.iter().take(20).map(Value::to_string).collect();
                    format!("one of [{}]", first.join(", "))
                }
                Domain::Integers(least, most) => format!("a whole number from {least} to {most}"),
                Domain::Reals(least, most) => format!("a number from {least} to {most}"),
            };
            Error::parameter(&self.name, format_args!("`{value}` is not {expected}"))
        })
    }

    pub(super) fn has(&self, code: f64) -> bool {
        match &self.domain {
            Domain::Values(values) => {
                (0.0..values.len() as f64).contains(&code) && code.fract() == 0.0
            }
            &Domain::Integers(least, most) => (least..=most).contains(&code) && code.fract() == 0.0,
            &Domain::Reals(least, most) => (least..=most).contains(&code),
        }
    }

    pub(crate) fn value(&self, code: f64) -> Value {
        match &self.domain {
            Domain::Values(values) => values[code as usize].clone(),
            Domain::Integers(..) => Value::Integer(code as i64),
            Domain::Reals(..) => Value::Real(code),
        }
    }

    /// Whether its values are numbers.
    pub(crate) fn is_ordered(&self) -> bool {
        match &self.domain {
            Domain::Values(values) => values.iter().all(|value| value.as_f64().is_some()),
            _ => true,
        }
    }

    /// The code at a place from 0 to 1. Each value of a list or each whole number gets an equal part.
    pub(super) fn code_at(&self, place: f64) -> f64 {
        let place = if place.is_nan() { 0.0 } else { place.clamp(0.0, 1.0) };
        let between = |least: f64, most: f64| match self.log {
            true => (least.ln() + place * (most.ln() - least.ln())).exp(),
            false => least + place * (most - least),
        };
        match self.domain {
            Domain::Values(ref values) => {
                between(0.0, values.len() as f64).floor().min(values.len() as f64 - 1.0)
            }
            Domain::Integers(least, most) => {
                between(least - 0.5, most + 0.5).round().clamp(least, most)
            }
            Domain::Reals(least, most) => {
                let real = between(least, most);
                // People read these numbers, and no trial could tell the digits that are dropped.
                let step =
                    if self.log { real * (most / least).ln().min(1.0) } else { most - least } / 1e4;
                let decimals = (-step.log10().floor()).clamp(0.0, MOST_DECIMALS) as usize;
                format!("{real:.decimals$}").parse().unwrap_or(real).clamp(least, most)
            }
        }
    }

    /// The place of a code from 0 to 1, in the order of the numbers if they are such.
    pub(crate) fn place(&self, code: f64) -> f64 {
        let within = |least: f64, most: f64| match self.log {
            true => (code.ln() - least.ln()) / (most.ln() - least.ln()),
            false => (code - least) / (most - least),
        };
        match self.domain {
            Domain::Values(ref values) => {
                let below = values.iter().filter(|v| v.as_f64() < values[code as usize].as_f64());
                let rank = if self.is_ordered() { below.count() as f64 } else { code };
                (rank + 0.5) / values.len() as f64
            }
            Domain::Integers(least, most) => within(least - 0.5, most + 0.5),
            Domain::Reals(least, most) => within(least, most),
        }
    }

    /// In order, the codes of a whole list, or of a range's default and up to 33 values across it.
    pub(crate) fn levels(&self) -> Vec<f64> {
        if let Domain::Values(values) = &self.domain {
            return (0..values.len()).map(|place| place as f64).collect();
        }
        let steps = (0..=STEPS).map(|step| self.code_at(step as f64 / STEPS as f64));
        let mut levels: Vec<_> =
            steps.chain(self.default.as_f64()).map(|code| code + 0.0).collect();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        levels
    }
}
