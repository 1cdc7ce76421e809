//! Benchmarks that share a name stay apart, and keep their past.

use std::fs;

use bench_prioritizer::detection::{Change, Detector};
use bench_prioritizer::harness::{Reader, Results};
use bench_prioritizer::{Error, History, Measurement, OtherColumns};
use serde_json::json;

fn parse(text: &str) -> Results {
    Results::parse(text, "results").unwrap()
}

fn names(results: &Results) -> Vec<&str> {
    results.samples().iter().map(|sample| &*sample.benchmark).collect()
}

fn ratios(changes: &[Change]) -> Vec<(&str, Option<f64>)> {
    changes.iter().map(|change| (&*change.benchmark, change.ratio)).collect()
}

/// The output of executables that each have a benchmark `send`.
fn cargo(executables: &[(&str, u32)]) -> Results {
    let output = |(file, time): &(&str, u32)| {
        format!(
            "\x1b[1m   Running\x1b[0m benches/b.rs (target/release/deps/{file})\n\
             test send ... bench: {time} ns/iter (+/- 1)\n"
        )
    };
    parse(&executables.iter().map(output).collect::<String>())
}

#[test]
fn executables_are_matched_whatever_their_order_and_hash() {
    let both = cargo(&[("large-3", 900), ("small-4", 100)]);
    let diff = |old| Detector::default().diff(&cargo(old), &both).unwrap().changes;
    let expected = [("send [large]", Some(1.0)), ("send [small]", Some(10.0))];
    assert_eq!(ratios(&diff(&[("small-1", 10), ("large-2", 900)])), expected);
    assert_eq!(ratios(&diff(&[("small-1", 10)])), expected[1..]);

    assert_eq!(names(&cargo(&[("bench-1", 1), ("bench-2", 1)])), ["send", "send #2"]);
    assert_eq!(cargo(&[("a-1", 1), ("a-1", 1)]).get("send").unwrap().forks.len(), 2);
}

#[test]
fn a_history_of_numbered_names_keeps_matching() {
    let mut history = History::default();
    let stored = [("send", 10.0), ("send #2", 900.0)];
    history.record("1", &stored.map(|(name, time)| Measurement::new(name, time, "ns"))).unwrap();
    let run = cargo(&[("small-1", 20), ("large-2", 900)]);
    let changes = Detector::default().record(&mut history, "2", &run).unwrap();
    assert_eq!(ratios(&changes), [("send", Some(2.0)), ("send #2", Some(1.0))]);
}

#[test]
fn one_run_never_pools_a_name() {
    let log = "a time: [1 s 1 s 1 s]\na #2 time: [1 s 1 s 1 s]\na time: [1 s 1 s 1 s]\n\
               test b ... bench: 5 ns/iter (+/- 1)\nc time: [4 cycles 5 cycles 6 cycles]\n";
    assert_eq!(names(&parse(log)), ["a", "a #2", "a #2 #2", "b", "c"]);
    let command = |tag| json!({"command": "make", "mean": 1, "parameters": {"tag": tag}});
    let hyperfine = json!({"results": [command("s"), command("l"), command("l")]});
    assert_eq!(names(&parse(&hyperfine.to_string())), ["make [tag=s]", "make [tag=l]", "make #2"]);
    let row = |family| json!({"name": "a", "family_index": family, "real_time": 1});
    let google = json!({"benchmarks": [row(0), row(0), row(1)]});
    assert_eq!(names(&parse(&google.to_string())), ["a", "a #2"]);
}

#[test]
fn files_of_a_folder_are_forks_only_if_their_origins_agree() {
    let texts = [
        r#"{"context": {"executable": "./ORIGIN"}, "benchmarks": [{"name": "a", "real_time": 1}]}"#,
        r#"{"machine_info": {"python_version": "ORIGIN"},
            "benchmarks": [{"fullname": "a", "stats": {"mean": 1}}]}"#,
        r#"[{"benchmark": "a", "mode": "avgt", "jvmArgs": ["ORIGIN"],
             "primaryMetric": {"score": 1, "scoreUnit": "s/op"}}]"#,
        "goos: linux\ngoarch: ORIGIN\nBenchmarkA 1 5 ns/op\n",
    ];
    for text in texts {
        let folder = tempfile::tempdir().unwrap();
        for (file, origin) in [("1", "x"), ("2", "y"), ("3", "x")] {
            fs::write(folder.path().join(file), text.replace("ORIGIN", origin)).unwrap();
        }
        let results = Results::read(&folder).unwrap();
        assert!(results.samples().iter().map(|sample| sample.forks.len()).eq([2, 1]), "{text}");
        assert!(names(&results)[1].ends_with("y]"), "{text}");
    }
}

#[test]
fn another_varying_column_is_named_or_pooled() {
    let name_by = OtherColumns { name_by: vec!["host".into()], ..OtherColumns::default() };
    let pool = OtherColumns { pool: vec!["host".into()], ..OtherColumns::default() };
    let table = "version,benchmark,host,value\n1,a,x,1\n1,a,y,3\n";
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, table).unwrap();
    for error in [History::read(&file).unwrap_err(), Results::read(&file).unwrap_err()] {
        assert!(matches!(error, Error::VaryingColumn { factor, .. } if factor.name == "host"));
    }
    for (columns, benchmark, value) in [(name_by, "a(host=y)", 3.0), (pool, "a", 2.0)] {
        let history = History::read_with(&file, &columns).unwrap();
        assert_eq!(history.series(benchmark).next().unwrap().1.value, Some(value));
        let results = Reader { columns, ..Reader::default() }.read([&file]).unwrap();
        assert_eq!(results.get(benchmark).unwrap().mean(), Some(value));
    }

    fs::write(&file, table.replace("host", "seed")).unwrap();
    let history = History::read(&file).unwrap();
    assert_eq!(history.series("a").next().unwrap().1.value, Some(2.0));
    assert_eq!(history.repeated_rows(), 0);
}

#[test]
fn a_folder_of_a_build_and_a_processor_tell_benchmarks_apart() {
    let google = |path: &str| {
        json!({"context": {"executable": path}, "benchmarks": [{"name": "Copy", "real_time": 1}]})
            .to_string()
    };
    let go =
        |model| format!("goos: linux\ngoarch: arm\ncpu: {model}\nBenchmarkA 9 1 ns/op\nPASS\n");
    for (files, expected) in [
        (
            [google("/ci/7/gcc/run"), google("/ci/7/clang/run")],
            ["Copy [gcc/run]", "Copy [clang/run]"],
        ),
        ([go("M1"), go("M2")], ["BenchmarkA [linux arm M1]", "BenchmarkA [linux arm M2]"]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in ["a.json", "b.json"].iter().zip(files) {
            fs::write(folder.path().join(name), text).unwrap();
        }
        assert_eq!(names(&Results::read(folder.path()).unwrap()), expected);
    }
}
