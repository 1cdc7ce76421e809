//! The text that the parser sees: as long as the original, but without comments and without the
//! old spellings that its grammar rejects.

use crate::syntax::{Token, TokenKind, Unit, tokens};

/// Gives the tokens of the code too, and notes the comments and reserved names in `unit`.
pub(super) fn apply<'t>(text: &'t str, unit: &mut Unit) -> (Vec<Token<'t>>, Vec<u8>) {
    let mut masked = text.as_bytes().to_vec();
    let mut code = Vec::with_capacity(text.len() / 8);
    for token in tokens(text) {
        if token.kind == TokenKind::Comment {
            unit.comments.push(token.span);
            masked[token.span.range()].fill(b' ');
        } else {
            code.push(token);
        }
    }
    super::gaps::mask(&code, &mut masked, &mut unit.masked_annotations);
    let declares_assert =
        code.windows(2).any(|pair| pair[1].text == "assert" && pair[0].text == "void");
    let has_switch_value =
        code.windows(2).any(|pair| pair[1].text == "switch" && !ends_statement(pair[0].text));
    for (index, token) in code.iter().enumerate() {
        let before = index.checked_sub(1).map_or("", |index| code[index].text);
        let after = |distance: usize| code.get(index + distance).map_or("", |token| token.text);
        let is_reserved = match token.text {
            "enum" => before == "." || !(after(2) == "{" || after(2) == "implements"),
            "assert" => {
                !ends_statement(before)
                    || matches!(after(1), "=" | ".")
                    || (after(1) == "(" && (declares_assert || has_comma(&code[index + 1..])))
            }
            "_" => true,
            _ => false,
        };
        let is_call_of_yield = token.text == "yield"
            && after(1) == "("
            && (!has_switch_value || (after(2), after(3)) == (")", ";"));
        let bytes = &mut masked[token.span.range()];
        if is_reserved {
            unit.reserved_names.push(token.span);
            bytes[0] = b'$';
        } else if token.text == "\x1a" || (token.text == "final" && before == "case") {
            bytes.fill(b' ');
        } else if is_call_of_yield
            || (token.kind == TokenKind::Word && token.text.bytes().any(|byte| byte == b'\\'))
        {
            bytes.fill(b'$');
        }
    }
    (code, masked)
}

/// Whether a statement may start after this token.
fn ends_statement(token: &str) -> bool {
    matches!(token, ";" | "{" | "}" | ":" | ")" | "else" | "do")
}

/// Whether the parentheses that open `code` hold a list.
fn has_comma(code: &[Token<'_>]) -> bool {
    let mut depth = 0;
    for token in code {
        match token.text {
            "(" | "{" => depth += 1,
            ")" | "}" if depth == 1 => break,
            ")" | "}" => depth -= 1,
            "<" | ";" if depth == 1 => break,
            "," if depth == 1 => return true,
            _ => {}
        }
    }
    false
}
