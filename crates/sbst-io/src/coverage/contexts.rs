//! coverage.py's JSON report, with the contexts that say which test ran each line.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::source::{Granularity, Outline, WHOLE_FILE};
use super::{Coverage, CoverageBuilder, FIXTURE, OUTSIDE_TESTS};
use crate::ReadError;

pub(super) const REMEDY: &str = "run pytest with `COVERAGE_CORE=ctrace` and `--cov=PACKAGE --cov-context=test`, and then `coverage json --show-contexts`";

/// What pytest-cov appends to a test's name.
const PHASES: [&str; 3] = ["|run", "|setup", "|teardown"];

#[derive(Deserialize)]
struct Report<'a> {
    #[serde(default)]
    meta: Meta,
    #[serde(borrow)]
    files: BTreeMap<String, File<'a>>,
}

#[derive(Default, Deserialize)]
struct Meta {
    #[serde(default)]
    version: String,
}

impl Meta {
    /// The core that notes a line only once came with version 7.4, and is the default on Python 3.14.
    fn may_be_sysmon(&self) -> bool {
        let numbers = self.version.split('.').map_while(|number| number.parse::<u32>().ok());
        numbers.ge([7, 4])
    }
}

#[derive(Deserialize)]
struct Region {
    #[serde(default)]
    executed_lines: Vec<u32>,
    #[serde(default)]
    missing_lines: Vec<u32>,
}

#[derive(Deserialize)]
struct File<'a> {
    #[serde(default)]
    functions: BTreeMap<String, Region>,
    #[serde(default)]
    missing_lines: Vec<u32>,
    #[serde(default, borrow)]
    contexts: BTreeMap<u32, Vec<Context<'a>>>,
}

#[derive(Deserialize)]
struct Context<'a>(#[serde(borrow)] Cow<'a, str>);

impl File<'_> {
    fn outline(&self) -> Outline {
        let mut code: Vec<_> = self.contexts.keys().chain(&self.missing_lines).copied().collect();
        code.sort_unstable();
        let function = |(name, region): (&String, &Region)| {
            let lines = region.executed_lines.iter().chain(&region.missing_lines);
            Some((name.clone(), *lines.clone().min()?..=*lines.max()?))
        };
        let named = self.functions.iter().filter(|(name, _)| !name.is_empty());
        Outline { code, functions: named.filter_map(function).collect(), is_by_method: false }
    }
}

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
    let mut lines = report.files.values().flat_map(|file| file.contexts.values());
    let has_repeats = lines.any(|contexts| contexts.len() > 1);
    for (name, file) in report.files {
        let name = name.replace('\\', "/");
        let outline = file.outline();
        // What is added at the end of a module, or to an empty one, may run on import.
        let end = outline.code.last().map_or(0, |last| last.saturating_add(1));
        let mut places = vec![(OUTSIDE_TESTS, end..=u32::MAX)];
        for (line, contexts) in file.contexts {
            let (unit, span) = match by {
                Granularity::File => (name.clone(), WHOLE_FILE),
                _ => (format!("{name}:{line}"), line..=line),
            };
            for Context(context) in contexts {
                if context.ends_with("|setup") || context.ends_with("|teardown") {
                    places.push((FIXTURE, line..=line));
                }
                let test = PHASES.iter().find_map(|phase| context.strip_suffix(phase));
                match test.unwrap_or(&context) {
                    // A module's own statements run once, on behalf of every test.
                    "" => places.push((OUTSIDE_TESTS, line..=line)),
                    test => builder.add(test, [&unit]),
                }
            }
            places.extend(builder.coverage.units.find(&unit).map(|unit| (unit, span)));
        }
        places.dedup();
        if builder.coverage.files.intern(&name) == builder.coverage.places.len() {
            builder.coverage.places.push(places);
            builder.coverage.outlines.push(outline);
        }
    }
    let mut coverage = builder.finish();
    coverage.may_have_only_first_tests =
        report.meta.may_be_sysmon() && !has_repeats && coverage.tests.len() > 1;
    if coverage.units().is_empty() {
        let problem = format!("it does not say which test ran each line; {REMEDY}");
        return Err(ReadError::invalid(path, problem));
    }
    Ok(coverage)
}
