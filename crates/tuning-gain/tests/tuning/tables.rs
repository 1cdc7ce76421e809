use tuning_gain::*;

use crate::{assert_refused, folder_with};

#[test]
fn numeric_columns_are_features_and_text_is_not() {
    let table = "Metrics\r\n\r\nFile;Class;Branches;tcc\r\na.java;A;12;0,5\r\nb.java;B;7;NaN\r\nc.java;'=C;1;\r\n";
    let folder = folder_with(&[
        ("good", table),
        ("typo", &table.replace("12", "l2")),
        ("twice", &table.replace(";B;", ";A;")),
    ]);
    let subjects = Subjects::read(folder.path().join("good")).unwrap();
    assert_eq!(subjects.names(), ["A", "B", "=C"]);
    assert_eq!(
        format!("{:?}", Vec::from_iter(subjects.features())),
        r#"[("Branches", [12.0, 7.0, 1.0]), ("tcc", [0.5, NaN, NaN])]"#
    );
    assert_eq!(subjects.size_feature(), Some("branches"));
    assert_refused(Subjects::read(folder.path().join("typo")), "line 4, column 3");
    assert_refused(
        Subjects::read(folder.path().join("twice")),
        "line 5, column 2 (Class): `A` is listed twice",
    );
}

#[test]
fn a_table_of_runs_gives_its_space_and_its_failures_are_no_scores() {
    let table =
        "class;rate;seconds;score\nA;0,5;60;10\nA;0,50;60;14\nA;1;60;12\nA;1;60;\nA;1;180;99\n";
    let folder = folder_with(&[("runs", table)]);
    let (path, layout) = (folder.path().join("runs"), RunsLayout::default());
    let defaults = [("rate".to_owned(), 0.5.into()), ("seconds".to_owned(), 60.into())];
    let space = layout.space(&path, &defaults, Some("seconds")).unwrap();
    assert_eq!(space.grid().unwrap().len(), 2);
    assert_eq!(layout.read(&path, &space).unwrap().tuning_gains().unwrap().1, [4.0]);
    assert_refused(Replay::new(&layout.read(&path, &space).unwrap()), "two runs for each of the 4");
    assert_refused(layout.clone().only("seconds", 5).read(&path, &space), "no run to use");
    assert_refused(
        layout.space(&path, &[("rate".to_owned(), 7.into())], None),
        "`7` is not one of [0.5, 1]",
    );
}

#[test]
fn a_filter_that_leaves_no_row_says_so() {
    let folder = folder_with(&[("runs.csv", "class,population,seconds,score\na,50,60,1\n")]);
    let layout = RunsLayout::default().only("seconds", 61);
    let defaults = [("population".into(), 50.into())];
    assert_refused(layout.space(folder.path().join("runs.csv"), &defaults, None), "no run to use");
}

#[test]
fn a_parameter_that_is_not_named_is_not_taken_for_more_seeds() {
    let rows =
        (0..16).map(|n| format!("c{},{},{},{n},{n}\n", n / 8, n / 4 % 2, ["on", "off"][n % 2]));
    let table = format!("subject,size,mode,seed,score\n{}", rows.collect::<String>());
    let folder = folder_with(&[("runs.csv", &table)]);
    let path = folder.path().join("runs.csv");
    let read = |layout: RunsLayout| {
        layout.read(&path, &layout.space(&path, &[("size".into(), 0.into())], None)?)
    };
    assert_refused(read(RunsLayout::default()), "differ in `mode`");
    assert!(read(RunsLayout::default().only("mode", "on")).is_ok());
    assert_eq!(
        read(RunsLayout::default().grouping(Grouping::default().pool(["mode"])))
            .unwrap()
            .subjects()
            .names(),
        ["c0", "c1"]
    );

    let features = Subjects::new(["c0", "c1"]).unwrap().feature("loc", [1.0, 2.0]).unwrap();
    let apart = read(RunsLayout::default().grouping(Grouping::default().subject(["mode"])))
        .unwrap()
        .with_features(&features)
        .unwrap();
    assert_eq!(apart.subjects().names(), ["c0 / on", "c0 / off", "c1 / on", "c1 / off"]);
    assert_eq!(apart.subjects().features().next().unwrap().1, [1.0, 1.0, 2.0, 2.0]);
}

#[test]
fn two_spellings_of_a_letter_are_one_subject() {
    let folder = folder_with(&[("runs.csv", "class,score\nCafe\u{301},1\nCaf\u{e9},3\n")]);
    let runs = RunsLayout::default().read(folder.path().join("runs.csv"), &crate::populations());
    let features = Subjects::new(["Caf\u{e9}"]).unwrap().feature("loc", [7.0]).unwrap();
    let runs = runs.unwrap().with_features(&features).unwrap();
    assert_eq!(runs.subjects().features().next().unwrap().1, [7.0]);
}

#[test]
fn runs_come_back_from_json_and_are_checked() {
    let space = Space::new([
        Parameter::values("kind", ["a", "b"], "a"),
        Parameter::real("rate", 0.1..=10.0, 1.0).log().when("kind", ["b"]),
        Parameter::values("seconds", [60, 600], 60).run_length(),
    ]);
    let classes = Subjects::new(["x", "y"]).unwrap().feature("loc", [3.0, f64::NAN]).unwrap();
    let mut runs = Runs::new(space.unwrap(), classes);
    let other = runs.space().configuration([("kind", "b".into()), ("rate", 0.3.into())]).unwrap();
    [Some(1.0), None, Some(4.0)].into_iter().for_each(|score| runs.add(1, &other, score).unwrap());

    let text = serde_json::to_string(&runs).unwrap();
    let back: Runs = serde_json::from_str(&text).unwrap();
    assert_eq!((back.space(), back.means(&other)[1]), (runs.space(), 2.5));
    assert_eq!(serde_json::to_string(&back).unwrap(), text);
    for (good, bad) in [("[1,{", "[2,{"), ("\"y\"", "\"x\""), ("0.3", "30.0")] {
        assert!(serde_json::from_str::<Runs>(&text.replace(good, bad)).is_err(), "{bad}");
    }
}
