//! coverage.py's JSON report, with the contexts that say which test ran each line.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::source::{Granularity, Source, WHOLE_FILE};
use super::{Coverage, CoverageBuilder, OUTSIDE_TESTS};
use crate::ReadError;

pub(super) const REMEDY: &str =
    "run pytest with `--cov=PACKAGE --cov-context=test`, and then `coverage json --show-contexts`";

/// What pytest-cov appends to a test's name.
const PHASES: [&str; 3] = ["|run", "|setup", "|teardown"];

#[derive(Deserialize)]
struct Report<'a> {
    #[serde(borrow)]
    files: BTreeMap<String, File<'a>>,
}

#[derive(Deserialize)]
struct File<'a> {
    #[serde(default)]
    missing_lines: Vec<u32>,
    #[serde(default, borrow)]
    contexts: BTreeMap<u32, Vec<Context<'a>>>,
}

#[derive(Deserialize)]
struct Context<'a>(#[serde(borrow)] Cow<'a, str>);

pub(super) fn is_report(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// A unit is a line, unless files are asked for.
pub(super) fn parse(text: &str, path: &Path, by: Granularity) -> Result<Coverage, ReadError> {
    let report: Report<'_> = serde_json::from_str(text).map_err(|error| {
        let problem = format!("this is not coverage.py's JSON report ({error}); {REMEDY}");
        ReadError::line(path, error.line() as u64, problem)
    })?;
    let mut builder = CoverageBuilder::default();
    for (name, file) in report.files {
        let name = name.replace('\\', "/");
        let lines = file.contexts.keys().chain(&file.missing_lines).map(|&line| (line, true));
        let mut source = Source { lines: lines.collect(), ..Source::default() };
        source.lines.sort_unstable();
        // What is added at the end of a module, or to an empty one, may run on import.
        let end = source.lines.last().map_or(0, |last| last.0.saturating_add(1));
        let mut places = vec![(OUTSIDE_TESTS, end..=u32::MAX)];
        for (line, contexts) in file.contexts {
            let (unit, span) = match by {
                Granularity::File => (name.clone(), WHOLE_FILE),
                _ => (format!("{name}:{line}"), source.around(line)),
            };
            for Context(context) in contexts {
                let test = PHASES.iter().find_map(|phase| context.strip_suffix(phase));
                match test.unwrap_or(&context) {
                    // A module's own statements run once, on behalf of every test.
                    "" => places.push((OUTSIDE_TESTS, source.around(line))),
                    test => builder.add(test, [&unit]),
                }
            }
            places.extend(builder.coverage.units.find(&unit).map(|unit| (unit, span)));
        }
        if builder.coverage.files.intern(&name) == builder.coverage.places.len() {
            builder.coverage.places.push(places);
        }
    }
    let coverage = builder.finish();
    if coverage.units().is_empty() {
        let problem = format!("it does not say which test ran each line; {REMEDY}");
        return Err(ReadError::invalid(path, problem));
    }
    Ok(coverage)
}
