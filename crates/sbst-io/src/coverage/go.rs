//! The profiles of `go test -coverprofile`.

use std::collections::BTreeMap;
use std::path::Path;

use super::source::{Source, Span};
use crate::ReadError;
use crate::error::excerpt;
use crate::text::{filled_lines, lines};

/// A longer block is damage, and would fill the memory.
const MOST_LINES: u32 = 100_000;

pub(super) fn is_profile(text: &str) -> bool {
    filled_lines(text).next().is_some_and(is_mode)
}

fn is_mode(line: &str) -> bool {
    matches!(line.trim(), "mode: set" | "mode: count" | "mode: atomic")
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Vec<Source>, ReadError> {
    let mut files = BTreeMap::<_, BTreeMap<u32, bool>>::new();
    for (number, line) in (1..).zip(lines(text).map(str::trim)) {
        if line.is_empty() || is_mode(line) {
            continue;
        }
        let (file, span, has_run) = block(line).ok_or_else(|| {
            let problem = format!("{} is not a block like `a.go:3.14,5.2 1 0`", excerpt(line));
            ReadError::line(path, number, problem)
        })?;
        let lines = files.entry(file).or_default();
        span.for_each(|line| *lines.entry(line).or_default() |= has_run);
    }
    let source = |(path, lines): (&str, BTreeMap<_, _>)| Source {
        path: path.replace('\\', "/"),
        lines: lines.into_iter().collect(),
        ..Source::default()
    };
    Ok(files.into_iter().map(source).collect())
}

/// Reads `file:line.column,line.column statements count`.
fn block(line: &str) -> Option<(&str, Span, bool)> {
    let (file, rest) = line.rsplit_once(':')?;
    let numbers: Option<Vec<u64>> = rest.split(['.', ',', ' ']).map(|n| n.parse().ok()).collect();
    let [first, _, last, _, _, count] = numbers?[..] else { return None };
    let (first, last) = (u32::try_from(first).ok()?, u32::try_from(last).ok()?);
    (last.checked_sub(first)? < MOST_LINES).then_some((file, first..=last, count > 0))
}
