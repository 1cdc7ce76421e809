//! Tells by its header whether coverage is a table of pairs, a matrix, or neither.

use super::matrix::NAMES;
use crate::features::has_index_of_names;
use crate::table::{Header, any_number, is_missing, is_total, truth};

/// Enough to hold any title, and the start of a header.
const HEAD_BYTES: usize = 16 << 10;
const UNITS: [&str; 2] = ["unit", "element"];

pub(super) enum Form {
    /// A table with these columns for the test and the unit.
    Pairs([&'static str; 2]),
    /// A matrix with this column of names.
    Matrix(&'static str),
    /// A matrix whose first column has the names, and no header.
    Indexed,
    /// No header that is known, so at most a list.
    List,
}

impl Form {
    pub fn of(text: &str) -> Self {
        let rows = Header::candidates(text, HEAD_BYTES);
        let starts_with = |header: &Header, name| {
            let is_below_a_list =
                text[..header.start].lines().any(|line| line.trim().contains('\t'));
            header.position(name) == Some(0) && header.names.len() > 1 && !is_below_a_list
        };
        let find = |is_header: &dyn Fn(&Header, &'static str) -> bool| {
            NAMES.into_iter().find(|name| rows.iter().any(|row| is_header(row, name)))
        };
        let first = find(&starts_with);
        // In a list, `name` is a likely unit, so it counts only as the first column.
        let tests = first.into_iter().chain(["benchmark", "test"]);
        let mut pairs = tests.flat_map(|test| UNITS.map(|unit| [test, unit]));
        let has_both =
            |row: &Header, pair: &[&str; 2]| pair.iter().all(|n| row.position(n).is_some());

        // A matrix may have a unit that is called `element`, or its names in the last column.
        if let Some(name) = find(&|header, name| has_only_truths(header, name, &rows)) {
            Self::Matrix(name)
        } else if let Some(pair) = pairs.find(|pair| rows.iter().any(|row| has_both(row, pair))) {
            Self::Pairs(pair)
        } else if let Some(name) = first {
            Self::Matrix(name)
        } else if has_index_of_names(&rows) {
            Self::Indexed
        } else {
            Self::List
        }
    }
}

/// Whether `header` has the column `name` and several others, with only 0 and 1 below those.
fn has_only_truths(header: &Header, name: &str, rows: &[Header]) -> bool {
    let Some(names) = header.position(name) else { return false };
    let is_unit = |&column: &usize| column != names && !is_total(&header.names[column]);
    let first = usize::from(header.has_index());
    let units: Vec<_> = (first..header.names.len()).filter(is_unit).collect();
    let is_truths = |row: &Header| {
        let mut cells = units.iter().filter_map(|&column| row.names.get(column));
        row.names.iter().any(|cell| is_total(cell))
            || cells.all(|cell| is_missing(cell) || is_truth(cell))
    };
    let is_body = |row: &&Header| row.separator == header.separator && row.line > header.line;
    let is_whole = header.below(rows).is_some_and(|row| row.names.len() == header.names.len());
    units.len() > 1 && is_whole && rows.iter().filter(is_body).all(is_truths)
}

pub(super) fn is_truth(cell: &str) -> bool {
    matches!(truth(cell).or_else(|| any_number(cell)), Some(0.0 | 1.0))
}
