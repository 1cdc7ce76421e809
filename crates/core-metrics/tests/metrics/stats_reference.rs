//! Values computed with SciPy, scikit-posthocs and statsmodels.

use core_metrics::stats::{self, Adjustment, Exactness, Magnitude, Omnibus, PValue, Zeros};
use serde_json::Value;

use crate::cases::{assert_all_close, assert_close, load, number, numbers, parse};

const ADJUSTMENTS: [(&str, Adjustment); 4] = [
    ("bonferroni", Adjustment::Bonferroni),
    ("holm", Adjustment::Holm),
    ("bh", Adjustment::BenjaminiHochberg),
    ("by", Adjustment::BenjaminiYekutieli),
];

/// Where SciPy gives NaN, a statistic is 0 here.
fn statistic(value: &Value) -> f64 {
    value.as_f64().unwrap_or(0.0)
}

/// Where SciPy gives NaN, a p-value is 1 here. Logarithms make far tails count.
#[track_caller]
fn assert_p(actual: f64, expected: &Value, name: &Value) {
    let expected = expected.as_f64().unwrap_or(1.0);
    let close = actual == expected || (actual.ln() - expected.ln()).abs() < 1e-8;
    assert!(close, "{name}: {actual:e} is not {expected:e}");
}

#[track_caller]
fn assert_tails(actual: PValue, expected: &Value, name: &Value) {
    assert_p(actual.two_sided, &expected["two-sided"], name);
    assert_p(actual.less, &expected["less"], name);
    assert_p(actual.greater, &expected["greater"], name);
}

fn assert_omnibus(actual: &Omnibus, case: &Value, key: &str) {
    assert_close(actual.statistic, statistic(&case[key]), &case["name"]);
    assert_eq!(actual.degrees_of_freedom, parse::<usize>(&case["df"]));
    assert_p(actual.p, &case["p"], &case["name"]);
    assert_all_close(&actual.mean_ranks, &numbers(&case["mean_ranks"]), &case["name"]);
}

/// The methods for which the case has p-values.
fn methods(case: &Value) -> impl Iterator<Item = (Exactness, &Value)> {
    [
        (Exactness::Asymptotic, &case["p_asymptotic"]),
        (Exactness::AsymptoticNoContinuity, &case["p_asymptotic_no_continuity"]),
        (Exactness::Exact, &case["p_exact"]),
        (Exactness::Exact, &case["p_permutation"]),
        (Exactness::Auto, &case["p_permutation"]),
    ]
    .into_iter()
    .filter(|(_, expected)| !expected.is_null())
}

#[test]
fn mann_whitney_and_a12() {
    for case in load("mann_whitney") {
        let (name, x, y) = (&case["name"], numbers(&case["x"]), numbers(&case["y"]));
        for (method, expected) in methods(&case) {
            let test = stats::mann_whitney_with(&x, &y, method).unwrap();
            assert_eq!(test.u, number(&case["u_x"]), "{name}");
            assert_tails(test.p, expected, name);
        }
        let a12 = stats::a12(&x, &y).unwrap();
        assert_close(a12, number(&case["a12"]), name);
        assert_eq!(Magnitude::of(a12).to_string(), case["magnitude"], "{name}");
    }
}

#[test]
fn wilcoxon() {
    for case in load("wilcoxon") {
        let (name, x, y) = (&case["name"], numbers(&case["x"]), numbers(&case["y"]));
        for (method, expected) in methods(&case) {
            let test = stats::wilcoxon_with(&x, &y, method, Zeros::Dropped).unwrap();
            assert_eq!(test.nonzero, parse::<usize>(&case["n_nonzero"]), "{name}");
            assert_eq!(test.w_plus, number(&case["w_plus"]), "{name}");
            assert_eq!(test.w_minus, number(&case["w_minus"]), "{name}");
            assert_tails(test.p, expected, name);
        }
        let pratt = stats::wilcoxon_with(&x, &y, Exactness::Asymptotic, Zeros::Pratt).unwrap();
        assert_tails(pratt.p, &case["p_asymptotic_pratt"], name);
    }
}

#[test]
fn kruskal_wallis_and_dunn() {
    for case in load("kruskal_dunn") {
        let (name, groups) = (&case["name"], parse::<Vec<Vec<f64>>>(&case["groups"]));
        assert_omnibus(&stats::kruskal_wallis(&groups).unwrap(), &case, "h");
        let (pairs, expected) = (stats::dunn(&groups).unwrap(), &case["dunn"]);
        let indices: Vec<_> = pairs.iter().map(|pair| (pair.first, pair.second)).collect();
        assert_eq!(indices, parse::<Vec<(usize, usize)>>(&expected["pairs"]));
        for (index, pair) in pairs.iter().enumerate() {
            assert_close(pair.z, statistic(&expected["z"][index]), name);
            assert_p(pair.p.two_sided, &expected["p"][index], name);
        }
        let raw: Vec<f64> = pairs.iter().map(|pair| pair.p.two_sided).collect();
        for (key, adjustment) in ADJUSTMENTS {
            for (index, p) in stats::adjust(&raw, adjustment).unwrap().into_iter().enumerate() {
                assert_p(p, &expected[format!("p_{key}")][index], name);
            }
        }
    }
}

#[test]
fn friedman() {
    for case in load("friedman") {
        let blocks: Vec<Vec<f64>> = parse(&case["blocks"]);
        assert_omnibus(&stats::friedman(&blocks).unwrap(), &case, "chi2");
    }
}

#[test]
fn spearman() {
    for case in load("spearman") {
        let (name, x, y) = (&case["name"], numbers(&case["x"]), numbers(&case["y"]));
        assert_eq!(stats::mid_ranks(&x).unwrap(), numbers(&case["rank_x"]), "{name}");
        let test = stats::spearman(&x, &y).unwrap();
        assert_close(test.rho, statistic(&case["rho"]), name);
        // Not by logarithms: SciPy's 1e-24 for a perfect correlation is a rounded 0.
        assert_close(test.p.two_sided, case["p"].as_f64().unwrap_or(1.0), name);
    }
}

#[test]
fn adjustments() {
    for case in load("p_adjust") {
        for (key, adjustment) in ADJUSTMENTS {
            let adjusted = stats::adjust(&numbers(&case["p"]), adjustment).unwrap();
            assert_all_close(&adjusted, &numbers(&case[key]), &case["name"]);
        }
    }
}

#[test]
fn welch_and_summaries() {
    for case in load("welch") {
        let (name, x, y) = (&case["name"], numbers(&case["x"]), numbers(&case["y"]));
        let test = stats::welch(&x, &y).unwrap();
        assert_close(test.degrees_of_freedom, number(&case["df"]), name);
        assert_tails(test.p, &case["p"], name);
        for [confidence, low, high] in parse::<Vec<[f64; 3]>>(&case["intervals"]) {
            let interval: [f64; 2] = test.interval(confidence).unwrap().into();
            assert_all_close(&interval, &[low, high], name);
        }
        let quantiles = stats::quantiles(&y, [0.0, 0.1, 0.5, 0.75, 1.0]).unwrap();
        assert_all_close(&quantiles, &numbers(&case["y_quantiles"]), name);
        assert_close(stats::mad(&y).unwrap(), number(&case["y_mad"]), name);
    }
}
