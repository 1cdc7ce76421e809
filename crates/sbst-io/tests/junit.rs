//! JUnit XML.

use std::path::PathBuf;

use sbst_io::{JunitReport, Outcome};

fn cases(xml: &str) -> Vec<(String, f64, Outcome)> {
    let cases = JunitReport::parse(xml, "junit.xml").unwrap().cases;
    cases.into_iter().map(|case| (case.name, case.seconds, case.outcome)).collect()
}

#[test]
fn each_runner_gets_its_own_names() {
    for (suite, class, name, expected) in [
        ("pytest", "t.test_a.TestB.TestC", "test_d[1.5]", "t/test_a.py::TestB::TestC::test_d[1.5]"),
        ("pytest", "", "t.test_broken", "t/test_broken.py"),
        ("nextest-run", "shop::api", "cart::adds", "shop::api cart::adds"),
        ("p.A", "p.A$B", "c(int)[1] &lt;", "p.A$B#c(int)[1] <"),
        ("p.A", "p.A", "", "p.A"),
        ("p.A", "p.A", "initializationError", "p.A"),
    ] {
        let case = format!(r#"<testcase classname="{class}" name="{name}" time="0"/>"#);
        assert_eq!(
            cases(&format!(r#"<testsuites name="{suite}">{case}</testsuites>"#))[0].0,
            expected
        );
    }
}

#[test]
fn outcomes_and_commas_are_understood() {
    let xml = r#"<testsuite>
        <testcase name="a" time="1,234.5"><flakyFailure/></testcase>
        <testcase name="b" time="1,234"><error/><skipped/></testcase>
        <testcase name="c"><skipped/></testcase></testsuite>"#;
    let expected = [(1234.5, Outcome::Passed), (1234.0, Outcome::Failed), (0.0, Outcome::Skipped)];
    assert!(cases(xml).into_iter().map(|case| (case.1, case.2)).eq(expected));
    assert_eq!(cases(r#"<testsuite><testcase name="a" time="1,234"/></testsuite>"#)[0].1, 1.234);
}

#[test]
fn a_test_without_a_time_is_read_and_marked() {
    for time in ["", r#"time="""#, r#"time="-1""#, r#"time="NaN""#, r#"time="12ms""#] {
        let xml = format!(r#"<testsuite><testcase name="a" {time}/></testsuite>"#);
        let case = &JunitReport::parse(&xml, "junit.xml").unwrap().cases[0];
        assert!(case.lacks_time && case.seconds == 0.0, "{time}");
    }
}

#[test]
fn an_attribute_may_give_the_outcome() {
    for (attributes, expected) in [
        (r#"status="run" result="completed""#, Outcome::Passed),
        (r#"status="notrun" result="suppressed""#, Outcome::Skipped),
        (r#"status="disabled""#, Outcome::Skipped),
        (r#"status="fail""#, Outcome::Failed),
    ] {
        let xml = format!(r#"<testsuite><testcase name="a" time="1" {attributes}/></testsuite>"#);
        assert_eq!(cases(&xml)[0].2, expected, "{attributes}");
    }
}

#[test]
fn time_zones_count() {
    let started = |time: &str| {
        JunitReport::parse(&format!(r#"<testsuite timestamp="{time}"/>"#), "a").unwrap().started
    };
    assert_eq!(started("1970-01-01T02:00:01.5+02:00"), Some(1_500));
    assert_eq!(started("1970-01-01T00:00:02 UTC"), Some(2_000));
}

#[test]
fn broken_reports_are_refused_with_the_line() {
    for (xml, expected) in [
        ("<testsuite>\n<testcase name=\"a\" time=\"1\"/>", "line 2: the report ends early"),
        ("<testsuite><testcase time=\"1\"/>", "has neither a `name` nor a `classname`"),
        ("<report/>", "this is not JUnit XML"),
    ] {
        let message = JunitReport::parse(xml, "junit.xml").unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
#[ignore = "needs SBST_DATA"]
fn real_reports_have_the_tests_and_failures_that_they_state() {
    let data = PathBuf::from(std::env::var_os("SBST_DATA").expect("SBST_DATA is set"));
    let reports = JunitReport::read_folder(data.join("formats/junit")).unwrap();
    let count = |report: &JunitReport| {
        let failed = report.cases.iter().filter(|case| case.outcome == Outcome::Failed);
        (report.cases.len(), failed.count())
    };
    assert_eq!([0, 1, 4].map(|at| count(&reports[at])), [(3, 1), (808, 1), (2, 1)]);
    assert_eq!(reports[0].cases[0].name, "demo tests::flaky");
    assert_eq!(reports[2].cases[0].name, "tests/test_lib.py::test_always_pass");
}
