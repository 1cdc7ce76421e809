//! LCOV's tracefiles, of version 1 and 2.

use std::collections::BTreeMap;
use std::path::Path;

use super::source::{Function, Source};
use crate::ReadError;
use crate::error::excerpt;
use crate::text::{filled_lines, lines};

/// Parts of the names that compilers give to functions within functions.
const NESTED: [&str; 5] = ["lambda", "closure", "anonymous", "_ZZ", "_RNC"];
/// Lines that only sum up others, or are about branches and conditions, which are no units here.
const UNUSED: [&str; 12] =
    ["VER", "LF", "LH", "FNF", "FNH", "BRDA", "BRF", "BRH", "BA", "MCDC", "MCF", "MCH"];

pub(super) fn is_tracefile(text: &str) -> bool {
    let first = filled_lines(text).find(|line| !line.starts_with('#'));
    first.is_some_and(|line| line.starts_with("TN:") || line.starts_with("SF:"))
}

/// Each source with the name of its test, which may be empty.
pub(super) fn parse(text: &str, path: &Path) -> Result<Vec<(String, Source)>, ReadError> {
    let mut records = Vec::new();
    let mut test = "";
    let mut open: Option<Record> = None;
    let mut number = 0;
    for line in lines(text).map(str::trim) {
        number += 1;
        match (line.split_once(':').unwrap_or((line, "")), &mut open) {
            (("TN", name), _) => test = name.trim(),
            (("SF" | "KF", _), Some(_)) => break,
            (("SF" | "KF", file), None) => {
                open = Some(Record { path: file.replace('\\', "/"), ..Record::default() });
            }
            (("end_of_record", _), _) => {
                records.extend(open.take().map(|record| (test.to_owned(), record.finish())));
            }
            _ if line.is_empty() || line.starts_with('#') => {}
            // Scripts that paste a report leave this behind it.
            (("EOF", _), None) => {}
            // Firefox names a script without a file by its text, which may have several lines.
            ((key, _), Some(record)) if record.is_empty() && !is_like_a_key(key) => {
                record.path.extend([" ", line]);
            }
            ((key, fields), record) => {
                record.as_mut().and_then(|record| record.add(key, fields)).ok_or_else(|| {
                    ReadError::line(path, number, format!("{} is not valid LCOV", excerpt(line)))
                })?;
            }
        }
    }
    match open {
        Some(_) => Err(ReadError::line(path, number, "`end_of_record` is missing; cut short?")),
        None => Ok(records),
    }
}

fn is_like_a_key(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_uppercase())
}

#[derive(Default)]
struct Record<'a> {
    path: String,
    lines: Vec<(u32, bool)>,
    functions: BTreeMap<&'a str, Namesakes>,
    /// The first and last lines that `FNL` gives for each index.
    places: BTreeMap<&'a str, (Option<u32>, Option<u32>)>,
}

/// The functions of one name in a file, such as two classes' `__init__`. Their counts come in the
/// order of their places.
#[derive(Default)]
struct Namesakes {
    places: Vec<(Option<u32>, Option<u32>)>,
    have_run: Vec<bool>,
}

impl<'a> Record<'a> {
    fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.functions.is_empty() && self.places.is_empty()
    }

    /// `None` if the line is malformed or unknown. A name comes last, and may hold commas.
    fn add(&mut self, key: &str, fields: &'a str) -> Option<()> {
        // Counts can be huge, negative after an overflow, or have an exponent.
        let has_run = |count: &str| match count {
            // Istanbul writes these for code that it never counted.
            "undefined" | "NaN" => Some(false),
            _ => count.parse::<f64>().ok().map(|count| count != 0.0),
        };
        let (first, rest) = fields.split_once(',').unwrap_or((fields, ""));
        let (second, third) = rest.split_once(',').unwrap_or((rest, ""));
        // Generated code has a negative line.
        let line = |text: &str| text.parse::<i64>().ok().map(|line| u32::try_from(line).ok());
        match key {
            "DA" => self.lines.push((line(first)?.unwrap_or(0), has_run(second)?)),
            "FN" => {
                let last = if third.is_empty() { None } else { line(second) };
                let name = if last.is_some() { third } else { rest };
                self.function(name).places.push((line(first)?, last.flatten()));
            }
            "FNDA" => self.function(rest).have_run.push(has_run(first)?),
            "FNL" => drop(self.places.insert(first, (line(second)?, line(third).flatten()))),
            "FNA" => {
                let (&place, has_run) = (self.places.get(first)?, has_run(second)?);
                self.function(third).places.push(place);
                self.function(third).have_run.push(has_run);
            }
            _ => return UNUSED.contains(&key).then_some(()),
        }
        Some(())
    }

    fn function(&mut self, name: &'a str) -> &mut Namesakes {
        self.functions.entry(name).or_default()
    }

    fn finish(self) -> Source {
        let mut methods = Vec::new();
        for (name, Namesakes { mut places, have_run }) in self.functions {
            if places.is_empty() {
                places.push((None, None));
            }
            let has_namesakes = places.iter().any(|place| place.0 != places[0].0);
            for (index, &(first, last)) in places.iter().enumerate() {
                let has_own_count = have_run.len() == places.len();
                methods.push(Function {
                    name: match first {
                        Some(line) if has_namesakes => format!("{}:{name}:{line}", self.path),
                        _ => format!("{}:{name}", self.path),
                    },
                    first,
                    last,
                    is_nested: NESTED.iter().any(|part| name.contains(part)),
                    has_run: if has_own_count { have_run[index] } else { have_run.contains(&true) },
                    ..Function::default()
                });
            }
        }
        Source { path: self.path, methods, lines: self.lines, ..Source::default() }
    }
}
