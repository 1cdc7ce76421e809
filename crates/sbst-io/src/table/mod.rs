mod header;
mod number;
mod records;
mod row;
mod total;

use std::path::{Path, PathBuf};

pub(crate) use self::header::Header;
use self::number::DecimalMark;
pub(crate) use self::number::{any_number, is_missing, truth};
use self::records::{FILLING, Records, check_quotes};
pub use self::row::Row;
pub(crate) use self::total::is_total;
use crate::ReadError;
use crate::error::excerpt;
use crate::text::read_up_to;

/// The header ends within this many bytes.
pub(crate) const HEAD_BYTES: usize = 1 << 20;
/// Totals, averages and remarks below a table take no more than this.
const FOOT_BYTES: usize = 2 << 10;

/// Stands for a workbook's formula that was never computed, which must not pass for data.
pub(crate) const NO_RESULT: &str = "#NO STORED RESULT!";
const FORMULA: &str =
    "the formula has no result; mend it, or open the file in a spreadsheet and save it";
const NO_HEADER: &str = "no row reads as a header; separate cells with commas, semicolons or tabs, and close each quote";
const LONG_HEADER: &str = "no header ends within its first MiB; is a quote left open?";
const LONG_ROW: &str = "a row is over the limit of 16 MiB; is a quote left open?";

/// A table of text, which is read one row at a time.
///
/// The separator is a comma, a semicolon or a tab. Titles above the header, empty rows and the space
/// around cells are skipped, and so is a last row of totals. A row may leave out cells at its end,
/// but may not have too many.
pub struct Table {
    path: PathBuf,
    title: String,
    header: Header,
    /// The columns that were required, whose text says what a row is about.
    keys: Vec<Column>,
    records: Records<String>,
    /// Where a quote opens that does not close, or else past the end.
    bad_quote: usize,
    decimal_mark: DecimalMark,
    /// A row that ends here or later may sum up the others.
    summaries_from: usize,
    has_total_row: bool,
}

/// A column of a [`Table`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Column(pub(crate) usize);

impl Table {
    /// The largest table that is read: 16 GiB, unpacked.
    pub const MAX_BYTES: u64 = 16 << 30;
    /// The longest row that is read: 16 MiB.
    pub const MAX_ROW_BYTES: usize = 16 << 20;

    /// Reads a file as [`read_text`](crate::read_text) does, and finds the `required` columns.
    ///
    /// The header is the first row that names them all, whatever their case and spacing.
    pub fn open<const N: usize>(
        path: impl AsRef<Path>,
        required: [&str; N],
    ) -> Result<(Self, [Column; N]), ReadError> {
        Self::from_text(read_up_to(path.as_ref(), Self::MAX_BYTES)?, path, required)
    }

    /// As [`Table::open`], from text. Errors call it `path`.
    pub fn from_text<const N: usize>(
        text: String,
        path: impl AsRef<Path>,
        required: [&str; N],
    ) -> Result<(Self, [Column; N]), ReadError> {
        let candidates = Header::candidates(&text, HEAD_BYTES);
        let table = Self::new(text, path.as_ref(), &candidates, &required)?;
        let columns = std::array::from_fn(|index| table.keys[index]);
        Ok((table, columns))
    }

    pub(crate) fn new(
        mut text: String,
        path: &Path,
        candidates: &[Header],
        required: &[&str],
    ) -> Result<Self, ReadError> {
        let refuse = |problem| Err(ReadError::invalid(path, problem));
        let has_no_break = |part: &[u8]| memchr::memchr2(b'\n', b'\r', part).is_none();
        let header = match Header::best(candidates, required) {
            None if text.trim().is_empty() => return refuse("it is empty"),
            None => return refuse(NO_HEADER),
            Some(header) if header.end + 4 > HEAD_BYTES => return refuse(LONG_HEADER),
            Some(_) if text.as_bytes().chunks_exact(Self::MAX_ROW_BYTES).any(has_no_break) => {
                return refuse(LONG_ROW);
            }
            Some(header) => header,
        };
        let title = text[..header.start].trim().to_owned();
        let bad_quote = check_quotes(&mut text, header.separator).unwrap_or(usize::MAX);
        let mut table = Self {
            path: path.to_owned(),
            title,
            header: header.clone(),
            keys: Vec::new(),
            summaries_from: text.trim_end_matches(FILLING).len().saturating_sub(FOOT_BYTES),
            records: Records::new(text, header.end, header.separator),
            bad_quote,
            decimal_mark: DecimalMark::default(),
            has_total_row: false,
        };
        if let Some(column) = header.names.iter().position(|name| name == NO_RESULT) {
            return Err(table.cell_error(header.line, column, FORMULA.into()));
        }
        table.keys = required.iter().map(|name| table.require(name)).collect::<Result<_, _>>()?;
        if let Some(above) = header.data_above(candidates) {
            let problem = "this row is like the data, but above the header; move the header to \
                           the top, or if this is a title, put an empty row below it";
            return Err(ReadError::line(path, above.line, problem));
        }
        Ok(table)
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
            let problem =
                format!("no column is named `{name}`; the header has {}", found.join(", "));
            ReadError::line(&self.path, self.header.line, problem)
        })
    }

    /// The columns that have a name, with that name as the header spells it.
    pub fn columns(&self) -> impl Iterator<Item = (Column, &str)> {
        self.all_columns().filter(|(_, name)| !name.is_empty())
    }

    pub(crate) fn all_columns(&self) -> impl Iterator<Item = (Column, &str)> {
        self.header.names.iter().enumerate().map(|(index, name)| (Column(index), name.as_str()))
    }

    /// Takes the last row as data whatever it holds, for a table that a program of yours wrote.
    pub fn expect_no_total(&mut self) {
        self.summaries_from = usize::MAX;
    }

    /// Whether the table, read to its end, had a last row of totals, which was skipped.
    pub fn has_total_row(&self) -> bool {
        self.has_total_row
    }

    /// The next row that is not empty.
    ///
    /// Read on until `None`: only the end of a table shows that a number like `1,234` is ambiguous.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, ReadError> {
        while self.records.advance() {
            let (Records { start, end, .. }, width) = (&self.records, self.header.names.len());
            let is_too_large = end - start > Self::MAX_ROW_BYTES || self.records.width() > width;
            if *end > self.bad_quote || is_too_large {
                return Err(self.misshapen());
            } else if self.summaries_from <= *end && self.is_total_row()? {
                self.has_total_row = true;
            // Files that were joined end to end repeat their header.
            } else if !self.records.cells().eq(&self.header.names) {
                return Ok(Some(Row { table: self }));
            }
        }
        // Spreadsheets separate with semicolons because the comma is their decimal mark.
        let usual = if self.header.separator == b';' { ',' } else { '.' };
        self.decimal_mark.finish(usual).map(|()| None)
    }

    #[cold]
    fn misshapen(&self) -> ReadError {
        let (line, width, expected) =
            (self.records.line(), self.records.width(), self.header.names.len());
        let separator = char::from(self.header.separator);
        let problem = if self.records.end - self.records.start > Self::MAX_ROW_BYTES {
            LONG_ROW.into()
        } else if self.records.end > self.bad_quote {
            "a quote opens a cell but does not close it; write a quote inside a quoted cell twice"
                .into()
        } else {
            let is_like_r = line == self.header.line + 1 && width == expected + 1;
            let hint = ", or name the first column if it has row names, as R writes them";
            format!(
                "the row has {width} cells and the header {expected}; put a cell in quotes if it \
                 holds a {separator:?}{}",
                if is_like_r { hint } else { "" }
            )
        };
        ReadError::line(&self.path, line, problem)
    }

    /// An error of your own about the table as a whole, with its file.
    pub fn error(&self, problem: impl Into<String>) -> ReadError {
        ReadError::invalid(&self.path, problem)
    }

    fn cell_error(&self, line: u64, index: usize, problem: String) -> ReadError {
        let name = self.header.names.get(index).map_or("no name", String::as_str).to_owned();
        ReadError::Cell { path: self.path.clone(), line, column: index + 1, name, problem }
    }
}
