//! An Excel workbook as the text that a spreadsheet would save from it.

use std::fmt::Display;
use std::io::{self, Cursor, ErrorKind, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use crate::csv::quoted;
use crate::error::excerpt;
use crate::table::NO_RESULT;
use crate::unpack::{check_ratio, check_size};

/// Unpacked. A sheet with all its million rows takes about 50 MiB a column.
pub(crate) const MAX_BYTES: u64 = 1 << 30;

/// The one visible sheet that has a table, with tabs between its cells, in at most `limit` bytes.
pub(crate) fn to_text(bytes: &[u8], limit: u64) -> io::Result<String> {
    let check = |size| {
        check_size(size, limit.min(MAX_BYTES)).and_then(|()| check_ratio(bytes.len() as u64, size))
    };
    check_parts(bytes, check)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut sheets, mut size) = (Vec::new(), 0);
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible {
            let text = sheet_text(&mut workbook, &sheet.name, |own| check(size + own))?;
            size += text.len() as u64;
            sheets.extend((!text.is_empty()).then_some((sheet.name, text)));
        }
    }
    // Notes have one cell in a row.
    let is_table = |text: &str| text.lines().any(|line| line.trim().contains('\t'));
    if sheets.iter().any(|(_, text)| is_table(text)) {
        sheets.retain(|(_, text)| is_table(text));
    }
    if let [(first, _), (second, _), ..] = &sheets[..] {
        let problem = format!(
            "the sheets {} and {} both have a table; hide all but one, or save that as CSV",
            excerpt(first),
            excerpt(second)
        );
        return Err(io::Error::new(ErrorKind::InvalidData, problem));
    }
    Ok(sheets.pop().unwrap_or_default().1)
}

/// Unpacks every part once, since the sizes that an archive declares may be false.
fn check_parts(bytes: &[u8], check: impl Fn(u64) -> io::Result<()>) -> io::Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut size, mut buffer) = (0, vec![0; 1 << 16]);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?;
        while let count @ 1.. = part.read(&mut buffer).map_err(damaged)? {
            size += count as u64;
            check(size)?;
        }
    }
    Ok(())
}

/// A line for each row of the sheet, so that errors give the sheet's own row and column.
fn sheet_text(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    check: impl Fn(u64) -> io::Result<()>,
) -> io::Result<String> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    // Each row's number, its last column, and its text.
    let mut rows: Vec<(u32, u32, String)> = Vec::new();
    let mut size = 0;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        let ((row, column), text) = (cell.pos, cell_text(cell.value, cell.formula.is_some()));
        if text.is_empty() {
            continue;
        }
        match rows.last() {
            Some(last) if (last.0, last.1) >= (row, column) => {
                return Err(damaged("its cells are out of order"));
            }
            Some(last) if last.0 == row => {}
            _ => rows.push((row, 0, String::new())),
        }
        if let Some((_, last, line)) = rows.last_mut() {
            let tabs = column - std::mem::replace(last, column);
            size += u64::from(tabs) + text.len() as u64;
            check(size)?;
            line.extend((0..tabs).map(|_| '\t'));
            line.push_str(&quoted(&text));
        }
    }
    // With all rows equally wide, a note beside the table is in a column without a name.
    let width = rows.iter().map(|row| row.1).max().unwrap_or(0);
    let (mut text, mut next) = (String::new(), 0);
    for (row, last, line) in rows {
        size += u64::from(row - next) + u64::from(width - last);
        check(size)?;
        text.extend((next..row).map(|_| '\n'));
        text.push_str(&line);
        text.extend((last..width).map(|_| '\t'));
        next = row;
    }
    Ok(text)
}

fn cell_text(value: DataRef<'_>, is_formula: bool) -> String {
    match value {
        DataRef::Empty if is_formula => NO_RESULT.into(),
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => text.to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        // Only the years 1900 to 9999 are dates.
        DataRef::DateTime(time) if time.is_duration() || !(1.0..3e6).contains(&time.as_f64()) => {
            format!("{} days", time.as_f64())
        }
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
    }
}

fn damaged(cause: impl Display) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, format!("it is not a whole .xlsx workbook ({cause})"))
}
