//! The table that JMH prints at the end of a run.
//!
//! A parameter may hold spaces, so cells are cut where their titles end: they are aligned right.

use std::path::Path;

use sbst_io::ReadError;

use super::jmh::{ALLOCATED, summary, with_mode, with_parameters};
use super::{Reading, Sample, numbered_lines, rounding_of};

const MODES: [&str; 4] = ["thrpt", "avgt", "sample", "ss"];

/// Each title, with the column after its last character.
struct Header<'a> {
    /// Build tools put a prefix such as `[info] ` before each line.
    start: usize,
    titles: Vec<(&'a str, usize)>,
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Reading, ReadError> {
    let (mut reading, mut header) = (Reading::hiding_failures(), None);
    for (number, line) in numbered_lines(text) {
        if let Some(new) = Header::parse(line) {
            header = Some(new);
        } else if let Some(own) = &header {
            let refuse = || ReadError::line(path, number, "expected a score and its unit");
            match own.row(line) {
                Some(row) => row.add_to(&mut reading).ok_or_else(refuse)?,
                None if line.split_whitespace().any(|word| MODES.contains(&word)) => {
                    let problem = "this row is not aligned with JMH's header; use `-rf json`";
                    return Err(ReadError::line(path, number, problem));
                }
                None => header = None,
            }
        }
    }
    Ok(if reading.is_empty() { Reading::default() } else { reading })
}

struct Row {
    method: String,
    parameters: Vec<(String, String)>,
    mode: String,
    count: u64,
    /// The score, perhaps `±` and the error, and the unit.
    rest: String,
}

impl<'a> Header<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let line = Some(line.trim_end()).filter(|line| line.ends_with(" Units"))?;
        let first = line.find("Benchmark ")?;
        let (mut titles, mut end) = (Vec::new(), first);
        for title in line[first..].split_whitespace() {
            end += line[end..].find(title)? + title.len();
            titles.push((title, line[..end].chars().count()));
        }
        let header = Self { start: line[..first].chars().count(), titles };
        (header.end_of("Mode").is_some() && header.end_of("Score").is_some()).then_some(header)
    }

    fn end_of(&self, title: &str) -> Option<usize> {
        self.titles.iter().find(|(own, _)| *own == title).map(|&(_, end)| end)
    }

    /// `None` where the table has ended.
    fn row(&self, line: &str) -> Option<Row> {
        let mut at = self.start;
        let method: String = line.chars().skip(at).take_while(|c| !c.is_whitespace()).collect();
        at += method.chars().count();
        let mut cell = |end: usize| {
            let cell: String = line.chars().take(end).skip(at).collect();
            at = end;
            cell.trim().to_owned()
        };
        let mut parameters = Vec::new();
        for (title, end) in &self.titles {
            if let Some(name) = title.strip_prefix('(').and_then(|it| it.strip_suffix(')')) {
                parameters.push((name.to_owned(), cell(*end)));
            }
        }
        parameters.retain(|(_, value)| value != "N/A");
        let mode = Some(cell(self.end_of("Mode")?)).filter(|mode| MODES.contains(&&**mode))?;
        let counted = self.end_of("Cnt").or(self.end_of("Samples"));
        let count = counted.and_then(|end| cell(end).parse().ok()).unwrap_or(1);
        Some(Row { method, parameters, mode, count, rest: cell(usize::MAX) })
    }
}

impl Row {
    fn add_to(self, reading: &mut Reading) -> Option<()> {
        // Digits are never grouped, so a comma is a decimal mark.
        let rest = self.rest.replace(',', ".");
        let words: Vec<_> = rest.split_whitespace().collect();
        let (method, metric) = self.method.split_once(':').unwrap_or((&self.method, ""));
        let parameters = self.parameters.iter().map(|(key, value)| (&**key, &**value));
        let name = with_mode(with_parameters(method, parameters), &self.mode, None);
        let [score, middle @ .., unit] = &words[..] else { return metric.chars().next().map(drop) };
        match score.parse::<f64>() {
            Ok(value) if metric.is_empty() => {
                let error = middle.last().and_then(|error| error.parse().ok());
                let fork = summary(value, error.unwrap_or(f64::NAN), self.count);
                let rounding = rounding_of(score);
                reading.add(Sample { rounding, ..Sample::new(name, *unit, [fork]) }, "");
            }
            Ok(value) if metric.ends_with(ALLOCATED) => {
                reading.add_metrics(&name, [(*unit, value.round())], "");
            }
            // `≈ 10⁻⁴` stands for a score that has no digits left.
            Err(_) if metric.is_empty() => {
                reading.add(Sample::failed(name, "its score has no digits; use `-rf json`"), "");
            }
            _ => {}
        }
        Some(())
    }
}
