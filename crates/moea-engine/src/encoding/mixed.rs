use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Axis, Choices, Domain, Genes, IntegerRange, RealRange};
use crate::SearchRng;

/// Real, integer and categorical variables in one vector.
///
/// ```
/// use moea_engine::encoding::{Value, Variable};
/// use moea_engine::{Budget, Mixed, minimize};
///
/// let space = Mixed::new([Variable::real(0.0..=1.0), Variable::integer(1..=64), Variable::choice(3)]);
/// let cost = |x: &[Value]| match *x {
///     [Value::Real(rate), Value::Integer(size), Value::Choice(kind)] => {
///         Some(rate + (size - 20).abs() as f64 + [2.0, 0.0, 1.0][kind])
///     }
///     _ => None,
/// };
/// let outcome = minimize(space, &cost, Budget::evaluations(3_000))?;
/// assert_eq!(outcome.solutions[0].solution[1..], [Value::Integer(20), Value::Choice(1)]);
/// # Ok::<(), moea_engine::Error>(())
/// ```
pub type Mixed = Genes<Variable>;

impl Mixed {
    /// One gene for each variable.
    pub fn new(variables: impl IntoIterator<Item = Variable>) -> Self {
        Self::from_domains(variables)
    }
}

/// One variable of a [`Mixed`] encoding.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Variable {
    /// Takes a [`Value::Real`].
    Real(RealRange),
    /// Takes a [`Value::Integer`].
    Integer(IntegerRange),
    /// Takes a [`Value::Choice`].
    Choice(Choices),
}

/// The value of a [`Variable`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// A real number.
    Real(f64),
    /// An integer.
    Integer(i64),
    /// The number of a choice.
    Choice(usize),
}

impl Value {
    /// The value as a number, whatever its kind.
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Real(value) => value,
            Self::Integer(value) => value as f64,
            Self::Choice(value) => value as f64,
        }
    }
}

impl Variable {
    /// A real number in `range`.
    pub fn real(range: RangeInclusive<f64>) -> Self {
        Self::Real(RealRange(*range.start(), *range.end()))
    }

    /// An integer in `range`.
    pub fn integer(range: RangeInclusive<i64>) -> Self {
        Self::Integer(IntegerRange(*range.start(), *range.end()))
    }

    /// One of `count` unordered choices.
    pub fn choice(count: usize) -> Self {
        Self::Choice(Choices(count))
    }
}

/// Evaluates `$body` with the variable's own domain and the constructor of its kind of value.
macro_rules! delegate {
    ($variable:expr, |$domain:ident, $wrap:pat_param| $body:expr) => {
        match $variable {
            Variable::Real($domain) => {
                let $wrap = Value::Real;
                $body
            }
            Variable::Integer($domain) => {
                let $wrap = Value::Integer;
                $body
            }
            Variable::Choice($domain) => {
                let $wrap = Value::Choice;
                $body
            }
        }
    };
}

impl Domain for Variable {
    type Value = Value;

    fn validate(&self) -> Result<(), &'static str> {
        delegate!(self, |domain, _| domain.validate())
    }

    fn contains(&self, value: Value) -> bool {
        self.nearest(value.as_f64()) == value
    }

    fn sample(&self, rng: &mut SearchRng) -> Value {
        delegate!(self, |domain, wrap| wrap(domain.sample(rng)))
    }

    fn mutate(&self, value: Value, eta: f64, rng: &mut SearchRng) -> Value {
        delegate!(self, |domain, wrap| wrap(domain.mutate(
            domain.nearest(value.as_f64()),
            eta,
            rng
        )))
    }

    fn interval(&self) -> Option<(f64, f64)> {
        delegate!(self, |domain, _| domain.interval())
    }

    fn number(&self, value: Value) -> f64 {
        value.as_f64()
    }

    fn nearest(&self, number: f64) -> Value {
        delegate!(self, |domain, wrap| wrap(domain.nearest(number)))
    }

    fn axis(&self) -> Option<Axis> {
        delegate!(self, |domain, _| domain.axis())
    }

    fn moves(&self) -> usize {
        delegate!(self, |domain, _| domain.moves())
    }

    fn moved(&self, value: Value, index: usize) -> Value {
        delegate!(self, |domain, wrap| wrap(domain.moved(domain.nearest(value.as_f64()), index)))
    }
}

impl Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        delegate!(self, |domain, _| domain.fmt(f))
    }
}
