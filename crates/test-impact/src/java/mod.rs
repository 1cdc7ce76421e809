//! Java under Maven Surefire.
//!
//! The Java sources in `agent/` run inside Maven and its forks: they list the tests, leave out those
//! that are not chosen, and log what the others do.

mod agent;
mod facts;
mod jvm;
mod log;
mod maven;
mod outline;
mod symbols;
mod words;

use std::path::Path;

pub use self::maven::Maven;
use crate::runner::{Language, Role};
use crate::syntax;
use crate::unit::Unit;

const BUILD_FILES: [&str; 5] = ["lombok.config", "module-info.java", "mvnw", "mvnw.cmd", "pom.xml"];

pub struct Java;

impl Language for Java {
    fn role(&self, path: &str) -> Role {
        let name = path.rsplit('/').next().unwrap_or(path);
        if BUILD_FILES.contains(&name) || path.starts_with(".mvn/") {
            Role::Build
        } else if name.ends_with(".java") && !path.contains("src/test/resources/") {
            Role::Source
        } else {
            Role::Data
        }
    }

    fn outline(&self, path: &str, source: &[u8]) -> Vec<Unit> {
        let source = &syntax::with_line_feeds(source)[..];
        let Some(tree) = syntax::parse(tree_sitter_java::LANGUAGE, source) else {
            return vec![Unit::unreadable(source)];
        };
        let mut units = outline::outline(path, source, tree.root_node());
        if tree.root_node().has_error() {
            units.push(Unit::unreadable(source));
        }
        units
    }

    fn output_folders(&self) -> fn(&Path) -> bool {
        |folder| folder.ends_with("target") && folder.with_file_name("pom.xml").exists()
    }
}

#[cfg(test)]
mod tests;
