//! Finds the header and the separator.

use super::record::{Record, Split};
use crate::csv::unguarded;

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
const MAX_ROWS_ABOVE: usize = 50;

#[derive(Default)]
pub(super) struct Header {
    pub names: Vec<String>,
    pub separator: u8,
    pub line: u64,
    /// Where the header starts.
    pub start: usize,
    /// Where the first row starts, and on which line.
    pub body: (usize, u64),
}

impl Header {
    /// The first row that names the most of the `required` columns. With none required, the first
    /// with two names or more. `None` if there is no text.
    pub fn find(text: &str, is_all: bool, required: &[&str]) -> Option<Self> {
        let candidates = SEPARATORS.into_iter().flat_map(|separator| rows(text, is_all, separator));
        candidates.min_by_key(|header| {
            let missing = required.iter().filter(|name| header.positions(name).next().is_none());
            let named = header.names.iter().filter(|name| !name.is_empty()).count();
            let is_title = named < 2 && required.len() != 1;
            (missing.count(), is_title, header.line, std::cmp::Reverse(header.names.len()))
        })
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
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|&c| !c.is_whitespace() && c != '_' && c != '-')
        .flat_map(char::to_lowercase)
}

fn rows(text: &str, is_all: bool, separator: u8) -> Vec<Header> {
    let mut record = Record::default();
    let (mut at, mut line) = (0, 1);
    let mut rows = Vec::new();
    while at < text.len() && rows.len() <= MAX_ROWS_ABOVE {
        let Split::Done { next, lines } = record.split(text, at, separator, is_all) else { break };
        if record.cells(text).any(|cell| !cell.is_empty()) {
            let names = record.cells(text).map(unguarded).map(str::to_owned).collect();
            rows.push(Header { names, separator, line, start: at, body: (next, line + lines) });
        }
        (at, line) = (next, line + lines);
    }
    rows
}
