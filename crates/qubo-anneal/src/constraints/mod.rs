//! Linear constraints on a model's variables, turned into penalties.
//!
//! ```
//! use qubo_anneal::constraints::Constraints;
//! use qubo_anneal::{Model, Vartype};
//!
//! let mut value = Model::builder(Vartype::Binary);
//! value.linear("tent", -60.0).linear("stove", -100.0).linear("canoe", -120.0);
//!
//! let mut rules = Constraints::new();
//! rules.at_most("weight", [("tent", 10), ("stove", 20), ("canoe", 30)], 50);
//! rules.at_least_one("shelter", ["tent"]);
//!
//! let solution = rules.apply(&value.build()?)?.solve()?;
//! assert_eq!((solution.objective, solution.is_feasible()), (-180.0, true));
//! assert_eq!(solution.chosen, ["tent".into(), "canoe".into()]);
//! # Ok::<(), qubo_anneal::Error>(())
//! ```

mod descent;
mod penalized;
mod row;
mod weights;

pub use penalized::{Penalized, Solution, Violation};

use self::row::Row;
use crate::error::require_positive;
use crate::{Error, Label, Model};

/// The most couplers that all penalties together may add: 100 million.
pub const MAX_PENALTY_COUPLERS: usize = 100_000_000;

/// Named constraints with whole-number coefficients. A variable counts as 1 if it is 1, and as 0 if
/// it is 0 or a spin of -1.
#[derive(Debug, Clone, Default)]
pub struct Constraints {
    all: Vec<Constraint>,
    weight: Option<f64>,
}

#[derive(Debug, Clone)]
struct Constraint {
    name: String,
    terms: Vec<(Label, i64)>,
    relation: Relation,
    bound: i64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Relation {
    Equal,
    AtMost,
    AtLeast,
}

impl Constraints {
    /// No constraints yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The sum of each variable times its coefficient must be `total`.
    pub fn equal(
        &mut self,
        name: impl Into<String>,
        terms: impl IntoIterator<Item = (impl Into<Label>, i64)>,
        total: i64,
    ) -> &mut Self {
        self.add(name.into(), terms, Relation::Equal, total)
    }

    /// The sum must be `limit` or less.
    pub fn at_most(
        &mut self,
        name: impl Into<String>,
        terms: impl IntoIterator<Item = (impl Into<Label>, i64)>,
        limit: i64,
    ) -> &mut Self {
        self.add(name.into(), terms, Relation::AtMost, limit)
    }

    /// The sum must be `least` or more.
    pub fn at_least(
        &mut self,
        name: impl Into<String>,
        terms: impl IntoIterator<Item = (impl Into<Label>, i64)>,
        least: i64,
    ) -> &mut Self {
        self.add(name.into(), terms, Relation::AtLeast, least)
    }

    /// One or more of the variables must be 1.
    pub fn at_least_one(
        &mut self,
        name: impl Into<String>,
        variables: impl IntoIterator<Item = impl Into<Label>>,
    ) -> &mut Self {
        self.at_least(name, variables.into_iter().map(|variable| (variable, 1)), 1)
    }

    /// Exactly one of the variables must be 1.
    pub fn one_hot(
        &mut self,
        name: impl Into<String>,
        variables: impl IntoIterator<Item = impl Into<Label>>,
    ) -> &mut Self {
        self.equal(name, variables.into_iter().map(|variable| (variable, 1)), 1)
    }

    /// Gives every penalty this weight instead of the computed ones, which are safe but may be high.
    /// A lower weight is easier to sample, but its minimum may break a constraint.
    pub fn penalty_weight(&mut self, weight: f64) -> &mut Self {
        self.weight = Some(weight);
        self
    }

    /// `objective` with the penalties added. Every constrained variable must be in it; give one
    /// that costs nothing a linear weight of 0.
    pub fn apply(&self, objective: &Model) -> Result<Penalized, Error> {
        self.weight.map_or(Ok(()), |weight| require_positive("the penalty weight", weight))?;
        let mut couplers = 0usize;
        let mut rows = Vec::new();
        for constraint in &self.all {
            let row = Row::new(constraint, objective)?;
            couplers = couplers.saturating_add(row.couplers());
            if couplers > MAX_PENALTY_COUPLERS {
                let limit = MAX_PENALTY_COUPLERS;
                return Err(constraint.error(format!("takes the penalties past {limit} couplers")));
            }
            rows.push(row);
        }
        Penalized::new(objective, rows, self.weight)
    }

    fn add(
        &mut self,
        name: String,
        terms: impl IntoIterator<Item = (impl Into<Label>, i64)>,
        relation: Relation,
        bound: i64,
    ) -> &mut Self {
        let terms = terms.into_iter().map(|(label, factor)| (label.into(), factor)).collect();
        self.all.push(Constraint { name, terms, relation, bound });
        self
    }
}

impl Constraint {
    fn error(&self, problem: impl Into<String>) -> Error {
        Error::Constraint { name: self.name.clone(), problem: problem.into() }
    }
}
