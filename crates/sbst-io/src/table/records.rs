//! The filled records of a text, which the `csv` crate splits, with their places in it.

use std::cell::Cell;
use std::io::Cursor;

use csv::{Reader, ReaderBuilder, StringRecord};
use memchr::memchr;

use crate::csv::unguarded;
use crate::text::line_breaks;

pub(super) struct Records<Text> {
    reader: Reader<Cursor<Text>>,
    record: StringRecord,
    /// Where in the text the reader began, and where the record starts and ends.
    origin: usize,
    pub start: usize,
    pub end: usize,
    /// A place and its line. Lines are counted only on demand.
    counted: Cell<(usize, u64)>,
}

impl<Text: AsRef<[u8]>> Records<Text> {
    /// The records from `origin` on. The text must be UTF-8.
    pub fn new(text: Text, origin: usize, separator: u8) -> Self {
        let mut source = Cursor::new(text);
        source.set_position(origin as u64);
        let mut builder = ReaderBuilder::new();
        let reader = builder.delimiter(separator).has_headers(false).flexible(true);
        let (reader, record) = (reader.from_reader(source), StringRecord::new());
        Self { reader, record, origin, start: origin, end: origin, counted: Cell::new((0, 1)) }
    }

    /// Moves to the next record with any text, if there is one.
    #[inline]
    pub fn advance(&mut self) -> bool {
        // Reading UTF-8 from memory cannot fail.
        while self.reader.read_record(&mut self.record).unwrap_or(false) {
            (self.start, self.end) =
                (self.end, self.origin + self.reader.position().byte() as usize);
            // Backticks surround a block that was copied from Markdown.
            if self.cells().any(|cell| !cell.is_empty() && cell != "```") {
                return true;
            }
        }
        false
    }

    pub fn text(&self) -> &[u8] {
        self.reader.get_ref().get_ref().as_ref()
    }

    /// The line on which the record starts.
    pub fn line(&self) -> u64 {
        let breaks = self.text()[self.start..].iter().take_while(|byte| b"\r\n".contains(byte));
        let (start, (place, line)) = (self.start + breaks.count(), self.counted.get());
        let line = line + line_breaks(&self.text()[place..start]);
        self.counted.set((start, line));
        line
    }

    /// Whether only empty rows follow.
    #[inline]
    pub fn is_last(&self) -> bool {
        self.text()[self.end..].iter().all(|byte| b" \t\r\n,;\"`".contains(byte))
    }

    pub fn width(&self) -> usize {
        self.record.len()
    }

    /// The cell without the space around it; empty past the end of the record.
    #[inline]
    pub fn cell(&self, index: usize) -> &str {
        let cell = self.record.get(index).unwrap_or_default();
        match cell.as_bytes() {
            [b'('..=b'~', .., b'!'..=b'~'] | [b'('..=b'~'] => cell,
            _ => unguarded(cell.trim()),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|index| self.cell(index))
    }
}

/// Finds the first quote that opens a cell and does not close at a cell's end, which the `csv`
/// crate would take for one long cell. It also misses a quote after a space, so in the text above
/// that place, the two change places.
pub(super) fn check_quotes(text: &mut [u8], separator: u8) -> Option<usize> {
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|b| [separator, b'\r', b'\n'].contains(b));
    let mut at = 0;
    while let Some(offset) = memchr(b'"', &text[at..]) {
        let open = at + offset;
        let start = open - text[..open].iter().rev().take_while(|&&byte| byte == b' ').count();
        at = open + 1;
        if !is_edge(text[..start].last()) {
            continue;
        }
        text.swap(start, open);
        loop {
            let Some(offset) = memchr(b'"', &text[at..]) else { return Some(start) };
            at += offset + 1;
            if text.get(at) != Some(&b'"') {
                break;
            }
            at += 1;
        }
        if !is_edge(text[at..].iter().find(|&&byte| byte != b' ')) {
            return Some(start);
        }
    }
    None
}
