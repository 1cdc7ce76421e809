//! `sbst select`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const SBST: &str = env!("CARGO_BIN_EXE_sbst");
const FILES: &str = "select --tests tests.csv --coverage coverage.txt";

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn small_suite() -> TempDir {
    folder_with(&[
        ("tests.csv", "test,cost,fault\n<b>,30,0\nleft,20,1\nright,20,0\nunmeasured,1,0\n"),
        ("coverage.txt", "left 1 2\nright 3\n<b> 1 2 3\n"),
        ("bad.csv", "test,cost\na,-1\n"),
    ])
}

/// The exit status, standard output and standard error.
fn run(folder: &TempDir, program: &str, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(program);
    let output = command.current_dir(folder).args(arguments.split(' ')).output().expect(program);
    let [stdout, stderr] = [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

fn document(folder: &TempDir, options: &str) -> Value {
    serde_json::from_str(&run(folder, SBST, &format!("{FILES} {options}")).1).unwrap()
}

#[test]
fn json_has_the_suite_its_cost_and_the_proof() {
    let found = document(&small_suite(), "--json");
    let keys = ["selected", "cost", "lower_bound", "optimal"].map(|key| &found[key]);
    assert_eq!(json!(keys), json!([["<b>", "unmeasured"], 31.0, 31.0, true]));
    assert_eq!(found["mismatches"]["without_coverage"], json!(["unmeasured"]));
}

#[test]
fn a_limit_is_a_cost_a_time_or_a_share() {
    for limit in ["21", "21s", "30%"] {
        let found = document(&small_suite(), &format!("--json --within {limit}"));
        assert_eq!(found["selected"], json!(["left", "unmeasured"]), "{limit}");
    }
}

#[test]
fn the_front_names_its_tests_and_is_plotted() {
    let folder = small_suite();
    let found = document(&folder, "--json --front --report front.html");
    let last = found["front"].as_array().unwrap().last().unwrap();
    assert_eq!(last["selected"], json!(["left", "right", "unmeasured"]));
    assert!(fs::read_to_string(folder.path().join("front.html")).unwrap().contains("<svg"));
}

#[test]
fn a_person_gets_reasons_notes_and_a_page_with_names_as_text() {
    let folder = small_suite();
    let (status, text, notes) = run(&folder, SBST, &format!("{FILES} --why --report r.html"));
    assert!(status == 0 && text.contains("`<b>` covers all that it does"), "{text}");
    assert_eq!(notes, "note: tests without coverage data always run: `unmeasured`\n");
    let page = fs::read_to_string(folder.path().join("r.html")).unwrap();
    assert!(page.contains("<svg") && page.contains("&lt;b&gt;") && !page.contains("<b>"));
}

#[test]
fn a_change_is_answered_with_its_tests_or_with_all() {
    let folder = small_suite();
    for (changed, count, verdict) in
        [("3", 3, "ran the changed code"), ("pom.xml", 4, "Everything")]
    {
        fs::write(folder.path().join("changed"), changed).unwrap();
        let (_, names, notes) =
            run(&folder, SBST, &format!("{FILES} --changed changed --filter names"));
        assert!(names.lines().count() == count && notes.contains(verdict), "{names}{notes}");
    }
}

#[test]
fn an_order_needs_only_runs_and_can_be_cut() {
    let runs =
        "build,test,duration,outcome\n1,a,2,passed\n1,b,2,failed\n2,a,2,passed\n2,b,2,passed\n";
    let folder = folder_with(&[("runs.csv", runs), ("changed", "src/a.c\n")]);
    for (options, expected) in
        [("--changed changed", json!(["b", "a"])), ("--within 60%", json!(["b"]))]
    {
        let (_, text, notes) =
            run(&folder, SBST, &format!("select --tests runs.csv --order --json {options}"));
        assert_eq!(serde_json::from_str::<Value>(&text).expect(&notes)["selected"], expected);
    }
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    let folder = small_suite();
    for (arguments, expected) in [
        ("select --tests bad.csv --json", "bad.csv, line 2, column 2 (cost): `a` has a negative"),
        (&format!("{FILES} --order"), "cannot be used with"),
        ("select --tests tests.csv", "there is no coverage to keep"),
        ("select --tests tests.csv --within soon", "give a cost such as 90"),
        (&format!("{FILES} --within 0.5"), "over the limit of 0.5"),
        (&format!("{FILES} --method select-qa --alpha 2"), "alpha is 2"),
        (&format!("{FILES} --alpha 0.9"), "--alpha is not a setting of --method exact"),
    ] {
        let (status, text, message) = run(&folder, SBST, arguments);
        assert!(status == 2 && text.is_empty() && message.contains(expected), "{message}");
    }
}

#[test]
#[ignore = "needs pytest and pytest-cov"]
fn a_real_pytest_suite_keeps_its_line_coverage() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/data/shop");
    let texts =
        ["shop.py", "test_shop.py"].map(|f| (f, fs::read_to_string(project.join(f)).unwrap()));
    let folder = folder_with(&texts.each_ref().map(|(name, text)| (*name, &**text)));
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    // The tests that ran, and the lines that they covered.
    let measure = |which: &str| {
        let options = "--cov=shop --cov-context=test --junitxml=junit.xml";
        let (status, log, _) = run(&folder, "pytest", &format!("{options} {which}"));
        assert_eq!((status, run(&folder, "coverage", "json --show-contexts").0), (0, 0), "{log}");
        let report: Value = serde_json::from_str(&read("coverage.json")).unwrap();
        let lines = report["files"]["shop.py"]["executed_lines"].as_array().unwrap().clone();
        (read("junit.xml").matches("<testcase").count(), lines)
    };
    let (all, lines) = measure(".");
    let arguments = "select --tests junit.xml --coverage coverage.json --filter pytest";
    let (_, filter, notes) = run(&folder, SBST, arguments);
    assert!(notes.contains("Proven") && !notes.contains("note:"), "{notes}");
    fs::write(folder.path().join("selected.txt"), &filter).unwrap();
    assert_eq!(measure("@selected.txt"), (filter.lines().count(), lines));
    assert!(2 * filter.lines().count() < all, "{filter}");
}
