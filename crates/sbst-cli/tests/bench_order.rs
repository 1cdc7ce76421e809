//! `sbst bench order`, `evaluate` and `record`.

mod common;

use std::fs;
use std::process::{Command, Stdio};

use bench_prioritizer::{History, synthetic};
use common::{bench, folder_with, json};
use sbst_traits::Seed;
use tempfile::TempDir;

const HISTORY: &str = "version,benchmark,value\n\
                       1,calm,4\n1,<b>\x1b[2J,4\n2,calm,4\n2,<b>\x1b[2J,8\n3,calm,5\n3,<b>\x1b[2J,2\n";

fn command(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sbst"));
    command.current_dir(folder).arg("bench").args(arguments.split(' ')).stdout(Stdio::null());
    command
}

#[test]
fn order_gives_names_and_reasons_as_text() {
    let folder = folder_with(&[("h.csv", HISTORY)]);
    let document = json(&bench(&folder, "order h.csv --strategy greedy-ch --json").1);
    assert_eq!(document["order"][0]["benchmark"], "<b>\x1b[2J");
    assert_eq!(document["order"][0]["reason"], "mean change 87.5% over 2 versions");

    assert_eq!(bench(&folder, "order h.csv --names --report r.html").1, "<b>\\u{1b}[2J\ncalm\n");
    let page = fs::read_to_string(folder.path().join("r.html")).unwrap();
    assert!(page.contains("<svg") && page.contains("&lt;b&gt;") && !page.contains("<b>"));
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    let bad = "version,benchmark,value\n1,a,1\n2,a,fast\n";
    let folder = folder_with(&[("h.csv", HISTORY), ("bad.csv", bad), ("none.csv", &bad[..24])]);
    for (arguments, expected) in [
        ("order bad.csv --json", "bad.csv, line 3, column 3 (value): `fast` is not a number"),
        ("order none.csv", "no benchmarks to order in none.csv"),
        ("order missing.csv", "cannot read missing.csv"),
        ("order h.csv --strategy best", "greedy-ch"),
        ("evaluate h.csv --strategy total", "needs coverage"),
        ("record h.csv bad.csv", "--version"),
    ] {
        let (status, stdout, stderr) = bench(&folder, arguments);
        assert!(status == 2 && stdout.is_empty() && stderr.contains(expected), "{stderr}");
    }
}

#[test]
fn evaluate_reads_each_version_s_coverage() {
    let folder = folder_with(&[("h.csv", HISTORY), ("3.txt", "calm f g\n")]);
    let call =
        "evaluate h.csv --strategy total,forecast --coverage {version}.txt --json --report r.html";
    let document = json(&bench(&folder, call).1);
    let medians = [0, 1].map(|index| document["strategies"][index]["median"].as_f64());
    assert_eq!(medians, [Some(0.625), Some(0.875)]);
    assert!(fs::read_to_string(folder.path().join("r.html")).unwrap().contains("oracle"));
}

#[test]
fn a_recorded_history_counts_a_version_once_and_follows_a_rename() {
    let run = |name: &str, time: u32| format!("{name} 100 {time} ns/op\n");
    let (old, new) = (run("BenchmarkA", 40), run("BenchmarkB", 60));
    let folder = folder_with(&[("old.txt", &old), ("new.txt", &new)]);
    let rename = "record h.csv new.txt --version 2 --rename BenchmarkA BenchmarkB";
    for call in ["record h.csv old.txt --version 1", rename, rename] {
        assert_eq!(bench(&folder, call).0, 0);
    }
    let document = json(&bench(&folder, "order h.csv --strategy greedy-ch --json").1);
    assert_eq!(document["order"].as_array().unwrap().len(), 1);
    assert_eq!(document["order"][0]["reason"], "mean change 50.0% over 1 version");
}

#[test]
fn killed_and_competing_writers_lose_nothing() {
    let history = synthetic::history(200, 50, Seed::new(0)).unwrap().to_csv();
    let folder = folder_with(&[("h.csv", &history), ("run.txt", "BenchmarkA 1 4 ns/op\n")]);
    let record = |version: String| {
        command(&folder, &format!("record h.csv run.txt --version {version}")).spawn().unwrap()
    };
    for round in 0..8 {
        let [mut killed, mut kept] =
            ["killed", "kept"].map(|name| record(format!("{name}{round}")));
        std::thread::sleep(std::time::Duration::from_millis(4 * round));
        killed.kill().unwrap();
        killed.wait().unwrap();
        assert!(kept.wait().unwrap().success());
    }
    let path = folder.path().join("h.csv");
    let rows: String = history.lines().skip(2).map(|row| format!("{row},\n")).collect();
    assert!(fs::read_to_string(&path).unwrap().contains(&rows));
    assert_eq!(
        History::read(path).unwrap().versions().filter(|v| v.starts_with("kept")).count(),
        8
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = folder_with(&[("h.csv", HISTORY)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(&folder, "order h.csv").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
