//! Imports that lead nowhere any more, and names that two imports offer.

use std::collections::BTreeMap;

use foldhash::HashSet;
use java_model::syntax::Import;
use java_model::{ClassId, NameKind, Target};

use super::Rewriter;
use crate::fact::Fact;
use crate::repair::{Cause, SUFFIX, is_jdk_name, renamed};

enum Fate {
    Stays,
    /// What it imports was removed.
    Unneeded,
    /// What it imports never was there.
    Dead,
}

impl Rewriter<'_> {
    pub(super) fn imports(&mut self) {
        let unresolved = self.uses.iter().filter_map(|found| match &found.target {
            Target::Unresolved { name, kind } => {
                Some((name.split('.').next()?, *kind == NameKind::Type))
            }
            _ => None,
        });
        let (names, kinds): (HashSet<_>, HashSet<_>) = unresolved.unzip();
        for import in &self.file.unit().imports {
            let is_rejected = self.sweep.damage.lessons.spans.contains_key(&(self.id, import.span));
            // It may be for a jar that we were not given.
            let may_be_used = match import.single_name() {
                Some(name) => names.contains(name.as_str()),
                None if self.model.jdk().is_some() && is_jdk_name(&import.dotted()) => false,
                None => {
                    if import.is_static {
                        !names.is_empty()
                    } else {
                        kinds.contains(&true) || (!names.is_empty() && self.model.jdk().is_none())
                    }
                }
            };
            match if is_rejected { Fate::Dead } else { self.fate(import) } {
                Fate::Stays => {}
                Fate::Dead if may_be_used && !is_rejected => {}
                Fate::Unneeded => self.edits.replace(import.span, ""),
                Fate::Dead => {
                    self.edits.replace(import.span, "");
                    if self.model.jdk().is_some() {
                        self.note(
                            import.span.start,
                            Cause::Library,
                            format!("dropped the dead import of {}", import.dotted()),
                        );
                    }
                }
            }
        }
        self.pin_ambiguous_names();
    }

    fn fate(&mut self, import: &Import) -> Fate {
        let (model, sweep, name) = (self.model, self.sweep, import.dotted());
        let stays = |class: ClassId| {
            model.file_of(model.name(class)).is_none_or(|file| {
                sweep.reach.graph.holds(Fact::Exists(class))
                    || sweep.reach.unreadable.contains(&file)
            })
        };
        let needed = |is_needed| if is_needed { Fate::Stays } else { Fate::Unneeded };
        let Some(class) = model.import_target(import) else {
            return match import.on_demand && !import.is_static {
                true if model.has_library_package(&name) => Fate::Stays,
                true if model.has_source_package(&name) => needed(sweep.packages.contains(&*name)),
                _ => Fate::Dead,
            };
        };
        let (Some(member), true) = (import.single_name(), import.is_static && stays(class)) else {
            return needed(stays(class));
        };
        let members =
            model.inherited_named(class, member).filter(|&id| model.member(id).is_static());
        let kept: Vec<_> = members
            .filter(|&id| !model.is_source(id.class) || sweep.reach.graph.holds(Fact::Declared(id)))
            .collect();
        if kept.iter().any(|id| sweep.renamed.contains(id)) {
            self.edits
                .insert(import.span.start, format!("import static {}{SUFFIX}; ", renamed(&name)));
        }
        needed(
            kept.iter().any(|id| !sweep.renamed.contains(id))
                || model.find_class(&name).is_some_and(stays)
                || (model.has_unknown_ancestor(class)
                    && self.uses.iter().any(|found| self.file.slice(found.span) == member)),
        )
    }

    fn pin_ambiguous_names(&mut self) {
        let Some(first) = self.file.unit().imports.iter().find(|import| import.on_demand) else {
            return;
        };
        let ambiguous = self.uses.iter().filter_map(|found| {
            let Target::Type(class) = found.target else { return None };
            let is_simple = !self.file.text[..found.span.start as usize].trim_end().ends_with('.');
            let name =
                Some(self.file.slice(found.span)).filter(|text| is_simple && !text.is_empty())?;
            (self.model.ambiguous_import(self.id, name) == Some(class)).then_some((name, class))
        });
        for (name, class) in ambiguous.collect::<BTreeMap<_, _>>() {
            let full = renamed(&self.model.canonical_name(class));
            self.edits.insert(first.span.start, format!("import {full}; "));
            self.note(
                first.span.start,
                Cause::Library,
                format!("pinned the ambiguous {name} to {full}"),
            );
        }
    }
}
