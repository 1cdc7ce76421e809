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
