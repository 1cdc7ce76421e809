use std::collections::BTreeSet;

use moea_engine::encoding::*;
use moea_engine::rand::{RngExt, SeedableRng};
use moea_engine::*;

use crate::{every_case, unit_cube};

fn rng() -> SearchRng {
    SearchRng::seed_from_u64(0)
}

fn assert_closed<E: Encoding<Solution: std::fmt::Debug>>(encoding: E) {
    let rng = &mut rng();
    encoding.validate().unwrap();
    let (mut a, mut b) = (encoding.sample(rng), encoding.sample(rng));
    for round in 0..1_000 {
        encoding.crossover(&mut a, &mut b, rng);
        encoding.mutate(&mut a, rng);
        if encoding.moves() > 0 {
            encoding.make_move(&mut b, rng.random_range(0..encoding.moves()), rng);
        }
        let mut trial = encoding.sample(rng);
        if let Some(differential) = encoding.differential() {
            differential.mix(&mut trial, [&a, &b, &a], 2.0, 0.5, rng);
        }
        for solution in [&a, &b, &trial] {
            assert_eq!(encoding.check(solution), Ok(()), "{solution:?}");
        }
        if round % 10 == 0 {
            b = trial;
        }
    }
}

#[test]
fn operators_never_leave_the_space() {
    for crossover in [
        Crossover::Sbx { eta: 20.0 },
        Crossover::Sbx { eta: 0.0 },
        Crossover::Uniform,
        Crossover::OnePoint,
    ] {
        let ranges = [0.0..=1.0, 3.0..=3.0, -8e307..=8e307, 0.0..=1e-320, 1e15..=1e15 + 1.0];
        assert_closed(
            Real::new(ranges.iter().cycle().take(70).cloned())
                .with_crossover(crossover)
                .mutation_rate_per_gene(0.3),
        );
        assert_closed(
            Integer::new([0..=1, 5..=5, -(1 << 51)..=1 << 51, -9..=-3]).with_crossover(crossover),
        );
        assert_closed(Categorical::new([1, 2, 7]).with_crossover(crossover));
        assert_closed(Binary::new(1).with_crossover(crossover));
        assert_closed(
            Mixed::new([Variable::real(-1.0..=1.0), Variable::integer(2..=9), Variable::choice(3)])
                .with_crossover(crossover),
        );
    }
    for items in [1, 2, 3, 40] {
        assert_closed(Permutation::new(items));
        assert_closed(
            Permutation::new(items)
                .with_crossover(PermutationCrossover::Order)
                .with_mutation(PermutationMutation::Insert),
        );
    }
}

/// The largest gap between the distribution of `samples` and `cdf`.
fn kolmogorov_distance(mut samples: Vec<f64>, cdf: impl Fn(f64) -> f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    let gaps =
        samples.iter().enumerate().map(|(i, &x)| (cdf(x) - i as f64 / samples.len() as f64).abs());
    gaps.fold(0.0, f64::max)
}

#[test]
fn sbx_has_the_published_spread_and_exchanges_per_variable() {
    let encoding = Real::uniform(40_000, 0.0..=1.0).with_crossover(Crossover::Sbx { eta: 2.0 });
    let (mut a, mut b) = (vec![0.1; 40_000], vec![0.5; 40_000]);
    encoding.crossover(&mut a, &mut b, &mut rng());
    let crossed: Vec<(f64, f64)> =
        a.into_iter().zip(b).filter(|&pair| pair != (0.1, 0.5)).collect();
    assert!(crossed.len().abs_diff(20_000) < 400);
    assert!(crossed.iter().filter(|(a, b)| a > b).count().abs_diff(10_000) < 400);

    // The lower child's spread factor is cut off at 1.5, where it would reach the bound.
    let unbounded =
        |beta: f64| if beta <= 1.0 { beta.powi(3) / 2.0 } else { 1.0 - beta.powi(-3) / 2.0 };
    let spreads = crossed.iter().map(|&(a, b)| (0.3 - a.min(b)) / 0.2).collect();
    assert!(kolmogorov_distance(spreads, |beta| unbounded(beta) / unbounded(1.5)) < 0.012);
}

#[test]
fn polynomial_mutation_has_the_published_distribution() {
    let mut values = vec![0.2; 20_000];
    Real::uniform(20_000, 0.0..=1.0)
        .mutation_rate_per_gene(1.0)
        .mutation_eta(3.0)
        .mutate(&mut values, &mut rng());
    let within = |step: f64, room: f64| (1.0 - (1.0 - step).powi(4)) / (1.0 - (1.0 - room).powi(4));
    let cdf =
        |x: f64| 0.5 + 0.5 * if x < 0.2 { -within(0.2 - x, 0.2) } else { within(x - 0.2, 0.8) };
    assert!(kolmogorov_distance(values, cdf) < 0.012);
}

#[test]
fn the_rate_per_gene_and_the_rate_per_individual_are_independent() {
    let encoding = Binary::new(200).mutation_rate_per_gene(0.1);
    let builder =
        Search::builder(encoding, Nsga2::new(1).offspring(4_000)).warm_start([vec![false; 200]]);
    let mut search = builder.mutation_rate_per_individual(0.25).allow_clones(true).build().unwrap();
    search.tell(&[0.0.into()]).unwrap();
    let mutants: Vec<_> = search.ask().iter().filter(|bits| bits.contains(&true)).collect();
    assert!(mutants.len().abs_diff(1_000) < 100);
    for gene in [0, 77, 199] {
        assert!(mutants.iter().filter(|bits| bits[gene]).count().abs_diff(100) < 35, "gene {gene}");
    }
}

#[test]
fn by_default_no_child_repeats_its_parent() {
    let mut search = Search::builder(unit_cube(), Nsga2::new(1).offspring(500))
        .warm_start([vec![0.5; 4]])
        .build()
        .unwrap();
    search.tell(&[0.0.into()]).unwrap();
    assert!(!search.ask().contains(&vec![0.5; 4]));
}

#[test]
fn all_pairs_is_every_swap_once() {
    for items in 1..9 {
        let encoding = Permutation::new(items);
        let neighbour = |index| {
            let mut order: Vec<usize> = (0..items).collect();
            encoding.make_move(&mut order, index, &mut rng());
            assert!(!order.is_sorted());
            order
        };
        let distinct: BTreeSet<_> = (0..encoding.moves()).map(neighbour).collect();
        assert_eq!(distinct.len(), items * (items - 1) / 2);
    }
}

#[test]
fn hill_climbing_takes_the_steepest_step_and_stops_at_the_top() {
    // The steepest first step sets the last bit, and then leads away from the better [1, 1, 0].
    let landscape = |x: &[bool]| match x {
        [true, false, false] => -1.0,
        [false, false, true] => -2.0,
        [true, true, false] => -9.0,
        _ => 0.0,
    };
    let climb = |algorithm, budget| {
        let mut search = Search::builder(Binary::new(3), algorithm)
            .warm_start([vec![false; 3]])
            .build()
            .unwrap();
        search.run(&landscape, budget).unwrap()
    };
    let once = climb(HillClimbing::classic(), Budget::unlimited());
    assert_eq!(
        (once.solutions[0].objectives(), once.evaluations, once.stop),
        (&[-2.0][..], 7, StopReason::Converged)
    );
    assert_eq!(
        climb(HillClimbing::new(), Budget::evaluations(200)).solutions[0].objectives(),
        [-9.0]
    );
}

fn assert_solved<E: Encoding<Solution: Sync> + Clone>(
    encoding: E,
    cost: impl Fn(&E::Solution) -> f64 + Sync,
) {
    for (algorithm, _) in every_case(20).filter(|case| case.1 == 1) {
        let axes = encoding.cube().and_then(|cube| cube.axes());
        let fits = match algorithm {
            Algorithm::DifferentialEvolution(_)
            | Algorithm::Shade(_)
            | Algorithm::ModelBased(_) => axes.is_some(),
            Algorithm::CmaEs(_) => axes.is_some_and(|axes| {
                !axes.iter().any(|axis| matches!(axis, encoding::Axis::Choice(_)))
            }),
            _ => true,
        };
        assert_eq!(Search::new(encoding.clone(), algorithm.clone()).is_ok(), fits, "{algorithm:?}");
        if fits && !matches!(algorithm, Algorithm::RandomSearch(_)) {
            let mut search = Search::new(encoding.clone(), algorithm.clone()).unwrap();
            let outcome = search.run(&cost, Budget::evaluations(30_000).or_target([1e-3])).unwrap();
            assert_eq!(
                outcome.stop,
                StopReason::Target,
                "{algorithm:?} on {}",
                std::any::type_name::<E>()
            );
        }
    }
}

#[test]
fn every_algorithm_solves_an_easy_problem_in_every_encoding() {
    assert_solved(Real::uniform(3, -1.0..=1.0), |x| x.iter().map(|x| (x - 0.3).powi(2)).sum());
    assert_solved(Integer::uniform(3, -20..=20), |x| x.iter().map(|x| (x - 7).abs() as f64).sum());
    assert_solved(Binary::new(16), |x| x.iter().filter(|&&bit| bit).count() as f64);
    assert_solved(Categorical::new([4; 7]), |x| {
        x.iter().filter(|&&choice| choice != 2).count() as f64
    });
    assert_solved(Permutation::new(8), |x| {
        x.iter().enumerate().map(|(i, &item)| i.abs_diff(item) as f64).sum()
    });
}

#[test]
fn a_space_of_one_solution_ends_like_any_other() {
    for (algorithm, m) in every_case(5) {
        let mut search = Search::new(Integer::new([4..=4]), algorithm).unwrap();
        let outcome = search.run(&|_: &[i64]| vec![0.0; m], Budget::evaluations(150)).unwrap();
        assert_eq!((outcome.evaluations, outcome.solutions.len()), (150, 1));
    }
}

#[test]
fn a_result_has_each_tied_solution_once() {
    let mut search = Search::new(Real::uniform(1, -1.0..=1.0), Nsga2::new(200)).unwrap();
    search.inject([0.0, -0.0, 0.5, 0.5].map(|x| vec![x])).unwrap();
    let flat = |x: &[f64]| [0.0, 0.5].contains(&x[0]).then_some([1.0, 1.0]);
    assert_eq!(search.run(&flat, Budget::evaluations(204)).unwrap().solutions.len(), 2);

    let mut search = Search::new(Permutation::new(3), Nsga2::new(200)).unwrap();
    let outcome = search.run(&|_: &[usize]| [1.0, 1.0], Budget::evaluations(200)).unwrap();
    assert_eq!(outcome.solutions.len(), 6);
}

#[test]
fn edge_crossover_and_inversion_keep_the_neighbours_on_a_round_trip() {
    use moea_engine::rand::SeedableRng;
    let rng = &mut SearchRng::seed_from_u64(4);
    let edges = |trip: &[usize]| -> std::collections::BTreeSet<_> {
        trip.iter().zip(trip.iter().cycle().skip(1)).map(|(&a, &b)| (a.min(b), a.max(b))).collect()
    };
    let space = Permutation::new(50);
    for _ in 0..50 {
        let (mut a, mut b) = (space.sample(rng), space.sample(rng));
        let inherited = &edges(&a) | &edges(&b);
        operators::edge_crossover(&mut a, &mut b, rng);
        for child in [&a, &b] {
            assert!(space.check(child).is_ok() && edges(child).difference(&inherited).count() <= 8);
        }

        // The same trip from another start and the other way round has nothing else to give.
        let before = edges(&a);
        b = a.iter().rev().cycle().skip(7).take(50).copied().collect();
        operators::edge_crossover(&mut a, &mut b, rng);
        assert!(edges(&a) == before && edges(&b) == before);

        operators::inversion_mutation(&mut a, rng);
        assert!(edges(&a).difference(&before).count() <= 2);
    }
}
