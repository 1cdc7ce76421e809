//! Reading, storing and renaming.

use std::fs;

use bench_prioritizer::{History, Measurement, Store};
use tempfile::TempDir;

fn store_with(text: &str) -> (Store, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path().join("history.csv"));
    fs::write(store.path(), text).unwrap();
    (store, folder)
}

fn text(store: &Store) -> String {
    fs::read_to_string(store.path()).unwrap()
}

fn time(benchmark: &str, value: f64) -> Measurement {
    Measurement::new(benchmark, value, "ns")
}

#[test]
fn a_new_version_only_adds_lines_and_a_repeat_adds_none() {
    let (store, _folder) = store_with("");
    store.record("v1", &[time("b", 2.0), time("a", 1.5e-9)]).unwrap();
    let first = text(&store);
    assert_eq!(
        first,
        "# sbst benchmark history format 1\nversion,benchmark,value,unit,error,change,seconds\n\
         v1,a,1.5e-9,ns,,,\nv1,b,2,ns,,,\n"
    );
    for _ in 0..2 {
        store.record("v2", &[time("b", 100.0)]).unwrap();
        assert_eq!(text(&store), first.clone() + "v2,b,100,ns,,,\n");
    }
    let history = store.record("v1", &[time("b", 3.0), time("c", 4.0)]).unwrap();
    assert!(history.versions().eq(["v1", "v2"]));
    assert!(history.measurements("v1").eq([time("a", 1.5e-9), time("b", 3.0), time("c", 4.0)]));
}

#[test]
fn odd_names_and_missing_numbers_survive_the_file_and_serde() {
    let names = ["'=quoted", "'plain", "=1+1", "a,\"b\";\nc", "µ"];
    let mut measurements = names.map(|name| Measurement::new(name, 0.1 + 0.2, "@unit"));
    measurements[1] = Measurement { value: None, seconds: Some(2.5), ..measurements[1].clone() };
    measurements[3].error = Some(0.0);
    let (store, _folder) = store_with("");
    store.record("-rc", &measurements).unwrap();
    assert!(text(&store).contains("\n'-rc,'=1+1,"));

    let json = serde_json::to_string(&store.load().unwrap()).unwrap();
    assert!(serde_json::from_str::<History>(&json).unwrap().measurements("-rc").eq(measurements));
}

#[test]
fn writers_at_the_same_time_lose_nothing() {
    let (store, _folder) = store_with("");
    std::thread::scope(|scope| {
        for writer in ["a", "b", "c", "d"] {
            let store = &store;
            scope.spawn(move || {
                for version in 0..10 {
                    store.record(&version.to_string(), &[time(writer, 1.0)]).unwrap();
                    assert_eq!(store.load().unwrap().series(writer).count(), version + 1);
                }
            });
        }
    });
    assert_eq!(text(&store).lines().count(), 2 + 40);
}

#[test]
fn a_renamed_benchmark_keeps_its_past() {
    let (store, _folder) = store_with("version,benchmark,value\n1,old,1\n1,other,5\n2,new,2\n");
    for _ in 0..2 {
        let history = store.update(|history| history.rename("old", "new")).unwrap();
        assert!(history.series("new").map(|(_, m)| m.value).eq([Some(1.0), Some(2.0)]));
        assert!(history.benchmarks().all(|name| name != "old"));
    }
    let refusal = |old, new| store.update(|history| history.rename(old, new)).unwrap_err();
    assert!(refusal("other", "new").to_string().contains("version `1` has results for both"));
    assert!(refusal("x", "y").to_string().contains("has neither"));
}

#[test]
fn a_refused_update_leaves_the_file_alone() {
    let header = "version,benchmark,value";
    let cases = [
        (format!("{header},host\n1,a,1,x\n"), time("a", 1.0), "its column `host`"),
        (format!("Notes\n{header}\n1,a,1\n"), time("a", 1.0), "the text above its header"),
        (format!("{header}\n1,a,1\n1,a,2\n"), time("a", 1.0), "rows that repeat"),
        (
            format!("# sbst benchmark history format 3\n{header}\n"),
            time("a", 1.0),
            "a newer release",
        ),
        (format!("{header}\n1,a,x\n"), time("a", 1.0), "line 2, column 3 (value)"),
        (format!("{header}\n"), time("a", f64::INFINITY), "infinite"),
        (format!("{header}\n"), time(" ", 1.0), "a name is empty"),
    ];
    for (before, measurement, expected) in cases {
        let (store, _folder) = store_with(&before);
        let message = store.record("2", &[measurement]).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
        assert_eq!(text(&store), before);
    }
}

#[test]
fn the_last_of_repeated_rows_counts_unless_they_measure_different_things() {
    let rows = "version,benchmark,value,unit\n1,a,1,ns\n2,a,2,ns\n1,a,3,ns\n";
    let (store, _folder) = store_with(rows);
    let history = store.load().unwrap();
    assert!(history.series("a").eq([("1", time("a", 3.0)), ("2", time("a", 2.0))]));
    assert_eq!(history.repeated_rows(), 1);

    let (store, _folder) = store_with(&format!("{rows}2,a,5,ops/s\n"));
    let message = store.load().unwrap_err().to_string();
    assert!(message.contains("line 5, column 2 (benchmark): this version has"), "{message}");
}

#[test]
fn a_table_sorted_by_benchmark_is_read_unless_it_hides_the_order_of_versions() {
    let read = |rows| {
        let (store, _folder) = store_with(&format!("version,benchmark,value\n{rows}"));
        store.load()
    };
    assert!(read("1,a,1\n2,a,1\n2,b,1\n3,b,1\n").unwrap().versions().eq(["1", "2", "3"]));
    let message = read("2,a,1\n3,a,1\n1,b,1\n2,b,1\n").unwrap_err().to_string();
    assert!(message.contains("line 5, column 1 (version): other benchmarks"), "{message}");
}

/// Never change the file: users have histories in this format.
#[test]
fn format_2_stays_readable() {
    let (store, _folder) = store_with(include_str!("../data/history-format-2.csv"));
    let mut history = store.load().unwrap();
    assert_eq!(history.to_csv(), text(&store));
    let owed = bench_prioritizer::gate::Gate::default().accept(&mut history, &[]);
    assert_eq!(owed.unwrap(), ["reach"]);
}

#[test]
fn format_1_stays_readable() {
    let (store, _folder) = store_with(include_str!("../data/history-format-1.csv"));
    let (before, history) = (text(&store), store.load().unwrap());
    let sort = Measurement {
        error: Some(0.01),
        change: Some(21.0),
        seconds: Some(29.9),
        ..Measurement::new(r#"a.B.sort(n=10, s="x,y") [thrpt]"#, 2.0, "ops/ms")
    };
    let skipped = Measurement { benchmark: "=sum".into(), ..Measurement::default() };
    assert!(history.measurements("1.1").eq([skipped, sort]));
    assert_eq!(history.to_csv(), before);
}
