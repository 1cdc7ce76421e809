//! Names that have become keywords. Each gets a suffix wherever it stands.

use std::path::{Path, PathBuf};

use java_model::syntax::Span;
use java_model::{FileId, Model};

use super::SUFFIX;

/// From this JDK on, `_` is a variable without a name.
const UNNAMED_VARIABLES: u32 = 22;

pub(crate) fn reserved_names(model: &Model, file: FileId) -> impl Iterator<Item = Span> {
    let file = model.file(file);
    let is_read = |span: &Span| {
        let (before, after) = (
            file.text[..span.start as usize].trim_end(),
            file.text[span.end as usize..].trim_start(),
        );
        file.slice(*span) == "_"
            && (after.starts_with(['.', '(', ';', '[']) || before.ends_with(['.', '=', '+']))
    };
    let all = &file.unit().reserved_names;
    let allows_unnamed = model.jdk().is_some_and(|jdk| jdk.version() >= UNNAMED_VARIABLES)
        && !all.iter().any(is_read);
    all.iter().copied().filter(move |&span| !(allows_unnamed && file.slice(span) == "_"))
}

/// A dotted name as it is in the output.
pub(crate) fn renamed(name: &str) -> String {
    name.split('.').map(part).collect::<Vec<_>>().join(".")
}

/// The path of a file in a package as it is in the output.
pub(crate) fn renamed_path(path: &Path) -> PathBuf {
    let folders = path.parent().into_iter().flatten();
    let folders = folders
        .map(|folder| folder.to_str().map_or(folder.into(), |name| PathBuf::from(part(name))));
    folders.chain(path.file_name().map(PathBuf::from)).collect()
}

fn part(name: &str) -> String {
    if matches!(name, "enum" | "assert" | "_") { format!("{name}{SUFFIX}") } else { name.into() }
}
