//! coverage.py's JSON report with contexts.

use sbst_io::{Coverage, ReadError};

const REPORT: &str = r#"{"meta": {"format": 3}, "files": {"shop\\cart.py": {"missing_lines": [9],
    "contexts": {"1": [""], "2": ["t.py::a[x|y]|run", "t.py::b|setup"], "3": ["t.py::b|run"]}}}}"#;

fn read(text: &str) -> Result<Coverage, ReadError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Coverage::read(&file)
}

#[test]
fn a_test_has_the_lines_of_all_its_phases() {
    let coverage = read(REPORT).unwrap();
    assert!(coverage.tests().iter().eq(["t.py::a[x|y]", "t.py::b"]));
    assert!(coverage.units().iter().eq(["shop/cart.py:2", "shop/cart.py:3"]));
    assert_eq!(coverage.covered_by("t.py::b"), Some(&[0, 1][..]));
}

#[test]
fn the_wrong_file_is_answered_with_the_right_command() {
    for text in ["SQLite format 3\0", r#"{"files": {"a.py": {}}}"#, r#"{"other": 1}"#] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains("`coverage json --show-contexts`"), "{message}");
    }
}

#[test]
fn a_report_below_a_warning_is_not_taken_for_a_list() {
    for report in [REPORT, "<?xml version=\"1.0\"?>\n<report/>", "SF:a.c\nDA:1,1\nend_of_record"] {
        let message = read(&format!("warning: no source for a.py\r\n{report}")).unwrap_err();
        assert!(message.to_string().contains("line 2: a report starts here"), "{message}");
    }
}
