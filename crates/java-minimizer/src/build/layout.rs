//! Finding the roots of a project without running its build.
//!
//! A source root is wherever files lie under the path of their package, which holds for any build
//! tool. Build files tell the encoding, the resource folders, and which roots come first.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use java_model::{TokenKind, files_under, tokens};

use super::ranks::{Ranks, sort_roots};
use super::xml::{Node, in_xml};
use crate::{Error, IndexSet};

/// What builds write, and folders of files that only look like sources.
const SKIPPED: [&str; 6] = ["target", "build", "out", "bin", "node_modules", "resources"];
pub(crate) const BUILD_FILES: [&str; 4] =
    ["pom.xml", "build.xml", "build.gradle", "build.gradle.kts"];
/// Marks a folder of our own output.
pub(crate) const MANIFEST: &str = ".sbst-minimized";
/// What tools keep for themselves in a project. Other hidden files may be a test's data.
const OF_TOOLS: [&str; 10] = [
    ".git",
    ".hg",
    ".svn",
    ".gradle",
    ".idea",
    ".m2",
    ".venv",
    ".DS_Store",
    MANIFEST,
    ".sbst-unfinished",
];
/// How far below its module a root lies at most, as `src/test/java` does.
const MAX_ROOT_DEPTH: usize = 3;
const MAX_BUILD_FILE_BYTES: u64 = 16 << 20;

pub(crate) fn source_roots(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let files = files_under(folder, &mut Vec::new())?;
    // One file tells the package of its folder.
    let java = files.iter().filter(|file| file.extension().is_some_and(|ending| ending == "java"));
    let samples: BTreeMap<_, _> = java
        .filter(|file| !file.ends_with("module-info.java"))
        .filter_map(|file| Some((file.parent()?, file)))
        .collect();
    let mut roots: BTreeSet<_> =
        samples.into_iter().map(|(parent, file)| root(parent, file, folder)).collect();
    roots.retain(|root| is_source(root, folder));
    // A stray file at the top, or in `src`, must not make one root of all that is below.
    let is_stray = |outer: &Path| {
        let mut inner = roots.iter().filter(|root| *root != outer && root.starts_with(outer));
        inner.any(|root| root.ends_with("main/java") || root.ends_with("test/java"))
    };
    let mut sources: Vec<PathBuf> = Vec::new();
    for root in roots.iter().filter(|root| !is_stray(root)).cloned() {
        if sources.last().is_none_or(|outer| !root.starts_with(outer)) {
            sources.push(root);
        }
    }
    if sources.is_empty() {
        return Err(Error::NoSources(folder.display().to_string()));
    }
    let ranks = Ranks::new(folder, &sources, &[]);
    sort_roots(&mut sources, &|root| ranks.of(root).without_tests());
    Ok(sources)
}

pub(crate) fn is_named_for_tests(folder: &OsStr) -> bool {
    let name = folder.to_string_lossy();
    let singular = name.trim_end_matches('s');
    name == "it"
        || name.starts_with("test")
        || ["Test", "-test", "_test"].iter().any(|ending| singular.ends_with(ending))
}

pub(crate) fn is_of_a_tool(name: &OsStr) -> bool {
    OF_TOOLS.iter().any(|own| name == *own)
}

/// The folders that Maven is told of, and those beside the roots. Those of tests come first.
pub(crate) fn resource_roots(sources: &[PathBuf]) -> Vec<PathBuf> {
    let mut found = IndexSet::default();
    for module in modules(sources) {
        let declared = in_pom(module, |node| {
            let is_resource = |outer: Node| matches!(outer.name(), "resource" | "testResource");
            node.name() == "directory" && node.parent().is_some_and(is_resource)
        });
        // A whole project as a resource folder is only there for its licence files.
        let inside = declared.iter().filter(|path| !path.starts_with(['.', '/']));
        found.extend(inside.map(|path| module.join(path)));
    }
    let usual = sources.iter().filter(|root| root.ends_with("java"));
    found.extend(usual.map(|root| root.with_file_name("resources")));
    found.extend(modules(sources).iter().map(|module| module.join("src/main/resources")));
    let found = found.into_iter().filter(|folder| folder.is_dir() && !sources.contains(folder));
    let (of_tests, others): (Vec<_>, _) = found.partition(|path| path.ends_with("test/resources"));
    [of_tests, others].concat()
}

/// The first encoding that a build file names, at the top or in a module.
pub(crate) fn encoding(top: &Path, sources: &[PathBuf]) -> Option<String> {
    modules(sources).into_iter().chain([top]).find_map(|folder| {
        let of_compiler = in_pom(folder, |node| {
            let mut plugin =
                node.parent().and_then(Node::parent).into_iter().flat_map(Node::children);
            node.name() == "encoding" && plugin.any(|part| part.text() == "maven-compiler-plugin")
        });
        let of_project = in_pom(folder, |node| {
            matches!(node.name(), "project.build.sourceEncoding" | "commons.encoding")
        });
        of_compiler.into_iter().chain(of_project).next().or_else(|| scripted_encoding(folder))
    })
}

/// Refuses a build file that was not read to its end, as its encoding and resources are unknown.
pub(crate) fn check_build_files(top: &Path, sources: &[PathBuf]) -> Result<(), java_model::Error> {
    let folders = modules(sources).into_iter().chain([top]);
    let mut files = folders.flat_map(|folder| BUILD_FILES.map(|name| folder.join(name)));
    let large =
        files.find(|file| file.metadata().is_ok_and(|facts| facts.len() > MAX_BUILD_FILE_BYTES));
    large.map_or(Ok(()), |path| {
        Err(java_model::Error::Read { path, cause: io::Error::other("it is larger than 16 MiB") })
    })
}

/// As much of a file as a build file may have, or nothing.
pub(crate) fn head(path: &Path) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        _ = File::open(path)
            .and_then(|file| file.take(MAX_BUILD_FILE_BYTES).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).into()
}

/// The texts of the elements that match.
fn in_pom(folder: &Path, matches: fn(Node) -> bool) -> Vec<String> {
    in_xml(&folder.join("pom.xml"), &|node| {
        let text = node.text().rsplit("basedir}/").next()?.to_owned();
        (matches(node) && !text.is_empty() && !text.contains('$')).then_some(text)
    })
}

pub(crate) fn modules(sources: &[PathBuf]) -> IndexSet<&Path> {
    sources.iter().filter_map(|root| module_of(root)).collect()
}

/// The module around a source root, which is where build tools run its tests.
pub(crate) fn module_of(root: &Path) -> Option<&Path> {
    let mut around = root.ancestors().take(MAX_ROOT_DEPTH + 1);
    around.find(|folder| has_build_file(folder) || root.starts_with(folder.join("src")))
}

pub(crate) fn has_build_file(folder: &Path) -> bool {
    BUILD_FILES.iter().any(|name| folder.join(name).is_file())
}

/// `parent` without the package that `file` declares, but no higher than `top`.
fn root(parent: &Path, file: &Path, top: &Path) -> PathBuf {
    let text = head(file);
    let first = tokens(&text).take_while(|token| token.text != ";" && token.text != "{");
    let words = first.filter(|token| token.kind == TokenKind::Word).map(|token| token.text);
    let package: PathBuf =
        words.skip_while(|word| word.trim_start_matches('\u{feff}') != "package").skip(1).collect();
    let root = parent.ancestors().nth(package.components().count());
    root.filter(|root| parent.ends_with(&package) && root.starts_with(top)).unwrap_or(parent).into()
}

fn is_source(root: &Path, top: &Path) -> bool {
    let mut within = root.ancestors().take_while(|&folder| folder != top);
    within.all(|folder| {
        let is_ours = folder.join(MANIFEST).exists();
        !is_ours && (!SKIPPED.iter().any(|name| folder.ends_with(name)) || has_build_file(folder))
    })
}

/// `encoding="…"` on Ant's `<javac>`, or `encoding = '…'` in Gradle.
fn scripted_encoding(folder: &Path) -> Option<String> {
    BUILD_FILES[1..].iter().find_map(|name| {
        let text = head(&folder.join(name));
        let setting = match text.split_once("<javac") {
            Some((_, task)) => task.split('>').next()?.split_once("encoding")?.1,
            None => text.split_once("options.encoding")?.1,
        };
        let value = setting.lines().next()?.split(['"', '\'']).nth(1)?;
        (!value.contains('$')).then(|| value.to_owned())
    })
}
