//! Filters, given to the real runners.

use std::path::Path;
use std::process::Command;

use sbst_io::{JunitReport, Outcome};
use test_selector::{Files, Runner, select};

use crate::folder_with;

/// Runs a program with the arguments in `line`, and then those in `more`.
fn run(folder: &Path, line: &str, more: &[&str]) -> String {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap());
    command.args(words).args(more).current_dir(folder).env_remove("CARGO_TARGET_DIR");
    let output = command.output().expect(line);
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

/// The tests that passed, by name. It removes the reports.
fn take_passed(reports: &Path, log: &str) -> Vec<String> {
    let cases = JunitReport::read_folder(reports).expect(log).into_iter().flat_map(|it| it.cases);
    let mut names: Vec<_> =
        cases.filter(|it| it.outcome == Outcome::Passed).map(|it| it.name).collect();
    std::fs::remove_dir_all(reports).unwrap();
    names.sort();
    names
}

#[test]
#[ignore = "needs pytest"]
fn pytest_runs_exactly_what_its_filter_names() {
    let tests = r#"
import pytest
@pytest.mark.parametrize("x", ["", "a", "a::b|c [d]", "é\n#", "a/b.py", "it's \"q\"", " -k "])
def test_p(x): pass
def test_p_too(): pass
class TestOuter:
    class TestInner:
        def test_m(self): pass
"#;
    let folder = folder_with(&[("tests/my dir/test_a.py", tests)]);
    let pytest = |more: &[&str]| {
        let log = run(folder.path(), "pytest --junitxml=out/junit.xml", more);
        take_passed(&folder.path().join("out"), &log)
    };
    let mut chosen = pytest(&[]);
    chosen.retain(|name| !name.ends_with("[a]") && !name.ends_with("too"));
    assert_eq!(chosen.len(), 7);
    for chosen in [chosen, Vec::new()] {
        let filter = Runner::Pytest.filter(chosen.iter().map(String::as_str));
        std::fs::write(folder.path().join("chosen"), filter).unwrap();
        assert_eq!(pytest(&["@chosen"]), chosen);
    }
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_runs_exactly_what_its_filter_names() {
    let tests = "#[test] fn a() {} #[test] fn ab() {} mod m { #[test] fn a() {} }";
    let folder = folder_with(&[
        ("Cargo.toml", "[package]\nname = \"demo\"\nedition = \"2024\"\n[workspace]"),
        (".config/nextest.toml", "[profile.default.junit]\npath = \"junit.xml\""),
        ("src/lib.rs", tests),
        ("src/bin/tool.rs", &format!("fn main() {{}} {tests}")),
    ]);
    for chosen in [&["demo a", "demo::bin/tool ab", "demo::bin/tool m::a"][..], &[]] {
        let filter = Runner::Nextest.filter(chosen.iter().copied());
        let log = run(folder.path(), "cargo nextest run --offline --no-tests=pass -E", &[&filter]);
        assert_eq!(take_passed(&folder.path().join("target/nextest"), &log), chosen);
    }
}

#[test]
#[ignore = "needs Debian's maven, libsurefire-java and junit4"]
fn surefire_runs_what_its_filter_names_with_all_parameters() {
    let repository = Path::new("/usr/share/maven-repo");
    let plugins = repository.join("org/apache/maven/plugins/maven-surefire-plugin");
    let version = plugins.read_dir().unwrap().next().unwrap().unwrap().file_name();
    let pom = "<project><modelVersion>4.0.0</modelVersion><groupId>p</groupId>\
        <artifactId>p</artifactId><version>1</version><dependencies><dependency>\
        <groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version>\
        </dependency></dependencies></project>";
    let head =
        "package p; import org.junit.*; import org.junit.runner.*; import org.junit.runners.*;";
    let methods = "@Test public void a() {} @Test public void ab() {}";
    let rows = r##"@Parameterized.Parameter public String row;
        @Parameterized.Parameters(name = "{0}") public static Object[] rows() {
            return new Object[] {"x, y", "#1+2"}; }"##;
    let folder = folder_with(&[
        ("pom.xml", pom),
        (
            "ATest.java",
            &format!(
                "{head} public class ATest {{ {methods} public static class In {{ {methods} }} }}"
            ),
        ),
        (
            "BTest.java",
            &format!(
                "{head} @RunWith(Parameterized.class) public class BTest {{ {rows} {methods} }}"
            ),
        ),
    ]);
    let javac = "javac -cp /usr/share/java/junit4.jar -d target/test-classes ATest.java BTest.java";
    assert_eq!(run(folder.path(), javac, &[]), "");
    let maven = |chosen: &[&str]| {
        let goal =
            format!("org.apache.maven.plugins:maven-surefire-plugin:{}:test", version.display());
        let filter = format!("-Dtest={}", Runner::Surefire.filter(chosen.iter().copied()));
        let local = format!("-Dmaven.repo.local={}", repository.display());
        run(
            folder.path(),
            "mvn --batch-mode --offline -DfailIfNoTests=false",
            &[&local, &filter, &goal],
        )
    };
    let log = maven(&["p.ATest#a", "p.ATest$In#ab", "p.BTest#a[x, y]"]);
    let passed = take_passed(&folder.path().join("target/surefire-reports"), &log);
    assert_eq!(passed, ["p.ATest#a", "p.ATest$In#ab", "p.BTest#a[#1+2]", "p.BTest#a[x, y]"]);
    let log = maven(&[]);
    assert!(log.contains("BUILD SUCCESS") && !log.contains("Running"), "{log}");
}

#[test]
#[ignore = "needs Go"]
fn go_runs_exactly_what_its_profiles_and_filter_name() {
    let tests = r#"package m
import "testing"
func TestA(t *testing.T) { t.Run("x y", func(*testing.T) { A() }) }
func TestAB(t *testing.T) { A(); B() }
func TestÉ(t *testing.T) { A() }"#;
    let code = "package m\nfunc A() { print() }\nfunc B() { print() }\n";
    let folder = folder_with(&[("go.mod", "module m"), ("m.go", code), ("m_test.go", tests)]);
    let passed = |filter: &str| {
        let log = run(folder.path(), "go test -v -run", &[filter]);
        let names =
            log.lines().filter_map(|line| line.strip_prefix("--- PASS: ")?.split(' ').next());
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(passed(&Runner::Go.filter(["m#TestA/x_y", "TestÉ"])), "TestA TestÉ");
    assert_eq!(passed(&Runner::Go.filter([])), "");

    let coverage = folder.path().join("coverage");
    std::fs::create_dir(&coverage).unwrap();
    for test in ["TestA", "TestAB"] {
        run(
            folder.path(),
            &format!("go test -run ^{test}$ -coverprofile coverage/{test}.out"),
            &[],
        );
    }
    let input = Files { coverage: Some(coverage), ..Files::new(None::<&str>) }.read().unwrap();
    assert_eq!(passed(&input.filter(Runner::Go, &select(&input.suite).unwrap())), "TestAB");
}
