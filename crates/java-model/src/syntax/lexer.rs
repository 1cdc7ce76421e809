//! A lexer that is many times faster than the parser and accepts any text.

use memchr::{memchr2, memmem};

use crate::syntax::Span;

/// What a [`Token`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    /// A number, up to any point or sign in it.
    Digits,
    /// A string, a text block or a character, with its quotes.
    Quoted,
    /// A comment of either kind.
    Comment,
    /// One character of punctuation.
    Symbol,
}

/// A piece of source text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'a> {
    /// What it is.
    pub kind: TokenKind,
    /// Its text.
    pub text: &'a str,
    /// Where it is.
    pub span: Span,
}

/// Splits Java source into tokens, without the white space.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let comment_end = memmem::Finder::new("*/");
    std::iter::from_fn(move || {
        at += bytes[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let rest = &bytes[at..];
        let word = || rest.iter().position(|&byte| !is_in_word(byte));
        let (kind, length) = match rest {
            [b'/', b'/', ..] => (TokenKind::Comment, memchr2(b'\n', b'\r', rest)),
            [b'/', b'*', body @ ..] => (TokenKind::Comment, comment_end.find(body).map(|n| n + 4)),
            [b'"', b'"', b'"', ..] => (TokenKind::Quoted, quoted(rest, 3)),
            [b'"' | b'\'', ..] => (TokenKind::Quoted, quoted(rest, 1)),
            [b'0'..=b'9', ..] => (TokenKind::Digits, word()),
            [first, ..] if is_in_word(*first) => (TokenKind::Word, word()),
            _ => (TokenKind::Symbol, Some(1)),
        };
        let range = at..at + length.unwrap_or(rest.len());
        at = range.end;
        Some(Token { kind, text: &text[range.clone()], span: range.into() })
    })
}

/// A backslash outside quotes starts a Unicode escape.
fn is_in_word(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0_u8);
        while byte < 0x80 {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'\\');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// The length of a literal that opens with so many quotes. An open string ends with its line.
fn quoted(bytes: &[u8], quotes: usize) -> Option<usize> {
    let mut at = quotes;
    loop {
        match *bytes.get(at)? {
            b'\\' => at += 2,
            b'\n' | b'\r' if quotes == 1 => return Some(at),
            byte if byte == bytes[0] && bytes[at..].starts_with(&bytes[..quotes]) => {
                return Some(at + quotes);
            }
            _ => at += 1,
        }
    }
}
