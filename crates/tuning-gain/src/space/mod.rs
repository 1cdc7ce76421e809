mod parameter;
mod value;

use std::sync::Arc;

use sbst_traits::require;
use serde::{Deserialize, Serialize};

pub(crate) use self::parameter::Domain;
pub use self::parameter::Parameter;
pub use self::value::{Value, Values};
use crate::stored::Nameless;
use crate::{Error, Result};

const MOST_PARAMETERS: usize = 64;
const MOST_GRID_POINTS: usize = 1_000_000;

/// The configurations that tuning may choose from.
///
/// ```
/// # use tuning_gain::{Parameter, Space};
/// let space = Space::new([
///     Parameter::values("selection", ["rank", "tournament"], "rank"),
///     Parameter::integer("tournament_size", 2..=10, 5).when("selection", ["tournament"]),
///     Parameter::values("seconds", [60, 180], 60).run_length(),
/// ])?;
/// assert_eq!(space.grid()?.len(), 1 + 9);
/// # Ok::<(), tuning_gain::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Vec<(String, Nameless)>")]
pub struct Space {
    parameters: Vec<Parameter>,
    /// For each parameter, its parent and the codes of it that make it count.
    conditions: Vec<Option<(usize, Vec<f64>)>>,
    default: Configuration,
}

/// A value for each parameter of one [`Space`], which is needed to read it. To store one, take its
/// [`Space::values`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Configuration(Arc<[u64]>);

impl Configuration {
    pub(crate) fn code(&self, parameter: usize) -> f64 {
        f64::from_bits(self.0[parameter])
    }

    pub(crate) fn codes(&self) -> impl Iterator<Item = f64> {
        self.0.iter().copied().map(f64::from_bits)
    }

    fn of(codes: impl IntoIterator<Item = f64>) -> Self {
        // Adding zero makes the two zeros one.
        Self(codes.into_iter().map(|code| (code + 0.0).to_bits()).collect())
    }
}

impl Space {
    /// Checks up to 64 parameters.
    pub fn new(parameters: impl IntoIterator<Item = Parameter>) -> Result<Self> {
        let parameters: Vec<_> = parameters.into_iter().collect();
        let count = parameters.len();
        require(count <= MOST_PARAMETERS, "the number of parameters", count, "at most 64")?;
        let mut conditions = Vec::new();
        for (at, parameter) in parameters.iter().enumerate() {
            parameter.check()?;
            let earlier = &parameters[..at];
            if earlier.iter().any(|other| other.name() == parameter.name()) {
                return Err(Error::parameter(parameter.name(), "it is defined twice"));
            } else if parameter.run_length && earlier.iter().any(|other| other.run_length) {
                return Err(Error::parameter(parameter.name(), "there is already a run length"));
            }
            conditions.push(condition(parameter, earlier)?);
        }
        let defaults = parameters.iter().map(|parameter| parameter.code(parameter.default()));
        let default = Configuration::of(defaults.collect::<Result<Vec<_>>>()?);
        Ok(Self { parameters, conditions, default })
    }

    /// The 1,200 configurations of EvoSuite in Zamani and Hemmati, "A Pragmatic Approach for
    /// Hyper-Parameter Tuning in Search-based Test Case Generation". `elitism` is a share.
    pub fn paper() -> Self {
        let selections = ["roulette", "tournament-2", "tournament-10", "rank-1.2", "rank-1.7"];
        Self::new([
            Parameter::values("crossover_rate", [0.0, 0.2, 0.5, 0.75, 0.8, 1.0], 0.75),
            Parameter::values("population", [4, 10, 50, 100, 200], 50),
            Parameter::values("elitism", [0.0, 0.01, 0.1, 0.5], 0.01),
            Parameter::values("selection", selections, "rank-1.7"),
            Parameter::values("parent_check", [true, false], true),
        ])
        .expect("the paper's space is valid")
    }

    /// The parameters, in their order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The configuration in which each parameter has its default.
    pub fn default_configuration(&self) -> &Configuration {
        &self.default
    }

    /// The same space with these parameters held at their defaults.
    pub fn freezing(&self, names: &[impl AsRef<str>]) -> Result<Self> {
        let mut frozen = Vec::new();
        for name in names {
            frozen.push(self.position(name.as_ref())?);
        }
        let mut parameters = self.parameters.clone();
        for (at, parameter) in parameters.iter_mut().enumerate() {
            let has_frozen_parent = self.parent(at).is_some_and(|parent| frozen.contains(&parent));
            if frozen.contains(&at) || (has_frozen_parent && !self.is_active(&self.default, at)) {
                let default = parameter.default().clone();
                *parameter = Parameter::values(parameter.name(), [default.clone()], default);
                frozen.push(at);
            } else if has_frozen_parent {
                parameter.when = None;
            }
        }
        Self::new(parameters)
    }

    /// The configuration with these values, and the defaults of the other parameters.
    pub fn configuration<'a>(
        &self,
        values: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<Configuration> {
        let mut codes: Vec<_> = self.default.codes().collect();
        for (name, value) in values {
            let at = self.position(name)?;
            codes[at] = self.parameters[at].code(&value)?;
        }
        Ok(self.settle(codes))
    }

    /// The values in a configuration of this space. A parameter whose condition does not hold has
    /// its default.
    pub fn values(&self, configuration: &Configuration) -> Values {
        let pairs = self.parameters.iter().zip(configuration.codes());
        let known = pairs.filter(|(parameter, code)| parameter.has(*code));
        known
            .map(|(parameter, code)| (parameter.name().to_owned(), parameter.value(code)))
            .collect()
    }

    /// Every configuration at the default run length, with a range at up to 34 values. Over a
    /// million are an error.
    pub fn grid(&self) -> Result<Vec<Configuration>> {
        let mut grid = vec![self.default.clone()];
        for at in self.tuned() {
            let others = self.parameters[at].levels().into_iter();
            let known = grid.len();
            for code in others.filter(|&code| code != self.default.code(at)) {
                for base in 0..known {
                    if self.is_active(&grid[base], at) {
                        grid.push(self.with(&grid[base], at, code));
                    }
                }
                require(
                    grid.len() <= MOST_GRID_POINTS,
                    "the grid",
                    "larger",
                    "at most a million configurations",
                )?;
            }
        }
        Ok(grid)
    }

    /// The grid at each run length, shortest first.
    pub(crate) fn grid_of_all_lengths(&self) -> Result<Vec<Configuration>> {
        let (grid, longer) = (self.grid()?, self.longer_defaults());
        let lengths = [&self.default].into_iter().chain(&longer);
        Ok(lengths.flat_map(|length| grid.iter().map(|c| self.as_long_as(c, length))).collect())
    }

    /// The configuration at a point with a number from 0 to 1 for each of [`tuned`](Self::tuned).
    pub(crate) fn at(&self, point: impl IntoIterator<Item = f64>) -> Configuration {
        let mut codes: Vec<_> = self.default.codes().collect();
        for (at, place) in self.tuned().zip(point) {
            codes[at] = self.parameters[at].code_at(place);
        }
        self.settle(codes)
    }

    /// The places of all parameters but the run length.
    pub(crate) fn tuned(&self) -> impl Iterator<Item = usize> {
        (0..self.parameters.len()).filter(|&at| !self.parameters[at].run_length)
    }

    pub(crate) fn parent(&self, parameter: usize) -> Option<usize> {
        self.conditions[parameter].as_ref().map(|(parent, _)| *parent)
    }

    /// Whether `parameter` counts when its parent counts and has this code.
    pub(crate) fn is_enabled_by(&self, parameter: usize, code: f64) -> bool {
        self.conditions[parameter].as_ref().is_none_or(|(_, codes)| codes.contains(&code))
    }

    pub(crate) fn is_active(&self, configuration: &Configuration, parameter: usize) -> bool {
        self.counts(&|at| configuration.code(at), parameter)
    }

    fn counts(&self, code: &impl Fn(usize) -> f64, parameter: usize) -> bool {
        self.parent(parameter).is_none_or(|parent| {
            self.is_enabled_by(parameter, code(parent)) && self.counts(code, parent)
        })
    }

    /// Gives the parameters that do not count their defaults, so that equal runs are one key.
    pub(crate) fn settle(&self, mut codes: Vec<f64>) -> Configuration {
        for at in 0..codes.len() {
            if !self.counts(&|other| codes[other], at) {
                codes[at] = self.default.code(at);
            }
        }
        Configuration::of(codes)
    }

    /// The configuration with these codes, if they are this space's.
    pub(crate) fn checked(&self, codes: Vec<f64>) -> Option<Configuration> {
        let fits = codes.len() == self.parameters.len()
            && self.parameters.iter().zip(&codes).all(|(parameter, &code)| parameter.has(code));
        fits.then(|| self.settle(codes))
    }

    pub(crate) fn with(&self, base: &Configuration, parameter: usize, code: f64) -> Configuration {
        let mut codes: Vec<_> = base.codes().collect();
        codes[parameter] = code;
        self.settle(codes)
    }

    pub(crate) fn run_length(&self) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.run_length)
    }

    /// The trials' worth of time that one run takes: 1 at the default run length.
    pub(crate) fn cost(&self, configuration: &Configuration) -> f64 {
        let length =
            |at: usize, of: &Configuration| self.parameters[at].value(of.code(at)).as_f64();
        let ratio = |at| Some(length(at, configuration)? / length(at, &self.default)?);
        self.run_length().and_then(ratio).unwrap_or(1.0)
    }

    /// `configuration` with the run length of `like`.
    pub(crate) fn as_long_as(
        &self,
        configuration: &Configuration,
        like: &Configuration,
    ) -> Configuration {
        match self.run_length() {
            Some(at) => self.with(configuration, at, like.code(at)),
            None => configuration.clone(),
        }
    }

    /// The default configuration at each longer run length, shortest first.
    pub(crate) fn longer_defaults(&self) -> Vec<Configuration> {
        let Some(at) = self.run_length() else { return Vec::new() };
        let levels = self.parameters[at].levels().into_iter();
        let mut longer: Vec<_> = levels.map(|code| self.with(&self.default, at, code)).collect();
        longer.sort_by(|a, b| self.cost(a).total_cmp(&self.cost(b)));
        longer.split_off(1)
    }

    fn position(&self, name: &str) -> Result<usize> {
        self.parameters.iter().position(|parameter| parameter.name() == name).ok_or_else(|| {
            let names: Vec<_> = self.parameters.iter().map(Parameter::name).collect();
            Error::parameter(name, format_args!("there are only {}", names.join(", ")))
        })
    }
}

impl Serialize for Space {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_seq(self.parameters.iter().map(|parameter| (parameter.name(), parameter)))
    }
}

fn condition(parameter: &Parameter, earlier: &[Parameter]) -> Result<Option<(usize, Vec<f64>)>> {
    let Some((name, values)) = &parameter.when else { return Ok(None) };
    let is_parent = |other: &Parameter| {
        other.name() == name
            && !other.run_length
            && matches!(other.domain, parameter::Domain::Values(_))
    };
    let Some(parent) = earlier.iter().position(is_parent) else {
        let problem =
            format_args!("it depends on `{name}`, which must be an earlier list of values");
        return Err(Error::parameter(parameter.name(), problem));
    };
    let codes = values.iter().map(|value| earlier[parent].code(value));
    Ok(Some((parent, codes.collect::<Result<_>>()?)))
}
