//! Whether a test could see a setting of its build that it ran without. Each function gives the
//! end of a sentence.

use std::path::Path;

use java_model::Target;

use super::Run;
use super::trial::Trial;
use crate::Minimized;
use crate::build::{SeenBy, TestJvm, Unapplied};

/// Judges by the code that the test needs.
pub(super) fn seen_by_code(jvm: &TestJvm, needed: &Minimized<'_>, run: &Run) -> Option<String> {
    let model = needed.model();
    let is_seen = |Unapplied { setting, seen_by }: &&Unapplied| {
        let is_named = || needed.texts().any(|text| text == setting);
        let (given, quoted) = (format!("-D{setting}="), format!("\"{setting}\""));
        match seen_by {
            _ if run.java_options.iter().any(|option| option.starts_with(&given)) => false,
            SeenBy::AnyTest => true,
            SeenBy::Name => is_named(),
            SeenBy::NameOrLibrary => {
                is_named() || !model.files().any(|file| model.file(file).text.contains(&quoted))
            }
            SeenBy::Classes(names) => needed.reach.followed.iter().any(|(_, found)| {
                matches!(found.target, Target::Type(class) if names.contains(&model.name(class)))
            }),
            SeenBy::VainLookup | SeenBy::Resource => false,
        }
    };
    jvm.unapplied.iter().find(is_seen).map(reason)
}

/// Judges by what the test has looked for on the class path.
pub(super) fn seen_in_run(
    jvm: &TestJvm,
    trial: &Trial,
    minimized: &Minimized<'_>,
) -> Option<String> {
    let resources = &minimized.minimizer.resources;
    let read: Vec<_> = trial
        .pairs("found")
        .filter_map(|(_, name)| Some((name, resources.get(Path::new(name))?.first()?)))
        .collect();
    if let Some((name, _)) = read.iter().find(|(name, file)| jvm.resources.omit(name, file)) {
        return Some(format!("the build's list of resources leaves out {name}"));
    }
    let is_seen = |unapplied: &&Unapplied| match unapplied.seen_by {
        SeenBy::VainLookup => trial.vain_lookup(minimized).is_some(),
        SeenBy::Resource => !read.is_empty(),
        _ => false,
    };
    jvm.unapplied.iter().find(is_seen).map(reason)
}

fn reason(unapplied: &Unapplied) -> String {
    format!("only the build sets {}", unapplied.setting)
}
