//! The units that a change touches.

use test_selector::{Changed, Coverage, Granularity, Patch, Side};

use crate::folder_with;

const JACOCO: &str = include_str!("../../../sbst-io/tests/data/jacoco.xml");
const LCOV: &str = include_str!("../../../sbst-io/tests/data/lcov.info");

const CONTEXTS: &str = r#"{"meta": {"format": 3}, "files": {"shop\\cart.py": {"missing_lines": [9],
    "contexts": {"1": [""], "2": ["t.py::a[x|y]|run", "t.py::b|setup"], "3": ["t.py::b|run"]}}}}"#;

fn read(files: &[(&str, &str)], granularity: Granularity) -> Coverage {
    let only = if let [(name, _)] = files { name } else { "" };
    Coverage::read_by(folder_with(files).path().join(only), granularity).unwrap()
}

fn touched(coverage: &Coverage, path: &str, line: u32) -> Vec<String> {
    let diff = format!("--- a/{path}\n+++ b/{path}\n@@ -{line} +{line} @@\n-a\n+b\n");
    Changed::by_patch(&Patch::parse(&diff, "diff").unwrap(), coverage, Side::Old).units
}

#[test]
fn an_edit_touches_the_units_around_it() {
    let methods = read(&[("t.xml", JACOCO), ("u.info", LCOV)], Granularity::Method);
    let java = "src/main/java/p/q/A.java";
    assert_eq!(touched(&methods, java, 9), ["p.q.A.f()V"], "a method goes on after its lambda");
    assert_eq!(touched(&methods, java, 12), ["p.q.A.f()V", "p.q.A.g(I)V"]);
    assert_eq!(touched(&methods, "src/a.py", 1), ["/ci/src/a.py"]);
    assert!(touched(&methods, "other/A.java", 9).is_empty());
    let lines = read(&[("t.xml", JACOCO)], Granularity::Line);
    assert_eq!(touched(&lines, java, 6), ["p/q/A.java:6"]);
    assert!(touched(&lines, java, 8).is_empty());

    let plain = Coverage::from_iter([("t", ["p.q.A.f", "p.q.AB.f", "x.c:3", "x.c:4"])]);
    assert_eq!(touched(&plain, java, 1), ["p.q.A.f"]);
    assert_eq!(touched(&plain, "src/x.c", 4), ["x.c:4"]);
}

#[test]
fn an_edit_to_a_declaration_touches_its_whole_file_or_anything() {
    let report = JACOCO.replace("</package>", r#"<sourcefile name="Limits.java"/></package>"#);
    let lines = read(&[("t.xml", &report)], Granularity::Line);
    for line in [1, 4, 11, 20] {
        assert_eq!(touched(&lines, "p/q/A.java", line).len(), 3, "line {line}");
    }
    for granularity in [Granularity::Line, Granularity::File] {
        let coverage = read(&[("t.xml", &report)], granularity);
        assert_eq!(Changed::named(["p/q/Limits.java"], &coverage).unknown, ["p/q/Limits.java"]);
    }
}

#[test]
fn a_list_names_units_methods_or_files() {
    let coverage = read(&[("t.xml", JACOCO), ("u.info", LCOV)], Granularity::Method);
    let changed = Changed::named(["p.q.A.g", "src/b.c", "pom.xml"], &coverage);
    assert_eq!(changed.units, ["p.q.A.g(I)V", "C:/src/b.c:h"]);
    assert_eq!(changed.unknown, ["pom.xml"]);
}

#[test]
fn a_change_to_what_runs_on_import_could_affect_any_test() {
    let coverage = read(&[("c.json", CONTEXTS)], Granularity::Line);
    for (line, units, unknown) in [(1, 0, 1), (3, 1, 0), (9, 0, 0), (10, 0, 1)] {
        let diff =
            format!("--- a/shop/cart.py\n+++ b/shop/cart.py\n@@ -{line} +{line} @@\n-x\n+y\n");
        let changed =
            Changed::by_patch(&Patch::parse(&diff, "diff").unwrap(), &coverage, Side::Old);
        assert_eq!((changed.units.len(), changed.unknown.len()), (units, unknown), "line {line}");
    }
}

#[test]
fn so_could_the_first_line_of_an_empty_module() {
    let report = CONTEXTS.replace(r#""files": {"#, r#""files": {"shop/__init__.py": {}, "#);
    assert_eq!(
        Changed::named(["shop/__init__.py"], &read(&[("c.json", &report)], Granularity::Line))
            .unknown,
        ["shop/__init__.py"]
    );
}

#[test]
fn a_report_has_no_folders_so_an_edit_touches_a_class_in_each_module() {
    let other = JACOCO.replace(r#"group name="g""#, r#"group name="h""#);
    let coverage = read(&[("one.xml", JACOCO), ("two.xml", &other)], Granularity::Line);
    let both = ["p/q/A.java:6", "p/q/A.java:6 in module h"];
    assert_eq!(touched(&coverage, "m/src/p/q/A.java", 6), both);
    assert_eq!(Changed::named([both[0]], &coverage).units, both);
}
