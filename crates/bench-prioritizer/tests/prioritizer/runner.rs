//! Running in order, on a script that stands in for a harness.

use std::time::Duration;

use bench_prioritizer::detection::Verdict;
use bench_prioritizer::runner::{Harness, Run, Runner, Status, Suite};
use bench_prioritizer::{Budget, Error, Measurement, Store};
use sbst_traits::{CancelToken, StopReason};
use tempfile::TempDir;

/// `script` gets the benchmark as `$1` and the output file as `$2`.
fn suite(names: &[&str], script: &str) -> Suite {
    let harness = Harness::Template(names.iter().map(|&name| name.into()).collect());
    Suite::new(harness, ["sh", "-c", script, "sh", "{benchmark}", "{output}"])
}

/// A history of six versions, from each benchmark's name, step between versions and seconds.
fn history(benchmarks: &[(&str, f64, f64)]) -> (TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path().join("history.csv"));
    for version in 0..6 {
        let row = |&(name, step, seconds): &(&str, f64, f64)| Measurement {
            seconds: Some(seconds),
            ..Measurement::new(name, 100.0 + step * f64::from(1 - version % 2), "ns")
        };
        store
            .record(&version.to_string(), &benchmarks.iter().map(row).collect::<Vec<_>>())
            .unwrap();
    }
    (folder, store)
}

fn statuses(run: &Run) -> Vec<(&str, Status)> {
    run.outcomes.iter().map(|outcome| (&*outcome.target, outcome.status)).collect()
}

#[test]
fn the_order_is_by_change_per_second_and_results_are_stored_as_they_come() {
    let (_folder, store) = history(&[("calm", 0.1, 1.0), ("slow", 2.0, 1e4), ("wild", 2.0, 1.0)]);
    let suite =
        suite(&["calm", "slow", "wild"], r#"[ "$1" = wild ] && echo 0.3 us || echo 100 ns"#);
    let mut seen = Vec::new();
    let run = Runner::new(&suite, &store).record_as("6").run(|outcome| {
        assert!(store.load().unwrap().measurements("6").any(|row| row.benchmark == "wild"));
        seen.push((outcome.target.clone(), outcome.changes[0].verdict));
    });
    let expected = [("wild", Verdict::Slower), ("calm", Verdict::Same), ("slow", Verdict::Same)];
    assert_eq!(seen, expected.map(|(name, verdict)| (name.to_owned(), verdict)));
    assert!(!run.unwrap().passed());
    let (_, row) = store.load().unwrap().series("wild").last().unwrap();
    assert!(row.value == Some(0.3) && row.change > Some(50.0) && row.seconds.is_some(), "{row:?}");

    let again = Runner::new(&suite, &store).record_as("6").run(|_| {}).unwrap();
    assert!(!again.passed(), "a version is never compared with itself");
}

#[test]
fn a_suspect_is_measured_again_and_a_hiccup_does_not_count() {
    let (folder, store) = history(&[("a", 1.0, 1.0)]);
    let calls = folder.path().join("calls").display().to_string();
    let script =
        format!(r#"echo >>{calls}; [ $(wc -l <{calls}) -le 3 ] && echo 300 ns || echo 100 ns"#);
    let run = Runner::new(&suite(&["a"], &script), &store).record_as("6").run(|_| {}).unwrap();
    assert!(run.passed(), "{run:?}");
    assert_eq!(store.load().unwrap().series("a").last().unwrap().1.value, Some(100.0));
}

#[test]
fn what_never_fits_gets_its_turn() {
    let (_folder, store) = history(&[("long", 0.1, 1e6), ("short", 5.0, 0.1)]);
    let suite = suite(&["long", "short"], "echo 100 ns");
    let run = |version| {
        let runner = Runner::new(&suite, &store).time(Duration::from_secs(600)).patience(2);
        runner.record_as(version).run(|_| {}).unwrap()
    };
    for version in ["6", "7"] {
        let run = run(version);
        assert_eq!(statuses(&run), [("short", Status::Ran), ("long", Status::Skipped)]);
        assert_eq!(run.stop, StopReason::Time);
    }
    assert_eq!(statuses(&run("8")), [("long", Status::Ran), ("short", Status::Ran)]);
}

#[test]
fn a_benchmark_longer_than_the_budget_does_not_starve_the_rest() {
    let (_folder, store) = history(&[("endless", 5.0, 0.001), ("next", 0.1, 0.01)]);
    let suite = suite(&["endless", "next"], r#"[ "$1" = next ] || sleep 60; echo 100 ns"#);
    let runner = |version| Runner::new(&suite, &store).record_as(version).patience(1);
    let first = runner("6").time(Duration::from_secs(1)).run(|_| {}).unwrap();
    assert_eq!(statuses(&first), [("endless", Status::TooLong), ("next", Status::Skipped)]);
    let second = runner("7").time(Duration::from_secs(1)).run(|_| {}).unwrap();
    assert_eq!(second.outcomes[0].target, "next");
}

#[test]
fn failures_and_timeouts_do_not_stop_the_run() {
    let (_folder, store) = history(&[]);
    let odd = "a $(b) {output}";
    let script = r#"case "$1" in
        crash) echo boom >&2; exit 3;; hang) sleep 60;; mute) ;;
        *) printf 'benchmark,value\n%s/x,1\nother,2\n' "$1" >"$2";; esac"#;
    let suite = suite(&["crash", "hang", "mute", odd], script);
    let runner = Runner::new(&suite, &store).record_as("1").timeout(Duration::from_secs(2));
    let run = runner.run(|_| {}).unwrap();
    let found: Vec<_> = statuses(&run).into_iter().map(|(_, status)| status).collect();
    assert_eq!(found, [Status::Failed, Status::TimedOut, Status::Failed, Status::Ran]);
    assert!(run.outcomes[0].problem.as_ref().unwrap().contains("boom"));
    assert_eq!(run.results.samples().len(), 1);
    assert_eq!(run.results.get(&format!("{odd}/x")).unwrap().forks.len(), 3);
}

#[test]
fn cancelling_keeps_what_was_measured_in_this_and_an_earlier_run() {
    let (_folder, store) = history(&[]);
    let suite = suite(&["a", "b"], "echo 1");
    let stop = CancelToken::default();
    let affected = ["b".to_owned()];
    store.record("1", &[Measurement::new("a", 7.0, "")]).unwrap();
    let runner = Runner::new(&suite, &store).record_as("1").affected(&affected).observer(&stop);
    let run = runner.run(|_| stop.cancel()).unwrap();
    assert_eq!(statuses(&run), [("b", Status::Ran), ("a", Status::Skipped)]);
    assert_eq!(run.stop, StopReason::Cancelled);
    let values: Vec<_> = store.load().unwrap().measurements("1").map(|row| row.value).collect();
    assert_eq!(values, [Some(7.0), Some(1.0)]);
}

#[test]
fn a_harness_that_measures_nothing_fails_unless_it_says_that_it_skipped() {
    let (_folder, store) = history(&[]);
    let script = r#"case "$1" in
        *list*) printf 'fine\nmute\nnan\nskips\n'; exit;;
        *fine*) row='"name":"fine","real_time":1';;
        *mute*) exit;;
        *nan*) row='"name":"nan","real_time":NaN';;
        *) row='"name":"skips","skip_message":"no AVX"';; esac
        echo "{\"benchmarks\":[{$row}]}""#;
    let suite = Suite::new(Harness::Google, ["sh", "-c", script, "sh"]);
    let run = |names: &[&str]| {
        let filter: Vec<_> = names.iter().map(|&name| name.to_owned()).collect();
        Runner::new(&suite, &store).filter(&filter).run(|_| {}).unwrap()
    };
    let found: Vec<_> = run(&[]).outcomes.iter().map(|outcome| outcome.status).collect();
    assert_eq!(found, [Status::Ran, Status::Failed, Status::Failed, Status::Ran]);
    assert!(run(&["fine", "skips"]).passed() && !run(&["skips"]).passed());
}

#[test]
fn a_budget_is_a_time_alone() {
    let ((_folder, store), suite) = (history(&[]), suite(&["a"], "echo 1"));
    let run = |budget| Runner::new(&suite, &store).budget(budget).run(|_| {});
    assert!(matches!(run(Budget::evaluations(3)), Err(Error::Setting(_))));
    let run = run(Budget::time(Duration::from_secs(3600))).unwrap();
    assert_eq!((run.stop, &*run.summary()), (StopReason::Converged, "Ran 1 of 1."));
}
