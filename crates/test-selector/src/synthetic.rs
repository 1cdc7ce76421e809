//! Made-up suites, for benchmarks and for trying things out.

use rand::RngExt;
use rand_distr::StandardNormal;
use sbst_traits::{Seed, require};

use crate::search::fast_rng;
use crate::{Result, Suite, Test};

/// The elements of one made-up function.
const FUNCTION: u32 = 20;

/// A suite in which a test enters about one function in 25, at least 2 and at most 100, and runs
/// half of the elements there. A few functions are popular, costs are log-normal in milliseconds,
/// and one test in 20 has failed.
pub fn suite(tests: usize, elements: u32, seed: Seed) -> Result<Suite> {
    require(elements > 0, "the number of elements", elements, "at least 1")?;
    let mut rng = fast_rng(seed);
    let functions = elements.div_ceil(FUNCTION);
    let calls = (functions / 25).clamp(2, 100);
    let mut is_covered = vec![false; elements as usize];
    let (mut described, mut coverage) = (Vec::new(), Vec::new());
    for index in 0..tests {
        let mut own = Vec::new();
        for _ in 0..rng.random_range(1..2 * calls) {
            let first = (rng.random::<f64>().powi(2) * f64::from(functions)) as u32 * FUNCTION;
            // The later an element is in its function, the fewer tests get there.
            let is_reached = |element: &u32| rng.random_range(0..FUNCTION) >= element - first;
            own.extend((first..elements.min(first + FUNCTION)).filter(is_reached));
        }
        own.iter().for_each(|&element| is_covered[element as usize] = true);
        let cost = (own.len() as f64).sqrt() * 10.0 * rng.sample::<f64, _>(StandardNormal).exp();
        let rate = if rng.random_bool(0.05) { rng.random_range(1..=30) } else { 0 };
        let test = Test::new(format!("test_{index}"), cost.ceil());
        described.push(test.failure_rate(f64::from(rate) / 100.0));
        coverage.push(own);
    }
    let suite = Suite::new(described)?;
    for element in (0..elements).filter(|&element| !is_covered[element as usize]) {
        coverage[rng.random_range(0..tests)].push(element);
    }
    suite.with_numbered_coverage(elements, coverage)
}
