//! The search for coverage, with its encoding and its distances.

mod branches;
mod input;
mod quality;
mod runs;
mod sequences;

use moea_engine::coverage::*;
use moea_engine::encoding::{IntegerRange, Single};
use moea_engine::{Budget, Sequence};
use proptest::test_runner::{Config, RngSeed};

type Lists = Sequence<Single<IntegerRange>>;

const TARGETS: usize = 14;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn every_algorithm(evaluations: u64) -> impl Iterator<Item = Algorithm> {
    Algorithm::published(evaluations).into_iter().chain([Algorithm::default()])
}

fn lists(most: i64, longest: usize) -> Lists {
    Sequence::of_values(IntegerRange(0, most), 0..=longest)
}

/// It has a loop, nested branches, a region that fails, and target 12, which cannot be covered.
fn subject(x: &[i64]) -> Option<Distances> {
    let mut trace = Distances::new();
    for &value in x {
        trace.branch(0, Branch::equal(value, 3));
    }
    if trace.branch(1, Branch::greater(x.len(), 1)) && trace.branch(2, Branch::less(x[0], x[1])) {
        if trace.branch(3, Branch::equal(x.iter().sum::<i64>(), 9)) {
            trace.branch(4, Branch::flag(x[1] % 3 == 1));
        } else if trace.branch(5, Branch::equal(x[0] * x[1], 6)) {
            trace.branch(6, Branch::greater(x[0], x[1]));
        }
    }
    (x.first() != Some(&4)).then_some(trace)
}

fn targets() -> Targets {
    let behind = [(2, 2), (3, 4), (4, 6), (5, 7), (6, 10)];
    let both = |(branch, target): (usize, usize)| [(2 * branch, target), (2 * branch + 1, target)];
    Targets::new(TARGETS).with_dependencies(behind.into_iter().flat_map(both))
}

fn search(most: i64, algorithm: Algorithm, seed: u64) -> Search<Lists> {
    SearchBuilder::new(lists(most, 4), targets()).algorithm(algorithm).seed(seed).build().unwrap()
}

fn run(search: &mut Search<Lists>, evaluations: u64) -> Suite<Vec<i64>> {
    search.run(&subject, Budget::evaluations(evaluations)).unwrap()
}

fn covered_by(x: &[i64]) -> Vec<usize> {
    let trace = Distances::from(subject(x));
    (0..TARGETS).filter(|&target| trace.iter().any(|entry| entry == (target, 0.0))).collect()
}
