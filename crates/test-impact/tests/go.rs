//! Real runs of the `go` on the search path.

mod native;

use native::{Project, names};

const START: &str = "-- go.mod --\nmodule one\n\ngo 1.18\n-- one_test.go --\npackage one\n";

fn one_file(code: &str, command: &'static str) -> Project {
    Project::new(&format!("{START}{code}"), command)
}

#[test]
#[ignore = "needs Go"]
fn each_kind_of_edit_selects_the_tests_that_it_can_break() {
    let project = Project::new(include_str!("native/shop.go.txt"), "go test ./...");
    let first = project.run();
    assert!(first.passed && !first.unwatched, "{first:?}");
    assert_eq!(first.total, 12);
    assert!(first.selected.contains(&"example.com/shop/tax.TestTotal".into()));
    assert_eq!(names(&project.run()), "");
    project.check(
        r#"
        shop.go | // Total adds | // Total\n// now adds |
        shop.go | tax.On(price) | tax.On(\nprice,\n) |
        README.md | shop | store |
        shop.go | price + tax | price - tax | ExampleTotal shop.TestTotal
        tax/tax.go | Rate = 20 | Rate = 21 | ExampleTotal shop.TestTotal tax.TestTotal
        shop.go | return 7 | return 8 | TestAgain TestStock
        shop.go | value / 2 | value / 3 | FuzzHalf TestHalf
        shop.go | iota\n | iota\nMedium\n | TestSize
        shop.go | json:"name" | json:"title" | TestJSON
        shop.go | var (\n | func (Item) MarshalText() ([]byte, error) { return nil, nil }\nvar (\n | TestJSON
        shop.go | embed banner.txt | embed README.md | TestBanner
        banner.txt | Welcome | Go | TestBanner
        testdata/prices.txt | 12 | 13 | TestData
        testdata/fuzz/FuzzHalf/seed | 3 | 4 | FuzzHalf
        shop_test.go | got != want | got == want | TestStock shop.TestTotal
        shop_test.go | Output: 0 | Output: 1 | ExampleTotal
        shop_test.go | func Benchmark | func TestFresh(t *testing.T) {}\nfunc Benchmark | TestFresh
        apart/apart_test.go | starting | beginning | TestApart
        apart/apart_test.go | package apart | //go:build linux\n\npackage apart | TestApart
        go.mod | 1.18 | 1.19 | *
        "#,
    );
    project.edit("tax/tax.go", "ready = true", "ready = false");
    let outcome = project.run();
    assert!(outcome.selected.len() == 11 && !names(&outcome).contains("TestApart"));
}

#[test]
#[ignore = "needs Go"]
fn what_cannot_be_watched_widens() {
    let code = r#"import ("os"; "os/exec"; "testing")
        var early, _ = os.ReadFile("early.txt")
        func run() { exec.Command("true").Run() }
        func TestChild(t *testing.T) { run() }
        func TestPlain(t *testing.T) {}"#;
    let project = one_file(code, "go test");
    project.write("early.txt", "1");
    project.write("one.go", "package one\nfunc unused() int { return 1 }");
    project.run();
    project.check("one.go | return 1 | return 2 | TestChild\nearly.txt | 1 | 2 | *");
}

#[test]
#[ignore = "needs Go"]
fn a_test_that_needs_the_one_before_passes_and_a_failure_stays_due() {
    let code = r#"import "testing"
        var isSet bool
        func TestFirst(t *testing.T) { isSet = true }
        func TestSecond(t *testing.T) { if !isSet { t.Fail() } }
        func TestOther(t *testing.T) { t.Fail() }
        func TestThird(t *testing.T) {}"#;
    let project = one_file(code, "go test -run First|Second|Third -v .");
    let first = project.run();
    assert!(first.passed && first.total == 3, "{first:?}");
    project.edit("one_test.go", "Third(t *testing.T) {}", "Third(t *testing.T) { panic(1) }");
    assert!(project.run().failed().any(|name| name == "TestThird"));
    assert!(names(&project.run()).contains("TestThird"));
}

#[test]
#[ignore = "needs Go"]
fn a_compile_error_fails_and_keeps_the_record() {
    let project = one_file("import \"testing\"\nfunc TestA(t *testing.T) {}", "go test ./...");
    project.run();
    let original = project.edit("one_test.go", "{}", "{ missing() }");
    let outcome = project.run();
    assert!(!outcome.passed && !outcome.unwatched);
    project.write("one_test.go", &original);
    assert_eq!(names(&project.run()), "");
}

#[test]
#[ignore = "needs Go"]
fn the_users_own_coverage_gives_a_full_run() {
    let project = one_file("import \"testing\"\nfunc TestA(t *testing.T) {}", "go test -cover");
    let outcome = project.run();
    assert!(outcome.unwatched && outcome.passed);
}

#[test]
#[ignore = "needs Go"]
fn branches_tell_tests_of_one_function_apart() {
    let code = r#"import "testing"
        func TestLow(t *testing.T) { sign(-1) }
        func TestHigh(t *testing.T) { sign(1) }
        func TestHigher(t *testing.T) { sign(2) }"#;
    let project = one_file(code, "go test ./...");
    project
        .write("one.go", "package one\nfunc sign(x int) int { if x < 0 { return -1 }; return 1 }");
    project.tests().branches(true).run().unwrap();
    let kept = native::cheapest_cover(&project);
    assert!(kept.len() == 2 && kept.contains(&"TestLow".into()), "{kept:?}");
}
