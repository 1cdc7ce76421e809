//! Which files of its resource folders Maven copies, and to where.

use std::path::Path;

use super::jvm_settings::BASEDIR;
use super::pom::{Element, Pom};

#[derive(Debug, Default, PartialEq, Hash)]
pub(crate) struct ResourceRules(Vec<Rule>);

#[derive(Debug, Default, PartialEq, Hash)]
struct Rule {
    folder: String,
    target: String,
    includes: Vec<String>,
    excludes: Vec<String>,
}

impl ResourceRules {
    pub(super) fn of(pom: &Pom) -> Self {
        let mut rules = Vec::new();
        for (path, usual) in [
            ("build/resources/resource", "src/main/resources"),
            ("build/testResources/testResource", "src/test/resources"),
        ] {
            let mut lists = pom
                .files
                .iter()
                .map(|parts| parts.iter().flat_map(|part| part.all(path)).collect::<Vec<_>>());
            // A list replaces that of the parent, and the usual folder.
            if let Some(list) = lists.find(|list| !list.is_empty()) {
                rules.extend(list.into_iter().map(|resource| Rule::of(resource, pom)));
                let excludes = vec!["**".into()];
                rules.push(Rule { folder: usual.into(), excludes, ..Rule::default() });
            }
        }
        Self(rules)
    }

    pub(super) fn moves_any(&self) -> bool {
        self.0.iter().any(|rule| !rule.target.is_empty())
    }

    /// Whether the build does not put `file` on the class path as `name`.
    pub fn omit(&self, name: &str, file: &Path) -> bool {
        self.0.iter().any(|rule| rule.has(name, file))
            && !self.0.iter().any(|rule| rule.copies(name, file))
    }
}

impl Rule {
    fn of(resource: &Element, pom: &Pom) -> Self {
        let folder = |name| {
            let path = pom.expand(resource.text_at(name).unwrap_or_default()).replace(BASEDIR, "");
            let parts = path.split('/').filter(|part| !matches!(*part, "" | "." | ".."));
            parts.collect::<Vec<_>>().join("/")
        };
        let patterns = |path| resource.all(path).iter().map(|one| pom.expand(&one.text)).collect();
        Self {
            folder: folder("directory"),
            target: folder("targetPath"),
            includes: patterns("includes/include"),
            excludes: patterns("excludes/exclude"),
        }
    }

    fn has(&self, name: &str, file: &Path) -> bool {
        !self.folder.is_empty() && file.ends_with(Path::new(&self.folder).join(name))
    }

    fn copies(&self, name: &str, file: &Path) -> bool {
        let Some(name) = name.strip_prefix(&self.target) else { return false };
        let name = name.trim_start_matches('/');
        let is_matched = |pattern: &String| matches(pattern.as_bytes(), name.as_bytes());
        self.has(name, file)
            && (self.includes.is_empty() || self.includes.iter().any(is_matched))
            && !self.excludes.iter().any(is_matched)
    }
}

/// Matches a path against one of Ant's patterns, in which a last `/` stands for `/**`.
fn matches(pattern: &[u8], path: &[u8]) -> bool {
    let mut cuts = 0..=path.len();
    match (pattern, path) {
        (b"**", _) | (b"/", [b'/', ..]) | ([], []) => true,
        ([b'*', b'*', b'/', rest @ ..], _) => {
            cuts.any(|cut| (cut == 0 || path[cut - 1] == b'/') && matches(rest, &path[cut..]))
        }
        ([b'*', rest @ ..], _) => {
            cuts.any(|cut| !path[..cut].contains(&b'/') && matches(rest, &path[cut..]))
        }
        ([wanted, rest @ ..], [sign, others @ ..]) => {
            (wanted == sign || *wanted == b'?') && matches(rest, others)
        }
        _ => false,
    }
}

#[cfg(test)]
#[test]
fn patterns_match_as_in_ant() {
    for (pattern, expected) in
        [("**/*.txt", true), ("a/", true), ("a/**", true), ("**/b/?.*", true), ("*.txt", false)]
    {
        assert_eq!(matches(pattern.as_bytes(), b"a/b/c.txt"), expected, "{pattern}");
    }
}
