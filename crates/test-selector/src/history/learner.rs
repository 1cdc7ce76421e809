//! Learns from a project's builds which of its tests fail.
//!
//! A test's *evidence* is a few numbers about its past, and its *risk* is `exp(weights · evidence)`.
//! Given that a build fails, each test is taken to have a share of the failures in proportion to
//! its risk: a conditional logit. Running tests by risk over time then gives the shortest expected
//! wait for a failure.
//!
//! The belief about the weights is a normal distribution. It starts at [`PRIOR`], and each failing
//! build moves it by one Newton step, so no build is looked at twice.

use nalgebra::{SMatrix, SVector};

const TERMS: usize = 9;

pub type Evidence = SVector<f64, TERMS>;

/// The mean of what eleven projects' histories teach, in the order of `Past::evidence`.
/// The test `real_histories` derives it.
pub const PRIOR: [f64; TERMS] = [-0.06, 1.13, -0.52, 0.13, 0.43, -0.35, 0.12, 0.49, 0.45];
/// The prior counts for about as much as this many failing builds.
const CONFIDENCE: f64 = 10.0;
/// How much it counts to find a test that has just broken, against finding any that fails.
const NEWS: f64 = 0.25;

/// One test in one build.
pub struct Example {
    pub evidence: Evidence,
    pub failed: bool,
    /// Whether it failed after a pass.
    pub broke: bool,
}

#[derive(Debug, Clone)]
pub struct Learner {
    pub weights: Evidence,
    precision: SMatrix<f64, TERMS, TERMS>,
    failing_builds: f64,
    breaking_builds: f64,
}

impl Default for Learner {
    fn default() -> Self {
        Self::new(PRIOR.into(), CONFIDENCE)
    }
}

impl Learner {
    pub fn new(weights: Evidence, confidence: f64) -> Self {
        let precision = SMatrix::identity() * confidence;
        // Until the project shows otherwise, a test breaks in every second failing build.
        Self { weights, precision, failing_builds: 2.0, breaking_builds: 1.0 }
    }

    /// Each test's expected share of the failures.
    pub fn shares<'a>(&self, tests: impl Iterator<Item = &'a Evidence>) -> Vec<f64> {
        let scores: Vec<_> = tests.map(|evidence| self.weights.dot(evidence)).collect();
        let highest = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let risks = scores.iter().map(|score| (score - highest).exp());
        let total: f64 = risks.clone().sum();
        risks.map(|risk| risk / total).collect()
    }

    /// Learns from a build in which some test failed.
    pub fn learn(&mut self, build: &[Example]) {
        let failures = build.iter().filter(|test| test.failed).count() as f64;
        let breaks = build.iter().filter(|test| test.broke).count() as f64;
        self.failing_builds += 1.0;
        self.breaking_builds += f64::from(breaks > 0.0);
        // Builds with a break count for their part of the whole, however rare they are.
        let of_break = NEWS * self.failing_builds / self.breaking_builds / breaks.max(1.0);
        let of_failure = (1.0 - NEWS) / failures;
        let total = of_failure * failures + of_break * breaks;

        let shares = self.shares(build.iter().map(|test| &test.evidence));
        let expected: Evidence =
            build.iter().zip(&shares).map(|(test, &share)| test.evidence * share).sum();
        let mut gradient = Evidence::zeros();
        for (test, share) in build.iter().zip(shares) {
            let surprise = test.evidence - expected;
            let weight = of_failure * f64::from(test.failed) + of_break * f64::from(test.broke);
            gradient += surprise * weight;
            self.precision.ger(total * share, &surprise, &surprise, 1.0);
        }
        if let Some(factors) = self.precision.cholesky() {
            self.weights += factors.solve(&gradient);
        }
    }
}
