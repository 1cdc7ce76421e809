//! Coverage that is no report: a table of pairs, a matrix, or a list with a line for each test.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::form::Form;
use super::reports::invalid;
use super::{Coverage, CoverageBuilder, matrix};
use crate::text::{NOT_UTF8, Source, filled_lines};
use crate::{ReadError, Table};

/// Ten million units of one test.
const MAX_LINE_BYTES: u64 = 256 << 20;

const FORMS: &str = "give a table with the columns `test` (or `benchmark`) and `unit`, or with \
                     `test` and a column of 0 and 1 for each unit, or lines of a name and its units";

/// `start` is the first part of `source`.
pub(super) fn read(start: &str, source: Source, path: &Path) -> Result<Coverage, ReadError> {
    let refusal = |problem: &str| Err(invalid(path, &format!("{problem}; {FORMS}")));
    let coverage = match Form::of(start) {
        Form::Pairs(columns) => table(source, path, columns)?,
        Form::Matrix(name) => {
            let (table, [test]) = Table::from_reader(source, path, [name])?;
            matrix::read(table, test, FORMS)?.0
        }
        Form::Indexed(test) => {
            matrix::read(Table::from_reader(source, path, [])?.0, test, FORMS)?.0
        }
        Form::Headless => {
            return refusal(
                "its rows are of 0 and 1, but no header has `test` before a comma or a tab",
            );
        }
        Form::List(separator) => list(source, path, separator)?,
    };
    if coverage.units().is_empty() { refusal("it names no covered unit") } else { Ok(coverage) }
}

fn table(source: Source, path: &Path, columns: [&str; 2]) -> Result<Coverage, ReadError> {
    let (mut table, [test, unit]) = Table::from_reader(source, path, columns)?;
    let mut builder = CoverageBuilder::default();
    while let Some(row) = table.next_row()? {
        builder.add(row.text(test)?, Some(row.get(unit)).filter(|unit| !unit.is_empty()));
    }
    Ok(builder.finish())
}

fn list(source: Source, path: &Path, separator: char) -> Result<Coverage, ReadError> {
    let (mut source, mut bytes) = (BufReader::with_capacity(1 << 16, source), Vec::new());
    let mut builder = CoverageBuilder::default();
    for number in 1.. {
        bytes.clear();
        let mut line = source.by_ref().take(MAX_LINE_BYTES);
        match line.read_until(b'\n', &mut bytes).map_err(|cause| ReadError::io(path, cause))? {
            0 => break,
            _ if line.limit() == 0 => {
                return Err(ReadError::line(path, number, "the line is over the limit of 256 MiB"));
            }
            _ => {}
        }
        let text = str::from_utf8(&bytes).map_err(|_| ReadError::line(path, number, NOT_UTF8))?;
        for line in filled_lines(text).filter(|line| !line.starts_with("# ")) {
            add_line(&mut builder, line, separator);
        }
    }
    Ok(builder.finish())
}

fn add_line(builder: &mut CoverageBuilder, line: &str, separator: char) {
    let split = |text| str::split_once(text, separator).unwrap_or((text, ""));
    let (test, mut rest) = split(line);
    let CoverageBuilder(coverage, numbered) = builder;
    let (covered, units) = coverage.entry(test.trim_end());
    while !rest.is_empty() {
        if let Some((unit, length)) = numbered.leading(rest.as_bytes(), separator as u8) {
            covered.push(unit);
            rest = &rest[length..];
        } else {
            let name;
            (name, rest) = split(rest);
            let name = Some(name.trim()).filter(|name| !name.is_empty());
            covered.extend(name.map(|name| numbered.intern(units, name)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Coverage, ReadError> {
        super::read(text, Box::new(std::io::Cursor::new(text.to_owned())), Path::new("coverage"))
    }

    #[test]
    fn tables_and_lists_say_the_same() {
        for text in [
            "a x y\nb  y\r\n\nc\na x\n",
            "# From the nightly run\na\tx\ty\rb\ty\rc",
            "benchmark,unit\na,x\nb,y\na,y\nc,\n",
            "test,element\na,x\nb,y\na,y\nc,\n",
            "test\tx\ty\tz\na\t1\t1\t0\nb\t0\t1\t0\nc\t0\t0\t0\n",
            "Test Name;x;y\na;TRUE;yes\nb;no;1\nc;;\n",
            "\tx\ty\tAll\na\t1\t1\t2\nb\t0\t1\t1\nc\t0\t0\t0\nAll\t1\t2\t3\n",
            "Title\nUnit;Test\nx;a\ny;a\ny;b\n;c\n",
        ] {
            let coverage = read(text).unwrap();
            assert!(coverage.units().iter().eq(["x", "y"]), "{text}");
            let covered = ["a", "b", "c", "d"].map(|test| coverage.covered_by(test));
            assert_eq!(covered, [Some(&[0, 1][..]), Some(&[1]), Some(&[]), None], "{text}");
        }
    }

    #[test]
    fn a_unit_may_be_called_like_a_column() {
        for (text, units) in [
            ("test,x,element\na,1,0\nb,0,1\n", ["x", "element"]),
            ("a\tname\telement\nb\tname\n", ["name", "element"]),
            ("a\nb\tname\tx\n", ["name", "x"]),
            ("a f(int,name,int) x\n", ["f(int,name,int)", "x"]),
        ] {
            assert!(read(text).unwrap().units().iter().eq(units), "{text}");
        }
    }

    #[test]
    fn with_tabs_a_name_may_hold_spaces() {
        let coverage = read("sort (n = 5)\tf(int, int)\nidle loop\n").unwrap();
        assert!(coverage.tests().iter().eq(["sort (n = 5)", "idle loop"]));
        assert!(coverage.units().iter().eq(["f(int, int)"]));
    }

    #[test]
    fn a_table_with_other_columns_is_not_taken_for_a_list() {
        for text in [
            "case,method\na,x\n",
            "test\tfile\tline\na\tx.c\t1\n",
            "test\tline\na\t1\na\t2\n",
            "case\tx\ty\na\t1\t0\nb\t0\t1\n",
            "a 1 0 0\nb 0 1 1\n",
        ] {
            let message = read(text).unwrap_err().to_string();
            assert!(message.contains("`test` (or `benchmark`) and `unit`"), "{message}");
        }
        assert_eq!(read("a\t0\t1\ntest\t1\t2\nc\t1\n").unwrap().tests().len(), 3);
    }
}
