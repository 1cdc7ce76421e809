//! `minimize` on problems and budgets that mislead a search.

use std::time::Duration;

use moea_engine::encoding::{Value, Variable};
use moea_engine::*;

fn sphere(x: &[f64]) -> f64 {
    x.iter().map(|x| (x - 1.0).powi(2)).sum()
}

fn best<S>(outcome: Result<Outcome<S>, Error>) -> f64 {
    outcome.unwrap().solutions[0].objectives()[0]
}

#[test]
fn a_pole_does_not_swallow_the_front() {
    let problem = |x: &[f64]| [x[0], (1.0 + x[1..].iter().sum::<f64>()) / x[0]];
    for algorithm in [Algorithm::Auto, SmsEmoa::new(100).into()] {
        for (variables, seed) in [(2, 1), (2, 2), (5, 3), (5, 4)] {
            let builder = Search::builder(Real::uniform(variables, 0.0..=1.0), algorithm.clone());
            let mut search = builder.seed(seed).build().unwrap();
            let front = search.run(&problem, Budget::evaluations(20_000)).unwrap().solutions;
            let is_ordinary = |point: &[f64]| point[0] > 0.01 && point[0] * point[1] < 1.05;
            let ordinary = front.iter().filter(|found| is_ordinary(found.objectives())).count();
            let lowest = front.iter().map(|found| found.objectives()[1]).fold(f64::MAX, f64::min);
            assert!(ordinary >= 25 && lowest < 1.01, "{algorithm:?}, {seed}: {ordinary}, {lowest}");
        }
    }
}

#[test]
fn a_warm_start_is_polished_though_exploring_leads_away_from_it() {
    let problem = |x: &[f64]| {
        let sums = x.iter().scan(0.0, |sum, x| {
            *sum += x - 3.0;
            Some(*sum)
        });
        let narrow = 20.0 * sums.map(|sum| sum * sum).sum::<f64>();
        narrow.min(80.0 + 0.01 * x.iter().map(|x| x * x).sum::<f64>())
    };
    for seed in 0..5 {
        let builder = Search::builder(Real::uniform(10, -5.0..=5.0), Algorithm::Auto);
        let mut search = builder.seed(seed).warm_start([vec![3.1; 10]]).build().unwrap();
        let found = best(search.run(&problem, Budget::evaluations(10_000)));
        assert!(found < 1e-6, "{seed}: {found}");
    }
}

#[test]
fn failures_at_random_only_slow_it_down() {
    let flaky = |x: &[f64]| {
        let noise =
            x.iter().fold(0, |sum: u64, x| (sum ^ x.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        ((noise >> 32) % 10 >= 7).then(|| sphere(x))
    };
    for seed in 0..5 {
        let space = Real::uniform(10, -5.0..=5.0);
        let found = best(minimize_with_seed(space, &flaky, Budget::evaluations(10_000), seed));
        assert!(found < 1e-6, "{seed}: {found}");
    }
}

#[test]
fn variables_with_one_value_change_nothing() {
    let free = vec![Variable::real(-5.0..=5.0); 4];
    let fixed = [Variable::choice(1), Variable::real(2.0..=2.0), Variable::integer(7..=7)];
    let problem =
        |x: &[Value]| sphere(&Vec::from_iter(x[x.len() - 4..].iter().map(|value| value.as_f64())));
    let space = Mixed::new(fixed.iter().cycle().take(300).chain(&free).cloned());
    let run = |evaluations| minimize(space.clone(), &problem, Budget::evaluations(evaluations));
    assert_eq!(run(100).unwrap().method.unwrap(), "model-based search");
    assert_eq!(run(1_500).unwrap().method.unwrap(), "a sweep of each variable, then CMA-ES");
    assert!(best(run(1_500)) < 1e-9);
    space.check(&run(1_500).unwrap().solutions[0].solution).unwrap();
}

#[test]
fn a_count_that_the_time_may_cut_short_does_not_set_the_pace() {
    let problem = |x: &[f64]| Evaluation::from(sphere(x)).subject_to(x.iter().map(|x| x + 1.0));
    let cap = Budget::evaluations(100_000_000).or_time(Duration::from_secs(1));
    let builder = Search::builder(Real::uniform(10, -5.0..=5.0), Algorithm::Auto);
    let mut search = builder.plan_for(&cap).build().unwrap();
    let found = best(search.run(&problem, Budget::evaluations(50_000)));
    assert!((40.0..40.01).contains(&found), "{found}");
}

#[test]
fn a_search_that_only_sampled_says_so() {
    let outcome = minimize(Binary::new(3), &|_: &[bool]| f64::NAN, Budget::evaluations(50));
    assert_eq!(outcome.unwrap().method.unwrap(), "random sampling");
}
