//! `sbst isa`.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use tempfile::TempDir;

/// `fast` is best on the 30 smallest instances, and `deep` on the others.
fn folder() -> TempDir {
    let rows = (0..80).map(|i| format!("i{i},{i},{},{},0.7\n", i % 7, 1.0 - f64::from(i) / 100.0));
    let folder = TempDir::new().unwrap();
    let header = "instances,feature_size,feature_depth,algo_fast,algo_deep\n";
    fs::write(folder.path().join("metadata.csv"), header.to_owned() + &rows.collect::<String>())
        .unwrap();
    folder
}

/// The JSON document, or the message of an exit with status 2.
fn sbst(folder: &TempDir, arguments: &str) -> Result<Value, String> {
    let output = cargo_bin_cmd!("sbst")
        .current_dir(folder)
        .args(arguments.split(' '))
        .arg("--json")
        .output()
        .unwrap();
    match output.status.code() {
        Some(0) => Ok(serde_json::from_slice(&output.stdout).unwrap()),
        Some(2) => Err(String::from_utf8(output.stderr).unwrap()),
        status => panic!("{status:?}"),
    }
}

#[test]
fn an_analysis_writes_its_files_and_its_model_places_new_instances() {
    let folder = folder();
    let found = sbst(&folder, "isa metadata.csv --maximize --epsilon 0.05 --out space").unwrap();
    let [selector, single_best, oracle] =
        ["selector", "single_best", "oracle"].map(|it| found[it]["mean"].as_f64().unwrap());
    assert!(
        (single_best - 0.7).abs() < 1e-9 && (oracle - 0.758125).abs() < 1e-9 && selector > 0.75
    );
    for name in ["coordinates.csv", "footprint_fast_good.csv", "report.html"] {
        assert!(folder.path().join("space").join(name).is_file());
    }
    fs::write(folder.path().join("new.csv"), "class,depth,size\nsmall,1,5\nhuge,1,500\n").unwrap();
    let placed = &sbst(&folder, "isa new.csv --model space/model.json").unwrap()["placements"];
    assert_eq!([&placed[0]["recommended"], &placed[1]["recommended"]], ["fast", "deep"]);
    assert_eq!([&placed[1]["instance"], &placed[1]["out_of_range"][0]], ["huge", "size"]);
    assert!(sbst(&folder, "isa new.csv --model space/model.json --maximize").is_err());
}

#[test]
fn a_placement_shows_every_coordinate_and_what_is_missing() {
    let folder = folder();
    sbst(&folder, "isa metadata.csv --minimize --dimensions 3 --folds 0 --out space").unwrap();
    fs::write(folder.path().join("new.csv"), "class,depth,size\nsmall,,5\n").unwrap();
    let arguments = ["isa", "new.csv", "--model", "space/model.json"];
    let output = cargo_bin_cmd!("sbst").current_dir(&folder).args(arguments).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("z3") && text.trim_end().ends_with("depth"), "{text}");
}

#[test]
fn flags_override_the_options_beside_the_table() {
    let folder = folder();
    fs::write(
        folder.path().join("options.json"),
        r#"{"perf": {"MaxPerf": true, "AbsPerf": true, "epsilon": 0.8}}"#,
    )
    .unwrap();
    let goal = |flags: &str| {
        let goal =
            sbst(&folder, &format!("isa metadata.csv --folds 0{flags}")).unwrap()["goal"].take();
        (goal["maximize"] == true, goal["absolute"] == true, goal["epsilon"].as_f64().unwrap())
    };
    assert_eq!(goal(""), (true, true, 0.8));
    assert_eq!(goal(" --minimize --epsilon 0.1"), (false, false, 0.1));
    assert_eq!(goal(" --good -1"), (true, true, -1.0));
}

#[test]
fn the_direction_is_never_assumed() {
    let folder = folder();
    let is_asked_for = || {
        let answer = sbst(&folder, "isa metadata.csv --folds 0");
        answer
            .is_err_and(|message| message.contains("--maximize") && message.contains("--minimize"))
    };
    assert!(is_asked_for());
    for (perf, asks) in [(r#""epsilon": 0.1"#, true), (r#""MaxPerf": false"#, false)] {
        fs::write(folder.path().join("options.json"), format!(r#"{{"perf": {{{perf}}}}}"#))
            .unwrap();
        assert_eq!(is_asked_for(), asks);
    }
    assert_eq!(
        sbst(&folder, "isa metadata.csv --folds 0 --paper").unwrap()["goal"]["maximize"],
        true
    );
}

/// Never write this sample again. It is part of what release 0.1 wrote for `fast` and `gone`.
const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/isa_without_manifest");

#[test]
fn only_our_own_output_is_replaced() {
    let folder = folder();
    let space = folder.path().join("space");
    fs::create_dir(&space).unwrap();
    for file in fs::read_dir(RELEASED).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), space.join(file.file_name())).unwrap();
    }
    fs::write(space.join("report.html"), "<title>Instance space</title>").unwrap();
    let run = || sbst(&folder, "isa metadata.csv --maximize --folds 0 --out space");
    let refuses_to_replace = |name: &str| {
        let aside = folder.path().join("aside");
        fs::rename(space.join(name), &aside).unwrap();
        fs::write(space.join(name), "my own").unwrap();
        assert!(run().unwrap_err().contains(name));
        assert_eq!(fs::read_to_string(space.join(name)).unwrap(), "my own");
        fs::rename(aside, space.join(name)).unwrap();
    };
    fs::write(space.join("footprint_notes.csv"), "kept").unwrap();
    // The first round meets the released folder, and the second one with a manifest.
    for _ in 0..2 {
        ["model.json", "report.html", "bounds.csv"].into_iter().for_each(refuses_to_replace);
        run().unwrap();
        assert!(space.join("footprint_deep_good.csv").exists());
        assert!(!space.join("footprint_gone_good.csv").exists());
        assert_eq!(fs::read_to_string(space.join("footprint_notes.csv")).unwrap(), "kept");
    }

    // MATILDA's own files have the same names and headers.
    fs::remove_file(space.join(".sbst-isa")).unwrap();
    fs::remove_file(space.join("recommended.csv")).unwrap();
    assert!(run().unwrap_err().contains("algorithm_bin.csv"));
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = folder();
    fs::copy(folder.path().join("metadata.csv"), folder.path().join("portfolio.csv")).unwrap();
    assert!(
        sbst(&folder, "isa portfolio.csv --minimize --out .")
            .unwrap_err()
            .contains("would be overwritten")
    );
    assert!(
        sbst(&folder, "isa metadata.csv --minimize --techniques slow")
            .unwrap_err()
            .contains("column `slow`")
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn java_metrics_are_features_as_they_stand() {
    let (folder, mut results) = (TempDir::new().unwrap(), "class,random,genetic\n".to_owned());
    for size in 0..40 {
        let class = format!(
            "package p; class C{size} {{ void m(int x) {{ {} }} }}",
            "if (x > 0) x--; ".repeat(size)
        );
        fs::write(folder.path().join(format!("C{size}.java")), class).unwrap();
        results += &format!("p.C{size},{},80\n", 100 - size);
    }
    fs::write(folder.path().join("coverage.csv"), results).unwrap();
    sbst(&folder, "java metrics . --out metrics.csv").unwrap();
    let found = sbst(&folder, "isa metrics.csv --performance coverage.csv --maximize").unwrap();
    assert_eq!(found["instances"], 40);
    assert!(found["selector"]["gap_closed"].as_f64().unwrap() > 0.8, "{found}");
}
