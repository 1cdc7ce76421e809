mod header;
mod number;
mod record;
mod row;
mod total;

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use self::header::Header;
use self::number::DecimalMark;
use self::record::{Record, Split};
pub use self::row::Row;
use self::total::Totals;
pub(crate) use self::total::is_summary;
use crate::error::excerpt;
use crate::text::{NOT_UTF8, line_breaks};
use crate::{ReadError, open_text};

const CHUNK_BYTES: usize = 256 << 10;
/// The header ends within this many bytes.
const HEAD_BYTES: usize = 1 << 20;

/// Stands for a workbook's formula that was never computed, which must not pass for data.
pub(crate) const NO_RESULT: &str = "#NO STORED RESULT!";
const FORMULA: &str =
    "the formula has no result; mend it, or open the file in a spreadsheet and save it";

/// A table of text, read one row at a time in constant memory.
///
/// The separator is a comma, a semicolon or a tab. Rows above the header, empty rows and the space
/// around cells are skipped, and so is a last row of totals. A row may leave out cells at its end,
/// but may not have too many.
pub struct Table {
    path: PathBuf,
    source: Box<dyn Read + Send>,
    /// Bytes that are read but are not text yet, such as half a character.
    undecoded: Vec<u8>,
    text: String,
    is_all_read: bool,
    /// Where the next record starts in `text`, and on which line of the file.
    next: (usize, u64),
    title: String,
    header: Header,
    record: Record,
    decimal_mark: DecimalMark,
    totals: Totals,
}

/// A column of a [`Table`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Column(usize);

impl Table {
    /// The largest table that is read: 16 GiB, unpacked.
    pub const MAX_BYTES: u64 = 16 << 30;
    /// The longest row that is read: 16 MiB.
    pub const MAX_ROW_BYTES: usize = 16 << 20;

    /// Opens the table in a file, as [`open_text`] does, and finds the `required` columns.
    ///
    /// The header is the first row that names them all, whatever their case and spacing.
    pub fn open<const N: usize>(
        path: impl AsRef<Path>,
        required: [&str; N],
    ) -> Result<(Self, [Column; N]), ReadError> {
        Self::from_reader(open_text(&path, Self::MAX_BYTES)?, path, required)
    }

    /// As [`Table::open`], from a stream of UTF-8. Errors call it `path`.
    pub fn from_reader<const N: usize>(
        source: impl Read + Send + 'static,
        path: impl AsRef<Path>,
        required: [&str; N],
    ) -> Result<(Self, [Column; N]), ReadError> {
        let mut table = Self {
            path: path.as_ref().to_owned(),
            source: Box::new(source),
            undecoded: Vec::new(),
            text: String::new(),
            is_all_read: false,
            next: (0, 1),
            title: String::new(),
            header: Header::default(),
            record: Record::default(),
            decimal_mark: DecimalMark::default(),
            totals: Totals::default(),
        };
        while !table.is_all_read && table.text.len() < HEAD_BYTES {
            table.read_more()?;
        }
        table.header =
            Header::find(&table.text, table.is_all_read, &required).ok_or_else(|| {
                let problem = match table.is_all_read {
                    true if table.text.trim().is_empty() => "it is empty",
                    true => "no row reads as a header; separate cells with commas, semicolons or tabs, and close each quote",
                    false => "no header ends within its first MiB; is a quote left open?",
                };
                ReadError::io(&table.path, io::Error::new(ErrorKind::InvalidData, problem))
            })?;
        if let Some(column) = table.header.names.iter().position(|name| name == NO_RESULT) {
            return Err(table.cell_error(table.header.line, column, FORMULA.into()));
        }
        table.title = table.text[..table.header.start].trim().to_owned();
        table.next = table.header.body;
        let mut columns = [Column(0); N];
        for (column, name) in columns.iter_mut().zip(required) {
            *column = table.require(name)?;
        }
        table.totals = Totals::new(table.header.names.len(), columns.first().copied());
        Ok((table, columns))
    }

    /// The text above the header.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The column of this name, if there is one. Two of them are an error.
    pub fn column(&self, name: &str) -> Result<Option<Column>, ReadError> {
        let mut positions = self.header.positions(name);
        match (positions.next(), positions.next()) {
            (Some(first), Some(second)) => {
                let problem = format!("column {} has the same name; rename one", first + 1);
                Err(self.cell_error(self.header.line, second, problem))
            }
            (first, _) => Ok(first.map(Column)),
        }
    }

    /// The column of this name, or an error that lists the columns that there are.
    pub fn require(&self, name: &str) -> Result<Column, ReadError> {
        self.column(name)?.ok_or_else(|| {
            let found: Vec<_> = self.columns().take(20).map(|(_, name)| excerpt(name)).collect();
            let problem = if self.header.names.iter().any(|name| name.contains('\0')) {
                "this is binary data or UTF-16 without a byte-order mark; save it as UTF-8".into()
            } else {
                format!("no column is named `{name}`; the header has {}", found.join(", "))
            };
            ReadError::line(&self.path, self.header.line, problem)
        })
    }

    /// The columns that have a name, with that name as the header spells it.
    pub fn columns(&self) -> impl Iterator<Item = (Column, &str)> {
        let names = self.header.names.iter().enumerate();
        names.filter(|(_, name)| !name.is_empty()).map(|(i, name)| (Column(i), name.as_str()))
    }

    pub(crate) fn unnamed_first_column(&self) -> Option<Column> {
        matches!(self.header.names.first()?.as_str(), "" | "Unnamed: 0").then_some(Column(0))
    }

    /// The next row that is not empty.
    ///
    /// Read on until `None`: only the end of a table shows that a number like `1,234` is ambiguous,
    /// or that a row named `Total` may not be data.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, ReadError> {
        loop {
            let (at, line) = self.next;
            if at == self.text.len() && self.is_all_read {
                return self
                    .check_decimal_mark()
                    .and_then(|()| self.check_latest_row())
                    .map(|()| None);
            }
            match self.record.split(&self.text, at, self.header.separator, self.is_all_read) {
                Split::Done { next, lines } => self.next = (next, line + lines),
                Split::NeedsMore if self.record.width() > HEAD_BYTES => {
                    return Err(self.too_wide(line));
                }
                Split::NeedsMore => {
                    self.read_more()?;
                    continue;
                }
                Split::BadQuote => {
                    let problem = "a quote opens the cell but does not close it; \
                                   write a quote inside a quoted cell twice";
                    return Err(self.cell_error(line, self.record.width(), problem.into()));
                }
            }
            let Some(first) = self.record.cells(&self.text).position(|cell| !cell.is_empty())
            else {
                continue;
            };
            // The end of a block that was copied from Markdown.
            if self.record.width() == 1 && self.record.cell(&self.text, 0) == "```" {
                continue;
            }
            if self.record.width() > self.header.names.len() {
                return Err(self.too_wide(line));
            }
            if !self.is_total(first, line)? {
                return Ok(Some(Row { table: self, line }));
            }
        }
    }

    fn too_wide(&self, line: u64) -> ReadError {
        let (width, expected) = (self.record.width(), self.header.names.len());
        let problem = format!(
            "the row has {width} cells and the header {expected}; put a cell in quotes if it holds \
             a {:?}{}",
            char::from(self.header.separator),
            match line == self.header.body.1 && width == expected + 1 {
                true => ", or name the first column if it has row names, as R writes them",
                false => "",
            }
        );
        self.cell_error(line, expected, problem)
    }

    fn check_decimal_mark(&self) -> Result<(), ReadError> {
        // Spreadsheets separate with semicolons because the comma is their decimal mark.
        let usual = if self.header.separator == b';' { ',' } else { '.' };
        match self.decimal_mark.take_doubt().filter(|doubt| doubt.mark != usual) {
            Some(doubt) => Err(self.cell_error(doubt.line, doubt.column, doubt.problem)),
            None => Ok(()),
        }
    }

    fn read_more(&mut self) -> Result<(), ReadError> {
        let (at, line) = self.next;
        self.text.drain(..at);
        self.next.0 = 0;
        if self.text.len() > Self::MAX_ROW_BYTES {
            let problem = "the row is over the limit of 16 MiB; is a quote left open?";
            return Err(ReadError::line(&self.path, line, problem));
        }
        let count = (&mut self.source)
            .take(CHUNK_BYTES as u64)
            .read_to_end(&mut self.undecoded)
            .map_err(|cause| ReadError::io(&self.path, cause))?;
        self.is_all_read = count < CHUNK_BYTES;

        let valid = match str::from_utf8(&self.undecoded) {
            Ok(text) => text,
            Err(error) => {
                let valid = self.undecoded.utf8_chunks().next().map_or("", |chunk| chunk.valid());
                if error.error_len().is_some() || self.is_all_read {
                    let below = line_breaks((self.text.clone() + valid).as_bytes());
                    return Err(ReadError::line(&self.path, line + below, NOT_UTF8));
                }
                valid
            }
        };
        self.text.push_str(valid);
        self.undecoded.drain(..valid.len());
        Ok(())
    }

    fn cell_error(&self, line: u64, index: usize, problem: String) -> ReadError {
        let name = self.header.names.get(index).map_or("no name", String::as_str).to_owned();
        ReadError::Cell { path: self.path.clone(), line, column: index + 1, name, problem }
    }
}
