//! What a piece of Rust spells: its fingerprint, the names in it and its attributes.

use tree_sitter::Node;

use super::symbols;
use crate::symbol::{Fingerprint, Symbol};
use crate::syntax::{self, Counts};

/// Attributes that can at most stop the build, which the listing shows.
const INERT: &str = "allow clippy deny deprecated doc expect forbid must_use rustfmt warn";
/// Attributes and derives that are known not to read doc comments.
const BLIND_TO_DOCS: &str = "Clone Copy Debug Default Deserialize Eq Error Hash Ord PartialEq \
    PartialOrd Serialize cfg cfg_attr cold derive error ignore inline macro_export macro_use \
    non_exhaustive path repr serde should_panic test thiserror track_caller";
/// Macros that are known to evaluate their arguments at run time.
const AT_RUN_TIME: &str = "assert assert_eq assert_ne dbg debug_assert debug_assert_eq \
    debug_assert_ne eprint eprintln format format_args matches panic print println todo \
    unimplemented unreachable vec write writeln";

/// Whether `word` is one of the `words`, which spaces separate.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

/// A source file.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a str,
    pub bytes: &'a [u8],
}

impl<'a> Source<'a> {
    pub fn text(self, node: Node<'_>) -> &'a str {
        str::from_utf8(&self.bytes[node.byte_range()]).unwrap_or_default()
    }

    /// The text of a field of `node` without its spaces, or nothing.
    pub fn field(self, node: Node<'_>, field: &str) -> String {
        let text = node.child_by_field_name(field).map_or("", |child| self.text(child));
        text.split_whitespace().collect()
    }

    /// The last part of the name of the macro that `invocation` calls.
    pub fn macro_name(self, invocation: Node<'_>) -> String {
        self.field(invocation, "macro").rsplit(':').next().unwrap_or_default().into()
    }

    /// The identifiers in `root`, in order.
    pub fn words(self, root: Node<'_>) -> Vec<&'a str> {
        let mut words = Vec::new();
        syntax::walk(root, |node, _| {
            words.extend(is_word(node).then(|| self.text(node)));
            true
        });
        words
    }

    /// Whether this attribute has no effect on a program that builds.
    pub fn is_inert(self, attribute: Node<'_>) -> bool {
        let words = self.words(attribute);
        let is_for_docs = words.starts_with(&["cfg_attr"])
            && words.get(1).is_some_and(|&condition| is_among(condition, "doc docsrs doc_cfg"));
        is_for_docs || words.first().is_some_and(|word| is_among(word, INERT))
    }

    /// Whether this attribute may call a macro that reads doc comments.
    pub fn may_read_docs(self, attribute: Node<'_>) -> bool {
        let words = self.words(attribute);
        let called = match words.iter().position(|&word| word == "derive") {
            Some(place) => &words[place..],
            None if words.starts_with(&["cfg_attr"]) => &words[words.len() - 1..],
            None => &words[..words.len().min(1)],
        };
        !self.is_inert(attribute) && called.iter().any(|word| !is_among(word, BLIND_TO_DOCS))
    }

    /// The fingerprint of `root` without its child `left_out`.
    pub fn fingerprint(
        self,
        root: Node<'_>,
        left_out: Option<Node<'_>>,
        has_docs: bool,
    ) -> Fingerprint {
        let mut asks_for_its_place = false;
        let fingerprint = syntax::fingerprint(root, self.bytes, |node, parent| {
            let text = &self.bytes[node.byte_range()];

            match node.kind() {
                _ if Some(node) == left_out => Counts::Nothing,
                "line_comment" | "block_comment" => {
                    let is_doc = node.child_by_field_name("doc").is_some();
                    match is_doc && has_docs {
                        true => Counts::As(text.trim_ascii()),
                        false => Counts::Nothing,
                    }
                }
                "attribute_item" if !has_docs && self.is_inert(node) => Counts::Nothing,
                "string_literal" | "raw_string_literal" | "char_literal" => Counts::As(text),
                "," if is_idle_comma(node, parent) => Counts::Nothing,
                "block" if only_groups(node) => Counts::ByChildren,
                "{" | "}" if parent.is_some_and(only_groups) => Counts::Nothing,
                // The grammar has no node for the separator in `$(…),*`.
                ")" if let Some(own) = parent.filter(|own| own.kind().starts_with("token_rep")) => {
                    Counts::As(&self.bytes[node.start_byte()..own.end_byte()])
                }
                "identifier" if matches!(text, b"line" | b"column") => {
                    asks_for_its_place |= self.bytes[node.end_byte()..].starts_with(b"!");
                    Counts::AsUsual
                }

                _ => Counts::AsUsual,
            }
        });
        match asks_for_its_place {
            true => fingerprint.and(self.text(root)).and(root.start_position().row.to_le_bytes()),
            false => fingerprint,
        }
    }

    /// What `root` names without its child `left_out`. If it `is_constant`, the compiler may run it.
    pub fn mentions(
        self,
        root: Node<'_>,
        left_out: Option<Node<'_>>,
        is_constant: bool,
    ) -> Vec<Symbol> {
        let mut mentions = Vec::new();
        syntax::walk(root, |node, ancestors| {
            let text = self.text(node);
            if is_word(node) {
                mentions.push(symbols::name(text));
                if is_constant || ancestors.iter().any(|&above| self.is_evaluated(above)) {
                    mentions.push(symbols::evaluated(text));
                }
            } else if node.kind() == "string_content" {
                mentions.extend(self.included(node, ancestors));
                // A format string and an attribute's argument can name things.
                if text.contains('{') || ancestors.iter().any(|above| above.kind() == "attribute") {
                    let words =
                        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
                    mentions.extend(words.map(symbols::name));
                }
            }
            Some(node) != left_out
        });
        mentions
    }

    /// The file that a string stands for, if it is in a call of `include_str!` or its like.
    pub fn included(self, string: Node<'_>, ancestors: &[Node<'_>]) -> Option<Symbol> {
        let is_inclusion = |arguments: &Node<'_>| {
            let before = self.bytes[..arguments.start_byte()].trim_ascii_end();
            ["include!", "include_bytes!", "include_str!"]
                .iter()
                .any(|name| before.ends_with(name.as_bytes()))
        };
        ancestors.iter().any(is_inclusion).then(|| Symbol::file_name(self.text(string)))
    }

    /// Whether the compiler may evaluate what stands in this part of a function.
    fn is_evaluated(self, node: Node<'_>) -> bool {
        match node.kind() {
            "array_type" | "const_block" | "const_item" | "enum_item" | "static_item"
            | "type_arguments" => true,
            "array_expression" => node.child_by_field_name("length").is_some(),
            "function_item" => self.is_const_fn(node),
            "macro_invocation" => !is_among(&self.macro_name(node), AT_RUN_TIME),
            _ => false,
        }
    }

    pub fn is_const_fn(self, function: Node<'_>) -> bool {
        let modifiers = child_of_kind(function, "function_modifiers");
        modifiers.is_some_and(|modifiers| self.text(modifiers).contains("const"))
    }
}

pub fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    syntax::children(node).into_iter().find(|child| child.kind() == kind)
}

pub fn is_word(node: Node<'_>) -> bool {
    node.child_count() == 0 && node.kind().ends_with("identifier")
}

/// Whether rustfmt may add or drop this comma. That of `(a,)` makes a tuple.
fn is_idle_comma(comma: Node<'_>, parent: Option<Node<'_>>) -> bool {
    let Some(parent) = parent else { return false };
    let is_in_macro = parent.kind().starts_with("token_");
    if !is_in_macro && !parent.kind().starts_with("tuple_") {
        return true;
    }
    let is_last = comma.next_sibling().is_some_and(|next| matches!(next.kind(), ")" | "]" | "}"));
    is_last && {
        let commas = parent.children(&mut parent.walk()).filter(|own| own.kind() == ",").count();
        let is_call = parent.prev_sibling().is_some_and(|name| is_word(name) || name.kind() == "!");
        commas > 1 || is_in_macro && is_call
    }
}

/// Whether this is a block that rustfmt may put around the value of a closure or of an arm.
fn only_groups(block: Node<'_>) -> bool {
    block.kind() == "block"
        && block.named_child_count() == 1
        && block
            .parent()
            .is_some_and(|own| matches!(own.kind(), "closure_expression" | "match_arm"))
}
