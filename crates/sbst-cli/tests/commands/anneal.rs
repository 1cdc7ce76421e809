//! `sbst anneal`.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};

/// Its minimum is -1.5 at 0, 1, 1 and its maximum 1.5 at 1, 1, 0.
const QUBO: &str = "p qubo 0 3 3 2\n0 0 0.5\n1 1 -1\n2 2 0.25\n0 1 2\n1 2 -0.75\n";

fn run(model: &str, calls: &[&str]) -> (i32, String, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("model"), model).unwrap();
    let call = |arguments: &&str| {
        let mut command = cargo_bin_cmd!("sbst");
        command
            .current_dir(&folder)
            .args(["anneal", "model"])
            .args(arguments.split_whitespace())
            .output()
            .unwrap()
    };
    let output = calls.iter().map(call).collect::<Vec<_>>().remove(calls.len() - 1);
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text, folder)
}

fn document(model: &str, calls: &[&str]) -> Value {
    serde_json::from_str(&run(model, calls).1).unwrap()
}

#[test]
fn each_sampler_minimizes_and_maximizes() {
    for sampler in ["auto", "sa", "sqa", "pt", "tabu", "exact", "exact --part-size 2 --reads 9"] {
        let low = document(QUBO, &[&format!("--json --sampler {sampler} --target -1.5")]);
        assert_eq!(
            (&low["best"]["energy"], &low["best"]["sample"]),
            (&json!(-1.5), &json!([0, 1, 1]))
        );
        let high =
            document(QUBO, &[&format!("--json --sampler {sampler} --maximize --target 1.5")]);
        assert_eq!(
            (&high["best"]["energy"], &high["best"]["sample"]),
            (&json!(1.5), &json!([1, 1, 0]))
        );
        assert_eq!(high["stop"], "target");
    }
}

#[test]
fn a_graph_gives_its_largest_cut() {
    for call in ["--json", "--json --maximize"] {
        assert_eq!(document("3 3\n1 2 1\n2 3 2\n1 3 4\n", &[call])["best"]["energy"], 6.0);
    }
}

#[test]
fn samples_are_written_in_the_models_sign_and_read_as_starts() {
    let calls = [
        "--maximize --samples s.json",
        "--maximize --start s.json --time 0s --sampler sa --report r.html --target 9",
    ];
    let (status, text, folder) = run(QUBO, &calls);
    assert!(
        status == 0
            && text.contains("highest energy found is 1.5")
            && text.contains("9.0 was not reached"),
        "{text}"
    );
    let stored: Value =
        serde_json::from_slice(&fs::read(folder.path().join("s.json")).unwrap()).unwrap();
    assert_eq!(stored["vectors"]["energy"]["data"], json!([1.5]));
    assert!(
        fs::read_to_string(folder.path().join("r.html")).unwrap().contains("best energy so far")
    );
}

#[test]
fn samples_and_their_record_outlive_a_report_that_cannot_be_written() {
    let call = "--maximize --sampler sa --target 1.5 --samples s.json --report model/r.html";
    let (status, _, folder) = run(QUBO, &[call]);
    let stored: Value =
        serde_json::from_slice(&fs::read(folder.path().join("s.json")).unwrap()).unwrap();
    let record = &stored["info"]["qubo_anneal"];
    assert_eq!((status, &record["stop"]), (2, &json!("target")));
    assert_eq!(record["improvements"].as_array().unwrap().last().unwrap()["energy"], 1.5);
}

#[test]
fn bad_input_gives_status_2() {
    for (model, call, expected) in [
        (&QUBO[..38], "", "model, line 4: the file ends with 0 couplers"),
        (QUBO, "--target NaN", "the target is NaN"),
        (QUBO, "--parameter a=1", "required"),
        (QUBO, "--sampler sa --dimod a:b", "cannot be used with"),
        (QUBO, "-- no-such-program", "cannot run `no-such-program`"),
    ] {
        let (status, text, _) = run(model, &[call]);
        assert!(status == 2 && text.contains(expected), "{text}");
    }
}

#[test]
fn a_report_never_replaces_an_input() {
    let (status, text, folder) = run(QUBO, &["--report model"]);
    assert_eq!(
        (status, fs::read_to_string(folder.path().join("model")).unwrap()),
        (2, QUBO.into())
    );
    assert!(text.contains("not overwritten"), "{text}");
}

#[test]
fn coo_without_a_header_needs_its_vartype() {
    let terms = "0 0 -1\n0 1 -3\n1 1 1\n";
    let (status, text, _) = run(terms, &[""]);
    assert!(status == 2 && text.contains("--vartype"), "{text}");
    let highest = |call| document(terms, &[call])["best"]["energy"].as_f64();
    assert_eq!(highest("--vartype binary --maximize --json"), Some(1.0));
    assert_eq!(highest("--vartype spin --maximize --json"), Some(5.0));
}
