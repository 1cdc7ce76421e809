//! Suites from the files that teams have.

use std::path::Path;

use test_selector::{Files, Input, Required, Result, Runner, Selector, Test, select};

use crate::{folder_with, sorted};

/// Reads each file as what its name says.
pub fn read(files: &[(&str, &str)]) -> Result<Input> {
    let folder = folder_with(files);
    let named = |start: &'static str| {
        let names = files.iter().map(|file| file.0).filter(move |name| name.starts_with(start));
        names.map(|name| folder.path().join(Path::new(name).iter().next().unwrap()))
    };
    let files = Files {
        coverage: named("coverage").next(),
        faults: named("faults").next(),
        listing: named("listing").next(),
        always: named("always").next(),
        changed: named("changed").next(),
        ignore: vec!["*.md".into()],
        ..Files::new(named("tests"))
    };
    files.read()
}

fn report(day: u32, cases: &[(&str, &str, f64, &str)]) -> String {
    let case = |(class, name, time, body): &(&str, &str, f64, &str)| {
        format!(r#"<testcase classname="{class}" name="{name}" time="{time}">{body}</testcase>"#)
    };
    let cases: String = cases.iter().map(case).collect();
    format!(r#"<testsuite timestamp="2026-03-{day:02}T10:00:00">{cases}</testsuite>"#)
}

#[test]
fn reports_give_median_costs_failure_rates_and_last_failures() {
    let (failed, skipped) = ("<failure/>", "<skipped/>");
    let input = read(&[
        ("tests-c.xml", &report(3, &[("A", "a", 9.0, ""), ("A", "b", 0.0, skipped)])),
        ("tests-a.xml", &report(1, &[("A", "a", 1.0, failed), ("A", "b", 4.0, "")])),
        (
            "tests-b.xml",
            &report(2, &[("A", "a", 2.0, ""), ("A", "b", 1.0, failed), ("A", "b", 1.0, "")]),
        ),
    ]);
    let input = input.unwrap();
    let found = input.suite.tests().iter().map(|t| (&*t.name, t.cost, t.failure_rate, t.required));
    let expected =
        [("A#a", 2.0, 1.0 / 3.0, None), ("A#b", 3.0, 0.5, Some(Required::FailedLastTime))];
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn a_table_with_outcomes_is_a_history() {
    let input = read(&[("tests", "Name;Duration;Verdict\na;1,5;1\nb;2;0\na;2,5;0\nb;2;failed\n")]);
    let input = input.unwrap();
    let found =
        input.suite.tests().iter().map(|test| (test.cost, test.failure_rate, test.required));
    assert!(found.eq([(2.0, 0.5, None), (2.0, 0.5, Some(Required::FailedLastTime))]));
}

#[test]
fn names_that_do_not_match_are_reported_and_run() {
    let input = read(&[
        ("tests", "test,cost\na,1\nb,2\nspare,3\nunmeasured,9\n"),
        ("coverage", "a x\nb y\nspare x y\nuntimed z\n"),
    ]);
    let input = input.unwrap();
    assert_eq!(input.mismatches.without_coverage, ["unmeasured"]);
    assert_eq!(input.mismatches.without_cost, ["untimed"]);
    let selection = select(&input.suite).unwrap();
    assert_eq!((selection.selected.len() <= 4, selection.cost), (true, 3.0 + 9.0 + 2.5));
}

#[test]
fn a_listing_adds_new_tests_and_sets_removed_ones_aside() {
    let input = read(&[
        ("tests", "test,cost\nt.py::a,1\nt.py::b,2\nt.py::gone,1\n"),
        ("coverage", "t.py::a x\nt.py::b x\nt.py::gone y\n"),
        ("listing", "t.py::a\nt.py::b\nt.py::fresh\n\n3 tests collected in 0.01s\n"),
    ]);
    let Input { suite, mismatches, .. } = input.unwrap();
    assert_eq!(select(&suite).unwrap().selected, ["t.py::fresh", "t.py::a"]);
    assert_eq!([mismatches.removed, mismatches.uncovered], [["t.py::gone"], ["y"]]);
}

#[test]
fn doctests_keep_pytests_names_and_measured_tests_are_pointed_out() {
    let cases = [("README.rst", "README.rst", 1.0, ""), ("t", "test_a", 2.0, "")];
    let junit = report(1, &cases).replace("<testsuite ", r#"<testsuite name="pytest" "#);
    let coverage = "README.rst::README.rst m.py:1\nt.py::test_a m.py:1 m.py:2 t.py:7\n";
    let input = read(&[("tests.xml", &junit), ("coverage", coverage)]).unwrap();
    let names = input.suite.tests().iter().map(|test| &test.name);
    assert!(names.eq(["README.rst::README.rst", "t.py::test_a"]));
    assert_eq!(input.measured_test_files(), ["t.py"]);
    assert!(input.suite.elements().iter().eq(["m.py:1", "m.py:2"]));
}

#[test]
fn tests_that_share_a_coverage_report_are_selected_together() {
    let jacoco = |line| {
        let line = format!(r#"<sourcefile name="S.java"><line nr="{line}" ci="1"/></sourcefile>"#);
        format!(r#"<report><package name="p">{line}</package></report>"#)
    };
    let cases = [("p.A", "a", 1.0, ""), ("p.A", "b", 2.0, ""), ("p.B", "c(int)[1]", 4.0, "")];
    let input = read(&[
        ("tests.xml", &report(1, &[&cases[..], &[("p.B", "d", 5.0, "")]].concat())),
        ("coverage/p.A.xml", &jacoco(1)),
        ("coverage/p.B.c.xml", &jacoco(2)),
        ("coverage/B#d.xml", &jacoco(2)),
        ("faults", "test,f1,f2\np.A#b,1,0\np.B#d,0,0\nother,0,0\n"),
    ]);
    let input = input.unwrap();
    let selection = select(&input.suite).unwrap();
    assert_eq!((selection.cost, selection.faults.kept), (7.0, 1.0));
    assert_eq!(input.filter(Runner::Surefire, &selection), "p.A,p.B#c+c[*]");
    assert_eq!(input.mismatches.unknown_in_faults, ["other"]);
    assert_eq!(input.mismatches.unfound_faults, ["f2"]);
}

#[test]
fn a_diff_selects_its_tests_unless_a_file_is_unknown() {
    let lcov =
        "TN:a\nSF:f.c\nDA:1,1\nDA:2,0\nend_of_record\nTN:b\nSF:f.c\nDA:1,0\nDA:2,1\nend_of_record";
    let diff = |file| format!("--- a/{file}\n+++ b/{file}\n@@ -2 +2 @@\n-x\n+y\n");
    for (other, expected) in [("docs/README.md", &["b"][..]), ("Makefile", &["a", "b"])] {
        let input =
            read(&[("coverage", lcov), ("changed", &(diff("f.c") + &diff(other)))]).unwrap();
        let selector = Selector::new(&input.suite).changed(input.changed.as_ref().unwrap());
        assert_eq!(sorted(&selector.select().unwrap()), expected);
    }
}

#[test]
fn faults_and_named_tests_are_kept() {
    let input = read(&[
        ("tests", "test,cost\na,1\nb,2\nc,3\nd,4\n"),
        ("coverage", "a x\nb x\nc x\nd x\n"),
        ("faults", "test,v1\na,0\nb,TRUE\nc,1\n"),
        ("always", "d\n"),
    ]);
    assert_eq!(sorted(&select(&input.unwrap().suite).unwrap()), ["b", "d"]);
}

#[test]
fn a_file_or_folder_that_always_runs_has_all_its_tests() {
    let coverage = "u/t.py::a x\nu/t.py::C::b[1] x\nu/t.py::C::D::c x\nu2/s.py::d x\n";
    for always in ["u/t.py", "t.py", "u/", "u/t.py::a\nu/t.py::C\nu/t.py"] {
        let input = read(&[("coverage", coverage), ("always", always)]).unwrap();
        let required = input.suite.tests().iter().map(|test| test.required.is_some());
        assert!(required.eq([true, true, true, false]), "{always}");
    }
}

#[test]
fn a_test_that_has_lost_its_parameters_is_new() {
    let input = read(&[("coverage", "t.py::a[1] x\n"), ("listing", "t.py::a\n")]).unwrap();
    assert_eq!(input.filter(Runner::Pytest, &select(&input.suite).unwrap()), "t.py::a");
}

#[test]
fn bad_files_are_refused_with_the_place_and_the_remedy() {
    let good = ("tests", "test,cost\na,1\n");
    for (files, expected) in [
        (&[("tests", "test,cost\na,-1\n")][..], "line 2, column 2 (cost): `a` has a negative cost"),
        (
            &[("tests", "test,cost\na,1\na,2\n")],
            "line 3, column 1 (test): the test `a` is listed twice",
        ),
        (&[("tests", "test,cost,fault\na,1,3\n")], "3 is not a failure rate"),
        (&[("tests", "test,time,status\na,1,odd\n")], "an outcome is `passed`"),
        (&[("tests", "test,price\na,1\n")], "no column is named `cost`"),
        (&[("tests", "test,cost\n")], "there are no tests"),
        (&[good, ("always", "b\n")], "names the test `b`, which the suite does not have"),
        (&[good, ("faults", "test,v1\na,2\n")], "line 2, column 2 (v1): `2` is neither 0 nor 1"),
    ] {
        let message = read(files).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn filters_escape_what_their_runner_would_misread() {
    let pytest = Runner::Pytest.filter(["t.py::a[x y]", "-t.py::b", "t.py::c[1\n2]"]);
    assert_eq!(pytest, "t.py::a[x y]\n./-t.py::b\nt.py::c");
    let java = ["p.A#a(int)[1]", "p.B#a, or #b", "p.A#a(int)[2]", "p.A$In.b", "p.A#c", "p.B#c"];
    assert_eq!(Runner::Surefire.filter(java), "p.A#a+a[*]+c,p.B,p.A$In#b");
    let rust = Runner::Nextest.filter(["a::bin/b m::t", "c x", "a::bin/b f(1, 2)"]);
    let first = r"(binary_id(=a::bin\/b) & (test(=m::t) | test(=f(1\, 2\))))";
    assert_eq!(rust, format!("{first} | (binary_id(=c) & (test(=x)))"));
}

#[test]
fn a_test_that_cannot_fail_replaces_no_other() {
    let expected_failure = r#"<skipped type="pytest.xfail"/>"#;
    let tests = report(1, &[("A", "real", 5.0, ""), ("A", "idle", 0.1, expected_failure)]);
    let selected = |coverage, changed: &[(&str, &str)]| {
        let input = read(&[&[("tests.xml", &*tests), ("coverage", coverage)], changed].concat());
        sorted(&select(&input.unwrap().suite).unwrap()).join(" ")
    };
    assert_eq!(selected("A#real x y\nA#idle x y\n", &[]), "A#real");
    assert_eq!(selected("A#real x\nA#idle x y\n", &[]), "A#idle A#real");
    // The change may be the one that mends it.
    assert_eq!(selected("A#real x y\nA#idle x y\n", &[("changed", "x\n")]), "A#idle A#real");
}

#[test]
fn a_test_without_a_time_runs_and_a_skipped_one_need_not() {
    let cases = [("A", "a", 2.0, ""), ("A", "b", -1.0, ""), ("A", "c", -1.0, "<skipped/>")];
    let files = [("tests.xml", &*report(1, &cases)), ("coverage", "A#a x y\nA#b x\nA#c x\n")];
    let input = read(&files).unwrap();
    assert_eq!(sorted(&select(&input.suite).unwrap()), ["A#a", "A#b"]);
    assert_eq!(input.mismatches.without_cost, ["A#b"]);

    let input = read(&[("tests", "test,cost\na,2\nb,?\n"), ("coverage", "a x y\nb x\n")]).unwrap();
    assert_eq!(sorted(&select(&input.suite).unwrap()), ["a", "b"]);
}

#[test]
fn names_match_however_unicode_spells_them() {
    let files = [("tests", "test,cost\ncaf\u{e9},5\nb,1\n"), ("coverage", "cafe\u{301} x\nb x\n")];
    assert_eq!(sorted(&select(&read(&files).unwrap().suite).unwrap()), ["b"]);
}

#[test]
fn runs_of_one_name_in_two_classes_are_not_one_test() {
    let runs = "class,test,time,status\nA,adds,1,passed\nB,adds,9,passed\n";
    let message = read(&[("tests", runs)]).unwrap_err().to_string();
    assert!(message.contains("differ in `class`, as `A` and `B`"), "{message}");
}

#[test]
fn a_listing_that_names_the_tests_in_another_way_is_refused() {
    let error = read(&[("coverage", "A#a x\n"), ("listing", "other\n")]).unwrap_err();
    assert!(error.to_string().contains("the list of the suite has `other`"), "{error}");
}

#[test]
fn the_files_on_disk_say_where_pytests_points_are_folders() {
    let cases = [("v1.2.Test_a.suite", "test_b[0.5]", 1.0, ""), ("d.a.txt", "a.txt", 1.0, "")];
    let junit = report(1, &cases).replace("<testsuite ", r#"<testsuite name="pytest" "#);
    let input = read(&[("tests.xml", &junit), ("v1.2/Test_a.py", "")]).unwrap();
    let names = input.suite.tests().iter().map(|test| &test.name);
    assert!(names.eq(["v1.2/Test_a.py::suite::test_b[0.5]", "d/a.txt::a.txt"]));
}

#[test]
fn a_go_test_has_its_subtests() {
    let tests = report(1, &[("m/p", "TestA/x", 1.0, ""), ("m/p", "TestA", 1.5, "")]);
    let profile = "mode: set\nm/p/a.go:1.1,2.2 1 1\n";
    let input = read(&[("tests.xml", &tests), ("coverage/TestA.out", profile)]).unwrap();
    let selection = select(&input.suite).unwrap();
    assert_eq!((&*input.filter(Runner::Go, &selection), selection.cost), ("^(TestA)$", 1.5));
}

#[test]
fn a_target_is_one_cost() {
    let suite = read(&[("coverage", "a x\nb x\n")]).unwrap().suite;
    let budget = sbst_traits::Budget::evaluations(9).or_target([1.0, 2.0]);
    let error = Selector::new(&suite).budget(budget).select().unwrap_err();
    assert!(error.to_string().contains("the number of target values"), "{error}");
}

#[test]
fn a_pass_in_one_module_does_not_hide_a_failure_in_another() {
    let core = report(1, &[("A", "t", 1.0, "<failure/>"), ("B", "t", 0.1, "")]);
    let web = report(2, &[("A", "t", 9.0, "")]);
    let input = read(&[("tests/core/target/a.xml", &core), ("tests/web/target/a.xml", &web)]);
    let expected = Test::new("A#t", 10.0).failure_rate(1.0).required(Required::FailedLastTime);
    assert_eq!(input.unwrap().suite.tests()[0], expected);
}
