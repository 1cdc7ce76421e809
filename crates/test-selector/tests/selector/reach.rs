//! A change selects more wherever a report cannot show that a test is unaffected.

use serde_json::json;
use test_selector::Selector;

use crate::files::read;
use crate::sorted;

/// The tests that an edit of this line selects, and the notes.
fn select(coverage: &str, (path, line, text): (&str, u32, &str), more: &[(&str, &str)]) -> String {
    let diff = format!("--- a/{path}\n+++ b/{path}\n@@ -{line} +{line} @@\n-{text}\n+y\n");
    let input = read(&[&[("coverage", coverage), ("changed", &diff)], more].concat()).unwrap();
    let selection = Selector::new(&input.suite).changed(input.changed.as_ref().unwrap()).select();
    format!("{}; {}", sorted(&selection.unwrap()).join(" "), input.notes().join(" "))
}

/// `get` calls `build` only for its first test, `a`. `c` enters `other` alone, and no test `idle`.
fn python(build: &str, second: &[&str]) -> String {
    let lines = |lines: &[u32]| json!({"executed_lines": lines});
    let functions = json!({"build": lines(&[2]), "get": lines(&[5, 6, 7, 8]), "other": lines(&[11]), "idle": lines(&[14])});
    let contexts =
        json!({"1": [""], "2": [build], "5": second, "6": ["a"], "8": second, "11": ["t.py::c"]});
    let file = json!({"functions": functions, "contexts": contexts, "missing_lines": [7, 14]});
    let other = json!({"contexts": {"2": ["b"]}});
    json!({"meta": {"version": "7.10.0"}, "files": {"m.py": file, "n.py": other}}).to_string()
}

#[test]
fn an_edit_selects_all_that_entered_its_function_or_one_that_may_keep_its_result() {
    let report = python("a", &["a", "b"]);
    for (line, expected) in [(11, "t.py::c"), (7, "a b"), (2, "a b")] {
        let found = select(&report, ("m.py", line, "    x"), &[]);
        assert!(found.starts_with(&format!("{expected};")), "line {line}: {found}");
    }
    let found = select(&report, ("m.py", 7, "    x"), &[("t.py", "import subprocess")]);
    assert!(found.starts_with("a b t.py::c;"), "{found}");
}

#[test]
fn what_python_shares_or_hides_selects_everything_and_says_why() {
    let plain = python("a", &["a", "b"]);
    for (report, line, text, source, why) in [
        (&python("a|setup", &["a", "b"]), 2, "    x", "", "in a fixture"),
        (&python("a", &["a"]), 11, "    x", "", "COVERAGE_CORE=ctrace"),
        (&plain, 2, "    x", "@lru_cache\ndef get(): ...", "a cache"),
        (&plain, 14, "    x", "", "child process"),
        (&plain, 11, "", "", "measure it again"),
        (&plain, 11, "LIMIT = 1", "", "measure it again"),
    ] {
        let found = select(report, ("m.py", line, text), &[("m.py", source)]);
        assert!(found.starts_with("a b t.py::c;") && found.contains(why), "{why}: {found}");
    }
}

#[test]
fn so_do_declarations_and_a_namesake_in_another_folder() {
    let lcov = "TN:a\nSF:/ci/src/a.rs\nFN:3,f\nFN:7,eq\nDA:3,1\nDA:5,0\nDA:7,1\nend_of_record\n\
                TN:b\nSF:/ci/b.rs\nDA:1,1\nend_of_record";
    assert!(select(lcov, ("src/a.rs", 4, "x"), &[]).starts_with("a;"));
    for (edit, why) in [
        (("src/a.rs", 1, "const N: u8 = 1;"), "a constant"),
        (("src/a.rs", 7, "#[derive(PartialEq)]"), "a constant"),
        (("a.rs", 4, "x"), "perhaps not this one"),
    ] {
        let found = select(lcov, edit, &[]);
        assert!(found.starts_with("a b;") && found.contains(why), "{found}");
    }
}
