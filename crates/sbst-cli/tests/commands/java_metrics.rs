//! `sbst java metrics`, end to end.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use tempfile::TempDir;

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("src");
    fs::create_dir(&source).unwrap();
    fs::write(
        source.join("A.java"),
        "package p; class A { int f(int n) { return n > 0 ? n : 0; } }",
    )
    .unwrap();
    fs::write(source.join("B.java"), "package p;\nclass B { int f() { return 1 } }").unwrap();
    folder
}

/// The exit status, standard output and standard error.
fn run(folder: &TempDir, arguments: &str) -> (i32, String, String) {
    let mut command = cargo_bin_cmd!("sbst");
    command.current_dir(folder).args(["java", "metrics"]).args(arguments.split(' '));
    crate::parts_of(command.output().unwrap())
}

#[test]
fn a_table_is_written_despite_a_syntax_error() {
    let folder = project();
    let (status, stdout, stderr) =
        run(&folder, "src --out m.csv --groups flow --prefix feature_ --report m.html");
    assert_eq!(status, 0);
    assert!(stdout.contains("11 metrics of 2 classes, written to m.csv; 1 marked"), "{stdout}");
    assert!(stderr.contains("B.java:2: syntax error"), "{stderr}");
    let table = fs::read_to_string(folder.path().join("m.csv")).unwrap();
    assert!(table.starts_with("file,class,type,status,feature_branches,"));
    assert!(table.contains(",p.A,class,ok,2,") && table.contains(",p.B,class,syntax error,0,"));
    assert!(fs::read_to_string(folder.path().join("m.html")).unwrap().contains("p.A"));
}

#[test]
fn json_has_an_object_for_each_class_or_definition() {
    let json = |arguments| serde_json::from_str::<Value>(&run(&project(), arguments).1).unwrap();
    let document = json("src --json");
    assert_eq!(document["classes"][0]["class"], "p.A");
    assert_eq!(document["classes"][0]["wmc"], 2);
    assert_eq!(document["syntax_errors"], 1);
    assert_eq!(json("--list --groups halstead --json")["metrics"][0]["name"], "vocabulary");
}

#[test]
fn bad_input_is_refused_and_loses_nothing() {
    let folder = project();
    for (arguments, cause) in [
        ("gone --out m.csv", "cannot read gone"),
        ("src --groups cfg", "unknown group `cfg`"),
        ("src --out src/A.java", "is not named .csv"),
        ("src --jdk src", "is not a JDK"),
    ] {
        let (status, _, stderr) = run(&folder, arguments);
        assert!(status == 2 && stderr.contains(cause), "{stderr}");
    }
    assert!(!folder.path().join("m.csv").exists());
    assert!(fs::read_to_string(folder.path().join("src/A.java")).unwrap().starts_with("package"));
}
