//! Tells the forms of coverage apart that are no report.

use std::io::Cursor;

use super::matrix::NAMES;
use crate::table::is_summary;
use crate::text::filled_lines;
use crate::{Column, Table};

/// Enough to hold any title, and the header of pairs.
const HEAD_BYTES: usize = 16 << 10;
const HEAD_LINES: usize = 200;
const LONGEST_NAME: usize = 32;
const UNITS: [&str; 2] = ["unit", "element"];
const SEPARATORS: [char; 3] = [',', ';', '\t'];

pub(super) enum Form {
    /// A table with these columns for the test and the unit.
    Pairs([&'static str; 2]),
    /// A matrix with this column of names.
    Matrix(&'static str),
    /// A matrix whose column of names has no header.
    Indexed(Column),
    /// Rows of 0 and 1 without a header that is known, which must not pass for a list.
    Headless,
    /// Lines of a name and its units, with this between them.
    List(char),
}

impl Form {
    /// `start` is the first part of a file.
    pub fn of(start: &str) -> Self {
        let head = &start[..start.floor_char_boundary(HEAD_BYTES)];
        let first = NAMES.into_iter().find(|name| is_first_column(start, name));
        // In a list, `name` is a likely unit, so it counts only as the first column.
        let tests = first.into_iter().chain(["benchmark", "test"]);
        let mut pairs = tests.flat_map(|test| UNITS.map(|unit| [test, unit]));
        let words = head.to_lowercase();
        let pairs = pairs.find(|&it| words.contains(it[1]) && peek(head, it).is_some());
        let separator =
            if filled_lines(start).any(|line| line.contains('\t')) { '\t' } else { ' ' };
        match (first, pairs) {
            // A matrix may have a unit that is called `element`.
            (Some(name), Some(_)) if has_only_truths(head, name) => Self::Matrix(name),
            (_, Some(columns)) => Self::Pairs(columns),
            (Some(name), None) => Self::Matrix(name),
            (None, None) => match index(start) {
                Some(column) => Self::Indexed(column),
                None if is_like_a_matrix(head, separator) => Self::Headless,
                None => Self::List(separator),
            },
        }
    }
}

fn peek<const N: usize>(text: &str, columns: [&str; N]) -> Option<(Table, [Column; N])> {
    Table::from_reader(Cursor::new(text.to_owned()), "", columns).ok()
}

/// Finding a header among the long lines of a list is slow, so their starts are looked at first.
fn first_cells(start: &str) -> impl Iterator<Item = &str> {
    let lines = start.lines().flat_map(|line| line.split('\r')).take(HEAD_LINES);
    let starts = lines.map(|line| &line[..line.floor_char_boundary(LONGEST_NAME)]);
    starts.filter_map(|line| Some(line.split_once(SEPARATORS)?.0.trim_matches(['"', ' '])))
}

fn is_first_column(start: &str, name: &str) -> bool {
    let may_be = |cell: &str| {
        cell.is_empty()
            || cell
                .get(..4)
                .is_some_and(|it| it.eq_ignore_ascii_case(&name[..4]) && cell.len() <= name.len())
    };
    let is_header = |(table, [column]): (Table, [Column; 1])| {
        let is_below_a_list = table.title().contains('\t');
        let mut columns = table.columns().map(|it| it.0);
        columns.next() == Some(column) && columns.next().is_some() && !is_below_a_list
    };
    first_cells(start).any(may_be) && peek(start, [name]).is_some_and(is_header)
}

fn index(start: &str) -> Option<Column> {
    let may_be = first_cells(start).any(|cell| matches!(cell, "" | "Unnamed: 0"));
    may_be.then(|| peek(start, []))??.0.index_of_names()
}

/// Whether the table has several columns besides the names, and only 0 and 1 in them.
fn has_only_truths(head: &str, name: &str) -> bool {
    let Some((mut table, [names])) = peek(head, [name]) else { return false };
    let others = table.columns().filter(|it| it.0 != names && !is_summary(it.1));
    let others: Vec<_> = others.map(|it| it.0).collect();
    while let Ok(Some(row)) = table.next_row() {
        let is_truth = |&it: &Column| matches!(row.number_or_truth(it), Ok(None | Some(0.0 | 1.0)));
        if !others.iter().all(is_truth) && !is_summary(row.get(names)) {
            return false;
        }
    }
    others.len() > 1
}

/// Whether the lines below the first have a name and then equally many truth values.
fn is_like_a_matrix(head: &str, separator: char) -> bool {
    let is_truth =
        |cell: &str| ["0", "1", "0.0", "1.0", "true", "false"].contains(&&*cell.to_lowercase());
    let whole = head.rsplit_once(['\n', '\r']).map_or(head, |it| it.0);
    let mut widths = filled_lines(whole).skip(1).map(|line| {
        let mut cells = line.split(separator).skip(1).map(str::trim).filter(|it| !it.is_empty());
        cells.try_fold(0, |width, cell| is_truth(cell).then_some(width + 1))
    });
    widths.next().is_some_and(|first| first > Some(1) && widths.all(|width| width == first))
}
