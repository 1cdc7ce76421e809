//! Edits within code that stays: new names and casts.

use std::collections::BTreeSet;

use java_model::{Call, Dispatch, Target};

use super::Rewriter;
use crate::repair::{Cast, Cause, SUFFIX, needed_cast, renamed, reserved_names};

impl Rewriter<'_> {
    pub(super) fn references(&mut self) {
        self.rename_keywords();
        let learned = self.sweep.damage.lessons.casts.iter().filter(|learned| learned.0 == self.id);
        let mut casts: Vec<_> = learned
            .map(|learned| learned.1.clone())
            .filter(|cast| !self.edits.covers(cast.span.start))
            .collect();
        let mut calls = BTreeSet::new();
        for found in std::mem::take(&mut self.uses) {
            casts.extend(needed_cast(self.model, found).filter(|cast| !casts.contains(cast)));
            match &found.target {
                Target::Call(call)
                    if call.candidates.iter().any(|callee| self.sweep.renamed.contains(callee)) =>
                {
                    calls.extend((!found.span.is_empty()).then_some(found.span.end));
                }
                Target::Call(call) if self.file.slice(found.span) == "yield" => {
                    self.qualify_yield(call, found.span.start);
                }
                Target::Text(text)
                    if !found.span.is_empty() && self.names_renamed_package(text) =>
                {
                    let literal = self.file.slice(found.span);
                    if !literal.contains(['\r', '\n']) {
                        self.edits.replace(
                            found.span,
                            format!("\"{}\"", renamed(&literal[1..literal.len() - 1])),
                        );
                    }
                }
                _ => {}
            }
        }
        calls.into_iter().for_each(|end| self.edits.insert(end, SUFFIX));
        for Cast { span, to, cause } in casts {
            self.edits.insert(span.start, format!("({}) (", renamed(&to)));
            self.edits.insert(span.end, ")");
            self.note(span.start, cause, format!("added a cast to {to}"));
        }
    }

    fn rename_keywords(&mut self) {
        let mut noted = BTreeSet::new();
        for span in reserved_names(self.model, self.id) {
            let name = self.file.slice(span);
            if !self.edits.covers(span.start) {
                self.edits.insert(span.end, SUFFIX);
                if noted.insert(name) {
                    self.note(
                        span.start,
                        Cause::Language,
                        format!("renamed {name} to {name}{SUFFIX}: it is a keyword"),
                    );
                }
            }
        }
    }

    /// Since Java 14, a method named `yield` can only be called after a dot.
    fn qualify_yield(&mut self, call: &Call, offset: u32) {
        let (model, before) = (self.model, self.file.text[..offset as usize].trim_end());
        if before.ends_with('.') || before.ends_with("::") {
            return;
        }
        let receiver = match call.dispatch {
            Dispatch::Receiver { class, .. } => class,
            Dispatch::Direct => call.candidates[0].class,
        };
        let qualifier = match model.class_syntax(receiver).map(|syntax| syntax.name.name.as_str()) {
            Some("") => "this".into(),
            Some(name) if !model.member(call.candidates[0]).is_static() => format!("{name}.this"),
            _ => renamed(&model.canonical_name(receiver)),
        };
        self.edits.insert(offset, format!("{qualifier}."));
        self.note(offset, Cause::Language, "qualified a call of yield: it is a keyword".into());
    }

    /// Whether a string holds the name of a package that is renamed, or of a class in one.
    fn names_renamed_package(&self, text: &str) -> bool {
        let names = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_' | '$'));
        names.filter(|name| name.contains('.') && renamed(name) != *name).any(|name| {
            let ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]);
            ends.map(|end| &name[..end])
                .any(|prefix| renamed(prefix) != prefix && self.model.has_source_package(prefix))
        })
    }
}
