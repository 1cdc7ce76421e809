//! Sorting and indicators against their definitions, at sizes that reach every method.

use core_metrics::{Points, indicators, pareto};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;
use sbst_traits::Seed;

use crate::cases::{assert_all_close, assert_close};

#[derive(Debug, Clone, Copy)]
enum Shape {
    Cube,
    /// One front.
    Simplex,
    /// A few fronts.
    Shell,
    /// Many ties, copies and signed zeros.
    Grid,
    /// Nearly every pair is comparable.
    Diagonal,
    /// Values that differ only in their last bits, beside far larger ones.
    Clustered,
}

const SHAPES: [Shape; 6] =
    [Shape::Cube, Shape::Simplex, Shape::Shell, Shape::Grid, Shape::Diagonal, Shape::Clustered];

fn sample(shape: Shape, count: usize, objectives: usize, seed: u64) -> Points {
    let mut rng = Seed::new(seed).rng();
    let row = |_| {
        let cube: Vec<f64> = (0..objectives).map(|_| rng.random()).collect();
        let (sum, shared) = (cube.iter().sum::<f64>(), rng.random::<f64>());
        let place = |value: f64| match shape {
            Shape::Cube => value,
            Shape::Simplex => value / sum,
            Shape::Shell => value / sum * (0.9 + shared / 10.0),
            Shape::Grid => ((value * 8.0 - 2.0).round() / 5.0).min(1.0),
            Shape::Diagonal => shared + value / 100.0,
            Shape::Clustered if value < 0.1 => -value,
            Shape::Clustered => 0.5 + value * 1e-13,
        };
        cube.into_iter().map(place).collect::<Vec<f64>>()
    };
    Points::from_rows((0..count).map(row)).unwrap()
}

fn plain_ranks(points: &Points) -> Vec<usize> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&a, &b| points.row(a).partial_cmp(points.row(b)).unwrap());
    let mut ranks = vec![0; points.len()];
    for (at, &index) in order.iter().enumerate() {
        let row = points.row(index);
        for &other in &order[..at] {
            let rival = points.row(other);
            if ranks[other] >= ranks[index]
                && rival != row
                && rival.iter().zip(row).all(|(a, b)| a <= b)
            {
                ranks[index] = ranks[other] + 1;
            }
        }
    }
    ranks
}

/// The volume of a union of boxes: each box, less its overlap with the later ones.
fn plain_volume(rows: &[Vec<f64>], reference: &[f64]) -> f64 {
    let exclusive =
        |(at, row): (usize, &Vec<f64>)| plain_exclusive(row, &rows[at + 1..], reference);
    rows.iter().enumerate().map(exclusive).sum()
}

fn plain_exclusive(row: &[f64], others: &[Vec<f64>], reference: &[f64]) -> f64 {
    let mut overlaps: Vec<Vec<f64>> = Vec::new();
    for other in others {
        let overlap: Vec<f64> = row.iter().zip(other).map(|(a, b)| a.max(*b)).collect();
        if !overlaps.iter().any(|kept| pareto::weakly_dominates(kept, &overlap)) {
            overlaps.retain(|kept| !pareto::weakly_dominates(&overlap, kept));
            overlaps.push(overlap);
        }
    }
    let whole: f64 = row.iter().zip(reference).map(|(v, r)| (r - v).max(0.0)).product();
    whole - plain_volume(&overlaps, reference)
}

fn check_sorting(points: &Points) {
    let ranks = plain_ranks(points);
    assert_eq!(pareto::ranks(points), ranks);
    let front = |rank| (0..ranks.len()).filter(|&at| ranks[at] == rank).collect::<Vec<_>>();
    let fronts: Vec<_> = (0..).map(front).take_while(|front| !front.is_empty()).collect();
    assert_eq!(pareto::fronts(points), fronts);
    assert_eq!(pareto::non_dominated(points), front(0));

    let values: Vec<f64> = points.column(0).collect();
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].partial_cmp(&values[b]).unwrap());
    assert_eq!(pareto::sorted_by_objective(points, 0), order);
}

fn check_volumes(points: &Points) {
    let reference: Vec<f64> = (0..points.objectives()).map(|at| 1.0 + at as f64 / 50.0).collect();
    let rows: Vec<Vec<f64>> = points.rows().map(<[f64]>::to_vec).collect();
    let volume = indicators::hypervolume(points, &reference).unwrap();
    assert_close(volume, plain_volume(&rows, &reference), "the hypervolume");

    let contributions = indicators::hypervolume_contributions(points, &reference).unwrap();
    let alone = |at: usize| {
        plain_exclusive(&rows[at], &[&rows[..at], &rows[at + 1..]].concat(), &reference)
    };
    // In units of the whole, to which the rounding errors of the plain method are proportional.
    let unit = 100.0 * volume.max(1.0);
    let actual: Vec<f64> = contributions.iter().map(|volume| volume / unit).collect();
    let expected: Vec<f64> = (0..rows.len()).map(|at| alone(at) / unit).collect();
    assert_all_close(&actual, &expected, "the contributions");
    for (rank, contribution) in pareto::ranks(points).into_iter().zip(contributions) {
        assert!(rank == 0 || contribution == 0.0);
    }
}

fn sets(most_points: usize, most_objectives: usize) -> impl Strategy<Value = Points> {
    (prop::sample::select(&SHAPES), 0..=most_points, 1..=most_objectives, any::<u64>())
        .prop_map(|(shape, count, objectives, seed)| sample(shape, count, objectives, seed))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn small_sets_are_sorted(points in sets(150, 12)) {
        check_sorting(&points);
    }

    #[test]
    fn volumes_in_few_objectives(points in sets(50, 5)) {
        check_volumes(&points);
    }

    #[test]
    fn volumes_in_many_objectives(points in sets(12, 20)) {
        check_volumes(&points);
    }

    #[test]
    fn distances_follow_their_formulas(all in sets(150, 6), cut in 1..100_usize) {
        let cut = 1 + cut % all.len().saturating_sub(1).max(1);
        prop_assume!(cut < all.len());
        let points = Points::from_rows(all.rows().take(cut)).unwrap();
        let reference = Points::from_rows(all.rows().skip(cut)).unwrap();
        check_distances(&points, &reference);
    }
}

fn check_distances(points: &Points, reference: &Points) {
    let least = |distance: fn(f64, f64) -> f64| -> Vec<f64> {
        let gaps =
            |a: &[f64], z: &[f64]| a.iter().zip(z).map(|(a, z)| a - z).fold(f64::MIN, distance);
        reference
            .rows()
            .map(|z| points.rows().map(|a| gaps(a, z)).fold(f64::MAX, f64::min))
            .collect()
    };
    let mean_root =
        |squares: Vec<f64>| squares.iter().map(|it| it.sqrt()).sum::<f64>() / squares.len() as f64;
    let igd = mean_root(least(|sum, gap| sum.max(0.0) + gap * gap));
    let plus = mean_root(least(|sum, gap| sum.max(0.0) + gap.max(0.0).powi(2)));
    assert_close(indicators::igd(points, reference).unwrap(), igd, "IGD");
    assert_close(indicators::igd_plus(points, reference).unwrap(), plus, "IGD+");

    // In rising order, no reference point can be passed over.
    let shifts = least(f64::max);
    let mut rising = Vec::from_iter(0..shifts.len());
    rising.sort_by(|&a, &b| shifts[a].total_cmp(&shifts[b]));
    for reference in [reference, &reference.select(&rising)] {
        let epsilon = indicators::additive_epsilon(points, reference).unwrap();
        assert_eq!(epsilon, shifts[rising[shifts.len() - 1]]);
    }
}

/// From about 200 reference points on, the points are sorted into a tree.
#[test]
fn distances_between_larger_sets() {
    for shape in SHAPES {
        for (count, objectives) in [(417, 1), (1_024, 2), (1_025, 3), (2_100, 5)] {
            let points = sample(shape, count, objectives, 3);
            check_distances(&points, &sample(shape, 260, objectives, 4));
            check_distances(&points, &sample(Shape::Cube, 260, objectives, 5));
        }
    }
}

#[test]
fn large_sets_are_sorted() {
    for shape in SHAPES {
        for (count, objectives) in [(1_500, 2), (4_500, 3), (3_000, 4), (2_500, 6)] {
            check_sorting(&sample(shape, count, objectives, 1));
        }
    }
}

#[test]
fn volumes_of_larger_sets() {
    for shape in SHAPES {
        for (count, objectives) in [(600, 2), (600, 3), (150, 4), (40, 7), (22, 10)] {
            check_volumes(&sample(shape, count, objectives, 2));
        }
    }
}

/// A quadratic method would take minutes here, and a deep recursion would overflow the stack.
#[test]
fn degenerate_sets_of_many_points() {
    const COUNT: usize = 100_000;
    for objectives in [2, 3, 5] {
        let build = |value: fn(f64, usize) -> f64| {
            let at = |at: usize| value((at / objectives) as f64, at % objectives);
            Points::new(objectives, (0..COUNT * objectives).map(at).collect()).unwrap()
        };
        let reference = vec![1.0; objectives];

        let chain = build(|point, _| -point);
        assert!(pareto::ranks(&chain).into_iter().eq((0..COUNT).rev()));
        assert_eq!(pareto::non_dominated(&chain), [COUNT - 1]);
        let volume = indicators::hypervolume(&chain, &reference).unwrap();
        assert_close(volume, (COUNT as f64).powi(objectives as i32), "a chain");

        let equal = build(|_, _| 0.0);
        assert_eq!(pareto::fronts(&equal).len(), 1);
        assert_eq!(indicators::hypervolume(&equal, &reference), Ok(1.0));
        assert_eq!(indicators::hypervolume_contributions(&equal, &reference), Ok(vec![0.0; COUNT]));

        let line = build(|point, objective| if objective == 1 { -point } else { point });
        assert_eq!(pareto::ranks(&line), vec![0; COUNT]);
    }
}

#[test]
fn very_many_objectives_need_no_deep_recursion() {
    let points = Points::from_rows((0..600).map(|at| vec![f64::from(at / 20); 2_000])).unwrap();
    assert!(pareto::ranks(&points).into_iter().eq((0..600).map(|at| at / 20)));
}
