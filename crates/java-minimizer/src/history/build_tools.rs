//! What in a project's build would fail on a JDK, as far as its files tell without running it.

use std::path::Path;

use crate::build::layout;
use crate::{Cause, Project, Repair};

/// What stands before a language level for Maven, Ant and Gradle, or for a property of theirs.
const LEVEL_KEYS: [&str; 7] = [
    "<source>",
    " source=",
    "compile.source",
    "compiler.source",
    "compiler.release",
    "sourceCompatibility",
    "javac.source",
];
const PROPERTY_FILES: [&str; 2] = ["default.properties", "project.properties"];
const WRAPPER: &str = "gradle/wrapper/gradle-wrapper.properties";
/// The first Gradle that runs on each JDK from 9 on, by Gradle's compatibility matrix.
#[rustfmt::skip]
const FIRST_GRADLE: [(u32, u32); 17] = [
    (4, 3), (4, 7), (5, 0), (5, 4), (6, 0), (6, 3), (6, 7), (7, 0), (7, 3),
    (7, 5), (7, 6), (8, 3), (8, 5), (8, 8), (8, 10), (8, 14), (9, 1),
];

pub(super) fn obstacles(project: &Project, jdk: u32) -> Vec<Repair> {
    let mut folders = layout::modules(&project.sources);
    folders.insert(&project.folder);
    let in_folder = |folder: &Path| {
        let builds = layout::BUILD_FILES.iter().chain(&PROPERTY_FILES);
        let levels =
            builds.filter_map(|name| first(&folder.join(name), |line| old_level(line, jdk)));
        levels.chain(first(&folder.join(WRAPPER), |line| old_gradle(line, jdk))).collect::<Vec<_>>()
    };
    folders.into_iter().flat_map(in_folder).collect()
}

/// The first line of a file that has a problem.
fn first(path: &Path, problem: impl Fn(&str) -> Option<String>) -> Option<Repair> {
    layout::head(path).lines().zip(1..).find_map(|(text, line)| {
        let is_comment =
            ["#", "//", "<!--"].iter().any(|start| text.trim_start().starts_with(start));
        let change = format!("did without the build: {}", problem(text)?);
        (!is_comment).then(|| Repair { path: path.into(), line, cause: Cause::Tools, change })
    })
}

fn old_level(line: &str, jdk: u32) -> Option<String> {
    let value = LEVEL_KEYS.iter().find_map(|key| line.split_once(key))?.1;
    let value = value.trim_start_matches([' ', '\t', '=', '>', '"', '\'']);
    let value = value.trim_start_matches("value=\"").trim_start_matches("JavaVersion.VERSION_");
    let level = match version(value)? {
        (1, level) | (level, _) => level,
    };
    let oldest = match jdk {
        ..9 => 2,
        9..12 => 6,
        12..20 => 7,
        20.. => 8,
    };
    (level < oldest).then(|| format!("javac {jdk} refuses the language level 1.{level}"))
}

fn old_gradle(line: &str, jdk: u32) -> Option<String> {
    let (major, minor) = version(line.strip_prefix("distributionUrl")?.rsplit_once("gradle-")?.1)?;
    let first = FIRST_GRADLE.get(jdk.checked_sub(9)? as usize).or(FIRST_GRADLE.last())?;
    ((major, minor) < *first).then(|| format!("Gradle {major}.{minor} does not support JDK {jdk}"))
}

/// The two numbers that a text starts with, of which the second may be missing.
fn version(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next().and_then(Result::ok).unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_or_a_gradle_is_too_old_from_a_certain_jdk_on() {
        let wrapper = "distributionUrl=https\\://example.org/distributions/gradle-";
        let cases = [
            ("<maven.compile.source>1.3</maven.compile.source>", Some(9)),
            ("<javac srcdir=\"src\" source=\"1.6\">", Some(12)),
            ("<property name=\"compile.source\" value=\"5\"/>", Some(9)),
            ("sourceCompatibility = JavaVersion.VERSION_1_7", Some(20)),
            ("<source>11</source>", None),
            ("<source>${level}</source>", None),
            ("<source>src/gen1</source>", None),
            (&format!("{wrapper}7.2-bin.zip"), Some(17)),
            (&format!("{wrapper}8.10.2-all.zip"), Some(24)),
        ];
        for (line, first) in cases {
            let is_refused = |&jdk: &u32| old_level(line, jdk).or(old_gradle(line, jdk)).is_some();
            assert_eq!((8..26).find(is_refused), first, "{line}");
        }
    }
}
