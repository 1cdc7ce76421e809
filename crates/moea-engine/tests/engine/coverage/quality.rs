use moea_engine::encoding::{RealRange, Value, Variable};
use moea_engine::{Encoding, Integer, Mixed, Permutation, Real};

use super::*;

fn median(mut values: Vec<u64>) -> u64 {
    values.sort_unstable();
    values[values.len() / 2]
}

/// Twelve nested equalities.
fn nested(x: &[i64]) -> Distances {
    let mut trace = Distances::new();
    let goal = |depth: usize| 7 * depth as i64 + 3;
    let _depth = (0..12)
        .take_while(|&depth| trace.branch(depth, Branch::equal(x[depth], goal(depth))))
        .count();
    trace
}

#[test]
fn guided_algorithms_go_deeper_than_random_tests() {
    let covered = |algorithm| {
        let pairs = (2..24).map(|target| (target, target / 2 * 2 - 2));
        let space = Sequence::of_values(IntegerRange(0, 200), 12..=12);
        let builder = SearchBuilder::new(space, Targets::new(24).with_dependencies(pairs));
        let once = |seed| {
            let mut search = builder.clone().algorithm(algorithm).seed(seed).build().unwrap();
            search.run(&nested, Budget::evaluations(10_000)).unwrap().covered.len() as u64
        };
        median((0..5).map(once).collect())
    };
    let [mosa, dynamosa, mio, whole, monotonic, random] = Algorithm::published(10_000).map(covered);
    assert!(
        random <= 5 && [mosa, dynamosa, mio].iter().all(|&it| it >= 15),
        "{mosa} {dynamosa} {mio}"
    );
    assert!(whole > random && monotonic > random, "{whole} {monotonic} {random}");
    assert_eq!(covered(Algorithm::default()), 24);
}

#[test]
fn the_default_solves_for_numbers_in_few_evaluations() {
    type Distance = fn(f64, f64) -> f64;
    let shapes: [(&str, Distance); 7] = [
        ("a gap", |a, _| (a - 123_456.0).abs()),
        ("a sum of gaps", |a, b| (a - 123_456.0).abs() + 3.0 * (b + 654_321.0).abs()),
        ("a square", |a, _| (a - 123_456.0).powi(2)),
        ("a root", |a, _| (a - 123_456.0).abs().sqrt()),
        ("a normalized gap", |a, b| normalize((a - b - 1_234.0).abs())),
        ("a staircase", |a, _| ((a / 100.0).floor() - 1_234.0).abs()),
        ("a remainder", |a, _| (a.rem_euclid(50_000.0) - 31_234.0).abs()),
    ];
    for (name, distance) in shapes {
        let once = |seed| {
            let space = Sequence::of_values(IntegerRange(-1_000_000, 1_000_000), 4..=4);
            let subject = |x: &[i64]| vec![distance(x[1] as f64, x[3] as f64)];
            let mut search = SearchBuilder::new(space, 1).seed(seed).build().unwrap();
            search.run(&subject, Budget::evaluations(5_000)).unwrap().evaluations
        };
        let spent = median((0..11).map(once).collect());
        assert!(spent < 400, "{name}: {spent}");
    }
}

#[test]
fn the_default_solves_for_numbers_in_every_encoding_that_has_them() {
    fn solves<E>(space: E, second: impl Fn(&E::Solution) -> f64 + Sync) -> bool
    where
        E: Encoding<Solution: Sync>,
    {
        let gap = |test: &E::Solution| vec![(second(test) - 123_456.0).abs()];
        cover(space, 1, &gap, Budget::evaluations(300)).unwrap().uncovered.is_empty()
    }
    let wide = 0..=1_000_000_000;
    assert!(solves(Integer::uniform(3, wide.clone()), |x| x[1] as f64));
    assert!(solves(Real::uniform(3, 0.0..=1e9), |x| x[1]));
    let mixed = Mixed::new([Variable::choice(3), Variable::integer(wide.clone())]);
    assert!(solves(mixed, |x: &Vec<Value>| x[1].as_f64()));
    assert!(solves(Sequence::new(Integer::uniform(2, wide), 1..=3), |calls| calls[0][1] as f64));
}

#[test]
fn the_default_hits_a_real_number_exactly() {
    let subject = |x: &[f64]| vec![(x[0] - 3.7).abs(), (x[1] - x[0]).abs()];
    let space = Sequence::of_values(RealRange(-1e3, 1e3), 2..=2);
    assert_eq!(cover(space, 2, &subject, Budget::evaluations(500)).unwrap().covered, [0, 1]);
}

#[test]
fn the_default_needs_no_numbers() {
    let subject = |order: &[usize]| {
        let misplaced = |shift| (0..8).filter(|&at| order[at] != (at + shift) % 12).count() as f64;
        Vec::from_iter((0..12).map(misplaced))
    };
    let suite = cover(Permutation::new(12), 12, &subject, Budget::evaluations(20_000)).unwrap();
    assert_eq!(suite.coverage(), 1.0);
}

#[test]
fn a_generated_program_keeps_to_its_dependencies() {
    let mut nested = 0;
    for seed in 0..8 {
        let program = Program::generate(Shape { nesting: 0.8, ..Shape::default() }, seed).unwrap();
        let budget = Budget::evaluations(2_000);
        let suite = cover(program.encoding(), program.targets(), &program, budget).unwrap();
        let stored = serde_json::to_value(program.targets()).unwrap();
        let pairs: Vec<(usize, usize)> =
            serde_json::from_value(stored["dependencies"].clone()).unwrap();
        for Test { covers, .. } in &suite.tests {
            for (target, before) in pairs.iter().filter(|(target, _)| covers.contains(target)) {
                assert!(covers.contains(before), "{target} is covered without {before}");
                nested += 1;
            }
        }
        assert!(program.run(&[vec![]]).error().is_some());
    }
    assert!(nested > 100, "only {nested} dependencies were put to the test");
    assert!(Program::generate(Shape { flags: 0.9, ..Shape::default() }, 0).is_err());
}
