//! The name and definition of each column.

use serde::Serialize;

/// One column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Metric {
    /// Its header. No two differ only in case.
    pub name: &'static str,
    /// What it measures, in one line.
    pub definition: &'static str,
}

/// Gives a type `METRICS` and `values`, from one list of names, values and definitions.
macro_rules! columns {
    ($it:ident: $facts:ty; $($name:literal = $value:expr, $definition:literal;)*) => {
        impl $facts {
            pub(crate) const METRICS: &[$crate::Metric] =
                &[$($crate::Metric { name: $name, definition: $definition }),*];

            pub(crate) fn values(&self) -> [f64; <$facts>::METRICS.len()] {
                let $it = self;
                [$($value as f64),*]
            }
        }
    };
}
pub(crate) use columns;

/// `part / whole`, and 0 if there is no whole.
pub(crate) fn share(part: usize, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}
