//! A file as Java's tokens, without comments. Equal tokens share a number.

use foldhash::HashMap;
use java_model::syntax::Span;
use java_model::{TokenKind, tokens};
use memchr::{memchr2, memchr2_iter};

use crate::keywords::KEYWORDS;

/// The operators of several characters, each before those that it starts with.
const OPERATORS: [&str; 25] = [
    ">>>=", ">>>", ">>=", "<<=", "...", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=",
    "->", "::", "<<", ">>", "*=", "/=", "%=", "&=", "|=", "^=",
];

#[derive(Clone, Copy)]
pub(crate) struct Lexeme {
    pub start: u32,
    /// Its position in [`Lexemes::texts`]. The keywords come first, in the order of [`KEYWORDS`].
    pub number: u32,
    /// How many lines of code start with it or in it.
    pub lines: u32,
}

pub(crate) struct Lexemes<'a> {
    all: Vec<Lexeme>,
    numbers: HashMap<&'a str, u32>,
    pub texts: Vec<&'a str>,
}

impl<'a> Lexemes<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut numbers = HashMap::with_capacity_and_hasher(256, Default::default());
        numbers.extend(KEYWORDS.iter().copied().zip(0..));
        let (mut all, mut texts) = (Vec::with_capacity(text.len() / 12), KEYWORDS.to_vec());
        let mut end = 0;
        for token in tokens(text).filter(|token| token.kind != TokenKind::Comment) {
            let start = token.span.start as usize;
            if start < end {
                continue;
            }
            let gap = &text.as_bytes()[end..start];
            let mut lines = u32::from(
                gap.len() > usize::from(gap == b" ") && memchr2(b'\n', b'\r', gap).is_some(),
            );
            let rest = &text[start..];
            let length = match (token.kind, rest.as_bytes()) {
                (TokenKind::Digits, bytes) | (_, bytes @ [b'.', b'0'..=b'9', ..]) => {
                    number_length(bytes)
                }
                (TokenKind::Symbol, [b'>', b'>', ..]) if ends_two_type_lists(&all, &texts) => 1,
                (
                    TokenKind::Symbol,
                    [_, b'=' | b'>' | b'<' | b'&' | b'|' | b'+' | b'-' | b':' | b'.', ..],
                ) => OPERATORS
                    .into_iter()
                    .find(|operator| rest.starts_with(operator))
                    .map_or(1, str::len),
                (TokenKind::Quoted, _) => {
                    lines += line_breaks(token.text.as_bytes());
                    token.text.len()
                }
                _ => token.text.len(),
            };
            end = start + length;
            let number = *numbers.entry(&rest[..length]).or_insert_with(|| {
                texts.push(&rest[..length]);
                texts.len() as u32 - 1
            });
            all.push(Lexeme { start: start as u32, number, lines });
        }
        Self { all, numbers, texts }
    }

    /// Those that start in a span.
    pub fn within(&self, span: Span) -> &[Lexeme] {
        let rest = &self.all[self.all.partition_point(|lexeme| lexeme.start < span.start)..];
        &rest[..rest.partition_point(|lexeme| lexeme.start < span.end)]
    }

    /// The last one before an offset.
    pub fn before(&self, offset: u32) -> Option<&Lexeme> {
        self.all[..self.all.partition_point(|lexeme| lexeme.start < offset)].last()
    }

    pub fn text(&self, lexeme: &Lexeme) -> &'a str {
        self.texts[lexeme.number as usize]
    }

    pub fn number(&self, text: &str) -> Option<u32> {
        self.numbers.get(text).copied()
    }
}

/// Whether a `>>` after these is no shift: two `<` are open, with only parts of types since.
fn ends_two_type_lists(before: &[Lexeme], texts: &[&str]) -> bool {
    let mut wanted = 2;
    for text in before.iter().rev().map(|lexeme| texts[lexeme.number as usize]) {
        match text {
            "<" if wanted == 1 => return true,
            "<" => wanted -= 1,
            ">" => wanted += 1,
            "." | "," | "?" | "&" | "[" | "]" | "@" => {}
            _ if text.starts_with(|first: char| {
                first.is_alphabetic() || first == '_' || first == '$'
            }) => {}
            _ => break,
        }
    }
    false
}

fn line_breaks(text: &[u8]) -> u32 {
    memchr2_iter(b'\n', b'\r', text).filter(|&at| !text[at..].starts_with(b"\r\n")).count() as u32
}

/// The length of the number that `bytes` starts with, its point and exponent included.
fn number_length(bytes: &[u8]) -> usize {
    let exponent = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let continues = |pair: &[u8]| match pair[1] {
        b'+' | b'-' => pair[0].to_ascii_lowercase() == exponent,
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'),
    };
    1 + bytes.windows(2).take_while(|pair| continues(pair)).count()
}
