//! More harnesses, their other metrics, and the histories of other tools.

use std::fs;

use bench_prioritizer::detection::Verdict;
use bench_prioritizer::gate::Gate;
use bench_prioritizer::harness::Results;
use bench_prioritizer::{History, Store};

fn means(text: &str) -> Vec<String> {
    let rows = Results::parse(text, "results").unwrap().measurements().into_iter();
    rows.map(|row| format!("{} = {:?} {}", row.benchmark, row.value, row.unit)).collect()
}

#[test]
fn json_formats_are_told_by_their_keys() {
    assert_eq!(
        means(r#"[{"name":"start","unit":"ms","value":"120"}]"#),
        ["start = Some(120.0) ms"]
    );
    let dotnet = r#"{"Benchmarks":[{"FullName":"A.B","Statistics":{"OriginalValues":[1,3]},
        "Memory":{"BytesAllocatedPerOperation":24}},{"FullName":"A.C","Statistics":null}]}"#;
    assert_eq!(
        means(dotnet),
        ["A.B = Some(2.0) ns", "A.B [B/op] = Some(24.0) B/op", "A.C = None "]
    );
    let vitest = r#"{"files":[{"groups":[{"fullName":"a.ts > s","benchmarks":
        [{"name":"q","mean":0.125,"sd":0.002,"sampleCount":40}]}]}]}"#;
    assert_eq!(means(vitest), ["a.ts > s > q = Some(0.125) ms"]);
    let google = r#"{"benchmarks":[{"name":"C","real_time":2,"cpu_time":1,"hits":7,"rate":NaN}]}"#;
    assert_eq!(means(google), ["C = Some(2.0) ns", "C [hits] = Some(7.0) hits"]);
}

#[test]
fn catch2_s_table_has_long_names_and_must_be_whole() {
    let table = "\
benchmark name        samples       iterations    est run time
                      mean          low mean      high mean
                      std dev       low std dev   high std dev
---------------------------------------------------------------
sort a rather long
list 10                   100           200     2.4000 ms
                       1.5 us     1.4000 us     1.6000 us
                      3.00 ns       2.00 ns       4.00 ns
";
    assert_eq!(means(table), ["sort a rather long list 10 = Some(1500.0) ns"]);
    let cut = Results::parse(&table[..table.find("1.5 us").unwrap()], "log").unwrap_err();
    assert!(cut.to_string().contains("line 6"), "{cut}");
}

#[test]
fn jmh_s_table_has_prefixes_spaces_and_decimal_commas() {
    let table = "\
[info] Benchmark                 (text)  Mode  Cnt   Score   Error  Units
[info] S.a                          x y  avgt   25   8,750 ± 0,086  us/op
[info] S.a:gc.alloc.rate.norm       x y  avgt   25  24,001 ± 0,001   B/op
[info] S.a:gc.count                 x y  avgt   25     ≈ 0          counts
[info] S.b                          N/A  avgt        2,000          us/op
[success] Total time: 9 s
";
    let expected = [
        "S.a(text=x y) [avgt] = Some(8.75) us/op",
        "S.a(text=x y) [avgt] [B/op] = Some(24.0) B/op",
        "S.b [avgt] = Some(2.0) us/op",
    ];
    assert_eq!(means(table), expected);
    assert!(Results::parse(&table.replace("S.b ", "S.shifted "), "log").is_err());
}

#[test]
fn data_js_is_a_history_that_is_only_read() {
    let run = |id: &str, date: u32, value: u32| {
        let benches = format!(
            r#"{{"name":"B","value":{value},"unit":"ns/op\t 8 B/op"}},
            {{"name":"B - ns/op","value":{value},"unit":"ns/op"}},{{"name":"B - B/op","value":8,"unit":"B/op"}}"#
        );
        format!(r#"{{"commit":{{"id":"{id}"}},"date":{date},"tool":"go","benches":[{benches}]}}"#)
    };
    let runs = [run("b", 2, 5), run("a", 1, 4), run("b", 3, 6)].join(",");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.js");
    fs::write(&path, format!(r#"window.BENCHMARK_DATA = {{"entries":{{"Go":[{runs}]}}}};"#))
        .unwrap();
    let rows = "a,B,4,ns/op,,,\na,B [B/op],8,B/op,,,\nb,B,6,ns/op,,,\nb,B [B/op],8,B/op,,,\n";
    assert!(History::read(&path).unwrap().to_csv().ends_with(rows));
    assert!(Store::new(&path).record("c", &[]).unwrap_err().to_string().contains("import"));
}

#[test]
fn asv_s_results_are_a_history_in_both_of_its_formats() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("host")).unwrap();
    for (name, text) in [
        ("benchmarks.json", r#"{"s.track_n":{"unit":"objects"},"version":2}"#),
        ("host/machine.json", "{}"),
        (
            "host/z.json",
            r#"{"commit_hash":"z","date":1,"results":{"s.track_n":3,"s.time_x":null}}"#,
        ),
        (
            "host/a.json",
            r#"{"commit_hash":"a","date":2,"result_columns":["result","params"],
            "results":{"s.time_x":[[1,2,NaN,4],[["p","q"],["1","2"]]]}}"#,
        ),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let history = History::read(folder.path()).unwrap();
    assert!(history.versions().eq(["z", "a"]));
    let last = |name| history.series(name).last().map(|(_, row)| (row.value, row.unit)).unwrap();
    assert_eq!(last("s.track_n"), (Some(3.0), "objects".into()));
    assert_eq!([last("s.time_x(p, 2)").0, last("s.time_x(q, 1)").0], [Some(2.0), None]);
}

#[test]
fn a_suite_in_which_bigger_is_better_stays_so_and_may_have_any_dates() {
    let run = |at: u32| {
        let bench =
            format!(r#"{{"name":"hits","unit":"%","value":{}}}"#, 40 * (1 + at / 10) + at % 2);
        format!(
            r#"{{"commit":{{"id":"v{at}"}},"date":"2025-08-15","tool":"customBiggerIsBetter",
            "benches":[{bench}]}}"#
        )
    };
    let runs = Vec::from_iter((0..20).map(run)).join(",");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.json");
    fs::write(&path, format!(r#"{{"entries":{{"Cache":[{runs}]}}}}"#)).unwrap();
    let (gate, mut history) = (Gate::default(), History::read(&path).unwrap());
    let worse = Results::parse(r#"[{"name":"hits","unit":"%","value":20}]"#, "new").unwrap();
    assert_eq!(gate.record(&mut history, "v20", &worse).unwrap()[0].verdict, Verdict::Slower);
    let step = &gate.timeline(&history).unwrap().changes[0];
    assert_eq!((&*step.version, step.verdict), ("v10", Verdict::Faster));
}
