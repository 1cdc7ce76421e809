//! An order from history, and why each test has its place.

use sbst_traits::{figure, require};
use serde::{Deserialize, Serialize};

use crate::job::SLACK;
use crate::{Result, Share};

/// The order in which to run tests so that a failure shows soon.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Order {
    /// The names of the tests to run, in order. These are all, unless the order was cut.
    pub selected: Vec<String>,
    /// What they are expected to cost.
    pub cost: f64,
    /// What all tests are expected to cost.
    pub total_cost: f64,
    /// All tests, in order.
    pub tests: Vec<Ranked>,
}

/// What gave a test its place in an [`Order`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ranked {
    /// Its name.
    pub test: String,
    /// What it is expected to cost.
    pub cost: f64,
    /// Its expected share of the failures, if the build has any.
    pub risk: f64,
    /// How many runs it has had.
    pub runs: u32,
    /// How often it has passed since its last failure, if it has had one.
    pub passes_since_failure: Option<u32>,
    /// The changed file whose name is most like its own, if they share a word.
    pub like: Option<String>,
}

impl Order {
    pub(super) fn of(tests: Vec<Ranked>) -> Self {
        let selected = tests.iter().map(|test| test.test.clone()).collect();
        let cost = tests.iter().fold(0.0, |sum, test| sum + test.cost);
        Self { selected, cost, total_cost: cost, tests }
    }

    /// Cuts the order before the first test that would take its cost over `limit`.
    pub fn within(mut self, limit: f64) -> Result<Self> {
        require(limit >= 0.0 && limit.is_finite(), "the limit", limit, "a cost of 0 or more")?;
        self.cost = 0.0;
        for (place, test) in self.tests.iter().enumerate().take(self.selected.len()) {
            if self.cost + test.cost > limit * SLACK {
                self.selected.truncate(place);
                break;
            }
            self.cost += test.cost;
        }
        Ok(self)
    }

    /// How many tests run, and what share of the risk they have.
    pub fn summary(&self) -> String {
        let (count, all, cost) = (self.selected.len(), self.tests.len(), figure(self.cost));
        if count == all {
            return format!("{all} tests, costing {cost}, with the most risk for the cost first.");
        }
        format!(
            "The first {count} of {all} tests, costing {cost} of {} ({:.1}%), with an estimated \
             {:.0}% of the risk. The others can fail too.",
            figure(self.total_cost),
            100.0 * Share { kept: self.cost, total: self.total_cost }.fraction(),
            self.tests.iter().take(count).fold(0.0, |sum, test| sum + 100.0 * test.risk)
        )
    }
}

impl Ranked {
    /// Its past, in words.
    pub fn reason(&self) -> String {
        let past = match (self.runs, self.passes_since_failure) {
            (0, _) => "it is new".to_owned(),
            (1, None) => "it passed its only run".to_owned(),
            (runs, None) => format!("it passed all {runs} runs"),
            (_, Some(0)) => "it failed last time".to_owned(),
            (_, Some(passes)) => format!("it failed {} runs ago", u64::from(passes) + 1),
        };
        match &self.like {
            Some(file) => format!("{past}, and is named like `{file}`"),
            None => past,
        }
    }
}
