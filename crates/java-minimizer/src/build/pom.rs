//! The parts of a module's POM and of its parents that are in force, and their properties.

use std::env::consts::{FAMILY, OS};
use std::path::Path;

use super::Build;
use super::jvm_settings::{BASEDIR, words};
use super::layout::head;
use super::xml::Node;

/// Properties may refer to each other in a circle.
const MAX_EXPANSIONS: usize = 100;
/// No real POM is deeper, and the stack must hold a broken one.
const MAX_DEPTH: usize = 32;

#[derive(Clone)]
pub(super) struct Element {
    pub name: String,
    pub text: String,
    pub children: Vec<Element>,
}

impl Element {
    fn of(node: Node, depth: usize) -> Self {
        let children = node.children().filter(|_| depth < MAX_DEPTH);
        let children = children.map(|child| Self::of(child, depth + 1)).collect();
        Self { name: node.name().into(), text: node.text(), children }
    }

    /// The elements at a path such as `build/plugins/plugin`.
    pub fn all(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |outer, name| {
            let inner = outer.into_iter().flat_map(|element| &element.children);
            inner.filter(|element| element.name == name).collect()
        })
    }

    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.all(path).first().map(|element| element.text.as_str())
    }
}

pub(super) struct Pom {
    /// For each file its active profiles, and then the project. An earlier one overrides a later one.
    pub files: Vec<Vec<Element>>,
    /// What `.mvn/maven.config` sets with `-D`.
    pub user_properties: Vec<(String, String)>,
    /// The profiles of which we cannot tell whether they are active.
    pub unsure_profiles: Vec<String>,
}

impl Pom {
    /// Of the unsure profiles, only the one named `assumed` is taken as active.
    pub fn of(build: &Build, jdk: u32, assumed: Option<&str>) -> Self {
        let (user_properties, chosen) = maven_config(&build.module);
        let mut pom = Self { files: Vec::new(), user_properties, unsure_profiles: Vec::new() };
        let top = |node: Node| node.parent().is_none().then(|| Element::of(node, 0));
        for project in build.in_xml(&top) {
            let (mut active, mut defaults) = (Vec::new(), Vec::new());
            for profile in project.all("profiles/profile").into_iter().rev() {
                let id = profile.text_at("id").unwrap_or_default();
                let is_chosen = |sign| chosen.contains(&format!("{sign}{id}"));
                if is_chosen("!") || is_chosen("-") {
                    continue;
                }
                match pom.is_triggered(profile, &build.module, jdk) {
                    _ if is_chosen("") || assumed == Some(id) => active.push(profile.clone()),
                    Some(true) => active.push(profile.clone()),
                    Some(false) => {}
                    None => pom.unsure_profiles.push(id.into()),
                }
                if profile.text_at("activation/activeByDefault") == Some("true") {
                    defaults.push(profile.clone());
                }
            }
            let mut parts = if active.is_empty() { defaults } else { active };
            parts.push(project);
            pom.files.push(parts);
        }
        pom
    }

    /// The elements at a path in all parts.
    pub fn all(&self, path: &str) -> Vec<&Element> {
        self.files.iter().flatten().flat_map(|part| part.all(path)).collect()
    }

    pub fn plugins(&self, name: &str) -> Vec<&Element> {
        let paths = ["build/plugins/plugin", "build/pluginManagement/plugins/plugin"];
        let plugins = paths.into_iter().flat_map(|path| self.all(path));
        plugins.filter(|plugin| plugin.text_at("artifactId") == Some(name)).collect()
    }

    fn user_property(&self, name: &str) -> Option<&str> {
        self.user_properties.iter().rfind(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub fn property(&self, name: &str) -> Option<&str> {
        let declared = self.all(&format!("properties/{name}"));
        self.user_property(name).or(declared.first().map(|element| element.text.as_str()))
    }

    /// Fills in the placeholders that are known. Surefire also takes `@{name}`.
    pub fn expand(&self, text: &str) -> String {
        let mut text = text.replace("@{", "${");
        for _ in 0..MAX_EXPANSIONS {
            let mut names = text.split("${").skip(1).filter_map(|rest| rest.split('}').next());
            let known = names.find_map(|name| match name {
                "project.basedir" => Some((name, BASEDIR)),
                _ => Some((name, self.property(name)?)),
            });
            let Some((name, value)) = known else { break };
            text = text.replacen(&format!("${{{name}}}"), value, 1);
        }
        text
    }

    /// Whether a profile has conditions and all of them hold, if we can tell.
    fn is_triggered(&self, profile: &Element, module: &Path, jdk: u32) -> Option<bool> {
        let activation = profile.all("activation");
        let conditions = activation.iter().flat_map(|activation| &activation.children);
        let answers: Vec<_> = conditions
            .filter(|condition| condition.name != "activeByDefault")
            .map(|condition| match condition.name.as_str() {
                "jdk" => negatable(&condition.text, |range| includes_jdk(range, jdk)),
                "property" => self.has_property(condition),
                "file" => has_file(condition, module),
                "os" if condition.children.len() == 1 => {
                    negatable(condition.text_at("family")?, is_of_family)
                }
                _ => None,
            })
            .collect();
        if answers.is_empty() || answers.contains(&Some(false)) {
            return Some(false);
        }
        (!answers.contains(&None)).then_some(true)
    }

    /// Only `.mvn/maven.config` sets any, as the build is taken to be a plain `mvn test`.
    fn has_property(&self, condition: &Element) -> Option<bool> {
        let name = condition.text_at("name")?;
        if ["java.", "os.", "sun."].iter().any(|start| name.starts_with(start)) {
            return None;
        }
        match condition.text_at("value") {
            Some(value) => negatable(value, |value| Some(self.user_property(name) == Some(value))),
            None => negatable(name, |name| Some(self.user_property(name).is_some())),
        }
    }
}

/// The properties and the profiles that the nearest `.mvn/maven.config` names.
fn maven_config(module: &Path) -> (Vec<(String, String)>, Vec<String>) {
    let top = module.ancestors().find(|folder| folder.join(".mvn").is_dir());
    let text = top.map(|top| head(&top.join(".mvn/maven.config"))).unwrap_or_default();
    let mut arguments = text.lines().filter(|line| !line.starts_with('#')).flat_map(words);
    let (mut properties, mut profiles) = (Vec::new(), Vec::new());
    while let Some(argument) = arguments.next() {
        let argument = argument.replace("--define", "-D").replace("--activate-profiles", "-P");
        let Some((option @ ("-D" | "-P"), rest)) = argument.split_at_checked(2) else { continue };
        let value = match rest.trim_start_matches('=') {
            "" => arguments.next().unwrap_or_default(),
            value => value.into(),
        };
        if option == "-P" {
            profiles.extend(value.split(',').map(String::from));
        } else {
            let (name, value) = value.split_once('=').unwrap_or((&value, "true"));
            properties.push((name.into(), value.into()));
        }
    }
    (properties, profiles)
}

fn negatable(condition: &str, holds: impl Fn(&str) -> Option<bool>) -> Option<bool> {
    match condition.strip_prefix('!') {
        Some(opposite) => Some(!holds(opposite)?),
        None => holds(condition),
    }
}

/// Whether a version such as `1.8`, or a range such as `[9,17)`, has a JDK's major version.
fn includes_jdk(range: &str, jdk: u32) -> Option<bool> {
    let major = |version: &str| {
        let version = version.trim_matches(['[', ']', '(', ')', ' ']);
        version.strip_prefix("1.").unwrap_or(version).parse::<u32>().ok()
    };
    let Some((low, high)) = range.split_once(',') else { return Some(major(range)? == jdk) };
    let (low_end, high_end) = (low.trim().len() == 1, high.trim().len() <= 1);
    let low = if low_end { 0 } else { major(low)? };
    let is_closed = high.ends_with(']');
    let high = if high_end { u32::MAX } else { major(high)? };
    // Whether `17.0.2` is within `(17,` or `,17]` depends on its update.
    let is_on_edge = (jdk == low && range.starts_with('(')) || (jdk == high && is_closed);
    (!is_on_edge).then_some((low..high).contains(&jdk))
}

fn has_file(condition: &Element, module: &Path) -> Option<bool> {
    let test = condition.children.first()?;
    let path = test.text.replace("${project.basedir}", ".").replace(BASEDIR, ".");
    (!path.contains('$')).then(|| module.join(path).exists() == (test.name == "exists"))
}

fn is_of_family(family: &str) -> Option<bool> {
    match family.to_lowercase().as_str() {
        "mac" => Some(OS == "macos"),
        family @ ("windows" | "unix" | "linux") => Some(family == FAMILY || family == OS),
        _ => None,
    }
}
