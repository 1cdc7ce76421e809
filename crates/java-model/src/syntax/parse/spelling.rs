//! How a token is written in a form: all names alike, and all plain literals of a type.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::syntax::{Token, TokenKind};

pub(super) const NAME: &[u8] = b"$";

/// The words that the grammar tells from a name.
static KEYWORDS: LazyLock<HashSet<&[u8]>> = LazyLock::new(|| {
    let words = "abstract assert boolean break byte case catch char class continue default do \
        double else enum exports extends false final finally float for if implements import \
        instanceof int interface long module native new non null open opens package permits \
        private protected provides public record requires return sealed short static strictfp \
        super switch synchronized this throw throws to transient transitive true try uses void \
        volatile when while with yield";
    words.split(' ').map(str::as_bytes).collect()
});

/// The spelling of the token at a position. `masked` is the text that the parser would see.
pub(super) fn of<'t>(code: &[Token<'_>], at: usize, masked: &'t [u8]) -> &'t [u8] {
    // The `e5` of `1.e5` is no name.
    let is_in_number = || {
        matches!(&code[..at], [.., Token { kind: TokenKind::Digits, .. }, Token { text: ".", .. }])
    };
    match (code[at].kind, &masked[code[at].span.range()]) {
        (TokenKind::Word, word) if is_name(word) && !is_in_number() => NAME,
        (TokenKind::Digits, number) if is_decimal(number) => b"1",
        (TokenKind::Quoted, [b'\'', one, b'\'']) if is_plain(&[*one]) => b"'c'",
        (TokenKind::Quoted, [b'"', text @ .., b'"']) if is_plain(text) => b"\"\"",
        (_, text) => text,
    }
}

fn is_name(word: &[u8]) -> bool {
    word.iter().all(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'))
        && !(word[0].is_ascii_lowercase() && KEYWORDS.contains(word))
}

/// Whether it is a whole number in decimal, without a suffix.
fn is_decimal(number: &[u8]) -> bool {
    number.iter().all(u8::is_ascii_digit) && (number.len() == 1 || number[0] != b'0')
}

/// Whether nothing in the text of a literal can be a syntax error.
fn is_plain(text: &[u8]) -> bool {
    !text.iter().any(|byte| matches!(byte, b'\\' | b'"' | 0))
}
