//! Coverage as a table of pairs, or as a list with a line for each test.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};
use std::path::Path;

use super::{Coverage, CoverageBuilder};
use crate::text::{NOT_UTF8, Source, filled_lines};
use crate::{ReadError, Table};

/// Enough to hold any title and header.
const HEAD_BYTES: usize = 16 << 10;
/// Ten million units of one test.
const MAX_LINE_BYTES: u64 = 256 << 20;

/// `start` is the first part of `source`.
pub(super) fn read(start: &str, source: Source, path: &Path) -> Result<Coverage, ReadError> {
    let head = &start[..start.floor_char_boundary(HEAD_BYTES)];
    let is_header = |columns: &[&str; 2]| {
        Table::from_reader(Cursor::new(head.to_owned()), path, *columns).is_ok()
    };
    let coverage = match [["benchmark", "unit"], ["test", "unit"]].into_iter().find(is_header) {
        Some(columns) => table(source, path, columns)?,
        None if filled_lines(start).any(|line| line.contains('\t')) => list(source, path, '\t')?,
        None => list(source, path, ' ')?,
    };
    if coverage.units().is_empty() {
        let problem = "it names no covered unit; give a table with the columns `test` (or \
                       `benchmark`) and `unit`, or lines of a name and its units, separated by \
                       tabs or spaces";
        return Err(ReadError::io(path, io::Error::new(ErrorKind::InvalidData, problem)));
    }
    Ok(coverage)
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
        super::read(text, Box::new(Cursor::new(text.to_owned())), Path::new("coverage"))
    }

    #[test]
    fn tables_and_lists_say_the_same() {
        for text in [
            "a x y\nb  y\r\n\nc\na x\n",
            "# From the nightly run\na\tx\ty\rb\ty\rc",
            "benchmark,unit\na,x\nb,y\na,y\nc,\n",
            "Title\nUnit;Test\nx;a\ny;a\ny;b\n;c\n",
        ] {
            let coverage = read(text).unwrap();
            assert!(coverage.units().iter().eq(["x", "y"]), "{text}");
            let covered = ["a", "b", "c", "d"].map(|test| coverage.covered_by(test));
            assert_eq!(covered, [Some(&[0, 1][..]), Some(&[1]), Some(&[]), None], "{text}");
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
        let message = read("name,method\na,x\n").unwrap_err().to_string();
        assert!(message.contains("`test` (or `benchmark`) and `unit`"), "{message}");
    }
}
