//! Real runs of cargo-nextest.

mod native;

use native::{Project, names};
use test_impact::Status;

const MANIFEST: &str = "-- Cargo.toml --\n[package]\nname = \"one\"\nedition = \"2021\"\n";

fn one_file(code: &str, command: &'static str) -> Project {
    Project::new(&format!("{MANIFEST}-- src/lib.rs --\n{code}"), command)
}

#[test]
#[ignore = "needs cargo-nextest"]
fn each_kind_of_edit_selects_the_tests_that_it_can_break() {
    let project = Project::new(include_str!("native/shop.rust.txt"), "cargo nextest run -j 2");
    let first = project.run();
    assert!(first.passed && !first.unwatched, "{first:?}");
    assert_eq!(first.total, 11);
    assert!(first.selected.contains(&"shop tests::tax".into()));
    assert!(first.selected.contains(&"shop::all order".into()));
    assert_eq!(names(&project.run()), "");
    project.check(
        r#"
        shop/src/lib.rs | /// Adds the tax. | /// Adds\n/// it.\n#[must_use] |
        shop/src/lib.rs | (price: u32) | (\n    price: u32, // cents\n) |
        README.md | shop | store |
        answer/src/lib.rs | It stands | This stands |
        shop/src/lib.rs | return 0 | return 1 | free tax
        shop/src/lib.rs | RATE: u32 = 20 | RATE: u32 = 21 | free limits tax
        shop/src/lib.rs | value * 2 | value * 3 | limits
        shop/src/lib.rs | Small,\n    Large | Large,\n    Small | order
        shop/src/lib.rs | {} items | {} things | shown
        shop/src/lib.rs | pub struct Cart | impl Drop for Cart { fn drop(&mut self) {} }\npub struct Cart | shown
        shop/src/lib.rs | units::metric | units::imperial | child
        shop/src/lib.rs | /// Please. | /// Now. | polite
        shop/src/lib.rs | postage, 3 | postage, 4 | fees
        shop/src/lib.rs | $value\n | $value + 1\n | fees
        shop/src/lib.rs | #[ignore] | | slow
        shop/src/main.rs | println | print | child
        shop/tests/all.rs | #[test] | #[test]\nfn fresh() {}\n#[test] | fresh
        shop/banner.txt | Welcome | Go | banner
        shop/prices.txt | 12 | 13 | data
        shop/motto.txt | cheap | dear | *
        answer/src/lib.rs | "Please" | "Kindly" | *
        shop/Cargo.toml | 2021 | 2018 | *
        "#,
    );
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_test_that_fails_aborts_or_is_killed_stays_due() {
    let code = "
        #[test] fn passes() {}
        #[test] fn fails() { panic!() }
        #[test] fn aborts() { std::process::abort() }
        #[test] fn hangs() { loop { std::thread::park() } }
        #[test] fn flaky() { std::fs::create_dir(\"target/tried\").unwrap_err(); }";
    let mut project = one_file(code, "cargo nextest run --no-fail-fast --retries 1");
    let timeout = "[profile.default]\nslow-timeout = { period = '3s', terminate-after = 1 }";
    project.write(".config/nextest.toml", timeout);
    let outcome = project.run();
    let mut failed: Vec<_> = outcome.failed().collect();
    failed.sort_unstable();
    assert_eq!(failed, ["one aborts", "one fails", "one flaky", "one hangs"]);
    assert_eq!(names(&project.tests().select().unwrap()), "aborts fails flaky hangs");

    // Where nextest lets a retry count, it counts here too.
    std::fs::remove_dir(project.root().join("target/tried")).unwrap();
    project.command.push("flaky");
    assert!(project.run().passed);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn the_users_filters_hold_and_what_fail_fast_cuts_stays_due() {
    let code =
        "#[test] fn a() {}\n#[test] fn b() {}\n#[test] fn c() {}\n#[test] fn d() { panic!() }";
    let project = one_file(code, "cargo nextest run -j1 -E not(test(d))");
    assert!(project.run().passed);
    project.edit("src/lib.rs", "a() {}", "a() { panic!() }");
    project.edit("src/lib.rs", "b() {}", "b() { _ = 1; }");
    let outcome = project.run();
    assert_eq!(names(&outcome), "a b");
    let status = |name: &str| outcome.due.iter().find(|own| own.test == name).unwrap().status;
    assert_eq!(status("one a"), Some(Status::Failed));
    let due = if status("one b").is_some() { "a" } else { "a b" };
    assert_eq!(names(&project.tests().select().unwrap()), due);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_compile_error_fails_and_keeps_the_record() {
    let project = one_file("#[test] fn a() {}\n#[test] fn b() {}", "cargo nextest run");
    project.run();
    let original = project.edit("src/lib.rs", "a() {}", "a() { missing() }");
    let outcome = project.run();
    assert!(!outcome.passed && !outcome.unwatched);
    project.write("src/lib.rs", &original);
    assert_eq!(names(&project.run()), "");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_target_runner_of_the_users_gives_a_full_run() {
    let project =
        one_file("#[test] fn a() { std::env::var(\"THROUGH\").unwrap(); }", "cargo nextest run");
    project.write(".cargo/config.toml", "[target.'cfg(unix)']\nrunner = 'env THROUGH=1'");
    let outcome = project.run();
    assert!(outcome.unwatched && outcome.passed);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn branches_tell_tests_of_one_function_apart() {
    let code = "pub fn sign(x: i8) -> i8 { if x < 0 { -1 } else { 1 } }
        #[test] fn low() { sign(-1); }
        #[test] fn high() { sign(1); }
        #[test] fn higher() { sign(2); }";
    let project = one_file(code, "cargo nextest run");
    project.tests().branches(true).run().unwrap();
    let kept = native::cheapest_cover(&project);
    assert!(kept.len() == 2 && kept.contains(&"one low".into()), "{kept:?}");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_child_that_cannot_be_watched_widens_and_leaves_no_profile() {
    let files = r#"
-- tests/all.rs --
use std::process::{Command, Stdio};
const ONE: &str = env!("CARGO_BIN_EXE_one");
#[test] fn killed() {
    let mut child = Command::new(ONE).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
}
#[test] fn cleared() { Command::new(ONE).env_clear().output().unwrap(); }
#[test] fn plain() {}
-- src/main.rs --
fn main() { println!("ready"); _ = std::io::stdin().lines().next(); }"#;
    let project = Project::new(&format!("{MANIFEST}{files}"), "cargo nextest run");
    assert!(project.run().passed);
    project.check("src/main.rs | ready | set | cleared killed");
    let mut files =
        ignore::WalkBuilder::new(project.root()).standard_filters(false).build().flatten();
    assert!(!files.any(|file| file.path().extension().is_some_and(|ending| ending == "profraw")));
}
