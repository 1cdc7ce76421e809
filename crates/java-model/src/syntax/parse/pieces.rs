//! Cutting a file into pieces, and putting its tree together from theirs.
//!
//! A piece is a member, a statement or an argument. Its *form* is its text without the names, the
//! literals, and what stands in its braces and calls, which are pieces again. Most forms repeat:
//! `return size;` and `return name;` are both `return $;`, and many a method is `public $ $() {}`.
//! As each form is parsed once, the parser sees about a sixth of a real project's tokens.

use std::ops::Range;

use super::excerpt::Excerpt;
use super::forms::{Content, Forms, Frame};
use super::spelling;
use super::tree::{self, Entry};
use crate::syntax::{Token, TokenKind};

/// The tree of a file, unless a piece has a syntax error. `code` is without the comments.
pub(super) fn parse(code: &[Token<'_>], masked: &[u8], forms: &Forms) -> Option<Vec<Entry>> {
    let mut cutter = Cutter { code, masked, closers: closers(code)?, ..Cutter::default() };
    let mut entries = tree::flatten(tree::parse(b"")?.root_node());
    entries.reserve(2 * code.len());
    // The entries that are still to be filled, each with the tokens that belong in it.
    let mut hollows = vec![(0, 0..code.len())];
    while let Some((parent, mut tokens)) = hollows.pop() {
        let (frame, first) = (Frame::of(entries[parent].rule())?, entries.len());
        while !tokens.is_empty() {
            tokens.start = cutter.cut(tokens.clone(), frame);
            let start = entries.len();
            forms.add_to(&mut entries, &cutter.form, frame)?;
            let mut added = start..entries.len();
            for inside in cutter.left_out.drain(..) {
                // The bracket is a first child, and so comes right after its parent.
                let bracket = code[inside.start - 1];
                let is_it = |entry: &Entry| {
                    entry.span.start == bracket.span.start && entry.rule() == bracket.text
                };
                hollows.push((added.find(|&at| is_it(&entries[at]))? - 1, inside));
            }
        }
        entries[parent].inside = [first, entries.len()].map(|at| (at - parent) as u32);
    }
    Some(entries)
}

/// For each `{` and `(`, the position of its partner.
fn closers(code: &[Token<'_>]) -> Option<Vec<u32>> {
    let (mut closers, mut open) = (vec![0; code.len()], Vec::new());
    for (at, token) in code.iter().enumerate() {
        match token.text {
            "{" | "(" => open.push(at),
            "}" | ")" => closers[open.pop()?] = at as u32,
            _ => {}
        }
    }
    open.is_empty().then_some(closers)
}

#[derive(Default)]
struct Cutter<'a> {
    code: &'a [Token<'a>],
    masked: &'a [u8],
    closers: Vec<u32>,
    /// The form of the last piece, in its frame.
    form: Excerpt,
    /// The tokens between each pair of brackets that the form has empty.
    left_out: Vec<Range<usize>>,
}

impl Cutter<'_> {
    /// Writes the form of the first piece in `tokens`, and gives the start of the next.
    fn cut(&mut self, tokens: Range<usize>, frame: Frame) -> usize {
        let (mut at, mut is_after_name, mut is_in_label) = (tokens.start, false, false);
        let (mut parentheses, mut angles) = (0, 0_u32);
        self.form.clear();
        self.form.extend(frame.before.as_bytes(), 0);
        loop {
            let text = self.code[at].text;
            // After `case`, only what is in the parentheses tells a pattern from a call.
            let is_hollow = text == "{" || (text == "(" && is_after_name && !is_in_label);
            is_after_name = self.spell(at) == spelling::NAME;
            match text {
                _ if is_hollow => {
                    let inside = at + 1..self.closers[at] as usize;
                    at = inside.end;
                    self.spell(at);
                    self.left_out.extend((!inside.is_empty()).then_some(inside));
                }
                "case" => is_in_label = true,
                ":" | "-" => is_in_label = false,
                "(" => parentheses += 1,
                ")" => parentheses -= 1,
                "<" => angles += 1,
                ">" => angles = angles.saturating_sub(1),
                _ => {}
            }
            let (last, rest) = (&self.code[at], &self.code[at + 1..tokens.end]);
            at += 1;
            let next_piece = match (frame.holds, rest) {
                (_, []) => Some(at),
                _ if parentheses > 0 => None,
                (Content::Sequence, [next, ..]) => is_boundary(last, next).then_some(at),
                (Content::List, [Token { text: ",", .. }, next, ..]) => {
                    // An initializer may end with a comma, but has no two in a row.
                    (angles == 0 && last.text != "," && next.text != ",").then_some(at + 1)
                }
                _ => None,
            };
            if let Some(start) = next_piece {
                self.form.extend(frame.after.as_bytes(), last.span.end);
                self.form.end(last.span.end);
                return start;
            }
            if last.span.end < rest[0].span.start {
                self.form.push(b' ', last.span.end);
            }
        }
    }

    fn spell(&mut self, at: usize) -> &[u8] {
        let spelling = spelling::of(self.code, at, self.masked);
        self.form.extend(spelling, self.code[at].span.start);
        spelling
    }
}

/// Whether a statement or a member surely ends between two tokens outside all parentheses.
fn is_boundary(last: &Token<'_>, next: &Token<'_>) -> bool {
    let may_end = match last.text {
        ";" => true,
        "}" => next.kind == TokenKind::Word || next.text == "@",
        _ => false,
    };
    may_end && !matches!(next.text, "else" | "catch" | "finally" | "while" | "instanceof")
}
