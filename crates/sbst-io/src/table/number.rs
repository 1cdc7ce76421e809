//! Reads numbers with a decimal point or a decimal comma, and notices when a table leaves it open.

use std::cell::{Cell, RefCell};

use super::{Column, Row};
use crate::ReadError;
use crate::error::excerpt;

/// How tools and people write that there is no number.
const MISSING: [&str; 8] = ["", "na", "n/a", "#n/a", "null", "none", "-", "?"];
const TRUTHS: [(&str, f64); 4] = [("true", 1.0), ("false", 0.0), ("yes", 1.0), ("no", 0.0)];

/// What the numbers so far have shown of a table's decimal mark.
#[derive(Debug, Default)]
pub(super) struct DecimalMark {
    /// The mark, and the line that first used it.
    seen: Cell<Option<(char, u64)>>,
    /// Whether it is certainly the point, as Rust reads it.
    is_plain: Cell<bool>,
    /// Whether a number like `1,234.5` has shown that the other mark groups thousands.
    is_grouped: Cell<bool>,
    /// The error for the first number like `1,234`, until another shows its mark to be decimal.
    doubt: RefCell<Option<(char, ReadError)>>,
}

impl DecimalMark {
    /// The number, which may be NaN or infinite, or what is wrong with the cell.
    #[inline]
    pub fn parse(&self, cell: &str, row: &Row<'_>, column: Column) -> Result<f64, String> {
        match cell.parse() {
            Ok(number) if self.is_plain.get() || !cell.contains('.') => Ok(number),
            _ if is_missing(cell) => Ok(f64::NAN),
            _ => self.parse_localized(cell, row, column),
        }
    }

    /// Fails if the table left it open what a mark other than the `usual` one means.
    pub fn finish(&self, usual: char) -> Result<(), ReadError> {
        self.doubt.take().filter(|(mark, _)| *mark != usual).map_or(Ok(()), |(_, error)| Err(error))
    }

    fn parse_localized(&self, cell: &str, row: &Row<'_>, column: Column) -> Result<f64, String> {
        let shown = || excerpt(cell);
        let (mark, number, is_ambiguous) = match (read(cell, '.'), read(cell, ',')) {
            (None, None) => return Err(format!("{} is not a number", shown())),
            (Some(number), None) => ('.', number, false),
            (None, Some(number)) => (',', number, false),
            (Some(point), Some(comma)) if self.is_grouped.get() => {
                return Ok(if self.is_plain.get() { point } else { comma });
            }
            (Some(point), Some(_)) if cell.contains('.') => ('.', point, true),
            (Some(_), Some(comma)) if cell.contains(',') => (',', comma, true),
            (Some(whole), Some(_)) => return Ok(whole),
        };
        match self.seen.get() {
            Some((other, first)) if other != mark => {
                return Err(format!(
                    "{} has `{mark}` as its decimal mark or between thousands, but line {first} \
                     was read with `{other}` as the decimal mark; use one decimal mark and no \
                     thousands separators",
                    shown()
                ));
            }
            Some(_) => {}
            None => {
                self.seen.set(Some((mark, row.line())));
                if is_ambiguous {
                    let problem = format!(
                        "the {} in {} could be a decimal mark or a thousands separator; use \
                         commas between cells, a decimal point and no thousands separators",
                        if mark == ',' { "comma" } else { "point" },
                        shown()
                    );
                    self.doubt.replace(Some((mark, row.error(column, problem))));
                }
            }
        }
        if !is_ambiguous {
            self.doubt.take();
            self.is_plain.set(mark == '.');
            self.is_grouped
                .update(|known| known || cell.contains(if mark == '.' { ',' } else { '.' }));
        }
        Ok(number)
    }
}

pub(crate) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// 1 for `true` or `yes`, and 0 for `false` or `no`.
#[inline]
pub(crate) fn truth(cell: &str) -> Option<f64> {
    TRUTHS.iter().find(|(word, _)| cell.eq_ignore_ascii_case(word)).map(|&(_, number)| number)
}

/// The finite number that a cell is under either decimal mark.
pub(crate) fn any_number(cell: &str) -> Option<f64> {
    read(cell, '.').or_else(|| read(cell, ',')).filter(|number| number.is_finite())
}

/// The number if `mark` is the decimal mark and any other mark groups thousands.
pub(super) fn read(cell: &str, mark: char) -> Option<f64> {
    if let ('.', Ok(number)) = (mark, cell.parse()) {
        return Some(number);
    }
    let (sign, digits) = cell.strip_prefix(['-', '−']).map_or((1.0, cell), |rest| (-1.0, rest));
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let is_grouping = |c: char| matches!(c, '.' | ',' | '\'' | '’') || c.is_whitespace();
    let mut groups = whole.split(is_grouping);
    let first = groups.next()?;
    let mut plain = first.to_owned();
    for group in groups {
        let leads_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !leads_well || group.len() != 3 || !group.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        plain.push_str(group);
    }
    if digits.contains(mark) {
        plain.extend([".", fraction]);
    }
    if plain.starts_with('-') { None } else { Some(sign * plain.parse::<f64>().ok()?) }
}
