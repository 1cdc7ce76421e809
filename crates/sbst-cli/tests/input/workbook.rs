//! The smallest workbooks.

use crate::zip;

const ROOT: &str = r#"<Relationships><Relationship Id="w" Target="xl/workbook.xml"
    Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#;
const WORKSHEET: &str =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet";
/// Style 1 is a date.
const STYLES: &str =
    r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#;

/// A workbook of `sheets` sheets that all have these `<row>`s, and one shared string.
pub fn of_rows(rows: &[u8], sheets: usize, shared: &str) -> Vec<u8> {
    let list: String = (1..=sheets).map(|n| format!(r#"<sheet name="S{n}" r:id="s"/>"#)).collect();
    let book = format!("<workbook><sheets>{list}</sheets></workbook>");
    let links = format!(
        r#"<Relationships><Relationship Id="s" Type="{WORKSHEET}" Target="worksheets/s.xml"/></Relationships>"#
    );
    zip(&[
        ("_rels/.rels", ROOT.as_bytes()),
        ("xl/workbook.xml", book.as_bytes()),
        ("xl/_rels/workbook.xml.rels", links.as_bytes()),
        ("xl/styles.xml", STYLES.as_bytes()),
        ("xl/sharedStrings.xml", format!("<sst><si><t>{shared}</t></si></sst>").as_bytes()),
        (
            "xl/worksheets/s.xml",
            &[b"<worksheet><sheetData>", rows, b"</sheetData></worksheet>"].concat(),
        ),
    ])
}

/// The `<row>`s of a table that has no quotes.
pub fn rows(table: &str) -> String {
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(_) => format!("<c><v>{text}</v></c>"),
        Err(_) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let row = |line: &str| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>());
    table.lines().map(row).collect()
}
