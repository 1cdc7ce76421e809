//! Past a limit, a file is refused within a cap on memory and processor time.

use crate::{Folder, STUDY, gzip, workbook};

/// Every thread reserves address space, so their number is fixed.
const CAPS: &str = "ulimit -v 1000000; ulimit -t 20; export RAYON_NUM_THREADS=2";

/// A call for each reader of text, with `{}` for the file.
const READERS: [&str; 10] = [
    "anneal {}",
    "compare {} --maximize",
    "select --tests {}",
    "select --coverage {}",
    "select --coverage ok.txt --changed {}",
    "bench order {}",
    "bench diff {} {}",
    "tune rank {}",
    "tune rank subjects.csv --model {}",
    "tune run {} --trials 1 --dir state",
];

fn folder() -> Folder {
    Folder::with(&[("ok.txt", "a x\n"), ("subjects.csv", "subject,branches\na,1\n")])
}

#[test]
fn a_gzip_bomb_is_refused_by_every_reader() {
    let header = gzip(b"technique,subject,version,benchmark,value\n");
    // 20 GiB of lines that hold only spaces.
    let blanks = gzip(format!("{:4095}\n", "").repeat(1 << 10).as_bytes()).repeat(5 << 10);
    let folder = folder();
    folder.write("bomb", [header, blanks].concat());
    for call in READERS {
        folder.run_after(CAPS, &call.replace("{}", "bomb")).assert_refused("over the limit of");
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let folder = folder();
    std::fs::File::create(folder.path("huge")).unwrap().set_len(17 << 30).unwrap();
    for call in READERS {
        folder.run_after(CAPS, &call.replace("{}", "huge")).assert_refused("over the limit of");
    }
}

#[test]
fn a_small_workbook_cannot_fill_the_memory() {
    let folder = folder();
    let repeated = format!("<row>{}</row>", r#"<c t="s"><v>0</v></c>"#.repeat(10_000));
    let wide =
        r#"<row><c r="XFD1"><v>1</v></c></row>"#.to_owned() + &workbook::rows(&"1\n".repeat(9_000));
    for bomb in [
        workbook::of_rows(&vec![b' '; 65 << 20], 1, ""),
        workbook::of_rows(repeated.as_bytes(), 1, &"a".repeat(1 << 20)),
        workbook::of_rows(wide.as_bytes(), 1, ""),
    ] {
        folder.write("bomb.xlsx", bomb);
        folder.run_after(CAPS, "compare bomb.xlsx --maximize").assert_refused("200 times its size");
    }
}

#[test]
fn declared_sizes_long_rows_and_deep_nesting_are_refused() {
    const DEEP: usize = 300_000;
    let (open, close) = ("[".repeat(DEEP), "]".repeat(DEEP));
    let tune = "tune run {} --trials 1 --dir state";
    let folder = folder();
    for (call, text, cause) in [
        ("anneal {}", "p qubo 0 4000000000 0 0\n".into(), "4000000000 variables"),
        ("anneal {}", "p qubo 0 9 0 4000000000000\n".into(), "promises 4000000000000"),
        ("anneal {}", "4000000000 1\n1 2 1\n".into(), "4000000000 variables"),
        ("anneal {}", "9 4000000000000\n1 2 1\n".into(), "promises 4000000000000"),
        ("anneal {}", format!("{{\"variable_labels\": {open}"), "recursion limit"),
        (
            "bench diff {} {}",
            format!("[{{\"primaryMetric\": {{\"score\": {open}{close}}}}}]"),
            "recursion limit",
        ),
        ("bench diff {} {}", format!("{{\"a\": {open}{close}}}"), "no benchmark results"),
        ("select --coverage {}", format!("{{\"a\": {open}{close}}}"), "not coverage.py's"),
        ("select --coverage {}", format!("<report>{}", "<group>".repeat(DEEP)), "ends early"),
        ("select --tests {}", "<testsuite>".repeat(DEEP), "ends early"),
        ("select --tests {}", entity_bomb(), "entity"),
        (
            "tune rank subjects.csv --model {}",
            format!("{{\"model\": {open}{close}}}"),
            "not a whole",
        ),
        (tune, format!("a = {open}{close}\n{STUDY}"), "recurs"),
        (tune, format!("{}a = 1\n{STUDY}", "a.".repeat(DEEP)), "recurs"),
        (tune, format!("{STUDY}{}", "a = [1]\n".repeat(3 << 20)), "over the limit of 4 MiB"),
        (
            "compare {} --maximize",
            format!("technique,value\n\"{}", "a".repeat(17 << 20)),
            "limit of 16 MiB",
        ),
        (
            "compare {} --maximize",
            format!("technique,value\n{}", "a,".repeat(2 << 20)),
            "and the header 2",
        ),
        ("compare {} --maximize", "a,".repeat(1 << 20), "within its first MiB"),
    ] {
        folder.write("input", text);
        folder.run_after(CAPS, &call.replace("{}", "input")).assert_refused(cause);
    }
}

/// A name of ten billion letters, were entities expanded.
fn entity_bomb() -> String {
    let entity = |level| format!("<!ENTITY e{} '{}'>", level + 1, format!("&e{level};").repeat(10));
    let entities: String = (0..10).map(entity).collect();
    format!(
        "<!DOCTYPE a [<!ENTITY e0 'a'>{entities}]><testsuite><testcase name='&e10;' time='1'/></testsuite>"
    )
}
