//! What a test has looked for on the class path, and what follows from that.

use std::path::{Path, PathBuf};

use java_model::{Model, Target};

use super::trial::{Trial, original};
use crate::repair::is_jdk_name;
use crate::{Minimized, Minimizer, resources};

const NO_FILE: [&str; 2] = ["java.io.FileNotFoundException", "java.nio.file.NoSuchFileException"];
/// The methods of `File` and `Files` that list a folder.
const LISTINGS: [&str; 6] =
    ["list", "listFiles", "walk", "walkFileTree", "find", "newDirectoryStream"];

/// How much of what was removed a test could notice without reaching a stub.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sight {
    Nothing,
    Members,
    Classes,
}

impl Trial {
    pub fn sight(&self, minimized: &Minimized<'_>) -> Sight {
        let model = minimized.model();
        let mut knows_folder = minimized.texts().any(|text| text == "java.class.path")
            || calls(minimized, "java.security.CodeSource", &["getLocation"]);
        let mut sees_members = minimized.reach.sees_members;
        for (asker, name) in self.pairs("found").chain(self.pairs("absent")) {
            let dotted = original(&name.trim_matches('/').replace('/', "."));
            if let Some(class) = dotted.strip_suffix(".class") {
                sees_members |= model.file_of(class).is_some();
                knows_folder |= model.file_of(class).is_some();
            } else if holds_sources(model, &dotted) {
                // What a library does with a folder is beyond the analysis.
                if !is_of_project(model, asker) && !is_jdk_name(asker) {
                    return Sight::Classes;
                }
                knows_folder = true;
            }
        }
        let lists = |owner| calls(minimized, owner, &LISTINGS);
        if knows_folder && (lists("java.io.File") || lists("java.nio.file.Files")) {
            Sight::Classes
        } else if sees_members {
            Sight::Members
        } else {
            Sight::Nothing
        }
    }

    /// What a failed test has not found, and a build may have provided.
    pub fn vain_lookup(&self, minimized: &Minimized<'_>) -> Option<String> {
        let thrown = || self.pairs("failed").chain(self.pairs("cause"));
        for (class, message) in thrown() {
            if NO_FILE.contains(&class) {
                return Some(format!("a file was not found: {message}"));
            } else if message.starts_with("Cannot invoke \"javax.script.") {
                return Some("a script engine was not found".into());
            }
        }
        let may_be_generated = |&(asker, name): &(&str, &str)| {
            is_of_project(minimized.model(), asker)
                && name.contains('.')
                && !name.starts_with("java.")
                && !name.ends_with(".package-info")
        };
        if let Some((_, class)) = self.pairs("unloaded").find(may_be_generated) {
            return Some(format!("the class {class} was not found"));
        }
        // Libraries and the JDK look for many settings that they can do without.
        let matters = |&(asker, name): &(&str, &str)| {
            let file = name.rsplit('/').next().unwrap_or(name);
            is_of_project(minimized.model(), asker)
                || self.texts("thrower").any(|thrower| package(thrower) == package(asker))
                || thrown().any(|(_, message)| message.contains(name))
                || minimized.texts().any(|text| text.rsplit(['/', ':']).next() == Some(file))
        };
        let (_, name) = self.pairs("absent").find(matters)?;
        Some(match name.strip_prefix(resources::SERVICES) {
            Some("/javax.script.ScriptEngineFactory") => "a script engine was not found".into(),
            Some(service) => format!("no provider of {} was found", service.trim_matches('/')),
            None => format!("the resource {name} was not found"),
        })
    }

    /// A resource that was read, and that lies among the sources.
    pub fn stray_resource(&self, minimized: &Minimized<'_>) -> Option<&str> {
        let Minimizer { project, resources, .. } = minimized.minimizer;
        let is_stray =
            |file: &PathBuf| !project.resources.iter().any(|root| file.starts_with(root));
        let mut names = self.pairs("found").map(|(_, name)| name);
        names.find(|name| {
            resources.get(Path::new(name)).is_some_and(|files| files.iter().all(is_stray))
        })
    }

    /// A resource that was read, and that has placeholders as Maven, Gradle and Ant fill them in.
    pub fn template(&self, minimized: &Minimized<'_>) -> Option<&str> {
        let is_name = |text: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
        };
        self.pairs("found").map(|(_, name)| name).find(|name| {
            let Some(files) = minimized.minimizer.resources.get(Path::new(name)) else {
                return false;
            };
            let content = resources::content(files).unwrap_or_default();
            str::from_utf8(&content)
                .is_ok_and(|text| text.contains('$') || text.split('@').skip(1).any(is_name))
        })
    }
}

fn is_of_project(model: &Model, class: &str) -> bool {
    model.file_of(&original(class)).is_some()
}

fn package(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}

/// Whether a package, or one within it, has sources.
fn holds_sources(model: &Model, package: &str) -> bool {
    let is_within = |inner: &str| {
        inner.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    package.trim_matches('.').is_empty()
        || model.files().any(|file| is_within(&model.file(file).package))
}

fn calls(minimized: &Minimized<'_>, owner: &str, names: &[&str]) -> bool {
    let model = minimized.model();
    minimized.reach.followed.iter().any(|(_, found)| match &found.target {
        Target::Call(call) => call.candidates.iter().any(|&method| {
            model.name(method.class) == owner && names.contains(&model.member(method).name.as_str())
        }),
        _ => false,
    })
}
