//! `sbst java minimize` on the snapshot of the example.

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

const SNAPSHOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/data/java");

/// The exit status, standard output and standard error.
fn minimize(arguments: &str, has_jdk: bool) -> (i32, String, String) {
    let (mut command, out) = (cargo_bin_cmd!("sbst"), tempfile::tempdir().unwrap());
    if !has_jdk {
        command.env_remove("JAVA_HOME").env("PATH", "");
    }
    command.current_dir(SNAPSHOT).args(["java", "minimize", "--out"]).arg(out.path());
    crate::parts_of(command.args(arguments.split(' ')).output().unwrap())
}

#[test]
fn without_a_jdk_it_minimizes_and_says_what_it_cannot_do() {
    let (status, text, _) =
        minimize("--test shop.TillTest --why shop.Basket::total shop.Archive", false);
    assert_eq!(status, 0);
    let parts = [
        "5 of 6 files",
        "from ISO-8859-1",
        "there is no JDK",
        "shop.Till::receipt(Basket)",
        "shop.Archive was removed",
    ];
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");

    let (status, _, error) = minimize("--test shop.TillTest --verify", false);
    assert!(status == 2 && error.contains("needs a JDK"), "{error}");
    let (status, _, error) = minimize("--test shop.TilTest::main", false);
    assert!(status == 2 && error.contains("did you mean shop.TillTest::main"), "{error}");
    let (status, _, error) = minimize("--test shop.TillTest --verify --why shop.Baskt", false);
    assert!(status == 2 && error.contains("did you mean shop.Basket"), "{error}");
}

#[test]
#[ignore = "needs JDK 17 or later"]
fn a_failing_test_gives_its_exception_and_status_1() {
    let arguments =
        "--source src/main/java src/test/java --test shop.TillTest::main --verify --json";
    let (status, text, _) = minimize(arguments, true);
    let document: Value = serde_json::from_str(&text).unwrap();
    assert_eq!((status, &document["outcome"]), (1, &"fail".into()));
    assert_eq!(document["exception"], "java.lang.AssertionError");
    assert_eq!(document["message"], "the receipt says £2.5");
    assert_eq!(document["attempts"], 1);
}
