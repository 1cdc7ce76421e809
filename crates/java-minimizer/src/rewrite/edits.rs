//! Changes to a text that leave every line where it was.

use java_model::syntax::Span;

#[derive(Debug, Clone, PartialEq, Eq)]
struct Edit {
    span: Span,
    text: String,
}

/// An edit inside a span that is replaced has no effect.
#[derive(Default)]
pub(crate) struct Edits(Vec<Edit>);

/// Leads from offsets in an edited text back to the original.
#[derive(Debug, Clone, Default)]
pub(crate) struct Origins(Vec<(Span, Span)>);

impl Edits {
    /// `text` must have no line break. Those of the span follow it.
    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.0.push(Edit { span, text: text.into() });
    }

    pub fn insert(&mut self, offset: u32, text: impl Into<String>) {
        self.replace(Span::at(offset), text);
    }

    /// Whether the text at an offset is replaced.
    pub fn covers(&self, offset: u32) -> bool {
        self.0.iter().any(|edit| edit.span.contains(offset))
    }

    pub fn apply(mut self, original: &str) -> (String, Origins) {
        self.0
            .sort_by_key(|edit| (edit.span.start, !edit.span.is_empty(), u32::MAX - edit.span.end));
        let (mut text, mut origins, mut done) = (String::new(), Vec::new(), 0);
        for Edit { span, text: new } in self.0 {
            let Some(kept) = original.get(done..span.start as usize) else { continue };
            let breaks = original[span.range()].matches(['\r', '\n']);
            let leaves_blank_line =
                new.is_empty() && original[span.end as usize..].starts_with(['\r', '\n']);
            text += if leaves_blank_line { kept.trim_end_matches([' ', '\t']) } else { kept };
            let start = text.len();
            text += &new;
            text.extend(breaks);
            origins.push(((start..text.len()).into(), span));
            done = span.end as usize;
        }
        (text + &original[done..], Origins(origins))
    }
}

impl Origins {
    /// What an edit has put in maps to the start of the edit.
    pub fn original(&self, offset: u32) -> u32 {
        match self.0[..self.0.partition_point(|(new, _)| new.start <= offset)].last() {
            Some((new, old)) if new.contains(offset) => old.start,
            Some((new, old)) => old.end + (offset - new.end),
            None => offset,
        }
    }
}
