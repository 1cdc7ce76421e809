//! All results under a folder.

use std::path::Path;

use sbst_io::{ReadError, read_text};
use walkdir::{DirEntry, WalkDir};

use super::{Reader, Reading, criterion, no_results};
use crate::Result;

/// Other files, such as plots and programs, are not opened.
const EXTENSIONS: [&str; 7] = ["json", "csv", "tsv", "txt", "log", "out", "gz"];

pub(super) fn read(root: &Path, reader: &Reader) -> Result<Reading> {
    let baseline = reader.baseline();
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut entries = WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown);
    let (mut reading, mut passed_over) = (Reading::default(), Vec::new());
    let mut other_baseline = None;
    while let Some(entry) = entries.next() {
        let entry = entry.map_err(|error| ReadError::io(root, error.into()))?;
        let path = entry.path();
        if entry.file_type().is_dir() && criterion::is_baseline(path) {
            entries.skip_current_dir();
            if entry.depth() == 0 || entry.file_name() == baseline {
                reading.add(criterion::read_baseline(path)?, "");
                reading.hides_failures = true;
            } else {
                other_baseline = Some(entry.file_name().display().to_string());
            }
        } else if entry.file_type().is_file()
            && entry.file_name() != criterion::ESTIMATES
            && path
                .extension()
                .is_none_or(|own| EXTENSIONS.iter().any(|e| own.eq_ignore_ascii_case(e)))
        {
            match read_text(path) {
                // A program has no extension either, and is not text.
                Err(ReadError::Line { .. }) if path.extension().is_none() => {}
                text => {
                    let own = reader.recognise(&text?, path)?;
                    if own.is_empty() && !own.has_skips {
                        passed_over.push(path.to_owned());
                    }
                    reading.append(own);
                }
            }
        }
    }
    if reading.is_empty() {
        let Some(other) = other_baseline else { return Err(no_results(root).into()) };
        let problem = format!("Criterion has no baseline `{baseline}` there, but `{other}`");
        return Err(ReadError::invalid(root, problem).into());
    }
    if let Some(first) = passed_over.first() {
        let (count, first) = (passed_over.len(), first.display());
        log::warn!("files without benchmark results were passed over: {count}, such as {first}");
    }
    Ok(reading)
}
