//! What a build would have done otherwise for the code that a test needs. Each function takes
//! that code, and gives the end of a sentence.

use std::path::{Component, Path};

use java_model::syntax::ClassKind;
use java_model::{SourceFile, Target, TokenKind, tokens};

use crate::Minimized;
use crate::build::{Build, layout};

const PROCESSORS: &str = "META-INF/services/javax.annotation.processing.Processor";
/// Its jar is on many class paths, and it only lists Log4j's own plugins.
const LOG4J_PROCESSOR: &str = "org.apache.logging.log4j.";
const OUTPUT_FOLDERS: [&str; 2] = ["target", "build"];

/// Why the classes that ran may not be those of the build, which puts any outcome in doubt.
pub(super) fn other_code(needed: &Minimized<'_>) -> Option<String> {
    let sources = needed.files().iter().filter_map(|file| file.source);
    sources.map(|id| needed.model().file(id)).find_map(|file| {
        // Lombok alone changes classes. Other processors add files.
        if uses_lombok(file) {
            return Some(format!("Lombok did not run on {}", file.path.display()));
        }
        let rival = rival(needed, file)?;
        Some(format!("the build may take {rival} for {}", file.path.display()))
    })
}

fn uses_lombok(file: &SourceFile) -> bool {
    let is_use = |pair: &[&str]| matches!(pair, ["import" | "@", "lombok"]);
    file.text.contains("lombok") && {
        let code = tokens(&file.text).filter(|token| token.kind != TokenKind::Comment);
        code.map(|token| token.text).collect::<Vec<_>>().windows(2).any(is_use)
    }
}

/// Another version of a file's class that has as good a claim.
fn rival(needed: &Minimized<'_>, file: &SourceFile) -> Option<String> {
    let (model, ranks) = (needed.model(), &needed.minimizer.ranks);
    if needed.minimizer.overlay.iter().any(|(path, _)| *path == file.path) {
        return None;
    }
    let (rank, folder) = (ranks.of_file(&file.path)?, file.package.replace('.', "/"));
    let is_in_jar = |name| {
        let class_file = format!("{folder}/{name}.class");
        model.class_path_files(class_file.trim_start_matches('/')).next().is_some()
    };
    if rank.is_outside() && file.type_names.iter().any(is_in_jar) && has_found_roots(needed) {
        return Some("a class of the class path".into());
    }
    let root = ranks.root_of(&file.path)?;
    let is_equal = |other: &SourceFile| {
        if ranks.root_of(&other.path) == Some(root) {
            file.path.parent() != Some(&root.join(&folder))
        } else {
            ranks.of_file(&other.path) == Some(rank) && has_found_roots(needed)
        }
    };
    let (_, other) = model.shadowed_files().iter().find(|(first, other)| {
        model.file(*first).path == file.path && other.text != file.text && is_equal(other)
    })?;
    Some(other.path.display().to_string())
}

/// Whether the roots are those of the layout. Where a user has chosen them, the first counts.
fn has_found_roots(needed: &Minimized<'_>) -> bool {
    let (project, ranks) = (&needed.minimizer.project, &needed.minimizer.ranks);
    layout::source_roots(&project.folder).is_ok_and(|found| ranks.sorted(&found) == project.sources)
}

/// What the build may have provided, and whose lack may be the cause of a failure.
pub(super) fn missing_input(
    needed: &Minimized<'_>,
    module: &Path,
    build: Option<&Build>,
) -> Option<String> {
    if let Some(annotation) = foreign_annotation(needed)
        && (has_processor(needed) || build.is_some_and(Build::declares_processor))
    {
        return Some(format!("no annotation processor ran on @{annotation}"));
    }
    needed.texts().find_map(|text| {
        if text.starts_with("../") && text.len() > 3 && module.join(text).exists() {
            Some(format!("{text} lies outside its module, of which it runs in a copy"))
        } else if is_build_output(needed, text) && !module.join(text.trim_matches('/')).exists() {
            Some(format!("only the build makes {text}"))
        } else {
            None
        }
    })
}

fn is_build_output(needed: &Minimized<'_>, text: &str) -> bool {
    let mut parts =
        Path::new(text).components().filter(|part| matches!(part, Component::Normal(_)));
    let is_output = |first: Component| OUTPUT_FOLDERS.iter().any(|name| first.as_os_str() == *name);
    // Alone, these are common words.
    let makes_paths = || {
        needed.reach.followed.iter().any(|(_, found)| {
            matches!(found.target, Target::Type(class) if matches!(
                needed.model().name(class),
                "java.io.File" | "java.nio.file.Path" | "java.nio.file.Paths"
            ))
        })
    };
    parts.next().is_some_and(is_output) && (text.contains('/') || makes_paths())
}

/// An annotation in use that is neither the JDK's nor JUnit's.
fn foreign_annotation<'a>(needed: &'a Minimized<'_>) -> Option<&'a str> {
    let model = needed.model();
    needed.reach.followed.iter().find_map(|(_, found)| {
        let Target::Type(id) = found.target else { return None };
        let (class, name) = (model.class(id), model.name(id));
        (class.kind == ClassKind::Annotation && !class.in_jdk && !name.starts_with("org.junit."))
            .then_some(name)
    })
}

fn has_processor(needed: &Minimized<'_>) -> bool {
    let names_one = |list: Vec<u8>| {
        let list = String::from_utf8_lossy(&list);
        let mut names = list.lines().map(str::trim).filter(|line| !line.is_empty());
        names.any(|name| !name.starts_with('#') && !name.starts_with(LOG4J_PROCESSOR))
    };
    needed.minimizer.resources.contains_key(Path::new(PROCESSORS))
        || needed.model().class_path_files(PROCESSORS).any(names_one)
}
