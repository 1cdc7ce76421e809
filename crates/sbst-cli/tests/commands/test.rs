//! `sbst test`. Which tests an edit selects is checked in the crate `test-impact`.

use std::fs;
use std::path::Path;
use std::process::{Output, Stdio};

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin;
use serde_json::{Value, json};

fn sbst(folder: &Path, words: &str) -> Output {
    let mut command = Command::new(cargo_bin!("sbst"));
    command.args(words.split(' ')).current_dir(folder).env("PYTHONDONTWRITEBYTECODE", "1");
    command.output().unwrap()
}

fn document(output: &Output) -> (Option<i32>, Value) {
    (output.status.code(), serde_json::from_slice(&output.stdout).unwrap())
}

fn project(tests: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let code = "import os\ndef one(): return 1\ndef mode(): return os.getenv('MODE')\n";
    fs::write(folder.path().join("code_.py"), code).unwrap();
    fs::write(folder.path().join("test_a.py"), format!("import code_\n{tests}")).unwrap();
    folder
}

const TWO_TESTS: &str =
    "def test_one(): assert code_.one() == 1\ndef test_mode(): assert not code_.mode()\n";

#[test]
#[ignore = "needs pytest"]
fn the_status_and_the_document_follow_the_tests() {
    let project = project(TWO_TESTS);
    let folder = project.path();
    let (status, first) = document(&sbst(folder, "test --json -- pytest"));
    assert_eq!((status, &first["total"]), (Some(0), &json!(2)));
    let nothing = sbst(folder, "test -- pytest");
    assert!(nothing.status.success() && nothing.stdout.ends_with(b"None of the 2 tests is due.\n"));
    let cover = sbst(folder, "select --recorded --filter pytest");
    assert_eq!(String::from_utf8(cover.stdout).unwrap().lines().count(), 2);

    let code = fs::read_to_string(folder.join("code_.py")).unwrap();
    fs::write(folder.join("code_.py"), code.replace("return 1", "return 2")).unwrap();
    let (status, dry) = document(&sbst(folder, "test --dry-run --json -- pytest"));
    assert_eq!((status, &dry["selected"]), (Some(0), &json!(["test_a.py::test_one"])));
    assert_eq!(dry["due"][0]["reason"], "`one` in code_.py changed");
    let (status, run) = document(&sbst(folder, "test --json --report page.html -- pytest"));
    assert_eq!((status, &run["due"][0]["status"]), (Some(1), &json!("failed")));
    assert!(fs::read_to_string(folder.join("page.html")).unwrap().contains("test_a.py::test_one"));
}

#[test]
#[ignore = "needs pytest"]
fn a_variable_selects_the_tests_that_read_it() {
    let project = project(TWO_TESTS);
    assert!(sbst(project.path(), "test -- pytest").status.success());
    let mut command = Command::new(cargo_bin!("sbst"));
    command.args(["test", "--json", "--", "pytest"]).current_dir(&project).env("MODE", "odd");
    let (status, run) = document(&command.output().unwrap());
    assert_eq!((status, &run["selected"]), (Some(1), &json!(["test_a.py::test_mode"])));
}

#[test]
#[ignore = "needs pytest"]
fn a_kill_leaves_the_record_as_it_was() {
    let project = project(TWO_TESTS);
    let folder = project.path();
    assert!(sbst(folder, "test -- pytest").status.success());
    let hang =
        "import time\ndef test_hang():\n    open('hangs', 'w').close()\n    time.sleep(600)\n";
    fs::write(folder.join("test_b.py"), hang).unwrap();
    let mut command = std::process::Command::new(cargo_bin!("sbst"));
    command.args(["test", "--", "pytest"]).current_dir(folder).env("TMPDIR", folder.join(".sbst"));
    let mut run = command.stdout(Stdio::null()).spawn().unwrap();
    while !folder.join("hangs").exists() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    let (_, dry) = document(&sbst(folder, "test --dry-run --json -- pytest"));
    assert_eq!(dry["selected"], json!(["test_b.py::test_hang"]));
}

#[test]
fn an_unknown_runner_runs_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let run = |words: &[&str]| {
        let mut command = Command::new(cargo_bin!("sbst"));
        command
            .args(["test", "--", env!("CARGO")])
            .args(words)
            .current_dir(&folder)
            .output()
            .unwrap()
    };
    let passing = run(&["--version"]);
    assert!(passing.status.success() && passing.stdout.starts_with(b"cargo "));
    assert!(String::from_utf8_lossy(&passing.stderr).contains("so all tests run"));
    assert_eq!(run(&["--no-such-option"]).status.code(), Some(1));
    assert_eq!(sbst(folder.path(), "test --dry-run -- make test").status.code(), Some(2));
    assert_eq!(sbst(folder.path(), "select --recorded").status.code(), Some(2));
}
