//! The filled records of a text, with their places in it.

use std::cell::Cell;
use std::io::Cursor;
use std::ops::Range;

use csv::{Reader, ReaderBuilder, StringRecord};
use memchr::{memchr, memchr3};

use crate::csv::unguarded;
use crate::text::line_breaks;

/// All that empty rows consist of.
pub(super) const FILLING: [char; 8] = [' ', '\t', '\r', '\n', ',', ';', '"', '`'];

pub(super) struct Records<Text> {
    reader: Reader<Cursor<Text>>,
    parsed: StringRecord,
    /// A text without quotes is only cut at this separator, since parsing takes twice as long.
    cut_at: Option<u8>,
    cuts: Vec<Range<usize>>,
    /// Where in the text the reader began, and where the record starts and ends.
    origin: usize,
    pub start: usize,
    pub end: usize,
    /// A place and its line. Lines are counted only on demand.
    counted: Cell<(usize, u64)>,
}

impl<Text: AsRef<str> + AsRef<[u8]>> Records<Text> {
    /// The records from `origin` on.
    pub fn new(text: Text, origin: usize, separator: u8) -> Self {
        let has_quotes = memchr(b'"', &AsRef::<[u8]>::as_ref(&text)[origin..]).is_some();
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        let mut reader = builder.from_reader(Cursor::new(text));
        reader.get_mut().set_position(origin as u64);
        let (cut_at, (parsed, cuts)) = ((!has_quotes).then_some(separator), <_>::default());
        let counted = Cell::new((0, 1));
        Self { reader, parsed, cut_at, cuts, origin, start: origin, end: origin, counted }
    }

    /// Moves to the next record with any text, if there is one.
    #[inline]
    pub fn advance(&mut self) -> bool {
        while self.end < self.text().len() {
            let breaks = self.text()[self.end..].bytes().take_while(|byte| b"\r\n".contains(byte));
            self.start = self.end + breaks.count();
            self.end = match self.cut_at {
                Some(separator) => self.cut(separator),
                None => {
                    // Reading UTF-8 from memory cannot fail.
                    let _ = self.reader.read_record(&mut self.parsed);
                    self.origin + self.reader.position().byte() as usize
                }
            };
            // Backticks surround a block that was copied from Markdown.
            if self.cells().any(|cell| !cell.is_empty() && cell != "```") {
                return true;
            }
        }
        false
    }

    /// Cuts a line into cells, and returns its end.
    fn cut(&mut self, separator: u8) -> usize {
        let (text, mut cell): (&[u8], _) = (self.reader.get_ref().get_ref().as_ref(), self.start);
        self.cuts.clear();
        loop {
            let rest = &text[cell..];
            let edge = cell + memchr3(separator, b'\n', b'\r', rest).unwrap_or(rest.len());
            self.cuts.push(cell..edge);
            if text.get(edge) != Some(&separator) {
                return edge;
            }
            cell = edge + 1;
        }
    }

    pub fn text(&self) -> &str {
        self.reader.get_ref().get_ref().as_ref()
    }

    /// The line on which the record starts.
    pub fn line(&self) -> u64 {
        let (place, line) = self.counted.get();
        let line = line + line_breaks(&self.text().as_bytes()[place..self.start]);
        self.counted.set((self.start, line));
        line
    }

    /// Whether only empty rows follow.
    pub fn is_last(&self) -> bool {
        self.text()[self.end..].trim_start_matches(FILLING).is_empty()
    }

    pub fn width(&self) -> usize {
        self.parsed.len().max(self.cuts.len())
    }

    /// The cell without the space around it; empty past the end of the record.
    #[inline(always)]
    pub fn cell(&self, index: usize) -> &str {
        let cell = match self.cuts.get(index) {
            Some(cut) => &self.text()[cut.clone()],
            None => self.parsed.get(index).unwrap_or_default(),
        };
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
pub(super) fn check_quotes(text: &mut String, separator: u8) -> Option<usize> {
    let is_edge = |byte: Option<u8>| byte.is_none_or(|b| [separator, b'\r', b'\n'].contains(&b));
    let after_quote = |text: &str, at| Some(at + memchr(b'"', &text.as_bytes()[at..])? + 1);
    let mut at = 0;
    while let Some(inside) = after_quote(text, at) {
        at = inside;
        let start = text[..inside - 1].trim_end_matches(' ').len();
        if !is_edge(text[..start].bytes().next_back()) {
            continue;
        } else if start + 1 < inside {
            text.replace_range(start..inside, &format!("{:<1$}", '"', inside - start));
        }
        loop {
            let Some(next) = after_quote(text, at) else { return Some(start) };
            at = next;
            if !text[at..].starts_with('"') {
                break;
            }
            at += 1;
        }
        if !is_edge(text[at..].bytes().find(|&byte| byte != b' ')) {
            return Some(start);
        }
    }
    None
}
