//! The trees of the forms of code, each parsed once.

use std::sync::{PoisonError, RwLock};

use foldhash::HashMap;

use super::excerpt::Excerpt;
use super::tree::{self, Entry};

/// Long forms seldom recur, and the common ones come early.
const MAX_FORM_BYTES: usize = 128;
const MAX_FORMS: usize = 40_000;

/// By the text of each, with its frame.
#[derive(Default)]
pub(crate) struct Forms(RwLock<HashMap<Vec<u8>, Vec<Entry>>>);

impl Forms {
    /// Adds the nodes of a piece to `entries`, unless it has a syntax error.
    pub(super) fn add_to(
        &self,
        entries: &mut Vec<Entry>,
        piece: &Excerpt,
        frame: Frame,
    ) -> Option<()> {
        let mut add = |form: &[Entry]| {
            entries.extend(form.iter().map(|entry| entry.at_span(piece.original(entry.span))));
        };
        if let Some(form) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&piece.text) {
            add(form);
            return Some(());
        }
        let form = frame.parse(&piece.text)?;
        add(&form);
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if piece.text.len() <= MAX_FORM_BYTES && known.len() < MAX_FORMS {
            known.insert(piece.text.clone(), form);
        }
        Some(())
    }
}

/// What a piece is parsed in, so that it means the same as in its file.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub before: &'static str,
    pub after: &'static str,
    pub holds: Content,
}

/// What stands between a pair of brackets.
#[derive(Clone, Copy)]
pub(super) enum Content {
    /// Statements or members, of which each is valid alone.
    Sequence,
    /// Such things with commas between them.
    List,
    /// Something that is not cut further.
    Whole,
}

impl Frame {
    /// For what is inside a node of this rule.
    pub fn of(rule: &str) -> Option<Self> {
        use Content::{List, Sequence, Whole};
        let (before, after, holds) = match rule {
            "program" => ("", "", Sequence),
            "block" => ("{", "}", Sequence),
            "class_body" => ("class ${", "}", Sequence),
            "interface_body" => ("interface ${", "}", Sequence),
            "annotation_type_body" => ("@interface ${", "}", Sequence),
            "argument_list" => ("$(", ");", List),
            "formal_parameters" => ("$ $(", "){}", List),
            "record_pattern_body" => ("$=$ instanceof $(", ");", List),
            "array_initializer" => ("$ $={", "};", List),
            "element_value_array_initializer" => ("@$({", "})class ${}", List),
            "annotation_argument_list" => ("@$(", ")class ${}", Whole),
            "constructor_body" => ("class ${$(){", "}}", Whole),
            "enum_body" => ("enum ${", "}", Whole),
            "switch_block" => ("switch($){", "}", Whole),
            _ => return None,
        };
        Some(Self { before, after, holds })
    }

    /// The nodes of the piece in `text`, which has this frame around it.
    fn parse(self, text: &[u8]) -> Option<Vec<Entry>> {
        let tree = tree::parse(text)?;
        let root = Some(tree.root_node()).filter(|root| !root.has_error())?;
        let Some(open) = self.before.len().checked_sub(1) else {
            return Some(tree::flatten(root)[1..].into());
        };
        let close = text.len() - self.after.len();
        match &tree::flatten(root.descendant_for_byte_range(open, close + 1)?)[..] {
            [_parent, _open, piece @ .., _close] => Some(piece.into()),
            _ => None,
        }
    }
}
