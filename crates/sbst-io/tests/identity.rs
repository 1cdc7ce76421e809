//! When two names, or two rows, are the same thing.
#![cfg(feature = "read")]

use sbst_io::{Names, Repetitions, Table};

const COMPOSED: &str = "caf\u{e9}";
const DECOMPOSED: &str = "cafe\u{301}";

#[test]
fn both_spellings_of_a_letter_are_one_name_and_the_first_is_kept() {
    for [first, second] in [[COMPOSED, DECOMPOSED], [DECOMPOSED, COMPOSED]] {
        let mut names = Names::from_iter(["a", first, "b"]);
        assert_eq!((names.find(second), names.intern(second)), (Some(1), 1));
        assert!(names.iter().eq(["a", first, "b"]));
    }
}

#[test]
fn stored_names_keep_their_numbers() {
    let names: Names =
        serde_json::from_value([COMPOSED, DECOMPOSED, "b"].as_slice().into()).unwrap();
    assert_eq!([COMPOSED, DECOMPOSED, "b"].map(|name| names.find(name)), [0, 1, 2].map(Some));
}

#[test]
fn names_that_differ_in_case_or_odd_spaces_stay_apart_and_are_found() {
    let names = Names::from_iter(["a b", "ab2", "A B", "a\u{a0}b", "x", "x\u{200b}"]);
    assert_eq!(names.lookalikes(), [["a b", "A B"], ["a b", "a\u{a0}b"], ["x", "x\u{200b}"]]);
}

/// Whether the column is a factor. Its cells go to two groups in turn.
fn is_factor(name: &str, cells: &str) -> bool {
    let rows = cells.split(' ').enumerate().map(|(row, cell)| format!("g{},{cell}\n", row % 2));
    let text = format!("group,{name}\n{}", rows.collect::<String>());
    let (mut table, [group]) = Table::from_text(text, "runs", ["group"]).unwrap();
    let mut repetitions = Repetitions::new(&table, &[group]);
    while let Some(row) = table.next_row().unwrap() {
        repetitions.add(row, [row.get(group)]);
    }
    repetitions.factors().next().is_some()
}

#[test]
fn a_column_that_varies_within_a_group_is_ambiguous_whatever_the_counts() {
    for (name, cells) in [
        ("metric", "lines lines time time"),
        ("metric", "lines lines lines lines lines lines time"),
        ("day", "mon mon tue tue wed"),
        ("budget", "60 60 600 600 600"),
        ("max_iteration", "1 1 2 2"),
        ("rate", "0.1 0.1 0.5 0.5"),
        ("runtime", "jdk8 jdk8 jdk21 jdk21"),
        ("duration", "60 60 600 600"),
        ("size", "1 2 4 8 16 32 64 128 256 512"),
        ("id", "p p q q"),
        ("", "x x y y"),
    ] {
        assert!(is_factor(name, cells), "{name}: {cells}");
    }
}

#[test]
fn seeds_outcomes_and_what_a_group_shares_are_harmless() {
    for (name, cells) in [
        ("randomSeed", "7 7 9 9"),
        ("run_id", "a a b b"),
        ("status", "ok ok timeout ok"),
        ("wall", "1.25 3.5 1.75 2.125"),
        ("id", "1 2 3 4"),
        ("coverage", "1 1 0.5 1"),
        ("timestamp", "10:01 10:02 10:03 10:04"),
        ("seed,max_rss", "1,70 1,81 2,64 2,99 3,75 3,66 4,90 4,83"),
        ("family", "x y x y"),
    ] {
        assert!(!is_factor(name, cells), "{name}: {cells}");
    }
}

#[test]
fn a_hundred_values_are_a_setting_only_if_they_all_come_again() {
    let cells =
        |cell: fn(usize) -> usize| Vec::from_iter((0..400).map(|row| cell(row).to_string()));
    assert!(is_factor("problem", &cells(|row| row / 4).join(" ")));
    assert!(!is_factor(
        "generations",
        &cells(|row| 1_000 / (1 + row % 7) + row * row / 900).join(" ")
    ));
}
