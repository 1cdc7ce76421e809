use std::ops::RangeInclusive;

use rand::RngExt;
use sbst_traits::{SettingError, require_within};
use serde::{Deserialize, Serialize};

use super::changes::Change;
use super::{
    Axis, Bit, Choices, Cube, Differential, Domain, Encoding, IntegerRange, MOST_GENES, Numbers,
    RealRange, check_length,
};
use crate::{Error, SearchRng, operators};

const DEFAULT_ETA: f64 = 20.0;
const ETA_RANGE: RangeInclusive<f64> = 0.0..=1e6;

/// Real numbers within bounds.
pub type Real = Genes<RealRange>;
/// Integers within bounds.
pub type Integer = Genes<IntegerRange>;
/// Bits, such as which items of a set to take.
pub type Binary = Genes<Bit>;
/// Unordered choices, each given by its number.
pub type Categorical = Genes<Choices>;

/// A vector of fixed length in which each gene has its own [`Domain`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Genes<D> {
    domains: Vec<D>,
    crossover: Crossover,
    mutation_rate_per_gene: f64,
    mutation_eta: f64,
    /// A number of genes past the limit. They are never made, since they could fill the memory.
    #[serde(skip)]
    too_many: Option<usize>,
}

/// How two vectors are crossed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Crossover {
    /// [`operators::simulated_binary_crossover`].
    Sbx {
        /// The distribution index. A larger one keeps children closer to their parents.
        eta: f64,
    },
    /// [`operators::uniform_crossover`].
    Uniform,
    /// [`operators::one_point_crossover`].
    OnePoint,
}

impl Real {
    /// One variable for each range.
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<f64>>) -> Self {
        Self::from_domains(ranges.into_iter().map(|range| RealRange(*range.start(), *range.end())))
    }

    /// `count` variables with the same range.
    pub fn uniform(count: usize, range: RangeInclusive<f64>) -> Self {
        Self::new(std::iter::repeat_n(range, count))
    }
}

impl Integer {
    /// One variable for each range.
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<i64>>) -> Self {
        Self::from_domains(
            ranges.into_iter().map(|range| IntegerRange(*range.start(), *range.end())),
        )
    }

    /// `count` variables with the same range.
    pub fn uniform(count: usize, range: RangeInclusive<i64>) -> Self {
        Self::new(std::iter::repeat_n(range, count))
    }
}

impl Binary {
    /// `count` bits.
    pub fn new(count: usize) -> Self {
        Self::from_domains(std::iter::repeat_n(Bit, count))
    }
}

impl Categorical {
    /// One variable for each number of choices.
    pub fn new(choices: impl IntoIterator<Item = usize>) -> Self {
        Self::from_domains(choices.into_iter().map(Choices))
    }
}

impl<D: Domain> Genes<D> {
    /// One gene for each domain.
    pub fn from_domains(domains: impl IntoIterator<Item = D>) -> Self {
        let domains = domains.into_iter();
        let too_many = Some(domains.size_hint().0).filter(|&count| count > MOST_GENES);
        let domains: Vec<D> = if too_many.is_some() { Vec::new() } else { domains.collect() };
        let numeric = domains.iter().any(|domain| domain.interval().is_some());
        Self {
            crossover: if numeric {
                Crossover::Sbx { eta: DEFAULT_ETA }
            } else {
                Crossover::Uniform
            },
            mutation_rate_per_gene: 1.0 / domains.len() as f64,
            mutation_eta: DEFAULT_ETA,
            domains,
            too_many,
        }
    }

    /// The domain of each gene.
    pub fn domains(&self) -> &[D] {
        &self.domains
    }

    /// Sets the crossover. The default is SBX with `eta` 20 if any gene is a number, else uniform.
    #[must_use]
    pub fn with_crossover(self, crossover: Crossover) -> Self {
        Self { crossover, ..self }
    }

    /// Sets the chance that a mutation changes each gene. The default is 1 / genes.
    /// Compare [`mutation_rate_per_individual`](crate::SearchBuilder::mutation_rate_per_individual).
    #[must_use]
    pub fn mutation_rate_per_gene(self, rate: f64) -> Self {
        Self { mutation_rate_per_gene: rate, ..self }
    }

    /// Sets the distribution index of polynomial mutation. The default is 20.
    #[must_use]
    pub fn mutation_eta(self, eta: f64) -> Self {
        Self { mutation_eta: eta, ..self }
    }
}

impl<D: Domain> Encoding for Genes<D> {
    type Solution = Vec<D::Value>;

    fn sample(&self, rng: &mut SearchRng) -> Self::Solution {
        self.domains.iter().map(|domain| domain.sample(rng)).collect()
    }

    fn mutate(&self, values: &mut Self::Solution, rng: &mut SearchRng) {
        let genes = values.len().min(self.domains.len());
        operators::for_each_chosen_gene(genes, self.mutation_rate_per_gene, rng, |gene, rng| {
            values[gene] = self.domains[gene].mutate(values[gene], self.mutation_eta, rng);
        });
    }

    fn mutations(&self) -> usize {
        Change::ALL.len()
    }

    fn mutate_with(&self, values: &mut Self::Solution, kind: usize, rng: &mut SearchRng) {
        match Change::ALL.get(kind) {
            Some(change) => change.apply(values, &self.domains, self.mutation_eta, rng),
            None => self.mutate(values, rng),
        }
    }

    fn crossover(&self, a: &mut Self::Solution, b: &mut Self::Solution, rng: &mut SearchRng) {
        match self.crossover {
            Crossover::Sbx { eta } => {
                operators::simulated_binary_crossover(a, b, &self.domains, eta, rng)
            }
            Crossover::Uniform => operators::uniform_crossover(a, b, rng),
            Crossover::OnePoint => operators::one_point_crossover(a, b, rng),
        }
    }

    fn validate(&self) -> Result<(), Error> {
        let variables = self.too_many.unwrap_or(self.domains.len());
        require_within("the number of variables", variables, 1..=MOST_GENES)?;
        require_within("mutation_rate_per_gene", self.mutation_rate_per_gene, 0.0..=1.0)?;
        require_within("mutation_eta", self.mutation_eta, ETA_RANGE)?;
        if let Crossover::Sbx { eta } = self.crossover {
            require_within("SBX's eta", eta, ETA_RANGE)?;
        }
        self.domains.iter().enumerate().try_for_each(|(gene, domain)| {
            let refuse = |expected| {
                SettingError::new(format_args!("variable {gene}"), domain, expected).into()
            };
            domain.validate().map_err(refuse)
        })
    }

    fn check(&self, values: &Self::Solution) -> Result<(), String> {
        check_length(values.len(), self.domains.len())?;
        let outside = (0..values.len()).find(|&gene| !self.domains[gene].contains(values[gene]));
        outside.map_or(Ok(()), |gene| {
            Err(format!("variable {gene} is {:?}, outside {}", values[gene], self.domains[gene]))
        })
    }

    fn fingerprint(&self, values: &Self::Solution) -> u64 {
        // Adding zero makes -0.0 the 0.0 that it equals.
        let bits = |(domain, &value): (&D, _)| (domain.number(value) + 0.0).to_bits();
        super::hash(self.domains.iter().zip(values).map(bits))
    }

    fn moves(&self) -> usize {
        let widest = self.domains.iter().map(Domain::moves).max().unwrap_or(0);
        self.domains.len().saturating_mul(widest)
    }

    fn make_move(&self, values: &mut Self::Solution, index: usize, _rng: &mut SearchRng) -> bool {
        let (gene, index) = (index % self.domains.len(), index / self.domains.len());
        let (domain, before) = (&self.domains[gene], values[gene]);
        if index < domain.moves() {
            values[gene] = domain.moved(before, index);
        }
        values[gene] != before
    }

    fn numbers(&self) -> Option<&dyn Numbers<Self::Solution>> {
        Some(self)
    }

    fn differential(&self) -> Option<&dyn Differential<Self::Solution>> {
        Some(self)
    }

    fn cube(&self) -> Option<&dyn Cube<Self::Solution>> {
        Some(self)
    }
}

impl<D: Domain> Cube<Vec<D::Value>> for Genes<D> {
    fn axes(&self) -> Option<Vec<Axis>> {
        let has_axis = has_axis(&self.domains);
        self.domains.iter().filter(|&domain| has_axis(domain)).map(Domain::axis).collect()
    }

    fn coordinates(&self, values: &Vec<D::Value>) -> Vec<f64> {
        let coordinate = |(domain, &value): (&D, _)| {
            let (lower, upper) = stretch(domain);
            if lower < upper { (domain.number(value) - lower) / (upper - lower) } else { 0.5 }
        };
        let mut coordinates = Vec::with_capacity(values.len());
        let (genes, has_axis) = (self.domains.iter().zip(values), has_axis(&self.domains));
        coordinates.extend(genes.filter(|&(domain, _)| has_axis(domain)).map(coordinate));
        coordinates
    }

    fn solution_at(&self, coordinates: &[f64]) -> Vec<D::Value> {
        let (mut coordinates, has_axis) = (coordinates.iter().copied(), has_axis(&self.domains));
        let value = |domain: &D| {
            let (lower, upper) = stretch(domain);
            let own = if has_axis(domain) { coordinates.next() } else { None }.unwrap_or(0.5);
            domain.nearest(lower * (1.0 - own) + upper * own)
        };
        self.domains.iter().map(value).collect()
    }
}

/// Says which genes get an axis. One with a single value gets none, and so costs a search nothing, unless all are such.
#[inline]
fn has_axis<D: Domain>(domains: &[D]) -> impl Fn(&D) -> bool + use<D> {
    let is_fixed = |domain: &D| matches!(domain.axis(), Some(Axis::Integer(1) | Axis::Choice(1)));
    let are_all_fixed = domains.iter().all(is_fixed);
    move |domain| are_all_fixed || !is_fixed(domain)
}

/// The part of the number line that becomes a domain's axis. Choices are numbered from 0.
#[inline]
fn stretch(domain: &impl Domain) -> (f64, f64) {
    domain.interval().unwrap_or_else(|| match domain.axis() {
        Some(Axis::Choice(values)) => (-0.5, values as f64 - 0.5),
        _ => (0.0, 0.0),
    })
}

impl<D: Domain> Differential<Vec<D::Value>> for Genes<D> {
    fn mix(
        &self,
        trial: &mut Vec<D::Value>,
        [base, plus, minus]: [&Vec<D::Value>; 3],
        weight: f64,
        crossover_rate: f64,
        rng: &mut SearchRng,
    ) {
        let certain = rng.random_range(0..self.domains.len());
        for (gene, domain) in self.domains.iter().enumerate() {
            if rng.random::<f64>() >= crossover_rate && gene != certain {
                continue;
            }
            trial[gene] = match domain.interval() {
                Some((lower, upper)) => {
                    let start = domain.number(base[gene]);
                    let difference = domain.number(plus[gene]) - domain.number(minus[gene]);
                    let moved = start + weight * difference;
                    // Clamping would pile the population up on the bound, so stop halfway to it.
                    let bounded = moved.max(lower).min(upper);
                    domain.nearest(if bounded == moved { moved } else { start.midpoint(bounded) })
                }
                // Choices have no difference, only disagreement.
                None if plus[gene] != minus[gene] && rng.random::<f64>() < weight => {
                    domain.mutate(base[gene], self.mutation_eta, rng)
                }
                None => base[gene],
            };
        }
    }
}
