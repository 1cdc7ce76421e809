//! Finds the header and the separator.

use std::cmp::Reverse;

use unicode_normalization::UnicodeNormalization;

use super::any_number;
use super::records::{Records, check_quotes};

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
const MAX_ROWS_ABOVE: usize = 50;

/// One of the first rows of a text, as one of the separators splits it.
#[derive(Clone)]
pub(crate) struct Header {
    pub names: Vec<String>,
    pub separator: u8,
    pub line: u64,
    /// Where the row starts and ends in the text.
    pub start: usize,
    pub end: usize,
}

impl Header {
    /// The rows that may be the header, among those that start in the first `bytes`.
    pub fn candidates(text: &str, bytes: usize) -> Vec<Self> {
        let mut rows = Vec::new();
        let head = &text[..text.floor_char_boundary(bytes)];
        // Commas also stand for a table of one column.
        for separator in SEPARATORS.into_iter().filter(|&s| s == b',' || head.contains(s as char)) {
            let mut head = head.to_owned();
            let bad_quote = check_quotes(&mut head, separator).unwrap_or(usize::MAX);
            let (mut records, most) =
                (Records::new(head, 0, separator), rows.len() + MAX_ROWS_ABOVE);
            while rows.len() <= most && records.advance() && records.end <= bad_quote {
                let (names, line) = (records.cells().map(str::to_owned).collect(), records.line());
                rows.push(Self { names, separator, line, start: records.start, end: records.end });
            }
        }
        rows
    }

    /// The first row that names the most of the `required` columns. With none required, the first
    /// with two names or more.
    pub fn best<'a>(candidates: &'a [Self], required: &[&str]) -> Option<&'a Self> {
        candidates.iter().min_by_key(|header| {
            let missing = required.iter().filter(|name| header.position(name).is_none());
            let named = header.names.iter().filter(|name| !name.is_empty()).count();
            let is_title = named < 2 && required.len() != 1;
            (missing.count(), is_title, header.line, Reverse(header.names.len()))
        })
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions(name).next()
    }

    /// The columns of this name: those spelled just so, or else those that differ only in case,
    /// spaces, hyphens and underscores.
    pub fn positions(&self, name: &str) -> impl Iterator<Item = usize> {
        let has_exact = self.names.iter().any(|own| own == name);
        (0..self.names.len()).filter(move |&index| {
            let own = &self.names[index];
            if has_exact { own == name } else { letters(own).eq(letters(name)) }
        })
    }

    /// The row right above, if it has text and numbers where the row below has them, as after
    /// sorting a file with its header.
    pub fn data_above<'a>(&self, candidates: &'a [Self]) -> Option<&'a Self> {
        let is_above = |row: &&Self| row.separator == self.separator && row.line + 1 == self.line;
        let (above, below) = (candidates.iter().find(is_above)?, self.below(candidates)?);
        let kind = |cell: &String| (cell.is_empty(), any_number(cell).is_some());
        let is_alike = above.names.iter().map(kind).eq(below.names.iter().map(kind));
        let is_title = above.names.iter().filter(|cell| !cell.is_empty()).count() < 2;
        (is_alike && !is_title && !above.names[0].starts_with('#')).then_some(above)
    }

    /// The first row of data.
    pub fn below<'a>(&self, candidates: &'a [Self]) -> Option<&'a Self> {
        candidates.iter().find(|row| row.separator == self.separator && row.line > self.line)
    }

    /// Whether the first column has no name, as pandas and R write their index.
    pub fn has_index(&self) -> bool {
        matches!(self.names[0].as_str(), "" | "Unnamed: 0")
    }
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    let is_letter = |&c: &char| !c.is_whitespace() && c != '_' && c != '-';
    name.nfc().filter(is_letter).flat_map(char::to_lowercase)
}
