//! Exact tests against enumeration, error rates by simulation, and degenerate samples.

use core_metrics::Error;
use core_metrics::stats::{self, Adjustment, Exactness, Magnitude, PValue, Zeros};
use rand::{Rng, RngExt};
use sbst_traits::Seed;

use crate::cases::assert_close;

fn tied_values(rng: &mut impl Rng, count: usize) -> Vec<f64> {
    (0..count).map(|_| f64::from(rng.random_range(0..4))).collect()
}

fn assert_enumerated(p: PValue, observed: f64, all: &[f64]) {
    let share = |count: usize| count as f64 / all.len() as f64;
    assert_close(p.less, share(all.iter().filter(|&&other| other <= observed).count()), "less");
    assert_close(p.greater, share(all.iter().filter(|&&other| other >= observed).count()), "more");
}

fn picked(values: &[f64], subset: u32) -> Vec<f64> {
    (0..values.len()).filter(|at| subset >> at & 1 == 1).map(|at| values[at]).collect()
}

#[test]
fn exact_mann_whitney_counts_every_split() {
    let mut rng = Seed::new(1).rng();
    let wins = |x: &[f64], y: &[f64]| -> f64 {
        let win = |a: f64, b: f64| f64::from(a > b) + f64::from(a == b) / 2.0;
        x.iter().flat_map(|&a| y.iter().map(move |&b| win(a, b))).sum()
    };
    for _ in 0..200 {
        let count = rng.random_range(2..=10);
        let values = tied_values(&mut rng, count);
        let (x, y) = values.split_at(rng.random_range(1..count));
        let splits = (0..1_u32 << count).filter(|bits| bits.count_ones() as usize == x.len());
        let all: Vec<f64> =
            splits.map(|s| wins(&picked(&values, s), &picked(&values, !s))).collect();
        assert_enumerated(stats::mann_whitney(x, y).unwrap().p, wins(x, y), &all);
    }
}

#[test]
fn exact_wilcoxon_counts_every_sign() {
    let mut rng = Seed::new(2).rng();
    for _ in 0..200 {
        let count = rng.random_range(1..=9);
        let (x, y) = (tied_values(&mut rng, count), tied_values(&mut rng, count));
        let sizes: Vec<f64> = x.iter().zip(&y).map(|(x, y)| (x - y).abs()).collect();
        let ranks = stats::mid_ranks(&sizes).unwrap().into_iter().zip(sizes);
        let ranks: Vec<f64> = ranks.filter(|pair| pair.1 > 0.0).map(|pair| pair.0).collect();
        let all: Vec<f64> = (0..1 << ranks.len()).map(|s| picked(&ranks, s).iter().sum()).collect();
        let test = stats::wilcoxon_with(&x, &y, Exactness::Exact, Zeros::Pratt).unwrap();
        assert_enumerated(test.p, test.w_plus, &all);
    }
}

#[test]
fn the_stratified_test_holds_its_level_and_sees_through_scale() {
    let mut rng = Seed::new(3).rng();
    let mut rejection_rate = |runs: usize, shift: f64| {
        let is_rejected = |_: &usize| {
            let subjects = [1.0, 1e2, 1e4, 1e6].map(|scale| {
                [shift, 0.0]
                    .map(|by| (0..runs).map(|_| (rng.random::<f64>() + by) * scale).collect())
            });
            let slices = subjects.each_ref().map(|[x, y]: &[Vec<f64>; 2]| (&x[..], &y[..]));
            stats::stratified_mann_whitney(&slices).unwrap().p.two_sided < 0.05
        };
        (0..4_000).filter(is_rejected).count() as f64 / 4_000.0
    };
    assert!(rejection_rate(2, 0.0) < 0.06);
    assert!((0.04..0.06).contains(&rejection_rate(10, 0.0)));
    assert!(rejection_rate(10, 0.3) > 0.95);
}

#[test]
fn an_interval_ends_where_the_test_rejects() {
    for count in [2, 3, 30, 100_000] {
        let x: Vec<f64> = (0..count).map(|at| f64::from(at % 7)).collect();
        let (_, high) = stats::welch(&x, &x).unwrap().interval(0.99).unwrap();
        let shifted: Vec<f64> = x.iter().map(|value| value + high).collect();
        assert!((stats::welch(&x, &shifted).unwrap().p.two_sided - 0.01).abs() < 1e-7);
    }
}

#[test]
fn constant_samples() {
    assert_eq!(stats::variance(&[0.1; 7]), Ok(0.0));
    assert_eq!(stats::welch(&[0.1; 3], &[0.1; 7]).unwrap().p.two_sided, 1.0);
    let apart = stats::welch(&[3.0; 3], &[1.0; 2]).unwrap();
    assert_eq!((apart.p.two_sided, apart.interval(0.99)), (0.0, Ok((2.0, 2.0))));
}

#[test]
fn a_magnitude_on_a_limit_is_the_larger_one() {
    for a12 in [0.665, 0.335] {
        assert_eq!(Magnitude::of(a12), Magnitude::Medium);
    }
}

#[test]
fn bad_samples_are_refused() {
    assert!(matches!(stats::median(&[]), Err(Error::TooFew { .. })));
    assert!(matches!(stats::quantile(&[1.0], 1.5), Err(Error::Element { .. })));
    assert!(matches!(stats::welch(&[1.0], &[1.0, 2.0]), Err(Error::TooFew { .. })));
    assert!(matches!(stats::a12(&[1.0], &[1.0, f64::NAN]), Err(Error::Element { index: 1, .. })));
    assert!(matches!(stats::wilcoxon(&[1.0], &[1.0, 2.0]), Err(Error::Length { .. })));
    assert!(matches!(stats::friedman(&[vec![1.0, 2.0], vec![1.0]]), Err(Error::Length { .. })));
    assert!(matches!(stats::adjust(&[f64::NAN], Adjustment::Holm), Err(Error::Element { .. })));
    let large = vec![0.0; 201];
    let refused = stats::mann_whitney_with(&large, &large, Exactness::Exact);
    assert!(matches!(refused, Err(Error::Argument { .. })));
}

#[test]
fn wilcoxon_gives_the_same_for_decimals_as_for_whole_numbers() {
    let mut rng = Seed::new(5).rng();
    for _ in 0..200 {
        let x: Vec<f64> = (0..12).map(|_| f64::from(rng.random_range(0..1000))).collect();
        let y: Vec<f64> = x.iter().map(|x| x + f64::from(rng.random_range(-3..5))).collect();
        let expected = stats::wilcoxon(&x, &y).unwrap();
        for divisor in [10.0, 100.0, 1e7] {
            let [x, y] = [&x, &y].map(|all| Vec::from_iter(all.iter().map(|one| one / divisor)));
            assert_eq!(stats::wilcoxon(&x, &y).unwrap(), expected);
        }
    }
}
