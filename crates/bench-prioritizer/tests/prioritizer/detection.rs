//! Change detection.

use std::collections::BTreeMap;
use std::path::Path;

use bench_prioritizer::detection::simulation::{Scenario, Shape};
use bench_prioritizer::detection::{Change, Detector, Verdict};
use bench_prioritizer::harness::{Fork, Results, Sample};
use bench_prioritizer::{History, Measurement};
use core_metrics::stats::quantiles;
use proptest::prelude::*;
use rand::seq::IndexedRandom;
use sbst_io::Table;
use sbst_traits::Seed;

fn compare(old: (&str, &[f64]), new: (&str, &[f64])) -> Change {
    let [old, new] = [old, new].map(|(unit, forks)| Sample::new("b", unit, forks.to_vec()));
    Detector::default().compare(&old, &new).unwrap()
}

#[test]
fn the_default_holds_its_rate_from_three_forks_up() {
    let detector = Detector { min_change: 0.0, ..Detector::default() };
    let trials = 4000;
    let chance = 2.6 * (0.01 * 0.99 / trials as f64).sqrt();
    for shape in [Shape::LogNormal, Shape::Outliers, Shape::TwoStates] {
        for forks in [[3, 3], [5, 5], [10, 10], [3, 10]] {
            let scenario = Scenario { forks, shape, iterations: 5, ..Scenario::default() };
            let rate = scenario.alarm_rate(&detector, trials, Seed::default()).unwrap();
            // No test can tell a change from three forks that all fell into the other state.
            let nominal = if (shape, forks) == (Shape::TwoStates, [3, 3]) { 0.0185 } else { 0.01 };
            assert!(rate <= nominal + chance, "{rate} in {scenario:?}");
        }
    }
}

#[test]
fn a_large_change_is_found_in_noise_and_the_rate_still_holds() {
    let change = compare(("ms", &[2.6, 3.9, 7.3]), ("ms", &[50.0, 51.0, 55.0]));
    assert_eq!(change.verdict, Verdict::Slower);
    let noisy = Scenario { fork_noise: 0.5, iterations: 1, ..Scenario::default() };
    let rate = noisy.alarm_rate(&Detector::default(), 10_000, Seed::default()).unwrap();
    assert!(rate <= 0.01, "{rate}");
}

#[test]
fn a_history_holds_the_rate_when_machines_differ() {
    for versions in [6, 12, 31] {
        // Each "fork" stands for a job on another machine, and its iterations for that job's forks.
        let (forks, fork_noise, iteration_noise) = ([versions, 1], 0.05, 0.01);
        let jobs =
            Scenario { forks, fork_noise, iteration_noise, iterations: 3, ..Scenario::default() };
        let sample = |job: &Fork| Sample::new("b", "ns", job.values().to_vec());
        let is_alarm = |&trial: &u64| {
            let [past, new] = jobs.draw("b", Seed::new(trial));
            let past: Vec<_> = past.forks.iter().map(|job| sample(job).measurement()).collect();
            let change = Detector::default().compare_with_past(&past, &sample(&new.forks[0]));
            change.unwrap().verdict <= Verdict::Faster
        };
        let alarms = (0..4000).filter(is_alarm).count();
        println!("{alarms} alarms in 4000 after {versions} versions");
        assert!(alarms <= 56, "{alarms} after {versions} versions");
    }
}

#[test]
fn the_default_has_power_and_the_bootstrap_has_false_alarms() {
    let rate = |scenario: Scenario, detector| {
        scenario.alarm_rate(&detector, 200, Seed::default()).unwrap()
    };
    let slower = Scenario { ratio: 1.1, ..Scenario::default() };
    assert!(rate(slower, Detector::default()) > 0.45);
    assert!(rate(Scenario { forks: [5, 5], ..slower }, Detector::default()) > 0.98);
    assert!(rate(Scenario::default(), Detector::paper()) > 0.03);
}

#[test]
fn the_interval_is_scipy_s() {
    // exp(scipy.stats.ttest_ind(log(new), log(old), equal_var=False).confidence_interval(0.99))
    let change = compare(("ns", &[100.0, 102.0, 99.0]), ("ns", &[120.0, 125.0, 119.0]));
    let (low, high) = change.interval.unwrap();
    assert!((low - 1.0980033).abs() < 1e-6 && (high - 1.3314706).abs() < 1e-6, "{change:?}");
}

#[test]
fn the_bootstrap_agrees_with_a_plain_one() {
    let rng = &mut Seed::new(1).rng();
    for iterations in [1, 7, 20, 30] {
        let scenario =
            Scenario { iterations, iteration_noise: 0.2, forks: [4, 6], ..Scenario::default() };
        let [old, new] = scenario.draw("b", Seed::default());
        let mut resample = |sample: &Sample| -> f64 {
            let mut fork = |_| -> f64 {
                let values = sample.forks.choose(rng).unwrap().values();
                (0..iterations).map(|_| values.choose(rng).unwrap()).sum()
            };
            (0..sample.forks.len()).map(&mut fork).sum::<f64>() / sample.forks.len() as f64
        };
        let ratios: Vec<_> = (0..20_000).map(|_| resample(&new) / resample(&old)).collect();
        let [low, high] = quantiles(&ratios, [0.05, 0.95]).unwrap();
        let detector = Detector { confidence: 0.9, ..Detector::paper() };
        let found = detector.compare(&old, &new).unwrap().interval.unwrap();
        let tolerance = 0.03 * (high - low);
        assert!((found.0 - low).abs().max((found.1 - high).abs()) < tolerance, "{found:?} {low}");
    }
}

#[test]
fn the_bootstrap_resamples_invocations() {
    let sampled = || Fork::Sampled { means: vec![100.0; 2], errors: vec![2.0; 2] };
    let sample = Sample::new("b", "ns", [sampled(), sampled()]);
    // Each mean of four has an error of 1%, and 99% of a normal lie within 2.576 errors.
    let (_, high) = Detector::paper().compare(&sample, &sample).unwrap().interval.unwrap();
    assert!((high.ln() - 0.01 * 2_f64.sqrt() * 2.576).abs() < 0.003, "{high}");
}

#[test]
fn throughput_and_units_turn_into_cost() {
    for (old, new) in [
        (("ops/s", [1000.0, 1010.0, 990.0]), ("ops/ms", [0.5, 0.505, 0.495])),
        (("ms/op", [1.0, 1.01, 0.99]), ("ops/s", [500.0, 505.0, 495.0])),
        (("ops/s", [1000.0, 1010.0, 990.0]), ("us/op", [2000.0, 2020.0, 1980.0])),
    ] {
        let change = compare((old.0, &old.1), (new.0, &new.1));
        assert_eq!(change.verdict, Verdict::Slower);
        assert!((change.ratio.unwrap() - 2.0).abs() < 1e-3, "{change:?}");
        assert_eq!(compare((new.0, &new.1), (old.0, &old.1)).verdict, Verdict::Faster);
    }
}

#[test]
fn too_little_data_is_unknown() {
    let steady: (&str, &[f64]) = ("ns", &[10.0, 10.1, 9.9]);
    for (new, reason) in [
        (("ns", &[50.0][..]), "too few"),
        (("ns", &[0.0, 0.0, 0.0]), "no ratio"),
        (("ns", &[f64::NAN, 1.0]), "not a number"),
        (("B", &[50.0, 51.0]), "does not convert"),
        (("ns", &[9.0, 40.0]), "so is the noise"),
        (("ns", &[11.0, 12.0]), "could hide"),
    ] {
        let change = compare(steady, new);
        assert!(change.verdict == Verdict::Unknown && change.reason.contains(reason), "{change:?}");
    }
    assert_eq!(compare(("ns", &[1000.0; 3]), ("ns", &[1001.0; 3])).verdict, Verdict::Same);
}

#[test]
fn one_process_must_clear_the_noise_between_processes() {
    for (ratio, verdict) in [(1.0, Verdict::Same), (1.1, Verdict::Unknown), (1.5, Verdict::Slower)]
    {
        let scenario = Scenario { ratio, forks: [1, 1], fork_noise: 0.0, ..Scenario::default() };
        let [old, new] = scenario.draw("b", Seed::default());
        assert_eq!(Detector::default().compare(&old, &new).unwrap().verdict, verdict);
    }
}

#[test]
fn drift_is_pointed_out_and_can_be_removed() {
    let diff = |ratio: fn(u64) -> f64, remove_drift| {
        let draw = |index: u64| {
            let scenario = Scenario { ratio: ratio(index), forks: [5, 5], ..Scenario::default() };
            scenario.draw(&index.to_string(), Seed::new(index)).into()
        };
        let (old, new): (Results, Results) = (0..20).map(draw).unzip();
        Detector { remove_drift, ..Detector::default() }.diff(&old, &new).unwrap()
    };
    assert_eq!(diff(|index| if index < 4 { 2.0 } else { 1.0 }, false).drift, None);
    let moved = |index| if index == 7 { 2.6 } else { 1.3 };
    assert!((diff(moved, false).drift.unwrap().ratio - 1.3).abs() < 0.02);
    assert_eq!(diff(moved, false).with(Verdict::Slower).count(), 20);
    assert!(diff(moved, true).with(Verdict::Slower).map(|change| &change.benchmark).eq(["7"]));
}

#[test]
fn a_change_must_stand_out_from_the_steps_of_the_past() {
    let verdict = |step: f64| {
        let row = |i: u32| Measurement::new("b", 100.0 + step * f64::from(i % 2), "ns");
        let past: Vec<_> = (0..21).map(|i| Measurement { error: Some(0.2), ..row(i) }).collect();
        let new = Sample::new("b", "ns", [115.0, 115.2, 114.8]);
        Detector::default().compare_with_past(&past, &new).unwrap().verdict
    };
    assert_eq!([verdict(1.0), verdict(12.0)], [Verdict::Slower, Verdict::Same]);
}

#[test]
fn recording_stores_each_change_since_the_version_before() {
    let mut history = History::default();
    let mut record = |version, level: f64| {
        let run = vec![Sample::new("b", "ns", [0.999 * level, level, 1.001 * level])];
        Detector::default().record(&mut history, version, &Results::from_iter(run)).unwrap()[0]
            .verdict
    };
    let verdicts =
        [("1", 100.0), ("2", 100.0), ("3", 150.0), ("3", 150.0)].map(|(v, l)| record(v, l));
    assert_eq!(verdicts, [Verdict::Unknown, Verdict::Same, Verdict::Slower, Verdict::Slower]);
    assert!(history.series("b").map(|(_, row)| row.change).eq([None, Some(0.0), Some(49.0)]));
}

#[test]
fn bad_settings_and_unrelated_runs_are_refused() {
    let [a, b] = ["a", "b"].map(|name| Results::from_iter([Sample::new(name, "", [1.0])]));
    assert!(Detector::default().diff(&a, &b).is_err());
    assert!(Detector { confidence: 99.0, ..Detector::default() }.diff(&a, &a).is_err());
}

proptest! {
    #[test]
    fn any_numbers_give_a_verdict_without_nan(
        runs in prop::array::uniform2(prop::collection::vec(
            prop::collection::vec(prop_oneof![9 => 0.0..9.0, 1 => prop::num::f64::ANY], 0..4), 0..4)),
    ) {
        let [old, new] = runs.map(|forks| Sample::new("b", "ops/s", forks));
        let method = bench_prioritizer::detection::IntervalMethod::Bootstrap { replicates: 100 };
        for detector in [Detector::default(), Detector { method, ..Detector::default() }] {
            let change = detector.compare(&old, &new).unwrap();
            let numbers = format!("{:?}", (change.ratio, change.interval));
            prop_assert!(!numbers.contains("NaN"));
        }
    }
}

/// The samples of a project by benchmark and version.
fn releases(project: &str) -> BTreeMap<(String, u32), Sample> {
    let (mut table, [version, benchmark]) =
        Table::open(data(&format!("{project}.iterations.csv.gz")), ["version_index", "benchmark"])
            .unwrap();
    let iterations: Vec<_> = (1..=20).map(|i| table.require(&format!("i{i}")).unwrap()).collect();
    let mut samples = BTreeMap::new();
    while let Some(row) = table.next_row().unwrap() {
        let key = (row.get(benchmark).to_owned(), row.number(version).unwrap() as u32);
        let values = iterations.iter().map(|&column| row.number(column).unwrap()).collect();
        let sample = samples.entry(key).or_insert(Sample::new("b", "ns/op", None::<Fork>));
        sample.forks.push(Fork::Iterations(values));
    }
    samples
}

fn data(name: &str) -> std::path::PathBuf {
    let root = std::env::var_os("SBST_DATA").expect("SBST_DATA is set");
    Path::new(&root).join("prioritization/releases").join(name)
}

#[test]
#[ignore = "needs the releases at SBST_DATA"]
fn the_bootstrap_gives_the_reference_intervals() {
    let samples = releases("jenetics");
    let columns = ["version_index", "benchmark", "ratio_lo", "ratio_hi"];
    let (mut table, [version, name, low, high]) =
        Table::open(data("jenetics.csv.gz"), columns).unwrap();
    let mut misses = Vec::new();
    while let Some(row) = table.next_row().unwrap().filter(|_| misses.len() < 100) {
        let Some(low) = row.optional_number(low).unwrap() else { continue };
        let (high, version) = (row.number(high).unwrap(), row.number(version).unwrap() as u32);
        let [old, new] = [version - 1, version].map(|v| &samples[&(row.get(name).to_owned(), v)]);
        let found = Detector::paper().compare(old, new).unwrap().interval.unwrap();
        misses.push((found.0 - low).abs().max((found.1 - high).abs()) / (high - low));
    }
    let [median, worst] = quantiles(&misses, [0.5, 1.0]).unwrap();
    assert!(median < 0.03 && worst < 0.15, "off by {median} and {worst} of the width");
}

#[test]
#[ignore = "needs the releases at SBST_DATA"]
fn real_forks_of_one_version_raise_few_alarms() {
    let projects = ["bytebuddy", "jctools", "jenetics", "log4j2", "rxjava", "zipkin"];
    let samples: Vec<_> = projects.into_iter().flat_map(|p| releases(p).into_values()).collect();
    let rate = |detector: Detector| {
        let is_alarm = |sample: &&Sample| {
            let [old, new] = [0, 1].map(|i| Sample::new("b", "ns", [sample.forks[i].clone()]));
            detector.compare(&old, &new).unwrap().verdict <= Verdict::Faster
        };
        samples.iter().filter(is_alarm).count() as f64 / samples.len() as f64
    };
    let naive = Detector { process_noise: 0.0, min_change: 0.0, ..Detector::default() };
    let rates = [rate(Detector::default()), rate(naive)];
    println!("{rates:?} of {}", samples.len());
    assert!(rates[0] < 0.015 && rates[1] > 0.15, "{rates:?}");
}

#[test]
fn a_go_benchmark_that_fails_at_once_keeps_its_name() {
    let parse = |text: &str| Results::parse(text, "go test").unwrap();
    let old = parse("BenchmarkA-2 1 5 ns/op\nBenchmarkB-2 1 5 ns/op\nBenchmarkC/x-2 1 5 ns/op\n");
    let new = parse("BenchmarkA-2 1 5 ns/op\n--- FAIL: BenchmarkB\n--- FAIL: BenchmarkC\n");
    let diff = Detector::default().diff(&old, &new).unwrap();
    let failed = diff.changes.iter().filter(|change| change.reason.contains("failed"));
    assert!(failed.map(|change| &change.benchmark).eq(["BenchmarkB-2", "BenchmarkC/x-2"]));
    assert!(diff.added.is_empty() && diff.removed.is_empty());

    let mut history = History::default();
    for (version, run) in [("1", &old), ("2", &new)] {
        Detector::default().record(&mut history, version, run).unwrap();
    }
    assert_eq!(history.benchmarks().len(), 3);
}

#[test]
fn a_failure_takes_no_other_benchmark_with_it() {
    let (mut history, detector) = (History::default(), Detector::default());
    for (version, text) in [
        ("1", "BenchmarkA/x-2 1 5 ns/op\nBenchmarkA/y-2 1 7 ns/op\nBenchmarkA/z-2 1 7 ns/op\n"),
        ("2", "BenchmarkA/y-2 1 8 ns/op\n"),
        ("2", "--- FAIL: BenchmarkA/x\n--- FAIL: BenchmarkA\n"),
    ] {
        detector.record(&mut history, version, &Results::parse(text, "go").unwrap()).unwrap();
    }
    let rows: BTreeMap<_, _> =
        history.measurements("2").map(|it| (it.benchmark, it.value)).collect();
    assert_eq!(
        rows,
        [("BenchmarkA/x-2".into(), None), ("BenchmarkA/y-2".into(), Some(8.0))].into()
    );

    let old = Results::from_iter(["make", "make -j4"].map(|name| Sample::new(name, "s", [1.0])));
    let diff =
        detector.diff(&old, &Results::from_iter([Sample::failed("make", "status 2")])).unwrap();
    assert_eq!((&*diff.changes[0].benchmark, &*diff.removed[0]), ("make", "make -j4"));
}

#[test]
fn sizes_are_no_forks_and_libtest_s_failures_are_kept() {
    let sized = "benchmark,size,value\na,10,1\na,1000,90\nb,10,2\nb,1000,70\n";
    assert!(Results::parse(sized, "table").unwrap_err().to_string().contains("differ in `size`"));
    let run = Results::parse("test a ... bench: 5 ns/iter (+/- 1)\ntest b ... FAILED\n", "libtest");
    assert!(run.unwrap().get("b").unwrap().failure.is_some());
}
