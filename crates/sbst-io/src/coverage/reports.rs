//! Coverage from a report, or from a folder with a report for each test.

use std::path::Path;

use walkdir::WalkDir;

use super::source::{Granularity, Source};
use super::{Coverage, CoverageBuilder, IN_MODULE, cobertura, contexts, go, jacoco, lcov, plain};
use crate::atomic::has_extension;
use crate::error::excerpt;
use crate::text::{read_bytes, to_text};
use crate::{ReadError, Table, read_text};

const HEAD_BYTES: usize = 1 << 20;
const MOST_LINES_ABOVE: usize = 1_000;
const EXTENSIONS: [&str; 7] = [".xml", ".info", ".lcov", ".dat", ".out", ".cov", ".coverprofile"];
/// What the tools write beside their reports.
const BY_PRODUCTS: [&str; 11] =
    ["html", "css", "js", "gif", "png", "csv", "exec", "profraw", "profdata", "gcda", "gcno"];
/// A report with one of these names is named after its folder.
const DEFAULT_NAMES: [&str; 8] = [
    "cobertura",
    "cobertura-coverage",
    "cover",
    "jacoco",
    "jacocoTestReport",
    "lcov",
    "coverage",
    "report",
];

pub(super) fn read(path: &Path, granularity: Granularity) -> Result<Coverage, ReadError> {
    let mut builder = CoverageBuilder::default();
    if path.is_dir() {
        builder.add_folder(path, granularity)?;
    } else {
        let bytes = read_bytes(path, Table::MAX_BYTES)?;
        if bytes.starts_with(b"SQLite format 3") {
            let problem = format!("it is coverage.py's own database; {}", contexts::REMEDY);
            return Err(ReadError::invalid(path, problem));
        }
        let text = to_text(bytes, path, Table::MAX_BYTES)?;
        if contexts::is_report(&text) {
            return contexts::parse(&text, path, granularity);
        } else if jacoco::is_report(&text) && cobertura::is_report(&text) {
            let problem = format!(
                "Cobertura's XML does not say which test ran each line; give a folder with a \
                 report for each test, or for Python, {}",
                contexts::REMEDY
            );
            return Err(ReadError::invalid(path, problem));
        } else if !is_report(&text) {
            check_nothing_above(&text, path)?;
            return plain::read(text, path);
        }
        let file = Path::new(path.file_name().unwrap_or_default());
        let name = test_name(file).unwrap_or_else(|| file.display().to_string());
        builder.add_report(&name, parse(&text, path, &name)?, granularity);
    }
    let coverage = builder.finish();
    if coverage.units().is_empty() {
        return Err(ReadError::invalid(path, "no report there has any covered code"));
    }
    Ok(coverage)
}

fn is_report(text: &str) -> bool {
    jacoco::is_report(text) || lcov::is_tracefile(text) || go::is_profile(text)
}

/// A report below a warning that was printed with it would pass for a list.
fn check_nothing_above(text: &str, path: &Path) -> Result<(), ReadError> {
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    let starts_report = |rest: &str| {
        contexts::is_report(rest) || rest.starts_with("<?xml") || rest.starts_with("SF:")
    };
    let mut starts = head.match_indices('\n').map(|(at, _)| &head[at + 1..]).take(MOST_LINES_ABOVE);
    starts.position(starts_report).map_or(Ok(()), |above| {
        let problem = "a report starts here, below other text; delete the lines above it";
        Err(ReadError::line(path, above as u64 + 2, problem))
    })
}

/// Each source with the test that the report gives for it, if any. The file is named after `test`.
fn parse(text: &str, path: &Path, test: &str) -> Result<Vec<(String, Source)>, ReadError> {
    let sources = if lcov::is_tracefile(text) {
        return lcov::parse(text, path);
    } else if go::is_profile(text) {
        go::parse(text, path)?
    } else if cobertura::is_report(text) {
        cobertura::parse(text, path)?
    } else if jacoco::is_report(text) {
        jacoco::parse(text, path, test)?
    } else {
        let problem = "it is neither JaCoCo XML nor LCOV, Cobertura XML or a Go profile";
        return Err(ReadError::invalid(path, problem));
    };
    Ok(sources.into_iter().map(|source| (String::new(), source)).collect())
}

fn test_name(file: &Path) -> Option<String> {
    let path = file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let path = path.strip_suffix(".gz").unwrap_or(&path);
    let stem = EXTENSIONS.iter().find_map(|extension| path.strip_suffix(extension))?;
    let folder = stem.rsplit_once('/').filter(|(_, own)| DEFAULT_NAMES.contains(own));
    Some(folder.map_or(stem, |(folder, _)| folder).to_owned())
}

impl CoverageBuilder {
    fn add_folder(&mut self, folder: &Path, granularity: Granularity) -> Result<(), ReadError> {
        let mut unread = Vec::new();
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            let file = entry.map_err(|error| ReadError::io(folder, error.into()))?.into_path();
            let inner = file.strip_prefix(folder).unwrap_or(&file);
            let is_hidden = inner.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
            match test_name(inner) {
                _ if !file.is_file() || is_hidden => {}
                // Logs and programs end in `.out` too.
                Some(_)
                    if has_extension(&file, &["out", "cov"])
                        && !read_text(&file).is_ok_and(|text| is_report(&text)) =>
                {
                    unread.push(inner.display().to_string());
                }
                Some(name) => {
                    self.add_report(&name, parse(&read_text(&file)?, &file, &name)?, granularity);
                }
                None if has_extension(&file, &BY_PRODUCTS) => {}
                None => unread.push(inner.display().to_string()),
            }
        }
        if let Some(first) = unread.first() {
            log::warn!(
                "{}: files that do not end in .xml, .info, .lcov or .dat, and are no Go profiles, are not read: {} of them, \
                 such as {}",
                folder.display(),
                unread.len(),
                excerpt(first)
            );
        }
        Ok(())
    }

    fn add_report(&mut self, name: &str, sources: Vec<(String, Source)>, granularity: Granularity) {
        if sources.is_empty() {
            self.add(name, None::<&str>);
        }
        for (test, mut source) in sources {
            let (file, suffix) = self.add_file(&mut source, granularity);
            let mut units = source.covered_units(granularity);
            units.iter_mut().for_each(|(unit, _)| unit.push_str(&suffix));
            let known = self.coverage.units.len();
            self.add(if test.is_empty() { name } else { &test }, units.iter().map(|unit| &unit.0));
            if self.coverage.units.len() == known {
                continue;
            }
            for (unit, spans) in units {
                if let Some(unit) = self.coverage.units.find(&unit).filter(|&unit| unit >= known) {
                    self.coverage.places[file].extend(spans.into_iter().map(|span| (unit, span)));
                }
            }
        }
    }

    /// The number of the source's path, and what follows the names of its units. That is nothing
    /// for the first module with this path. A diff touches the files of all modules alike.
    fn add_file(&mut self, source: &mut Source, granularity: Granularity) -> (usize, String) {
        let file = self.coverage.files.intern(&source.path);
        if file == self.modules.len() {
            self.modules.push(Vec::new());
            self.coverage.places.push(Vec::new());
            self.coverage.outlines.push(source.outline(granularity));
        }
        let modules = &mut self.modules[file];
        if !modules.contains(&source.module) {
            modules.push(source.module.clone());
        }
        let is_first = modules[0] == source.module;
        (file, if is_first { String::new() } else { format!("{IN_MODULE}{}", source.module) })
    }
}
