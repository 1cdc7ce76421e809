//! The names that users give for classes and members.

use java_model::{ClassId, Decl, MemberId, Model};

use crate::Error;

const SUGGESTIONS: usize = 3;
/// The least similarity, from 0 to 1, of a name worth suggesting.
const NEAR: f64 = 0.5;

/// The class, or all members of the name.
pub(crate) fn declarations(model: &Model, name: &str) -> Result<Vec<Decl>, Error> {
    Ok(match resolve(model, name)? {
        (class, None) => vec![Decl::Class(class)],
        (_, Some(members)) => members.into_iter().map(Decl::Member).collect(),
    })
}

/// Reads `pkg.Class`, `pkg.Class::member` or `pkg.Class#member`. The member may be inherited, may
/// be `new`, and may have parameters as [`Model::show`] prints them.
pub(super) fn resolve(
    model: &Model,
    name: &str,
) -> Result<(ClassId, Option<Vec<MemberId>>), Error> {
    let unknown = |near| Error::Unknown { name: name.into(), near };
    let (class_name, member) = split(name);
    let Some(class) = source_class(model, class_name) else {
        return Err(unknown(near_classes(model, class_name, member)));
    };
    let Some(member) = member else { return Ok((class, None)) };

    let (simple, params) = member.split_at(member.find('(').unwrap_or(member.len()));
    let owners = || model.lineage(class).filter(|&owner| model.is_source(owner));
    let mut found: Vec<_> = match simple {
        "new" => model.constructors(class).collect(),
        _ => owners().flat_map(|owner| model.members_named(owner, simple)).collect(),
    };
    let params = params.replace(' ', "");
    found.retain(|&member| model.show(Decl::Member(member)).replace(' ', "").ends_with(&params));
    if found.is_empty() {
        let members = owners().flat_map(|owner| model.members(owner));
        let names = members
            .map(|member| model.member(member).name.as_str())
            .filter(|name| !name.starts_with('<'));
        return Err(unknown(nearest(
            names.map(|known| (similarity(known, simple), format!("{class_name}::{known}"))),
        )));
    }
    Ok((class, Some(found)))
}

/// The source class that a name is of, whether or not it has the member.
pub(crate) fn class_of(model: &Model, name: &str) -> Option<ClassId> {
    source_class(model, split(name).0)
}

fn split(name: &str) -> (&str, Option<&str>) {
    let parts = name.trim().split_once("::").or_else(|| name.trim().split_once('#'));
    parts.map_or((name.trim(), None), |(class, member)| (class, Some(member)))
}

fn source_class(model: &Model, name: &str) -> Option<ClassId> {
    model
        .find_class(name)
        .or_else(|| model.source_class(name))
        .filter(|&class| model.is_source(class))
}

fn near_classes(model: &Model, name: &str, member: Option<&str>) -> Vec<String> {
    if let Some((class, member)) =
        name.rsplit_once('.').filter(|parts| source_class(model, parts.0).is_some())
    {
        return vec![format!("{class}::{member}")];
    }
    let simple = name.rsplit('.').next().unwrap_or(name);
    let suffix = member.map(|member| format!("::{member}")).unwrap_or_default();
    let files = model.files().map(|id| model.file(id));
    nearest(files.flat_map(|file| {
        file.type_names.iter().map(|own| {
            let full = format!("{}.{own}{suffix}", file.package);
            (similarity(own, simple), full.trim_start_matches('.').to_owned())
        })
    }))
}

fn similarity(a: &str, b: &str) -> f64 {
    strsim::normalized_damerau_levenshtein(&a.to_lowercase(), &b.to_lowercase())
}

fn nearest(scored: impl Iterator<Item = (f64, String)>) -> Vec<String> {
    let mut near: Vec<_> = scored.filter(|pair| pair.0 >= NEAR).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    near.dedup();
    near.into_iter().take(SUGGESTIONS).map(|pair| pair.1).collect()
}
