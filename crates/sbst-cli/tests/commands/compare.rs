//! `sbst compare` as a user runs it.

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

/// `fast` is above `Outer$Inner<T>` in all six runs on both subjects.
fn results() -> String {
    let mut table = String::from("technique,subject,value\n");
    for (subject, base) in [("parser", 10), ("solver", 500)] {
        for value in base..base + 6 {
            table += &format!("Outer$Inner<T>,{subject},{value}\nfast,{subject},{}\n", value + 10);
        }
    }
    table
}

/// As [`run`], with higher values better unless the arguments say otherwise.
fn compare(table: &str, arguments: &[&str]) -> (i32, String) {
    let direction = if arguments.contains(&"--minimize") { None } else { Some("--maximize") };
    run(table, &[arguments, direction.as_slice()].concat())
}

/// The exit status, and standard output if that is 0, or else standard error.
fn run(table: &str, arguments: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("results.csv"), table).unwrap();
    let mut command = cargo_bin_cmd!("sbst");
    command.current_dir(&folder).args(["compare", "results.csv"]).args(arguments);
    let output = command.output().unwrap();
    let text = if output.status.success() { output.stdout } else { output.stderr };
    (output.status.code().unwrap(), String::from_utf8(text).unwrap())
}

fn json(table: &str, arguments: &[&str]) -> Value {
    serde_json::from_str(&compare(table, &[arguments, &["--json"]].concat()).1).unwrap()
}

#[test]
fn json_has_the_pairs_overall_and_by_subject() {
    let document = json(&results(), &["--by-subject"]);
    assert_eq!(document["settings"]["test"], "mann_whitney");
    assert_eq!(document["pairs"][0]["first"], "fast");
    assert_eq!(document["pairs"][0]["a12"], 1.0);
    assert_eq!(document["pairs"][0]["verdict"], "better");
    let solver = &document["by_subject"][1];
    assert_eq!(solver["subject"], "solver");
    // Two of the 924 ways to split twelve values are this extreme.
    assert!((solver["pairs"][0]["p"].as_f64().unwrap() - 2.0 / 924.0).abs() < 1e-15);
}

#[test]
fn options_change_the_preset() {
    let document = json(&results(), &["--paper", "--alpha", "0.2", "--minimize"]);
    assert_eq!(document["settings"]["adjustment"], "benjamini_yekutieli");
    assert_eq!(document["settings"]["alpha"], 0.2);
    assert_eq!(document["techniques"][0]["name"], "Outer$Inner<T>");
    assert_eq!(document["techniques"][0]["wins"], 1);
}

#[test]
fn each_format_shows_names_as_typed() {
    for (format, expected) in [
        ("text", "fast   Outer$Inner<T>  1.000  large"),
        ("markdown", r"| fast  | Outer\$Inner\<T\> | 1.000 | large"),
        ("latex", r"fast & Outer\$Inner\textless{}T\textgreater{} & 1.000 & large"),
    ] {
        let (_, text) = compare(&results(), &["--format", format]);
        assert!(text.contains(expected), "{text}");
    }
    assert!(compare(&results(), &["--matrix"]).1.contains("1.00 +"));
}

#[test]
fn the_report_has_a_plot_for_each_subject() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html");
    assert_eq!(compare(&results(), &["--report", path.to_str().unwrap()]).0, 0);
    let page = std::fs::read_to_string(path).unwrap();
    assert_eq!(page.matches("<figure>").count(), 3);
    assert!(page.contains("Outer$Inner&lt;T&gt;"));
}

#[test]
fn a_column_for_each_technique_with_missing_values() {
    let table = "project;version;old;new\na;1;1,5;2\na;2;3;4\nb;1;NA;9\n";
    let arguments = ["--columns", "old,new,old", "--subject", "project", "--subject", "version"];
    let document = json(table, &arguments);
    assert_eq!(
        (&document["subjects"], &document["settings"]["test"]),
        (&3.into(), &"wilcoxon".into())
    );
    assert_eq!(document["techniques"][1]["median"], 2.25);
    assert!(document["notes"].to_string().contains("left out: 1 of `old`."));
}

#[test]
fn bad_tables_say_what_is_wrong() {
    let many: String = (0..201).map(|at| format!("t{at},1\n")).collect();
    for (rows, expected) in [
        ("a,1\nb,fast\n", "line 3, column 2 (value)"),
        ("a,1\na,2\n", "too few techniques: found 1"),
        (&many, "at most 200"),
    ] {
        let (status, message) = compare(&format!("technique,value\n{rows}"), &[]);
        assert!(status == 2 && message.contains(expected), "{message}");
        assert!(message.contains("results.csv"), "{message}");
    }
}

#[test]
fn the_direction_is_never_assumed() {
    let (status, message) = run(&results(), &[]);
    assert!(status == 2 && message.contains("--maximize") && message.contains("--minimize"));
    for (option, best) in
        [("--maximize", "fast"), ("--paper", "fast"), ("--minimize", "Outer$Inner<T>")]
    {
        let document: Value =
            serde_json::from_str(&run(&results(), &[option, "--json"]).1).unwrap();
        assert_eq!(document["techniques"][0]["name"], best);
    }
}

#[test]
fn a_column_that_varies_within_a_group_is_named_with_both_ways_on() {
    let table = "technique,run day,value\na,mon,1\na,mon,2\na,tue,3\nb,mon,4\nb,tue,6\n";
    let (status, message) = compare(table, &[]);
    assert_eq!(status, 2);
    for part in ["as `mon` and `tue`", "`--subject 'run day'`", "`--pool 'run day'`"] {
        assert!(message.contains(part), "{message}");
    }
    assert_eq!(json(table, &["--subject", "run day"])["subjects"], 2);
    assert_eq!(json(table, &["--pool", "run day"])["subjects"], 1);
    assert_eq!(json(&table.replace("run day", "Random seed"), &[])["subjects"], 1);
}
