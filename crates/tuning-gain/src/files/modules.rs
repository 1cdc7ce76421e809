//! The code that a command names as a Python module or a Java class, and not as a file.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The code of each module, package or class among the `arguments`, by its paths from `directory`.
pub(super) fn files_in(arguments: &[String], directory: &Path, separators: &str) -> Vec<String> {
    let words = arguments.iter().flat_map(|argument| argument.split(|c| separators.contains(c)));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    // A folder among the arguments may be on the class path.
    let named = words.iter().copied().filter(|word| directory.join(word).is_dir());
    let roots: Vec<_> = named.chain([""]).map(Path::new).collect();
    let mut files = BTreeSet::new();
    for (position, word) in words.iter().enumerate() {
        // Any other folder may be one that trials write Python tests to.
        let is_run = word.starts_with("-m") || words[..position].ends_with(&["-m"]);
        let name = word.strip_prefix("-m").unwrap_or(word);
        let parts: Vec<_> = name.split('.').collect();
        if !parts.iter().all(|part| is_identifier(part)) {
            continue;
        }
        for root in &roots {
            let (path, top) = (root.join(parts.join("/")), root.join(parts[0]));
            for ending in ["py", "class"] {
                let file = path.with_extension(ending);
                let is_file = directory.join(&file).is_file();
                if is_file {
                    files.insert(file);
                }
                // A module runs the others of its package.
                if is_file || (is_run && directory.join(&path).is_dir()) {
                    add_package(&top, directory, ending, &mut files);
                }
            }
        }
    }
    files.iter().map(|file| file.to_string_lossy().into()).collect()
}

fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|sign| sign.is_alphanumeric() || sign == '_')
}

fn add_package(package: &Path, directory: &Path, ending: &str, files: &mut BTreeSet<PathBuf>) {
    for entry in fs::read_dir(directory.join(package)).into_iter().flatten().flatten() {
        let path = package.join(entry.file_name());
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            add_package(&path, directory, ending, files);
        } else if path.extension().is_some_and(|own| own == ending) {
            files.insert(path);
        }
    }
}
