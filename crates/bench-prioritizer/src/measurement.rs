use serde::{Deserialize, Serialize};

/// One benchmark's result in one version: a row of a [`History`](crate::History).
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    /// The benchmark's name, with its parameters.
    pub benchmark: String,
    /// The result; `None` if the benchmark gave none. Only values above 0 have a change.
    pub value: Option<f64>,
    /// The [`Unit`](crate::Unit) of the value and the error; it may be empty.
    pub unit: String,
    /// The spread within the run, such as a standard deviation.
    pub error: Option<f64>,
    /// The significant change since the version before, in percent; 0 if a test found none.
    pub change: Option<f64>,
    /// How long the benchmark took to run.
    pub seconds: Option<f64>,
}

impl Measurement {
    /// A measurement with a value and nothing optional.
    pub fn new(benchmark: impl Into<String>, value: f64, unit: impl Into<String>) -> Self {
        Self {
            benchmark: benchmark.into(),
            value: Some(value),
            unit: unit.into(),
            ..Self::default()
        }
    }
}
