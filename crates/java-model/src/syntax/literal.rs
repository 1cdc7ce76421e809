//! The values of escaped text.

use super::Name;

/// A name as the compiler sees it.
pub(crate) fn identifier(text: &str) -> Name {
    if text.bytes().any(|byte| byte == b'\\') { unescape(text).into() } else { text.into() }
}

/// The value of a string literal. A text block keeps its indentation.
pub(super) fn string(literal: &str) -> String {
    let quotes = if literal.starts_with("\"\"\"") { 3 } else { 1 };
    unescape(literal.get(quotes..literal.len().saturating_sub(quotes)).unwrap_or_default())
}

fn unescape(mut rest: &str) -> String {
    let mut value = String::with_capacity(rest.len());
    while let Some((plain, escape)) = rest.split_once('\\') {
        value += plain;
        let number = |text: &str, radix, most| {
            let digits = text.chars().take(most).take_while(|c| c.is_digit(radix)).count();
            let code = u32::from_str_radix(&text[..digits], radix).ok();
            (code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER), digits)
        };
        rest = escape.trim_start_matches('u');
        let (character, length) = match escape.chars().next() {
            Some('u') => number(rest, 16, 4),
            Some('0'..='3') => number(rest, 8, 3),
            Some('4'..='7') => number(rest, 8, 2),
            Some('b') => ('\u{8}', 1),
            Some('f') => ('\u{c}', 1),
            Some('n') => ('\n', 1),
            Some('r') => ('\r', 1),
            Some('s') => (' ', 1),
            Some('t') => ('\t', 1),
            Some(other) => (other, other.len_utf8()),
            None => ('\\', 0),
        };
        value.push(character);
        rest = &rest[length..];
    }
    value + rest
}
