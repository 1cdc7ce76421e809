//! Quadratic functions of two-valued variables.

mod builder;
mod convert;
mod label;
mod reduction;
mod sum;

use std::borrow::Borrow;
use std::fmt;

use sbst_traits::require;
use serde::{Deserialize, Serialize};

pub use self::builder::ModelBuilder;
pub use self::label::Label;
pub(crate) use self::label::Labels;
pub(crate) use self::reduction::Reduction;
pub(crate) use self::sum::precise_sum;
use crate::Error;

/// The most variables that a model may have: ten million.
pub const MAX_VARIABLES: usize = 10_000_000;

/// Leaves room for the factors that conversions bring.
const MAX_TOTAL_WEIGHT: f64 = 1e300;

/// The two values that variables take.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Vartype {
    /// 0 and 1, as in a QUBO.
    Binary,
    /// -1 and 1, as in an Ising model.
    Spin,
}

impl Vartype {
    /// The higher value if `bit` is set, and otherwise the lower.
    pub fn value(self, bit: bool) -> i8 {
        match self {
            Self::Binary => i8::from(bit),
            Self::Spin => 2 * i8::from(bit) - 1,
        }
    }

    pub(crate) fn check(self, values: &[i8], variables: usize) -> Result<(), Error> {
        require(values.len() == variables, "the length of a sample", values.len(), variables)?;
        let low = self.value(false);
        let wrong = values.iter().find(|&&value| (value != 1) & (value != low));
        let expected = format_args!("{low} or 1");
        Ok(require(wrong.is_none(), "a value in a sample", wrong.unwrap_or(&0), expected)?)
    }
}

impl fmt::Display for Vartype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Binary => "BINARY",
            Self::Spin => "SPIN",
        })
    }
}

/// A weight on the product of two variables.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Coupler {
    /// The lower index.
    pub first: u32,
    /// The higher index.
    pub second: u32,
    /// The weight.
    pub weight: f64,
}

impl Coupler {
    /// The two indices and the weight, as constructors take them.
    pub fn term(&self) -> (usize, usize, f64) {
        (self.first as usize, self.second as usize, self.weight)
    }
}

/// A QUBO or an Ising model: the energy `offset + Σ linear[i] v[i] + Σ weight v[i] v[j]`.
///
/// Samplers minimize it; to maximize, sample the [`negated`](Self::negated) model. Every weight is
/// finite. Through serde a model is dimod's `BinaryQuadraticModel` document.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    vartype: Vartype,
    labels: Labels,
    linear: Vec<f64>,
    couplers: Vec<Coupler>,
    offset: f64,
}

impl Model {
    /// A model with one variable for each of `linear`. Repeated couplers add up, in either order.
    /// A variable times itself is that variable if it is binary, and 1 if it is a spin.
    ///
    /// Like all constructors, it refuses a weight that is not finite, an index out of range, and
    /// more than [`MAX_VARIABLES`].
    pub fn new(
        vartype: Vartype,
        linear: impl Into<Vec<f64>>,
        couplers: impl IntoIterator<Item = (usize, usize, f64)>,
        offset: f64,
    ) -> Result<Self, Error> {
        let linear = linear.into();
        Self::labelled(vartype, Labels::Indices(linear.len()), linear, couplers, offset)
    }

    /// A QUBO from its terms, in which `(i, i, weight)` is linear. The highest index sets its size.
    pub fn qubo(terms: impl IntoIterator<Item = (usize, usize, f64)>) -> Result<Self, Error> {
        let terms: Vec<_> = terms.into_iter().collect();
        let variables = terms.iter().map(|&(i, j, _)| i.max(j).saturating_add(1)).max();
        Self::new(Vartype::Binary, zeros(variables.unwrap_or(0))?, terms, 0.0)
    }

    /// An Ising model from its fields and couplings. Positive couplings favour opposite spins.
    pub fn ising(
        fields: impl Into<Vec<f64>>,
        couplings: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, Error> {
        Self::new(Vartype::Spin, fields, couplings, 0.0)
    }

    /// The QUBO `xᵀ Q x` of a square matrix, such as nested vectors or the `rows()` of an ndarray.
    /// Both triangles count.
    pub fn from_matrix(
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Borrow<f64>>>,
    ) -> Result<Self, Error> {
        let (mut terms, mut lengths) = (Vec::new(), Vec::new());
        for (i, row) in rows.into_iter().enumerate() {
            let mut length = 0;
            let entries = row.into_iter().inspect(|_| length += 1).enumerate();
            terms.extend(entries.map(|(j, q)| (i, j, *q.borrow())).filter(|term| term.2 != 0.0));
            lengths.push(length);
        }
        let size = lengths.len();
        for (i, length) in lengths.into_iter().enumerate() {
            require(length == size, format_args!("the length of row {i}"), length, size)?;
        }
        Self::new(Vartype::Binary, zeros(size)?, terms, 0.0)
    }

    /// The QUBO whose energy is minus the weight of the edges between its ones and its zeros.
    pub fn max_cut(
        vertices: usize,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, Error> {
        let doubled = edges.into_iter().filter(|(i, j, _)| i != j).map(|(i, j, w)| (i, j, 2.0 * w));
        let mut model = Self::new(Vartype::Binary, zeros(vertices)?, doubled, 0.0)?;
        model.linear = model.coupler_sums(-0.5);
        Ok(model)
    }

    /// Starts a model whose variables have labels.
    pub fn builder(vartype: Vartype) -> ModelBuilder {
        ModelBuilder::new(vartype)
    }

    pub(crate) fn labelled(
        vartype: Vartype,
        labels: Labels,
        mut linear: Vec<f64>,
        terms: impl IntoIterator<Item = (usize, usize, f64)>,
        mut offset: f64,
    ) -> Result<Self, Error> {
        let variables = within_limit(linear.len())?;
        require(labels.len() == variables, "the number of labels", labels.len(), variables)?;
        let terms = terms.into_iter();
        let mut couplers = Vec::with_capacity(terms.size_hint().0);
        for (i, j, weight) in terms {
            let (first, second) = (i.min(j), i.max(j));
            match vartype {
                _ if second >= variables => {
                    return Err(Error::Variable { variable: second.to_string(), variables });
                }
                Vartype::Binary if i == j => linear[i] += weight,
                Vartype::Spin if i == j => offset += weight,
                _ => couplers.push(Coupler { first: first as u32, second: second as u32, weight }),
            }
        }
        let model = Self { vartype, labels, linear, couplers: merged(couplers), offset };
        model.check_weights()?;
        Ok(model)
    }

    /// Whether this is a QUBO or an Ising model.
    pub fn vartype(&self) -> Vartype {
        self.vartype
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.linear.len()
    }

    /// The weight of each variable.
    pub fn linear(&self) -> &[f64] {
        &self.linear
    }

    /// The couplers, each pair once, sorted, and without those of weight zero.
    pub fn couplers(&self) -> &[Coupler] {
        &self.couplers
    }

    /// The constant term.
    pub fn offset(&self) -> f64 {
        self.offset
    }

    /// The label of each variable, in the order of the indices.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = Label> {
        self.labels.iter()
    }

    /// The index of the variable with this label.
    pub fn index_of(&self, label: impl Into<Label>) -> Option<usize> {
        self.labels.index_of(&label.into())
    }

    /// The energy of one value for each variable, summed as if in twice the precision of `f64`.
    pub fn energy(&self, values: &[i8]) -> Result<f64, Error> {
        self.vartype.check(values, self.variables())?;
        let linear = self.linear.iter().zip(values).map(|(weight, &v)| weight * f64::from(v));
        let quadratic = self.terms().map(|(i, j, w)| w * f64::from(values[i] * values[j]));
        Ok(precise_sum(linear.chain(quadratic).chain([self.offset])))
    }

    /// The mean energy of random values: the baseline for any sampler.
    pub fn mean_energy(&self) -> f64 {
        let mean = if self.vartype == Vartype::Binary { 0.5 } else { 0.0 };
        let linear = self.linear.iter().map(|weight| weight * mean);
        let quadratic = self.couplers.iter().map(|coupler| coupler.weight * mean * mean);
        precise_sum(linear.chain(quadratic).chain([self.offset]))
    }

    pub(crate) fn terms(&self) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
        self.couplers.iter().map(Coupler::term)
    }

    pub(crate) fn label_set(&self) -> &Labels {
        &self.labels
    }

    /// The linear and quadratic weights.
    pub(crate) fn weights(&self) -> impl Iterator<Item = f64> {
        self.linear.iter().copied().chain(self.couplers.iter().map(|coupler| coupler.weight))
    }

    fn check_weights(&self) -> Result<(), Error> {
        if self.weights().chain([self.offset]).map(f64::abs).sum::<f64>() <= MAX_TOTAL_WEIGHT {
            return Ok(());
        }
        let label = |index| self.labels.at(index);
        let linear = self.linear.iter().enumerate().filter(|(_, weight)| !weight.is_finite());
        let linear = linear.map(|(i, &weight)| (format!("variable {}", label(i)), weight));
        let quadratic = self.terms().filter(|(_, _, weight)| !weight.is_finite());
        let quadratic = quadratic.map(|(i, j, w)| (format!("{} × {}", label(i), label(j)), w));
        let offset = (!self.offset.is_finite()).then(|| ("the offset".to_owned(), self.offset));
        let culprit = linear.chain(quadratic).chain(offset).next();
        Err(culprit.map_or(Error::Overflow, |(term, weight)| Error::Weight { term, weight }))
    }
}

fn merged(mut couplers: Vec<Coupler>) -> Vec<Coupler> {
    let pair = |coupler: &Coupler| u64::from(coupler.first) << 32 | u64::from(coupler.second);
    couplers.sort_by_key(pair);
    couplers.dedup_by(|repeat, kept| {
        let is_repeat = pair(repeat) == pair(kept);
        if is_repeat {
            kept.weight += repeat.weight;
        }
        is_repeat
    });
    couplers.retain(|coupler| coupler.weight != 0.0);
    couplers.shrink_to_fit();
    couplers
}

pub(crate) fn within_limit(variables: usize) -> Result<usize, Error> {
    if variables <= MAX_VARIABLES { Ok(variables) } else { Err(Error::TooLarge(variables)) }
}

fn zeros(variables: usize) -> Result<Vec<f64>, Error> {
    Ok(vec![0.0; within_limit(variables)?])
}
