//! Valid Java that the grammar rejects, masked into something that it accepts.

use crate::syntax::{
    Annotation, Ident, Segment, Span, Token, TokenKind, TypeRef, identifier, tokens,
};

/// The annotations that it blanks are added to `blanked`.
pub(super) fn mask(code: &[Token<'_>], masked: &mut [u8], blanked: &mut Vec<Annotation>) {
    for (index, token) in code.iter().enumerate() {
        match token.text {
            "case" | "instanceof" => join_record_names(&code[index + 1..], masked),
            "." if code[index..].iter().take_while(|token| token.text == ".").nth(2).is_some() => {
                blank_annotations(&code[..index], masked, blanked);
            }
            _ => {}
        }
    }
}

/// Makes one identifier of each `Outer.Record` before a `(` in the pattern that `code` starts with.
fn join_record_names(code: &[Token<'_>], masked: &mut [u8]) {
    let (mut depth, mut name, mut previous) = (0, 0..0, "");
    for token in code {
        match (token.kind, token.text) {
            (TokenKind::Word, _) if previous == "." => name.end = token.span.range().end,
            (TokenKind::Word, _) if depth > 0 || previous.is_empty() => name = token.span.range(),
            (_, ".") => {}
            (_, "(") => {
                let name = &mut masked[std::mem::take(&mut name)];
                if name.contains(&b'.') {
                    name.fill(b'$');
                }
                depth += 1;
            }
            (_, ")") if depth > 1 => depth -= 1,
            (_, "," | "<" | ">" | "?" | "[" | "]") if depth > 0 => name = 0..0,
            _ => return,
        }
        previous = token.text;
    }
}

/// The parts of an identifier that may have been joined.
pub(super) fn split_name(text: &str, start: u32) -> Vec<Segment> {
    let words = tokens(text).filter(|token| token.kind == TokenKind::Word);
    let idents = words.map(|Token { text, span, .. }| Ident {
        name: identifier(text),
        span: Span { start: start + span.start, end: start + span.end },
    });
    idents.map(|ident| Segment { ident, args: None }).collect()
}

/// Blanks the marker annotations that end `code`, as in `Object @Nullable ... values`.
fn blank_annotations(mut code: &[Token<'_>], masked: &mut [u8], blanked: &mut Vec<Annotation>) {
    let mut path = Vec::new();
    while let [rest @ .., before, name] = code
        && name.kind == TokenKind::Word
        && matches!(before.text, "@" | ".")
    {
        path.insert(0, Ident { name: identifier(name.text), span: name.span });
        if before.text == "@" {
            let span = Span { start: before.span.start, end: path[path.len() - 1].span.end };
            masked[span.range()].fill(b' ');
            blanked.push(Annotation {
                ty: TypeRef::named(path.drain(..), span),
                values: Vec::new(),
                span,
            });
        }
        code = rest;
    }
}
