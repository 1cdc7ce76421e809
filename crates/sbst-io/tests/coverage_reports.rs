//! JaCoCo, LCOV, and diffs.
#![cfg(feature = "read")]

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use sbst_io::{Coverage, Granularity, Patch, ReadError, Side};

const JACOCO: &str = include_str!("data/jacoco.xml");
const LCOV: &str = include_str!("data/lcov.info");

fn read(files: &[(&str, &str)], granularity: Granularity) -> Result<Coverage, ReadError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let only = if let [(name, _)] = files { name } else { "" };
    Coverage::read_by(folder.path().join(only), granularity)
}

fn units<'a>(coverage: &'a Coverage, test: &str) -> Vec<&'a str> {
    let covered = coverage.covered_by(test).unwrap();
    covered.iter().map(|&unit| &coverage.units()[unit as usize]).collect()
}

#[test]
fn a_folder_has_a_report_for_each_test() {
    let files = [("p.T.a/jacoco.xml", JACOCO), ("all.info", LCOV), ("index.html", "<html>")];
    let methods = read(&files, Granularity::Method).unwrap();
    assert_eq!(units(&methods, "p.T.a"), ["p.q.A.<init>()V", "p.q.A.f()V", "p.q.A.g(I)V"]);
    assert_eq!(units(&methods, "one"), ["/ci/src/a.py:f", "/ci/src/a.py"]);
    assert_eq!(units(&methods, "two"), ["C:/src/b.c:h"]);
    let lines = read(&files, Granularity::Line).unwrap();
    assert_eq!(units(&lines, "p.T.a"), ["p/q/A.java:3", "p/q/A.java:6", "p/q/A.java:13"]);
    assert_eq!(units(&read(&files, Granularity::File).unwrap(), "one"), ["/ci/src/a.py"]);
}

#[test]
fn cobertura_and_go_have_lines_that_ran() {
    let cobertura = r#"<coverage><class name="A" filename="a.js"><methods><method name="f">
        <line number="2" hits="1"/></method></methods>
        <line number="2" hits="1"/><line number="3" hits="0"/></class></coverage>"#;
    let go = "mode: set\nm/a.go:3.14,4.9 1 1\nm/a.go:4.9,6.3 1 0\n";
    let files = [("t/cobertura.xml", cobertura), ("TestA.out", go), ("log.out", "ok")];
    let lines = read(&files, Granularity::Line).unwrap();
    assert_eq!((units(&lines, "t"), lines.tests().len()), (vec!["a.js:2"], 2));
    assert_eq!(units(&lines, "TestA"), ["m/a.go:3", "m/a.go:4"]);
    assert_eq!(units(&read(&files, Granularity::Method).unwrap(), "t"), ["A.f"]);
}

#[test]
fn a_diff_has_gaps_quotes_renames_and_headers_as_content() {
    let text = "diff --git \"a/\\303\\251.c\" \"b/\\303\\251.c\"\n--- \"a/\\303\\251.c\"\n\
        +++ \"b/\\303\\251.c\"\n@@ -1,4 +1,5 @@ f\n a\n--- x\n+++ y\n\n+new\n z\n\\ No newline\n\
        @@ -9,0 +11 @@\n+end\ndiff --git a/old name b/new\nrename from old name\n\
        diff --git a/gone b/gone\n--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n";
    let patch = Patch::parse(text, "diff").unwrap();
    let edits =
        |side| patch.edits(side).iter().map(|e| (&*e.path, e.lines.clone())).collect::<Vec<_>>();
    let all = || vec![0..=u32::MAX];
    let old = [("é.c", vec![2..=2, 3..=4, 9..=10]), ("old name", all()), ("gone", vec![1..=1])];
    assert_eq!(edits(Side::Old), old);
    let new = [("é.c", vec![2..=2, 4..=4, 11..=11]), ("new", all()), ("gone", all())];
    assert_eq!(edits(Side::New), new);
    assert!(Patch::parse("--- a\n+++ b\n@@ -1,2 +1,2 @@\n a\n", "diff").is_err());
}

#[test]
fn broken_reports_are_named() {
    for (text, expected) in [
        (&JACOCO[..JACOCO.len() - 9], "cut short"),
        ("<html/>", "starts with <html>"),
        ("<coverage/>", "Cobertura's XML does not say which test"),
        ("mode: set\na.go:9.1,3.2 1 1\n", "line 2: `a.go:9.1,3.2 1 1` is not a block"),
        ("SF:a\nDA:x,1\n", "line 2: `DA:x,1`"),
        ("SF:a\nDA:1,1\n", "`end_of_record` is missing"),
    ] {
        let message = read(&[("t", text)], Granularity::Method).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

proptest! {
    #[test]
    fn no_diff_or_tracefile_panics(
        diff in r#"((--- |\+\+\+ |diff --git )("?[ab/é \\37]{0,6}"?|/dev/null)\n|@@ -[0-2],[0-2] \+[0-2] @@\n|[-+ ]\n){0,12}"#,
        lcov in "((FN|FNDA|DA|FNL|FNA):[0-3](,[0-3f]){1,2}\n){0,6}",
    ) {
        let _ = Patch::parse(&diff, "diff");
        let _ = read(&[("t", &format!("SF:a\nDA:2,1\n{lcov}end_of_record"))], Granularity::Method);
    }
}

#[test]
#[ignore = "needs the samples at SBST_DATA"]
fn real_reports_have_the_totals_that_they_state() {
    let formats = Path::new(&std::env::var_os("SBST_DATA").expect("it is set")).join("formats");
    let count = |name: &str, by| Coverage::read_by(formats.join(name), by).unwrap().units().len();
    for name in ["codingstyle", "codingstyle-no-sourcefilename", "gradle-report"] {
        let name = format!("jacoco/{name}.xml");
        let text = fs::read_to_string(formats.join(&name)).unwrap();
        for (counter, by) in [("\"METHOD\"", Granularity::Method), ("\"LINE\"", Granularity::Line)]
        {
            let total = text.rsplit(counter).next().unwrap().split('"').nth(3).unwrap();
            assert_eq!(count(&name, by).to_string(), total, "{name}, {counter}");
        }
    }
    assert_eq!(count("lcov/coverage-py.info", Granularity::Line), 6);
    assert_eq!(count("lcov/gcc-lcov-1.16.info", Granularity::Method), 2);
    assert_eq!(count("lcov/large-hit-counts.info", Granularity::Line), 1);
}

#[test]
fn a_class_in_two_modules_is_two_classes() {
    let other = JACOCO.replace(r#"group name="g""#, r#"group name="h""#);
    let reports = [("one.xml", JACOCO), ("same.xml", JACOCO), ("two.xml", &other)];
    for by in [Granularity::Method, Granularity::Line, Granularity::File] {
        let coverage = read(&reports, by).unwrap();
        let [one, same, two] = ["one", "same", "two"].map(|test| units(&coverage, test));
        assert_eq!((&one, one.len()), (&same, two.len()));
        assert!(two.iter().all(|unit| unit.ends_with(" in module h")), "{two:?}");
    }
}

#[test]
fn functions_of_one_name_in_a_file_are_told_apart_by_their_lines() {
    let record = |test, counts: [u8; 2]| {
        let [first, second] = counts;
        format!(
            "TN:{test}\nSF:a.py\nFN:2,3,run\nFNDA:{first},run\nFN:7,8,run\nFNDA:{second},run\n\
             DA:3,{first}\nDA:8,{second}\nend_of_record\n"
        )
    };
    let text = record("one", [1, 0]) + &record("two", [0, 1]);
    let coverage = read(&[("lcov.info", &text)], Granularity::Method).unwrap();
    let [one, two] = ["one", "two"].map(|test| units(&coverage, test));
    assert!(one.len() == 1 && two.len() == 1 && one != two, "{one:?} and {two:?}");
}

#[test]
fn generated_code_without_a_line_is_read_and_an_unknown_line_is_named() {
    let text = "TN:t\nSF:a.rs\nFN:-1,glue\nFNDA:1,glue\nDA:-1,1\nLF:1\nend_of_record\n";
    let coverage = read(&[("lcov.info", text)], Granularity::Method).unwrap();
    assert!(units(&coverage, "t").contains(&"a.rs:glue"));
    let text = text.replace("LF:1", "XY:1");
    let message = read(&[("lcov.info", &text)], Granularity::Method).unwrap_err().to_string();
    assert!(message.contains("line 6: `XY:1` is not valid LCOV"), "{message}");
}

#[test]
fn the_name_of_a_script_may_have_several_lines() {
    let text = "TN:t\nSF:data:,f() {\n  g(1);\n}\nDA:1,1\nend_of_record\n";
    let coverage = read(&[("lcov.info", text)], Granularity::File).unwrap();
    assert_eq!(units(&coverage, "t"), ["data:,f() { g(1); }"]);
}
