//! Coverage from a report, or from a folder with a report for each test.

use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;

use walkdir::WalkDir;

use super::source::{Granularity, Source};
use super::{Coverage, CoverageBuilder, DECLARATIONS, contexts, jacoco, lcov, plain};
use crate::text::{self, read_all};
use crate::{ReadError, Table, open_text, read_text};

const HEAD_BYTES: u64 = 1 << 20;
const MOST_LINES_ABOVE: usize = 1_000;
const EXTENSIONS: [&str; 4] = [".xml", ".info", ".lcov", ".dat"];
/// A report with one of these names is named after its folder.
const DEFAULT_NAMES: [&str; 5] = ["jacoco", "jacocoTestReport", "lcov", "coverage", "report"];

pub(super) fn read(path: &Path, granularity: Granularity) -> Result<Coverage, ReadError> {
    let mut builder = CoverageBuilder::default();
    if path.is_dir() {
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let file = entry.map_err(|error| ReadError::io(path, error.into()))?.into_path();
            let name = file.strip_prefix(path).ok().and_then(test_name);
            if let Some(name) = name.filter(|_| file.is_file()) {
                let sources = parse(&read_text(&file)?, &file)?;
                builder.add_report(&name, sources, granularity);
            }
        }
    } else {
        let (head, source) = open_with_head(path)?;
        if head.starts_with("SQLite format 3") {
            let problem = format!("it is coverage.py's own database; {}", contexts::REMEDY);
            return Err(invalid(path, &problem));
        } else if contexts::is_report(&head) {
            return contexts::parse(&read_all(source, path)?, path, granularity);
        } else if !jacoco::is_report(&head) && !lcov::is_tracefile(&head) {
            check_nothing_above(&head, path)?;
            return plain::read(&head, source, path);
        }
        let sources = parse(&read_all(source, path)?, path);
        let file = Path::new(path.file_name().unwrap_or_default());
        let name = test_name(file).unwrap_or_else(|| file.display().to_string());
        builder.add_report(&name, sources?, granularity);
    }
    let coverage = builder.finish();
    if coverage.units().is_empty() {
        return Err(invalid(path, "no JaCoCo or LCOV report there has any covered code"));
    }
    Ok(coverage)
}

/// A report below a warning that was printed with it would pass for a list.
fn check_nothing_above(head: &str, path: &Path) -> Result<(), ReadError> {
    let starts_report = |rest: &str| {
        contexts::is_report(rest) || rest.starts_with("<?xml") || rest.starts_with("SF:")
    };
    let mut starts = head.match_indices('\n').map(|(at, _)| &head[at + 1..]).take(MOST_LINES_ABOVE);
    starts.position(starts_report).map_or(Ok(()), |above| {
        let problem = "a report starts here, below other text; delete the lines above it";
        Err(ReadError::line(path, above as u64 + 2, problem))
    })
}

/// The start of a file, which tells its form, and all of it as a stream. Pipes cannot seek.
fn open_with_head(path: &Path) -> Result<(String, text::Source), ReadError> {
    let (mut source, mut head) = (open_text(path, Table::MAX_BYTES)?, Vec::new());
    let read = source.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
    read.map_err(|cause| ReadError::io(path, cause))?;
    Ok((String::from_utf8_lossy(&head).into_owned(), Box::new(Cursor::new(head).chain(source))))
}

fn parse(text: &str, path: &Path) -> Result<Vec<(String, Source)>, ReadError> {
    if jacoco::is_report(text) {
        let unnamed = |source| (String::new(), source);
        Ok(jacoco::parse(text, path)?.into_iter().map(unnamed).collect())
    } else if lcov::is_tracefile(text) {
        lcov::parse(text, path)
    } else {
        Err(invalid(path, "it is neither JaCoCo XML nor LCOV"))
    }
}

fn test_name(file: &Path) -> Option<String> {
    let path = file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let path = path.strip_suffix(".gz").unwrap_or(&path);
    let stem = EXTENSIONS.iter().find_map(|extension| path.strip_suffix(extension))?;
    let folder = stem.rsplit_once('/').filter(|(_, own)| DEFAULT_NAMES.contains(own));
    Some(folder.map_or(stem, |(folder, _)| folder).to_owned())
}

pub(super) fn invalid(path: &Path, problem: &str) -> ReadError {
    ReadError::io(path, io::Error::new(ErrorKind::InvalidData, problem))
}

impl CoverageBuilder {
    fn add_report(&mut self, name: &str, sources: Vec<(String, Source)>, granularity: Granularity) {
        if sources.is_empty() {
            self.add(name, None::<&str>);
        }
        for (test, mut source) in sources {
            let file = self.0.files.intern(&source.path);
            if file == self.0.places.len() {
                let gaps = match granularity {
                    Granularity::Method => Vec::new(),
                    Granularity::Line | Granularity::File => source.declarations(),
                };
                self.0.places.push(gaps.into_iter().map(|gap| (DECLARATIONS, gap)).collect());
            }
            let units = source.covered_units(granularity);
            let known = self.0.units.len();
            self.add(if test.is_empty() { name } else { &test }, units.iter().map(|unit| &unit.0));
            if self.0.units.len() == known {
                continue;
            }
            for (unit, spans) in units {
                if let Some(unit) = self.0.units.find(&unit).filter(|&unit| unit >= known) {
                    self.0.places[file].extend(spans.into_iter().map(|span| (unit, span)));
                }
            }
        }
    }
}
