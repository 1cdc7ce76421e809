//! `sbst bench record` as a check, `accept`, `changes` and `import`.

mod common;

use std::fs;

use common::{bench, folder_with, json};

/// Twenty versions in format 1, of which the last `slow` take twice as long.
fn history(slow: u32) -> String {
    let row = |at: u32| {
        format!("v{at},a|@b,{},ms,,,\n", (100 + at % 3) * (1 + u32::from(at >= 20 - slow)))
    };
    let rows: String = (0..20).map(row).collect();
    format!(
        "# sbst benchmark history format 1\nversion,benchmark,value,unit,error,change,seconds\n{rows}"
    )
}

#[test]
fn a_slowdown_fails_the_check_until_it_is_accepted() {
    let folder =
        folder_with(&[("h.csv", &history(0)), ("r.csv", "benchmark,value,unit\na|@b,202,ms\n")]);
    let record =
        |version: &str| bench(&folder, &format!("record h.csv r.csv --check --version {version}"));
    let (status, comment, _) = record("x --format markdown");
    assert!(status == 1 && comment.contains("| `a\\|@b` | slower | +100.0% ("), "{comment}");
    let stored = fs::read_to_string(folder.path().join("h.csv")).unwrap();
    let kept = history(0).lines().skip(2).map(|line| format!("{line},\n")).collect::<String>();
    assert!(stored.contains("format 2\n") && stored.contains(&kept), "{stored}");

    let (status, said, _) = record("y");
    assert!(status == 0 && said.contains("slower than accepted: a|@b, ratio 2"), "{said}");
    assert!(said.contains(" since x\n") && comment.contains("- 1 slower: it is far"), "{said}");
    assert_eq!(record("z --until-accepted").0, 1);
    assert_eq!(json(&bench(&folder, "accept h.csv --json").1)["accepted"][0], "a|@b");
    assert_eq!(record("z --until-accepted").0, 0);
    assert_eq!(bench(&folder, "accept missing.csv").0, 2);
}

#[test]
fn changes_names_the_first_version_after_a_step() {
    let folder = folder_with(&[("past.csv", &history(8))]);
    assert_eq!([0, 1].map(|_| bench(&folder, "import h.csv past.csv").0), [0, 2]);
    let found = json(&bench(&folder, "changes h.csv --json --report r.html").1);
    let [change] = &found["changes"].as_array().unwrap()[..] else { panic!("{found}") };
    assert!(change["version"] == "v12" && (change["ratio"].as_f64().unwrap() - 2.0).abs() < 0.02);
    assert!(fs::read_to_string(folder.path().join("r.html")).unwrap().contains("<svg"));
    assert!(bench(&folder, "changes h.csv --format markdown").1.contains("| `v12` |"));
}

#[test]
fn a_useless_interval_is_not_printed() {
    let folder = folder_with(&[
        ("old", "benchmark,value\na,1\na,9\n"),
        ("new", "benchmark,value\na,2\na,30\n"),
    ]);
    assert!(bench(&folder, "diff old new").1.contains("too noisy to tell"));
}

/// A repository whose commits give the benchmark `b` these costs, and their ids. `a` never changes.
#[cfg(unix)]
fn commits(costs: &[&str]) -> (tempfile::TempDir, Vec<String>) {
    let folder = folder_with(&[("names", "a\nb\n"), ("a", "10 ms")]);
    let git = |arguments: &str| {
        let mut git = sbst_io::git::detached_git();
        git.current_dir(&folder).args(["-c", "user.name=A", "-c", "user.email=a@example.org"]);
        String::from_utf8(git.args(arguments.split(' ')).output().unwrap().stdout).unwrap()
    };
    git("init");
    let commit = |cost: &&str| {
        fs::write(folder.path().join("b"), cost).unwrap();
        git("add .");
        git("commit --allow-empty -m next");
        git("rev-parse HEAD").trim().to_owned()
    };
    let ids = costs.iter().map(commit).collect();
    (folder, ids)
}

#[test]
#[cfg(unix)]
#[ignore = "needs git"]
fn against_compares_the_files_as_they_are_with_a_commit() {
    let (folder, _) = commits(&["100 ms"]);
    let run = |options: &str| {
        bench(&folder, &format!("run --suite names --json {options} -- cat {{benchmark}}"))
    };
    assert_eq!(run("--against HEAD").0, 0);
    fs::write(folder.path().join("b"), "0.105 s").unwrap();
    let (status, stdout, stderr) = run("--against HEAD");
    assert_eq!((status, stderr.trim()), (1, "slower: b, ratio 1.050"));
    assert_eq!(json(&stdout)["outcomes"][0]["forks"], 3);
    assert_eq!(run("--against HEAD --resolution 20%").0, 0);
    for wrong in ["--against nothing", "--against HEAD --build false", "--against HEAD --forks 2"] {
        assert_eq!(run(wrong).0, 2, "{wrong}");
    }
    fs::write(folder.path().join("b"), "broken").unwrap();
    assert_eq!(json(&run("--against HEAD").1)["outcomes"][1]["status"], "failed");
}

#[test]
#[cfg(unix)]
#[ignore = "needs git"]
fn bisect_steps_around_a_broken_commit() {
    let (folder, ids) = commits(&["100", "101", "100", "broken", "broken", "102", "130", "131"]);
    let bisect = |old: &str| {
        bench(&folder, &format!("bisect --old {old} --suite names --json -- cat {{benchmark}}"))
    };
    let (status, stdout, stderr) = bisect(&ids[0]);
    assert_eq!((status, &json(&stdout)["first_changed"]), (0, &ids[6].as_str().into()), "{stderr}");
    assert!(stderr.contains("skipped"), "{stderr}");
    assert_eq!([bisect(&ids[6]).0, bisect("HEAD").0], [1, 2]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs git"]
fn against_points_out_a_base_that_has_moved_on() {
    let (folder, ids) = commits(&["100 ms", "50 ms"]);
    let mut git = sbst_io::git::detached_git();
    assert!(git.current_dir(&folder).args(["checkout", "-q", &ids[0]]).status().unwrap().success());
    let call = format!("run --suite names --against {} -- cat {{benchmark}}", ids[1]);
    let stderr = bench(&folder, &call).2;
    assert!(stderr.contains(&format!("both branches share {}", ids[0])), "{stderr}");
}
