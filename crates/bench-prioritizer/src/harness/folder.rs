//! All results under a folder.

use std::path::Path;

use sbst_io::{ReadError, read_text};
use walkdir::{DirEntry, WalkDir};

use super::{Results, criterion, invalid, no_results, recognise};

/// Other files, such as plots and programs, are not opened.
const EXTENSIONS: [&str; 7] = ["json", "csv", "tsv", "txt", "log", "out", "gz"];

pub(super) fn read(root: &Path, baseline: &str) -> Result<Results, ReadError> {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut entries = WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown);
    let mut results = Results::default();
    let mut other_baseline = None;
    while let Some(entry) = entries.next() {
        let entry = entry.map_err(|error| ReadError::io(root, error.into()))?;
        let path = entry.path();
        if entry.file_type().is_dir() && criterion::is_baseline(path) {
            entries.skip_current_dir();
            if entry.depth() == 0 || entry.file_name() == baseline {
                results.add(criterion::read_baseline(path)?);
            } else {
                other_baseline = Some(entry.file_name().display().to_string());
            }
        } else if entry.file_type().is_file()
            && path
                .extension()
                .is_none_or(|own| EXTENSIONS.iter().any(|e| own.eq_ignore_ascii_case(e)))
        {
            match read_text(path) {
                // A program has no extension either, and is not text.
                Err(ReadError::Line { .. }) if path.extension().is_none() => {}
                text => results.extend(recognise(&text?, path)?.into_iter().flatten()),
            }
        }
    }
    match (results.samples.is_empty(), other_baseline) {
        (false, _) => Ok(results),
        (true, None) => Err(no_results(root)),
        (true, Some(other)) => Err(invalid(
            root,
            format!("Criterion has no baseline `{baseline}` there, but `{other}`"),
        )),
    }
}
