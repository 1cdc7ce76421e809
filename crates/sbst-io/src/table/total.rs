//! A last row or column of totals.
//!
//! One that is labelled as a total, and whose numbers are the sums, is skipped with a note. Any other
//! row that has the exact sums is an error, and so is an average that has the means. All else is data.

use super::records::Records;
use super::{Column, Table, number};
use crate::ReadError;
use crate::error::excerpt;

const TOTALS: &str = "total|totals|grand total|subtotal|sum|summe|gesamt|gesamtergebnis|ergebnis|\
                      somme|total général|totale|totaal|合計|合计";
const AVERAGES: &str = "average|avg|mean|median";
const SUMS_UP: &str = "sums up the rows above; if it is their total, make it the last row and call it \
                       `Total`, or delete it, and if it is data, move it above another row";
/// A saved sheet has its numbers as they were shown, rounded.
const ROUNDING: f64 = 0.005;
const EXACT: f64 = 1e-9;
/// A sum that has passed the last row's number within so much text will not come back to it.
const PATIENCE_BYTES: usize = 16 << 10;

/// What a row's label says that its numbers are.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Sums,
    Means,
    Nothing,
}

/// A number that may be a total, and what the cells before it add up to.
struct Sum {
    stated: f64,
    actual: f64,
    /// How many of those cells are not zero.
    terms: usize,
}

impl Sum {
    fn of(stated: f64) -> Self {
        Self { stated, actual: 0.0, terms: 0 }
    }

    fn add(&mut self, term: f64) {
        self.actual += term;
        self.terms += usize::from(term != 0.0);
    }

    fn holds(&self, is_labelled: bool) -> bool {
        let tolerance = if is_labelled { ROUNDING } else { EXACT };
        (self.stated - self.actual).abs() <= tolerance * self.actual.abs()
    }

    /// One term is no sum, and two round ones often give a third by chance, as in 1, 2, 3.
    fn is_telling(&self) -> bool {
        self.terms > 2 || self.terms == 2 && format!("{:e}", self.stated).contains('.')
    }
}

impl Table {
    /// Whether the current row, which is near the end, is a row of totals to be skipped.
    #[cold]
    pub(super) fn is_total_row(&self) -> Result<bool, ReadError> {
        let (cells, is_last) = (|| self.records.cells(), self.records.is_last());
        let total = cells().find(|cell| is_total(cell));
        let summary = total.or(cells().find(|cell| is_among(AVERAGES, cell)));
        let claim = match (total, summary) {
            (Some(_), _) => Claim::Sums,
            (None, Some(_)) => Claim::Means,
            (None, None) if is_last => Claim::Nothing,
            (None, None) => return Ok(false),
        };
        let sums_by = |mark| self.column_sums(mark, claim);
        let sums = ['.', ','].into_iter().find_map(sums_by);
        let is_text = |cell: &&str| !cell.is_empty() && number::any_number(cell).is_none();
        let label = excerpt(summary.or(cells().find(is_text)).unwrap_or_default());
        let say =
            |what| ReadError::line(&self.path, self.records.line(), format!("{label} {what}"));
        let is_skipped = is_last && total.is_some() && sums.is_some();
        if is_skipped {
            log::warn!("{}", say("is a row of totals, and is skipped"));
        } else if sums.is_some_and(|sums| sums.iter().any(Sum::is_telling)) {
            return Err(say(SUMS_UP));
        } else if is_last && summary.is_some() {
            log::warn!("{}", say("does not sum up the rows above, so it is data"));
        }
        Ok(is_skipped)
    }

    /// The numbers of the current row, if it has any and each is the sum of those above it, or
    /// their mean if that is the claim.
    fn column_sums(&self, mark: char, claim: Claim) -> Option<Vec<Sum>> {
        let is_labelled = claim != Claim::Nothing;
        let (mut sums, mut names) = (Vec::new(), Vec::new());
        for (column, cell) in self.records.cells().enumerate() {
            if number::any_number(cell).is_some() {
                // pandas numbers a row of totals like any other.
                if column > 0 || !self.header.has_index() {
                    sums.push((column, Sum::of(number::read(cell, mark)?)));
                }
            } else if !cell.is_empty() && self.keys.contains(&Column(column)) {
                names.push((column, cell));
            }
        }
        let (mut above, mut rows) = (self.body(), 0.0);
        while !sums.is_empty() && above.advance() && above.start < self.records.start {
            rows += 1.0;
            for (column, sum) in &mut sums {
                sum.add(term(above.cell(*column), mark)?);
            }
            let has_passed = |(_, sum): &(usize, Sum)| sum.actual.abs() > sum.stated.abs() * 2.0;
            let is_hopeless = above.end > PATIENCE_BYTES && sums.iter().any(has_passed);
            // What the rows above also measure is no total of them.
            let is_named_above = names.iter().any(|&(column, name)| above.cell(column) == name);
            if !is_labelled && (is_hopeless || is_named_above) {
                return None;
            }
        }
        let times = if claim == Claim::Means { rows } else { 1.0 };
        let sums: Vec<_> =
            sums.iter().map(|(_, sum)| Sum { stated: sum.stated * times, ..*sum }).collect();
        let has_terms = sums.iter().any(|sum| sum.terms > 0);
        (has_terms && sums.iter().all(|sum| sum.holds(is_labelled))).then_some(sums)
    }

    /// Whether the last of these columns is the total of the others, for a reader that takes
    /// whatever columns there are. The rules are those for a last row.
    pub fn has_total_column(&self, columns: &[Column]) -> Result<bool, ReadError> {
        let Some((&Column(last), others)) = columns.split_last() else { return Ok(false) };
        let name = &self.header.names[last];
        let is_labelled = is_total(name);
        // Whether the sums are telling, if each row has its sum there.
        let row_sums = |mark| {
            let (mut rows, mut is_telling) = (self.body(), false);
            while rows.advance() {
                let mut sum = Sum::of(term(rows.cell(last), mark)?);
                for column in others {
                    sum.add(term(rows.cell(column.0), mark)?);
                }
                if !sum.holds(is_labelled) {
                    return None;
                }
                is_telling |= sum.is_telling();
            }
            Some(is_telling)
        };
        match ['.', ','].into_iter().find_map(row_sums) {
            Some(_) if is_labelled => {
                let (path, name) = (self.path.display(), excerpt(name));
                log::warn!("{path}: {name} is a column of totals, and is skipped");
                Ok(true)
            }
            Some(true) => {
                let problem = "it has the sums of the other columns; if it is their total, call it \
                               `Total` or delete it, and if it is data, move it before another";
                Err(self.cell_error(self.header.line, last, problem.into()))
            }
            _ => Ok(false),
        }
    }

    /// All rows again, from the first.
    pub(super) fn body(&self) -> Records<&str> {
        Records::new(self.records.text(), self.header.end, self.header.separator)
    }
}

/// What a cell adds to a sum. `None` for text.
fn term(cell: &str, mark: char) -> Option<f64> {
    match number::read(cell, mark).or_else(|| number::truth(cell)) {
        Some(number) => Some(if number.is_nan() { 0.0 } else { number }),
        None => number::is_missing(cell).then_some(0.0),
    }
}

pub(crate) fn is_total(label: &str) -> bool {
    is_among(TOTALS, label)
}

fn is_among(labels: &str, cell: &str) -> bool {
    labels.split('|').any(|label| cell.trim_end_matches(':').eq_ignore_ascii_case(label))
}
