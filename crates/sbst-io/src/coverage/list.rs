//! Coverage as a list: each line has a test's name, and then its units.
//!
//! Any text splits into words, so a list is taken as one only if all its words are like names, and
//! its lines are not the rows of a table.

use std::path::Path;

use foldhash::HashSet;

use super::form::is_truth;
use super::plain::FORMS;
use super::{Coverage, CoverageBuilder};
use crate::ReadError;
use crate::error::excerpt;
use crate::table::any_number;
use crate::text::lines;

/// The start that decides on the separator.
const HEAD_BYTES: usize = 1 << 20;
/// So many lines are compared to see whether they are a table.
const HEAD_LINES: usize = 100;

pub(super) fn read(text: &str, path: &Path) -> Result<Coverage, ReadError> {
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    let has_tabs = entries(head).any(|(_, line)| line.trim().contains('\t'));
    let separator = if has_tabs { '\t' } else { ' ' };
    // Text that was pasted from a page has spaces that do not break.
    let is_pasted = !has_tabs && head.contains('\u{a0}');
    let text = if is_pasted { &text.replace('\u{a0}', " ") } else { text };
    if let Some(evidence) = table_evidence(text, separator) {
        let problem = format!("it is a table whose header is not known: {evidence}; {FORMS}");
        return Err(ReadError::invalid(path, problem));
    }
    let is_odd = |word: &&str| match has_tabs {
        // A requirement may be a whole sentence.
        true => !word.contains(' ') && !is_like_a_name(word),
        false => !is_like_a_name(word) || is_contraction(word),
    };
    let mut builder = CoverageBuilder::default();
    for (number, line) in entries(text) {
        let known = builder.coverage.units.len();
        let test = add_line(&mut builder, line.trim(), separator);
        let units = &builder.coverage.units;
        let mut new_units = (known..units.len()).map(|unit| &units[unit]);
        // Between tabs, a test may have any display name.
        let odd_test = Some(test).filter(|test| !has_tabs && is_odd(test));
        let problem = match odd_test.or_else(|| new_units.find(is_odd)) {
            Some(word) => format!("{} is not like the name of a test or a unit", excerpt(word)),
            None if line.starts_with('\t') => "the line has no name before its first tab".into(),
            None => continue,
        };
        return Err(ReadError::line(path, number, format!("{problem}; {FORMS}")));
    }
    Ok(builder.finish())
}

/// The lines that are neither empty nor comments, with their numbers.
fn entries(text: &str) -> impl Iterator<Item = (u64, &str)> {
    let is_entry = |line: &str| !line.is_empty() && !line.starts_with("# ");
    (1..).zip(lines(text)).filter(move |(_, line)| is_entry(line.trim()))
}

/// Returns the test's name.
fn add_line<'a>(builder: &mut CoverageBuilder, line: &'a str, separator: char) -> &'a str {
    let split = |text| str::split_once(text, separator).unwrap_or((text, ""));
    let (test, mut rest) = split(line);
    let CoverageBuilder { coverage, numbered, .. } = builder;
    let (covered, units) = coverage.entry(test.trim_end());
    while !rest.is_empty() {
        if let Some((unit, length)) = numbered.leading(rest.as_bytes(), separator as u8) {
            covered.push(unit);
            rest = &rest[length..];
        } else {
            let name;
            (name, rest) = split(rest);
            if !name.trim().is_empty() {
                covered.push(numbered.intern(units, name.trim()));
            }
        }
    }
    test.trim_end()
}

/// Prose, code, logs and tables with commas all have words that are not.
fn is_like_a_name(word: &str) -> bool {
    // Parameters, signatures and positions may hold any punctuation.
    let stem = word.split(['(', '[', '<', '{', ':']).next().unwrap_or(word);
    word.contains(char::is_alphanumeric)
        && !stem.contains([',', ';', '"', '|', '\t'])
        && !word.ends_with(['.', ',', ':', '%'])
}

/// Such as `it's`.
fn is_contraction(word: &str) -> bool {
    let is_letters = |part: &str| !part.is_empty() && part.chars().all(char::is_alphabetic);
    word.split_once(['\'', '’']).is_some_and(|(head, tail)| is_letters(head) && is_letters(tail))
}

/// What shows that the lines are the rows of a table, if anything does.
fn table_evidence(text: &str, separator: char) -> Option<&'static str> {
    let mut rows: Vec<Vec<&str>> = Vec::new();
    for (_, line) in entries(text).take(HEAD_LINES) {
        let is_cell = |cell: &&str| separator == '\t' || !cell.is_empty();
        rows.push(line.split(separator).map(str::trim).filter(is_cell).collect());
        // A header may lack the cell above the names, or have spaces in its cells.
        if rows.len() > 2 && rows[rows.len() - 1].len() != rows[1].len() {
            return None;
        }
    }
    let (first, body) = rows.split_first()?;
    let width = body.first()?.len();
    let is_even = first.len() == width;
    let is_numeric = |cell: &str| any_number(cell).is_some() || is_truth(cell);
    let is_titled = |column: usize| {
        !is_numeric(first[column]) && body.iter().all(|row| is_numeric(row[column]))
    };
    let has_counts = rows.iter().all(|row| row.last().is_some_and(|cell| is_numeric(cell)));
    let has_gap = |row: &Vec<&str>| row.array_windows().any(|[a, b]| a.is_empty() && !b.is_empty());

    if ["test", "benchmark"].iter().any(|name| first[0].eq_ignore_ascii_case(name)) && is_even {
        Some("its first line is a header, with no commas or tabs")
    } else if width > 2 && body.iter().all(|row| row[1..].iter().all(|cell| is_truth(cell))) {
        Some("its rows are of 0 and 1")
    } else if !is_even {
        None
    } else if body.len() > 1 && (1..width).any(is_titled) {
        Some("a column has a word above numbers")
    } else if body.iter().any(|row| has_repeat(row[1..].iter().copied())) {
        Some("a row has one value in two columns")
    } else if body.iter().any(has_gap) {
        Some("a row has an empty cell")
    } else if width > 2 && has_counts && has_repeat(rows.iter().map(|row| row[0])) {
        Some("several rows start with one name and end in a number")
    } else {
        None
    }
}

fn has_repeat<'a>(mut cells: impl Iterator<Item = &'a str>) -> bool {
    let mut seen = HashSet::default();
    cells.any(|cell| !cell.is_empty() && !seen.insert(cell))
}
