//! The ready commands, on real suites in which one benchmark gets a thousand times the work.

use std::path::{Path, PathBuf};
use std::process::Command;

use bench_prioritizer::Store;
use bench_prioritizer::detection::Verdict;
use bench_prioritizer::runner::{Harness, Runner, Status, Suite};

fn suites() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suites")
}

/// The steady benchmark may have any verdict, so that a busy machine cannot fail the test.
fn check(harness: Harness, folder: &str, command: &[&str], [slowed, steady]: [&str; 2]) {
    let scratch = tempfile::tempdir().unwrap();
    let store = Store::new(scratch.path().join("history.csv"));
    let [_, run] = ["WORK=1000", "WORK=1000000"].map(|work| {
        let mut suite = Suite::new(harness.clone(), [&["env", work], command].concat());
        suite.directory = Some(suites().join(folder));
        let run = Runner::new(&suite, &store).record_as(work).forks(4).run(|_| {}).unwrap();
        assert!(run.outcomes.iter().all(|outcome| outcome.status == Status::Ran), "{run:?}");
        run
    });
    let forks = |name| run.results.get(name).map(|sample| sample.forks.len());
    assert_eq!((run.changes().count(), forks(slowed), forks(steady)), (2, Some(4), Some(4)));
    let change = run.changes().find(|change| change.benchmark == slowed).unwrap();
    assert_eq!(change.verdict, Verdict::Slower, "{change:?}");
    assert_eq!(store.load().unwrap().series(steady).count(), 2);
}

#[test]
#[ignore = "needs pytest with pytest-benchmark"]
fn pytest_benchmark() {
    let quick = "--benchmark-max-time=0.05";
    let (tidy, disabled) = ("-pno:cacheprovider", "--benchmark-disable");
    let command = ["PYTHONDONTWRITEBYTECODE=1", "pytest", ".", tidy, disabled, quick];
    let names = ["test_suite.py::test_sum", "test_suite.py::test_sum_steady[a,b]"];
    check(Harness::Pytest, "pytest", &command, names);
}

#[test]
#[ignore = "needs Go"]
fn go_test() {
    let command = ["go", "test", "-cpu=1", "./...", "-benchtime=30ms"];
    let names = ["example.com/suite/a.BenchmarkSum", "example.com/suite/b.BenchmarkSum/a,b"];
    check(Harness::Go, "go", &command, names);
}

#[test]
#[ignore = "needs a C++ compiler and Google Benchmark"]
fn google_benchmark() {
    let scratch = tempfile::tempdir().unwrap();
    let program = scratch.path().join("suite");
    let mut compiler = Command::new("c++");
    compiler.arg(suites().join("google.cc")).args(["-lbenchmark", "-lpthread", "-o"]).arg(&program);
    assert!(compiler.status().unwrap().success());
    let command = [program.to_str().unwrap(), "--benchmark_min_time=0.03"];
    check(Harness::Google, "", &command, ["Sum<int (*)[2]>/1", "Sum<int (*)[2]>/10"]);
}
