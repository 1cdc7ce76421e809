//! `sbst bench diff` and `run`, and ordering by reports and a diff.

mod common;

use std::fs;

use common::{bench, folder_with, json};

#[test]
fn diff_exits_with_1_on_a_slowdown() {
    let run = |v: u32| format!("benchmark,value\n<b>,{v}\n<b>,{}\n<b>,{}\nonce,5\n", v + 1, v - 1);
    let folder = folder_with(&[("old", &run(100)), ("new", &run(150)), ("junk", "hello")]);
    let (status, stdout, _) = bench(&folder, "diff old new --json --report r.html");
    let changes = &json(&stdout)["changes"];
    assert_eq!((status, &changes[0]["ratio"]), (1, &1.5.into()));
    assert_eq!([&changes[0]["verdict"], &changes[1]["verdict"]], ["slower", "unknown"]);
    assert!(fs::read_to_string(folder.path().join("r.html")).unwrap().contains("&lt;b&gt;"));

    let (status, stdout, _) = bench(&folder, "diff new old --bootstrap");
    assert!(status == 0 && stdout.contains("0 slower, 1 faster, 1 unknown, 0 same"), "{stdout}");
    assert_eq!(bench(&folder, "diff old new --min-change 60%").0, 0);
    assert_eq!(bench(&folder, "diff old new --min-change 60").0, 2);
    let (status, _, stderr) = bench(&folder, "diff old junk");
    assert!(status == 2 && stderr.contains("junk: it holds no benchmark results"), "{stderr}");
}

#[test]
#[cfg(unix)]
fn run_reports_a_slowdown_and_records_it() {
    let folder = folder_with(&[("names", "a\nb\n"), ("a", "10 ms"), ("b", "10 ms")]);
    assert_eq!(bench(&folder, "run h.csv --version 1 --suite names -- cat {benchmark}").0, 0);
    fs::write(folder.path().join("b"), "0.02 s").unwrap();
    let (status, stdout, stderr) =
        bench(&folder, "run h.csv --version 2 --json -- cat {benchmark}");
    assert_eq!((status, stderr.trim()), (1, "slower: b, ratio 2.000"));
    assert_eq!(json(&stdout)["changes"].as_array().unwrap().len(), 2);
    assert!(fs::read_to_string(folder.path().join("h.csv")).unwrap().contains("\n2,b,0.02,s"));
    assert_eq!(bench(&folder, "run h.csv -- cat a").0, 2);
}

#[test]
fn order_puts_first_what_covers_a_diff() {
    let record = |test, hit| format!("TN:{test}\nSF:/ci/f.c\nDA:1,1\nDA:2,{hit}\nend_of_record\n");
    let folder = folder_with(&[
        ("h.csv", "version,benchmark,value\n1,a,1\n1,z/1,1\n2,a,9\n2,z/1,1\n"),
        ("all.info", &(record("a", 0) + &record("z", 1))),
        ("diff", "--- a/f.c\n+++ b/f.c\n@@ -2 +2 @@\n-x\n+y\n"),
    ]);
    let call = "order h.csv --names --coverage all.info --changed diff --coverage-by";
    assert_eq!(bench(&folder, &format!("{call} line")).1, "z/1\na\n");
    assert_eq!(bench(&folder, &format!("{call} file")).1, "a\nz/1\n");
}

#[test]
fn diff_fails_on_a_failure_and_on_a_silent_loss() {
    let folder = folder_with(&[
        ("go", "BenchmarkA \t1 5 ns/op\n"),
        ("panic", "BenchmarkA \tpanic: boom\n"),
        ("two", "a time: [1 s 2 s 3 s]\nb time: [1 s 2 s 3 s]\n"),
        ("one", "a time: [1 s 2 s 3 s]\n"),
    ]);
    let (status, stdout, _) = bench(&folder, "diff go panic");
    assert!(status == 1 && stdout.contains("failed: BenchmarkA"), "{stdout}");
    assert_eq!(bench(&folder, "diff two one").0, 1);
    assert_eq!(bench(&folder, "diff two one --allow-removed").0, 0);
}

#[test]
fn names_match_in_normal_form_and_lookalikes_are_pointed_out() {
    let old = "benchmark,day,value\ncaf\u{e9},1,1\ncaf\u{e9},2,1\nsort,1,1\n";
    let new = "benchmark,day,value\ncafe\u{301},1,2\ncafe\u{301},2,2\nSort,1,1\n";
    let folder = folder_with(&[("old", old), ("new", new)]);
    assert_eq!(bench(&folder, "diff old new").0, 2);
    assert_eq!(bench(&folder, "record h.csv old --version 1 --pool day").0, 0);
    for call in ["diff old new", "record h.csv new --version 2"] {
        let (_, stdout, stderr) = bench(&folder, &format!("{call} --pool day --json"));
        assert_eq!(json(&stdout)["changes"][0]["verdict"], "slower");
        assert!(stderr.contains("`sort` and `Sort`"), "{stderr}");
    }
}

#[test]
fn a_varying_column_is_quoted_for_the_shell() {
    let folder = folder_with(&[("t.csv", "version,benchmark,my host,value\n1,a,x,1\n1,a,y,3\n")]);
    for command in ["diff t.csv t.csv", "order t.csv"] {
        let (status, _, stderr) = bench(&folder, command);
        assert_eq!(status, 2);
        assert!(stderr.contains("`--name-by 'my host'`, or pool over it with `--pool 'my host'`"));
    }
}
