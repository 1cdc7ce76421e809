//! Tables as people save them, and tables that are wrong.
#![cfg(feature = "read")]

use std::io::{Write, read_to_string};

use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sbst_io::{ReadError, Table, open_text};
use tempfile::NamedTempFile;

fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    file
}

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

fn read(content: impl AsRef<[u8]>) -> Result<Vec<(String, f64)>, ReadError> {
    let (mut table, [name, cost]) = Table::open(file(content), ["test_name", "cost"])?;
    let mut rows = Vec::new();
    while let Some(row) = table.next_row()? {
        rows.push((row.text(name)?.to_owned(), row.number(cost)?));
    }
    Ok(rows)
}

#[test]
fn every_way_of_saving_reads_the_same() {
    let clean = "test_name,cost\n\"café, crème\",1234.5\nb,-0.25\n";
    let saved: [Vec<u8>; _] = [
        clean.into(),
        clean.trim_end().into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{clean}").into(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [gzip(&clean.as_bytes()[..9]), gzip(&clean.as_bytes()[9..])].concat(),
        format!("Costs, by test\n\n# Exported today\n{clean},\n \n").into(),
        b"test_name;cost\r\ncaf\xe9, cr\xe8me;1\xa0234,5\r\nb;-0,25\r\n".into(),
        "test_name,cost\n\"café, crème\",1234.5\ntest_name,cost\nb,-0.25\n".into(),
        format!("```csv\n{clean}```\n").into(),
        format!("{clean}Total,1234.25\n,\n").into(),
        "cost;test_name\n1234,5;café, crème\n-0,25;b\n1.234;Summe:\n".into(),
        "sep=;\nCost ;Test Name;\n1.234,5;café, crème;\n;;\n-0,25;b;\n".into(),
        "test_name\tcost\ncafé, crème\t1\u{a0}234,5\nb\t−0,25\n".into(),
        "cost, test_name, note\n\"1,234.5\", \"café, crème\" , x\n-2.5e-1, b\n".into(),
    ];
    for content in saved {
        let expected = [("café, crème".to_owned(), 1234.5), ("b".to_owned(), -0.25)];
        assert_eq!(read(&content).unwrap(), expected, "{}", String::from_utf8_lossy(&content));
    }
}

#[test]
fn a_comma_before_three_digits_needs_evidence() {
    assert_eq!(read("test_name;cost\na;1,234\n").unwrap()[0].1, 1.234);
    assert_eq!(read("test_name\tcost\na\t1,234\nb\t0,500\n").unwrap()[0].1, 1.234);
    assert_eq!(read("test_name\tcost\na\t1,234,567\n").unwrap()[0].1, 1_234_567.0);
    assert_eq!(read("test_name\tcost\na\t1,234.5\nb\t1,300\n").unwrap()[1].1, 1_300.0);
}

#[test]
fn between_semicolons_a_point_before_three_digits_needs_evidence() {
    assert_eq!(read("test_name,cost\na,1.234\nb,7\n").unwrap()[0].1, 1.234);
    assert_eq!(read("test_name;cost\na;1.234\nb;0.5\n").unwrap()[0].1, 1.234);
    assert_eq!(read("test_name;cost\na;1.234,5\nb;1.300\n").unwrap()[1].1, 1_300.0);
    let message = read("test_name;cost\na;1.234\nb;7\n").unwrap_err().to_string();
    assert!(message.contains("the point in `1.234` could be"), "{message}");
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let cases = [
        ("a,1\r\n\r\n\"b\nc\",2\nd,fast\n", "line 6, column 2 (cost): `fast` is not a number"),
        ("a,NaN\n", "line 2, column 2 (cost): `NaN` is not a number"),
        ("a,--1\n", "`--1` is not a number"),
        ("a,1e999\n", "line 2, column 2 (cost): `1e999` is not finite"),
        ("a\n", "line 2, column 2 (cost): the cell is empty"),
        ("a,1,5\n", "line 2: the row has 3 cells and the header 2"),
        ("a,1\n\"b,2\nc,3\n", "line 3: a quote opens"),
        ("\"b,2\n\"c\",3\n", "line 2: a quote opens"),
        ("a,\"1,234\"\nb,7\n", "line 2, column 2 (cost): the comma in `1,234` could be"),
        ("a,1.234\nb,\"2,5\"\n", "line 3, column 2 (cost): `2,5` has `,`"),
    ];
    for (rows, expected) in cases {
        let message = read(format!("test_name,cost\n{rows}")).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn files_that_are_no_such_table_say_why() {
    let packed = gzip(&b"test_name,cost\na,1\n".repeat(10_000));
    let cases: [(&[u8], &str); _] = [
        (b"", "it is empty"),
        (b"Title\ntest_name;price\n", "line 2: no column is named `cost`; the header has `test"),
        (b"test_name,Cost,COST\n", "column 3 (COST): column 2 has the same name"),
        (b"test_name,cost\n,[s]\na,1\n", "the cell is empty; if the row has the units"),
        (b"\"test_name\" \"cost\"\n\"a\" 1\n", "separate cells with commas"),
        (b"test_name\tcost\n1\ta\t2\n", "if it has row names, as R writes them"),
        (b"test_name,cost\n#REF!,1\n", "(test_name): the formula has no result"),
        (b"PK\x03\x04\xff\0", "it is a zip archive"),
        (b"\xd0\xcf\x11\xe0\xa1", "an old or password-protected workbook"),
        (b"\x7fELF\0\n\xe9", "it is binary data"),
        (b"t\0e\0s\0t\0", "UTF-16 without a byte-order mark"),
        (b"a,1\ntest_name,cost\nb,2\n", "line 1: this row is like the data, but above the header"),
        (&packed[..packed.len() / 2], "was it cut short?"),
    ];
    for (content, expected) in cases {
        let message = read(content).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_legacy_encoding_is_read_wherever_it_first_shows() {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    let western = ["µs", "µs/op", "20 °C", "5 €", "Größe", "año", "naïve", "it’s", "a–b", "Åse"];
    let others =
        [("проверка входа", WINDOWS_1251), ("ログインのテスト", SHIFT_JIS), ("用户登录测试", GBK)];
    for (name, encoding) in western.map(|name| (name, WINDOWS_1252)).into_iter().chain(others) {
        for rows_above in [0, 70_000] {
            let text = format!("test_name,cost\n{}{name},2\n", "a,1\n".repeat(rows_above));
            assert_eq!(read(encoding.encode(&text).0).unwrap()[rows_above], (name.into(), 2.0));
        }
    }
}

fn names_with(last_rows: &str) -> Result<String, ReadError> {
    let rows = read(format!("test_name,cost,note\na,1.5\nb,2\nc,4\n{last_rows}"))?;
    Ok(rows.into_iter().map(|row| row.0).collect::<Vec<_>>().join(" "))
}

#[test]
fn a_last_row_that_is_labelled_as_a_total_and_has_the_sums_is_skipped() {
    for row in ["Grand Total,7.5", "sum,7.5", "TOTAL:,7.5,seconds", "Summe,7.51\n,,\n"] {
        assert_eq!(names_with(row).unwrap(), "a b c", "{row}");
    }
}

#[test]
fn any_other_row_that_sums_up_the_rest_is_an_error() {
    for (label, rest) in [
        ("All", "7.5"),
        ("Yhteensä", "7.5"),
        ("Total", "7.5\nMeasured in March,,"),
        ("Total", "7.5\nMean,2.5"),
        ("Average", "2.5"),
    ] {
        let message = names_with(&format!("{label},{rest}")).unwrap_err().to_string();
        assert!(message.contains(&format!("line 5: `{label}` sums up")), "{message}");
    }
}

#[test]
fn any_other_row_is_data() {
    for (rows, expected) in [
        ("All,2.5\n", "All"),
        ("Total,9\n", "Total"),
        ("mean,7\n", "mean"),
        ("d,7.51\n", "d"),
        ("Total,3\nd,1\n", "Total d"),
        ("a,7.5\n", "a"),
    ] {
        assert_eq!(names_with(rows).unwrap(), format!("a b c {expected}"));
    }
    assert_eq!(read("test_name,cost\na,1\nb,2\nc,3\n").unwrap().len(), 3);
}

#[test]
fn a_last_column_follows_the_rules_of_a_last_row() {
    let is_total = |name: &str, last: f64| {
        let text = format!("test,a,b,c,{name}\nx,1,2,4,7\ny,0.5,0,1,{last}\n");
        let (table, _) = Table::from_text(text, "table", ["test"])?;
        let columns: Vec<_> = table.columns().skip(1).map(|(column, _)| column).collect();
        table.has_total_column(&columns)
    };
    assert!(is_total("Total", 1.5).unwrap());
    assert!(!is_total("Total", 3.0).unwrap() && !is_total("All", 3.0).unwrap());
    let message = is_total("All", 1.5).unwrap_err().to_string();
    assert!(message.contains("column 5 (All): it has the sums"), "{message}");
}

#[test]
fn a_row_is_data_if_only_some_of_its_columns_add_up() {
    for (last, others) in [("sum", ""), ("Sum", ",c.java")] {
        let text = format!("test,a,b,file\nadd,1,1{others}\nmul,1,1{others}\n{last},2,9{others}\n");
        let (mut table, [_, a, b]) = Table::open(file(text), ["test", "a", "b"]).unwrap();
        let mut sum = 0.0;
        while let Some(row) = table.next_row().unwrap() {
            sum += row.number(a).unwrap() + row.number(b).unwrap();
        }
        assert_eq!(sum, 15.0);
    }
}

#[test]
fn an_unnamed_first_column_has_the_names_unless_it_numbers_the_rows() {
    let first = |text: &str| {
        let file = file(text);
        let (mut table, name) = Table::open_by_any(&file, "instance", &[]).ok()?;
        Some(table.next_row().unwrap().unwrap().get(name).to_owned())
    };
    assert_eq!(first(",a,b\n'=x,1,2\n").unwrap(), "=x");
    assert_eq!(first(",project,b\n0,x,2\n"), None);
}

/// XlsxWriter made it, with a title, a note, formulas, a total, and sheets that are hidden, empty
/// or only text.
#[test]
#[cfg(feature = "xlsx")]
fn a_workbook_reads_like_its_table() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/costs.xlsx");
    let (mut table, [name, cost, day]) = Table::open(path, ["test_name", "cost", "day"]).unwrap();
    let mut rows = Vec::new();
    while let Some(row) = table.next_row().unwrap() {
        let cost = row.number(cost).unwrap();
        rows.push(format!("{}|{}|{cost}|{}", row.line(), row.get(name), row.get(day)));
    }
    assert_eq!(rows, ["4|café, crème|1234.5|2026-03-09", "6|b|-0.25|"]);
    assert!(table.has_total_row());
}

#[test]
fn a_header_may_have_fifty_thousand_columns() {
    let names: String = (0..50_000).map(|number| format!("feature_{number},")).collect();
    let text = format!("{names}test_name,cost\n{}a,2\n", ",".repeat(50_000));
    assert_eq!(read(text).unwrap(), [("a".into(), 2.0)]);
}

#[test]
fn the_size_limit_counts_unpacked_bytes() {
    let packed = file(gzip(&[b'a'; 200_000]));
    let read_up_to = |limit| open_text(&packed, limit).map(|text| read_to_string(text).unwrap());
    assert_eq!(read_up_to(200_000).unwrap().len(), 200_000);
    assert!(read_up_to(199_999).unwrap_err().to_string().contains("limit of 199999 bytes"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn reads_what_the_csv_crate_writes(
        cells in prop::collection::vec("[a-cé€\",;\t\r\n ]{0,9}", 1..20),
        has_quotes: bool,
        separator in prop::sample::select(&b",;\t"[..]),
    ) {
        let plain = |cell: &String| cell.replace(['"', separator.into(), '\r', '\n'], "");
        let cells = if has_quotes { cells } else { cells.iter().map(plain).collect() };
        let cells = cells.iter().cycle().take(4_000);
        let mut builder = csv::WriterBuilder::new();
        builder.delimiter(separator).terminator(csv::Terminator::CRLF);
        let mut writer = builder.from_writer(Vec::new());
        writer.write_record(["a", "b"]).unwrap();
        cells.clone().for_each(|cell| writer.write_record(["row", cell]).unwrap());

        let source = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let (mut table, [_, b]) = Table::from_text(source, "test", ["a", "b"]).unwrap();
        for cell in cells {
            prop_assert_eq!(table.next_row().unwrap().unwrap().get(b), cell.trim());
        }
        prop_assert!(table.next_row().unwrap().is_none());
    }
}

#[test]
fn only_the_cells_that_need_it_are_quoted_with_either_separator() {
    let mut table = sbst_io::Csv::new(["plain", "a;b", "say \"x\""]);
    table.row(["=1,2", "'=3", "-4"]).row([""]);
    let commas = "plain,\"a;b\",\"say \"\"x\"\"\"\n\"'=1,2\",''=3,-4\n\"\"\n";
    assert_eq!(table.text(), commas);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.tsv");
    table.write(&path).unwrap();
    let tabs = "plain\t\"a;b\"\t\"say \"\"x\"\"\"\n\"'=1,2\"\t''=3\t-4\n\"\"\n";
    assert_eq!(std::fs::read_to_string(path).unwrap(), tabs);
}
