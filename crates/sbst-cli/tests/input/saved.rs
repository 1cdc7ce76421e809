//! Every table gives the same result however it was saved.

use crate::{Folder, gzip, workbook};

const TESTS: &str = "test,cost\ncafé,1.5\nb,2.25\nc,0.5\n";
const COVERAGE: &str = "test,unit\ncafé,x\ncafé,y\nb,y\nc,z\n";

/// A call with `{}` for the file, the table, and its row of totals.
const CASES: [(&str, &str, &str); 9] = [
    ("select --tests {} --coverage coverage.csv", TESTS, "Total,4.25\n"),
    ("select --tests tests.csv --coverage {}", COVERAGE, ""),
    ("select --tests tests.csv --faults {}", "test,F,G\ncafé,1,0\nb,1,1\nc,0,1\n", "Total,2,2\n"),
    ("compare {} --maximize", "technique,value\ncafé,1.5\ncafé,2\nb,3\nb,4.5\n", "Total,11\n"),
    ("bench diff {} {}", "benchmark,value,unit\ncafé,1.5,µs\ncafé,2,µs\n", "Total,3.5\n"),
    (
        "bench order {}",
        "version,benchmark,value\nv1,café,1.5\nv1,b,2\nv2,café,3\nv2,b,2\n",
        "Total,,8.5\n",
    ),
    ("isa {} --minimize --folds 0", METADATA, "Total,21.5,21,12\n"),
    ("tune rank {}", "subject,branches\ncafé,10\nb,30.5\n", "Total,40.5\n"),
    (
        "tune replay {} --parameter size=1 --trials 8 --splits 1 --strategy grid",
        RUNS,
        "Total,,60.5\n",
    ),
];
const METADATA: &str = "instances,feature_1,feature_2,algo_1\n\
                        café,1.5,6,1\nb,2,1,2\nc,3,5,3\nd,4,2,1\ne,5,4,2\nf,6,3,3\n";
const RUNS: &str = "subject,size,score\ncafé,1,1.5\ncafé,1,2\ncafé,2,3\ncafé,2,4\n\
                    b,1,5\nb,1,5\nb,2,2\nb,2,8\nc,1,1\nc,1,2\nc,2,3\nc,2,4\n\
                    d,1,1\nd,1,2\nd,2,3\nd,2,4\ne,1,1\ne,1,2\ne,2,3\ne,2,4\n";

fn ways_to_save(table: &str, total: &str) -> [(&'static str, Vec<u8>); 6] {
    let (header, rows) = table.split_once('\n').unwrap();
    let header = header.to_uppercase().replace(',', " , ");
    let dressed = format!("Nightly run\n\n{header}\n{}{total},\n", rows.replacen('\n', "\n\n", 1));
    let german = dressed.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
    let tabs = format!("\u{feff}{}", dressed.replace(',', "\t"));
    [
        ("dressed.csv", dressed.clone().into()),
        ("bom.csv", format!("\u{feff}{table}").into()),
        // Windows-1252 has these letters where Unicode has them.
        ("german.csv", german.chars().map(|letter| u8::try_from(letter).unwrap()).collect()),
        ("unicode.txt", tabs.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("packed.csv.gz", gzip(table.as_bytes())),
        ("book.xlsx", workbook::of_rows(workbook::rows(&dressed).as_bytes(), 1, "")),
    ]
}

#[test]
fn every_table_reads_the_same_however_it_was_saved() {
    for (call, table, total) in CASES {
        let folder =
            Folder::with(&[("tests.csv", TESTS), ("coverage.csv", COVERAGE), ("clean.csv", table)]);
        let result = |name| {
            let printed = folder.run(&format!("{} --json", call.replace("{}", name)));
            let lines = printed.lines().filter(|line| !line.contains("\"seconds\""));
            lines.collect::<String>().replace(name, "")
        };
        let expected = result("clean.csv");
        for (name, content) in ways_to_save(table, total) {
            folder.write(name, content);
            assert_eq!(result(name), expected, "{call} on {name}");
        }
    }
}

#[test]
fn a_workbook_that_leaves_doubt_says_why() {
    let (folder, rows) = (Folder::with(&[]), workbook::rows(TESTS));
    let uncomputed = rows.replace("<v>2.25</v>", "<f>9/4</f>");
    let whole = workbook::of_rows(rows.as_bytes(), 1, "");
    for (content, cause) in [
        (workbook::of_rows(rows.as_bytes(), 2, ""), "the sheets `S1` and `S2` both have a table"),
        (
            workbook::of_rows(uncomputed.as_bytes(), 1, ""),
            "line 3, column 2 (cost): the formula has no result",
        ),
        (
            workbook::of_rows(rows.replacen("<c ", "<c><f>1</f></c><c ", 1).as_bytes(), 1, ""),
            "the formula has no result",
        ),
        (whole[..whole.len() / 2].to_vec(), "not a whole .xlsx workbook"),
    ] {
        folder.write("tests.xlsx", content);
        folder.run_after(":", "select --tests tests.xlsx").assert_refused(cause);
    }
}
