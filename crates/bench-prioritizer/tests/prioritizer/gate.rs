//! Judging runs against the levels of a history.

use bench_prioritizer::detection::{Change, Detector, Thresholds, Verdict};
use bench_prioritizer::gate::Gate;
use bench_prioritizer::harness::{Results, Sample};
use bench_prioritizer::{History, Measurement};
use proptest::prelude::*;
use rand::RngExt;
use sbst_traits::Seed;

/// Twelve benchmarks with 1% of noise, each times `factor(version, benchmark)`.
fn run(version: usize, factor: impl Fn(usize, usize) -> f64) -> Results {
    let mut rng = Seed::new(version as u64).rng();
    let cost = |at: usize| 100.0 * rng.random_range(0.99..1.01) * factor(version, at);
    (0..12)
        .map(cost)
        .enumerate()
        .map(|(at, cost)| Sample::new(format!("b{at}"), "ms", [cost]))
        .collect()
}

fn replay(
    gate: &Gate,
    versions: usize,
    factor: impl Fn(usize, usize) -> f64,
) -> (History, Vec<Vec<Change>>) {
    let mut history = History::default();
    let record = |at: usize| gate.record(&mut history, &at.to_string(), &run(at, &factor)).unwrap();
    let changes = (0..versions).map(record).collect();
    (history, changes)
}

/// Each version and benchmark that is slower.
fn alarms(factor: impl Fn(usize, usize) -> f64) -> Vec<(usize, usize)> {
    let changes = replay(&Gate::default(), 60, factor).1;
    let all = (0..60).flat_map(|version| (0..12).map(move |benchmark| (version, benchmark)));
    all.filter(|&(version, at)| changes[version][at].verdict == Verdict::Slower).collect()
}

fn step(from: usize, size: f64) -> impl Fn(usize, usize) -> f64 {
    move |version, benchmark| if benchmark == 0 && version >= from { size } else { 1.0 }
}

#[test]
fn a_slowdown_is_a_suspect_until_it_lasts_and_is_red_once() {
    assert_eq!(alarms(step(20, 1.08)), [(23, 0)]);
    let changes = replay(&Gate::default(), 30, step(20, 1.08)).1;
    assert!(changes[20][0].suspect && changes[20][0].verdict == Verdict::Unknown);
    assert!((changes[23][0].ratio.unwrap() - 1.08).abs() < 0.02);
    let owed = changes[29][0].unaccepted.as_ref().unwrap();
    assert!(owed.since.as_deref() == Some("20") && (owed.ratio.unwrap() - 1.08).abs() < 0.02);
    assert_eq!(alarms(step(20, 2.0)), [(20, 0)]);
}

#[test]
fn luck_and_what_noise_has_done_before_are_no_slowdown() {
    assert_eq!(
        alarms(|version, at| if at == 0 && (20..24).contains(&version) { 0.7 } else { 1.0 }),
        []
    );
    let spikes = |version: usize, at| if version % 7 == 3 && version / 7 == at { 1.8 } else { 1.0 };
    assert_eq!(alarms(spikes), []);
}

#[test]
fn machines_of_several_speeds_hide_no_slowdown_and_cause_none() {
    let machine =
        |version: usize, at: usize| 1.0 + (version * version % 7) as f64 * 0.01 * (at + 3) as f64;
    assert_eq!(alarms(machine), []);
    let found = alarms(|version, at| machine(version, at) * step(30, 1.2)(version, at));
    assert!(matches!(found[..], [(30..=33, 0)]), "{found:?}");
}

#[test]
fn a_slower_suite_and_creep_are_reported() {
    let whole = alarms(|version, _| if version >= 20 { 1.3 } else { 1.0 });
    assert_eq!(whole, Vec::from_iter((0..12).map(|at| (23, at))));
    assert_eq!(alarms(|version, _| if version == 20 { 1.3 } else { 1.0 }), []);
    let creep = alarms(|version, at| if at == 0 { 1.007_f64.powi(version as i32) } else { 1.0 });
    assert!(matches!(creep[..], [(_, 0), ..]), "{creep:?}");
}

#[test]
fn a_gain_becomes_the_level() {
    let found =
        alarms(|version, at| if at == 0 && (15..40).contains(&version) { 0.5 } else { 1.0 });
    assert_eq!(found, [(43, 0)]);
}

#[test]
fn a_benchmark_that_hops_between_two_levels_is_not_red_at_once() {
    let is_high = |version| !(15..30).contains(&version) && version < 32;
    assert_eq!(alarms(|version, at| if at == 0 && !is_high(version) { 0.5 } else { 1.0 }), []);
}

#[test]
fn one_lucky_run_does_not_hide_a_slowdown() {
    let luck = |version, at| if [(9, 1), (21, 0)].contains(&(version, at)) { 0.6 } else { 1.0 };
    assert_eq!(alarms(|version, at| luck(version, at) * step(20, 1.25)(version, at)), [(23, 0)]);
}

#[test]
fn accepting_ends_a_slowdown_also_for_a_retry_and_survives_serde_and_renaming() {
    let gate = Gate { until_accepted: true, ..Gate::default() };
    let (mut history, changes) = replay(&gate, 26, step(20, 2.0));
    assert!(changes[20..].iter().all(|run| run[0].verdict == Verdict::Slower));
    assert!(gate.accept(&mut history, &["nobody".into()]).is_err());
    assert_eq!(gate.accept(&mut history, &[]).unwrap(), ["b0"]);
    for version in [25, 26] {
        let changes = gate.record(&mut history, &version.to_string(), &run(version, step(20, 2.0)));
        assert!(
            changes
                .unwrap()
                .iter()
                .all(|it| it.verdict != Verdict::Slower && it.unaccepted.is_none())
        );
    }
    let mut copy: History =
        serde_json::from_str(&serde_json::to_string(&history).unwrap()).unwrap();
    copy.rename("b0", "b00").unwrap();
    assert_eq!(copy.to_csv(), history.to_csv().replace(",b0,", ",b00,"));
}

#[test]
fn a_slowdown_that_is_undone_is_owed_no_more() {
    let gate = Gate { until_accepted: true, ..Gate::default() };
    let (_, changes) =
        replay(&gate, 40, |version, at| step(20, 2.0)(version, at) / step(25, 2.0)(version, at));
    assert!(
        changes[25..]
            .iter()
            .all(|run| run[0].verdict != Verdict::Slower && run[0].unaccepted.is_none())
    );
}

#[test]
fn an_old_slowdown_in_a_history_without_levels_is_not_reported_again() {
    let mut history = History::default();
    for version in 0..30 {
        history.record(&version.to_string(), &run(version, step(15, 2.0)).measurements()).unwrap();
    }
    let changes = Gate::default().record(&mut history, "30", &run(30, step(15, 2.0))).unwrap();
    assert!(changes.iter().all(|change| change.verdict == Verdict::Same), "{changes:?}");
}

#[test]
fn an_exact_count_that_moves_is_a_change_at_once() {
    for (from, to) in [(0.0, 1.0), (1000.0, 1001.0)] {
        let mut history = History::default();
        let mut record = |(version, count): (usize, f64)| {
            let run = Results::from_iter([Sample::new("b", "instructions", [count])]);
            Gate::default().record(&mut history, &version.to_string(), &run).unwrap()[0].verdict
        };
        let counts = [from, from, from, from, to, to, from];
        let verdicts: Vec<_> = counts.into_iter().enumerate().map(&mut record).collect();
        assert_eq!(verdicts[3..], [Verdict::Same, Verdict::Slower, Verdict::Same, Verdict::Faster]);
    }
}

#[test]
fn the_timeline_has_every_move_of_an_exact_count() {
    let mut history = History::default();
    let counts = [[0.0; 4], [1000.0; 4], [1001.0; 4], [1001.0, 1001.0, 1001.0, 900.0]].concat();
    for (version, &count) in counts.iter().enumerate() {
        history.record(&version.to_string(), &[Measurement::new("b", count, "allocs/op")]).unwrap();
    }
    let steps = Gate::default().timeline(&history).unwrap().changes;
    let found = steps.iter().map(|it| format!("{} {} {:.3?}", it.version, it.verdict, it.ratio));
    assert!(found.eq(["4 slower None", "8 slower Some(1.001)", "15 faster Some(0.899)"]));
}

#[test]
fn thresholds_go_by_benchmark_and_metric() {
    let go = |n: u32| {
        let line = format!("BenchmarkA-2 9 5 ns/op {n} B/op {n} allocs/op {n} hits/op\n");
        Results::parse(&line.repeat(3), "go").unwrap()
    };
    let verdicts = |text: &str| {
        let thresholds = Thresholds::parse(text, "t.toml").unwrap();
        let diff = Detector::default().diff_with(&go(100), &go(105), &thresholds).unwrap();
        diff.changes.iter().map(|change| change.verdict.to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(verdicts(""), "same slower slower unknown");
    let file = "[[threshold]]\nbenchmark = 'Bench*-2'\nmetric = 'kB/op'\nmin_change = '10%'\n\
                [[threshold]]\nmetric = 'hits/op'\nbetter = 'higher'\n\
                [[threshold]]\nbenchmark = '* [allocs/op]'\nignore = true\n";
    assert_eq!(verdicts(file), "same same same faster");
    let error = Thresholds::parse("[[threshold]]\nmin_change = '5'", "t.toml").unwrap_err();
    assert!(error.to_string().contains("t.toml, line 2"), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]
    #[test]
    fn any_numbers_give_verdicts_without_nan(
        runs in prop::collection::vec(
            prop::array::uniform5(prop_oneof![9 => 1.0..2.0, 1 => Just(0.0), 1 => prop::num::f64::ANY]), 0..24),
    ) {
        let (gate, mut history) = (Gate::default(), History::default());
        for (version, values) in runs.iter().enumerate() {
            let units = ["ms", "ops/s", "B/op", "", "allocs/op"];
            let run = units.iter().zip(values).map(|(&unit, &value)| Sample::new(format!("b{unit}"), unit, [value]));
            for change in gate.record(&mut history, &version.to_string(), &run.collect()).unwrap() {
                let numbers = format!("{:?}", (change.ratio, change.interval, change.unaccepted));
                prop_assert!(!numbers.contains("NaN"), "{}", numbers);
            }
        }
        gate.accept(&mut history, &[]).unwrap();
        gate.timeline(&history).unwrap().report(&history);
    }
}
