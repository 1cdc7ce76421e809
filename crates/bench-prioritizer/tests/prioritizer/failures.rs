//! What must not pass for a result: failures, silence and rounded digits.

use bench_prioritizer::History;
use bench_prioritizer::detection::{Detector, Diff, Verdict};
use bench_prioritizer::harness::Results;

fn parse(text: &str) -> Results {
    Results::parse(text, "results").unwrap()
}

fn diff(old: &str, new: &str) -> Diff {
    Detector::default().diff(&parse(old), &parse(new)).unwrap()
}

/// Each ending, after `start`, must give a failure with its text.
fn check_failures(start: &str, endings: &[(&str, &str)]) {
    assert!(diff(start, start).passed());
    for (ending, expected) in endings {
        let broken = format!("{start}{ending}");
        let found = diff(start, &broken);
        assert!(found.failures.iter().any(|line| line.contains(expected)), "{ending}: {found:?}");
        assert!(!found.passed() && found.changes[0].new.is_some(), "{ending}");
        assert!(diff(&broken, start).passed(), "mending {ending} must pass");
    }
}

#[test]
fn every_way_in_which_go_fails_is_named() {
    check_failures(
        "pkg: p\nBenchmarkA-4 \t 9 \t 5 ns/op\n",
        &[
            ("BenchmarkB-4 \tpanic: nil map\n", "p.BenchmarkB-4: Go says that it failed: panic"),
            ("BenchmarkB-4 \t", "p.BenchmarkB-4: it started and gave no result"),
            ("BenchmarkB-4 \t 0 \t NaN ns/op\n", "p.BenchmarkB-4"),
            ("fatal error: out of memory\n", "out of memory"),
            ("PASS\nok  \tp\t1s\nFAIL\tq [build failed]\n", "FAIL q [build failed]"),
            ("--- FAIL: TestX (0s)\nFAIL\n", "FAIL"),
        ],
    );
    let recovered =
        "BenchmarkA-4 \tpanic: caught\n 9 \t 5 ns/op\nBenchmarkS\n--- SKIP: BenchmarkS\nPASS\n";
    assert!(diff(recovered, recovered).passed());
    assert!(!diff(recovered, "FAIL\tp [build failed]\n").passed());
}

#[test]
fn every_way_in_which_cargo_fails_is_named() {
    check_failures(
        "a  time: [1 ns 2 ns 3 ns]\n",
        &[
            ("Benchmarking b: Warming up for 3.0000 s\n", "b: it started and gave no result"),
            ("thread 'main' panicked at src/b.rs:4:5:\n", "src/b.rs"),
            ("\x1b[1m\x1b[31merror\x1b[0m: bench failed, to rerun\n", "error: bench failed"),
            ("test b ... ", "b: it started and gave no result"),
            ("test b ... FAILED\n", "b: it failed"),
        ],
    );
}

#[test]
fn one_odd_record_fails_alone() {
    let stats = r#""stats":{"mean":2,"stddev":NaN,"rounds":1}"#;
    for text in [
        r#"{"benchmarks":[{"name":"\"NaN","real_time":2,"x":-Infinity},{"name":"b","error_occurred":true,"real_time":1}]}"#,
        &format!(r#"{{"benchmarks":[{{"fullname":"\"NaN",{stats}}},{{"fullname":"b"}}]}}"#),
        r#"{"results":[{"command":"\"NaN","mean":2},{"command":"b","mean":null}]}"#,
        "benchmark,value\n\"\"\"NaN\",2\nb,\n",
    ] {
        let found = diff(text, text);
        assert_eq!((&*found.changes[0].benchmark, found.changes[0].new), ("\"NaN", Some(2.0)));
        assert!(found.failures.len() == 1 && found.failures[0].starts_with("b: "), "{found:?}");
    }
}

#[test]
fn a_missing_benchmark_passes_only_where_a_failure_would_show() {
    for (first, second, passes) in [
        ("Benchmark,Mode,Score,Unit\na,avgt,5,s/op\n", "b,avgt,5,s/op\n", false),
        ("a time: [1 s 2 s 3 s]\n", "b time: [1 s 2 s 3 s]\n", false),
        ("test a ... bench: 5 ns/iter (+/- 1)\n", "test b ... bench: 5 ns/iter (+/- 1)\n", false),
        ("BenchmarkA 1 5 ns/op\n", "BenchmarkB 1 5 ns/op\n", true),
        ("benchmark,value\na,1\n", "b,1\n", true),
    ] {
        let found = diff(&format!("{first}{second}"), first);
        assert_eq!((found.removed.len(), found.passed()), (1, passes), "{first}");
    }
}

#[test]
fn failures_of_the_run_survive_serde() {
    let json = serde_json::to_string(&parse("FAIL\tp [build failed]\n")).unwrap();
    assert_eq!(
        serde_json::from_str::<Results>(&json).unwrap().failures(),
        ["FAIL p [build failed]"]
    );
    let released =
        r#"[{"benchmark":"a","unit":"s","forks":[{"iterations":[2.0]}],"failure":null}]"#;
    assert_eq!(serde_json::from_str::<Results>(released).unwrap().samples()[0].mean(), Some(2.0));
}

#[test]
fn printed_digits_are_not_exact() {
    let jmh = |score| {
        format!("Benchmark,Mode,Samples,Score,Score Error,Unit\na,avgt,25,{score},0.000000,s/op\n")
    };
    let libtest = |value| format!("test a ... bench: {value} ns/iter (+/- 0)\n");
    let go = |value| format!("BenchmarkA 9 {value} ns/op\n").repeat(5);
    for (old, new, expected) in [
        (jmh("0.000001"), jmh("0.000002"), Verdict::Unknown),
        (jmh("0.000002"), jmh("0.000002"), Verdict::Unknown),
        (jmh("0.000001"), jmh("0.000009"), Verdict::Slower),
        (jmh("0.001000"), jmh("0.001000"), Verdict::Same),
        (libtest(1), libtest(2), Verdict::Unknown),
        (libtest(100), libtest(200), Verdict::Slower),
        (go("0.26"), go("0.27"), Verdict::Unknown),
        (go("0.2600"), go("0.2700"), Verdict::Slower),
    ] {
        assert_eq!(diff(&old, &new).changes[0].verdict, expected, "{old}{new}");
        let (mut history, detector) = (History::default(), Detector::default());
        detector.record(&mut history, "1", &parse(&old)).unwrap();
        let changes = detector.record(&mut history, "2", &parse(&new)).unwrap();
        let is_small = expected == Verdict::Slower && changes[0].ratio < Some(1.25);
        assert_eq!(changes[0].verdict == expected, !is_small, "recorded {old}{new}");
        assert!(changes[0].suspect || !is_small, "recorded {old}{new}");
    }
}

#[test]
fn a_run_that_was_cut_off_does_not_pass_for_what_it_never_reached() {
    let go = "goos: linux\ngoarch: amd64\nBenchmarkA-2 9 10 ns/op\n";
    let libtest = "running 2 tests\ntest a ... bench: 100 ns/iter (+/- 1)\n";
    for (start, second, end) in [
        (go, "BenchmarkB-2 9 10 ns/op\n", "PASS\n"),
        (libtest, "test b ... bench: 100 ns/iter (+/- 1)\n", "test result: ok. 0 passed\n"),
    ] {
        let old = [start, second, end].concat();
        assert!(diff(&old, start).removed_may_have_failed, "{start}");
        assert!(!diff(&old, &[start, end].concat()).removed_may_have_failed, "{start}");
    }
}

#[test]
fn a_row_that_says_that_it_failed_is_no_measurement() {
    let run = parse("benchmark,value,status\na,1,ok\nb,0.01,FAILED\nc,60,timeout\n");
    assert!(run.samples().iter().map(|sample| sample.failure.is_some()).eq([false, true, true]));
}
