//! Reading what harnesses write.

use std::fs;
use std::path::{Path, PathBuf};

use bench_prioritizer::harness::{Fork, Reader, Results};

fn parse(text: &str) -> Results {
    Results::parse(text, "results").unwrap()
}

/// Each benchmark with its mean, unit and number of forks.
fn outline(results: &Results) -> Vec<String> {
    let line = |sample: &bench_prioritizer::harness::Sample| match sample.mean() {
        Some(mean) => {
            format!("{}: {mean:.1} {} x{}", sample.benchmark, sample.unit, sample.forks.len())
        }
        None => format!("{}: {}", sample.benchmark, sample.failure.as_deref().unwrap_or("none")),
    };
    results.samples().iter().map(line).collect()
}

#[test]
fn jmh_names_hold_parameters_mode_and_threads() {
    let results = parse(
        r#"[{"benchmark": "a.B.c", "mode": "thrpt", "threads": 4, "params": {"s": "x,y", "n": "1"},
             "primaryMetric": {"score": 3, "scoreError": "NaN", "scoreUnit": "ops/s",
                               "rawData": [[1, 3], [4, 4]]}},
            {"benchmark": "a.B.c", "mode": "sample", "threads": 1,
             "primaryMetric": {"score": 2, "scoreUnit": "us/op",
                               "rawDataHistogram": [[[[1, 3], [5, 1]]]]}}]"#,
    );
    let expected =
        [r#"a.B.c(n=1, s="x,y") [thrpt, 4 threads]: 3.0 ops/s x2"#, "a.B.c [sample]: 2.0 us/op x1"];
    assert_eq!(outline(&results), expected);
    let errors = vec![12_f64.sqrt() / 4.0];
    assert_eq!(results.samples()[1].forks, [Fork::Sampled { means: vec![2.0], errors }]);
}

#[test]
fn jmh_csv_has_decimal_commas_and_secondary_rows() {
    let results = parse(
        "Benchmark,Mode,Threads,Samples,Score,\"Score Error (99,9%)\",Unit,Param: n\r\n\
         a.B.c,avgt,1,5,\"2,50\",\"0,861\",us/op,10\r\n\
         a.B.c:gc.count,avgt,1,5,\"7,0\",NaN,counts,10\r\n\
         a.B.d,avgt,1,1,\"4,00\",,us/op,\r\n",
    );
    assert_eq!(
        outline(&results),
        ["a.B.c(n=10) [avgt]: 2.5 us/op x1", "a.B.d [avgt]: 4.0 us/op x1"]
    );
    // Student's t for 99.9% and 4 degrees of freedom is 8.610.
    let Fork::Summary { error, .. } = results.samples()[0].forks[0] else { panic!("no summary") };
    assert!((error - 0.1).abs() < 1e-4, "{error}");
}

#[test]
fn go_keeps_packages_apart_and_survives_prints() {
    let text = "pkg: x/a\nBenchmarkF-2 \t 10 \t 5 ns/op \t 9 MB/s\nBenchmarkF-2 \t 10 \t 7 ns/op\n\
                pkg: x/b\nBenchmarkF-2 \t starting\n3 workers up\n 10 \t 0.5 ns/op\n\
                BenchmarkG-2 \t--- FAIL: BenchmarkG\nBenchmarking 10 1 ns/op\n";
    let expected = [
        "x/a.BenchmarkF-2: 6.0 ns/op x2",
        "x/a.BenchmarkF-2 [MB/s]: 9.0 MB/s x1",
        "x/b.BenchmarkF-2: 0.5 ns/op x1",
        "x/b.BenchmarkG-2: Go says that it failed",
    ];
    assert_eq!(outline(&parse(text)), expected);
    let event = |part| serde_json::json!({"Action": "output", "Output": part}).to_string() + "\n";
    let events: String = text.split_inclusive('\t').map(event).collect();
    assert_eq!(outline(&parse(&events)), expected);
}

#[test]
fn google_benchmark_has_bare_nan_errors_and_aggregates() {
    let results = parse(
        r#"{"context": {}, "benchmarks": [
            {"name": "a", "real_time": 1500, "time_unit": "ns"},
            {"name": "a", "real_time": 2.5, "time_unit": "us", "rate": NaN},
            {"name": "a_mean", "run_name": "a", "aggregate_name": "mean", "real_time": 9},
            {"name": "b", "error_occurred": true, "error_message": "no input", "real_time": 0},
            {"name": "c_mean", "run_name": "c", "aggregate_name": "mean", "real_time": 8}]}"#,
    );
    assert_eq!(outline(&results), ["a: 2000.0 ns x2", "b: no input", "c: 8.0 ns x1"]);
}

#[test]
fn pytest_hyperfine_and_rust_output() {
    let cases: [(&str, &[&str]); 4] = [
        (
            r#"{"benchmarks": [{"fullname": "t.py::f[a,b]",
                "stats": {"mean": 2, "stddev": 1, "rounds": 9}}]}"#,
            &["t.py::f[a,b]: 2.0 s x1"],
        ),
        (
            r#"{"results": [{"command": "a", "mean": 2, "stddev": null, "times": [1, 3]},
                            {"command": "b", "mean": 1, "exit_codes": [0, 3]}]}"#,
            &["a: 2.0 s x2", "b: it exited with status 3"],
        ),
        (
            "test t ... ignored\ntest a b  ... bench:  1,234.50 ns/iter (+/- 1,0) = 9 MB/s\n\
             test a b ... Warning\nbench: 0 ns/iter (+/- 0)\n",
            &["a b: 1234.5 ns/iter x1", "a b #2: 0.0 ns/iter x1"],
        ),
        (
            "a   time:   [990 ns 1.0 µs 1.1 µs]\n change:\n  time: [-1% +1% +2%]\n\
             long/name\n    time:   [1 ms 2 ms 3 ms]\n",
            &["a: 1000.0 ns/iter x1", "long/name: 2000000.0 ns/iter x1"],
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(outline(&parse(text)), expected);
    }
}

#[test]
fn pa_weighs_values_by_their_counts() {
    let results = parse(
        "project;commit;benchmark;params;instance;trial;fork;iteration;mode;unit;value_count;value\n\
         p;v;a.b;n=1;i;1;1;1;sample;ns/op;3;1\np;v;a.b;n=1;i;2;1;1;sample;ns/op;1;4\n\
         p;v;a.b;n=1;i;1;1;1;sample;ns/op;1;5\n",
    );
    assert_eq!(outline(&results), ["a.b(n=1) [sample]: 3.0 ns/op x2"]);
}

#[test]
fn a_folder_joins_repeated_runs_and_picks_a_baseline() {
    let folder = tempfile::tempdir().unwrap();
    for (baseline, time) in [("run1/a_b/new", 20), ("run2/a_b/new", 40), ("run1/a_b/main", 90)] {
        let path = folder.path().join(baseline);
        fs::create_dir_all(&path).unwrap();
        fs::write(path.join("benchmark.json"), r#"{"full_id": "a/b"}"#).unwrap();
        fs::write(path.join("sample.json"), format!(r#"{{"iters": [10], "times": [{time}]}}"#))
            .unwrap();
    }
    fs::write(folder.path().join("program"), b"\x7fELF\xff").unwrap();
    assert_eq!(outline(&Results::read(&folder).unwrap()), ["a/b: 3.0 ns/iter x2"]);
    let read =
        |name: &str| Reader { baseline: Some(name.into()), ..Reader::default() }.read([&folder]);
    assert_eq!(outline(&read("main").unwrap()), ["a/b: 9.0 ns/iter x1"]);
    let message = read("old").unwrap_err().to_string();
    assert!(message.contains("no baseline `old`"), "{message}");
}

#[test]
fn bad_input_is_named() {
    for (text, expected) in [
        ("", "no benchmark results"),
        ("[]", "no benchmark results"),
        ("[{\"benchmark\": \"a\",\n", "cut short"),
        ("BenchmarkA 1 1x ns/op", "line 1: `1x` is not a number"),
        ("version,benchmark,value\n1,a,1\n2,a,2\n", "one version a file"),
    ] {
        let message = Results::parse(text, "results").unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

fn sample_file(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("SBST_DATA").expect("SBST_DATA is set")).join("formats").join(name)
}

#[test]
#[ignore = "needs the samples at SBST_DATA"]
fn real_files_give_their_benchmarks_and_forks() {
    for (name, benchmarks, forks) in [
        ("criterion/libtest-bench-units.txt", 5, 1),
        ("criterion/stdout-bencher-format.txt", 3, 1),
        ("criterion/stdout.txt", 3, 1),
        ("criterion/target-criterion", 3, 1),
        ("go/count5-benchmem-cpu1-2.txt", 22, 5),
        ("go/custom-metrics.txt", 10, 1),
        ("go/duplicate-names-two-packages.txt", 16, 1),
        ("google-benchmark/repetitions-complexity-error.json", 8, 3),
        ("hyperfine/parameter-list.json", 2, 10),
        ("hyperfine/single-run-and-failure.json", 2, 1),
        ("jmh/all-modes.json", 8, 2),
        ("jmh/locale-de.csv", 4, 1),
        ("jmh/nan-error-gc-profiler.csv", 2, 1),
        ("jmh/nan-error-gc-profiler.json", 8, 1),
        ("jmh/locale-de.stdout.txt", 4, 1),
        ("pa/pa_v1.csv", 50, 3),
        ("pytest-benchmark/two.json", 2, 1),
    ] {
        let results = Results::read(sample_file(name)).unwrap();
        let found = (results.samples().len(), results.samples()[0].forks.len());
        assert_eq!(found, (benchmarks, forks), "{name}");
    }
}

#[test]
#[ignore = "needs the samples at SBST_DATA"]
fn means_are_the_scores_that_jmh_states() {
    let path = sample_file("jmh/kapper-1.5-avgt.json");
    let stated: Vec<serde_json::Value> = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let results = Results::read(path).unwrap();
    assert_eq!(results.samples().len(), stated.len());
    for (sample, run) in results.samples().iter().zip(stated) {
        let score = run["primaryMetric"]["score"].as_f64().unwrap();
        assert!((sample.mean().unwrap() / score - 1.0).abs() < 1e-12, "{}", sample.benchmark);
    }
}
