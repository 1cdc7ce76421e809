//! Gradle scripts as statements, and the values that are written out in them.

use java_model::{TokenKind, tokens};

use super::jvm_settings::BASEDIR;
use super::unquoted;

/// What only wraps or joins the values of a setting.
const WRAPPERS: [&str; 8] =
    ["listOf", "mutableListOf", "arrayOf", "mapOf", "add", "addAll", "put", "putAll"];

/// The tokens before each block that a statement is in, the outermost first, and then its own.
pub(super) type Statement<'a> = Vec<Vec<&'a str>>;

pub(super) fn statements(script: &str) -> Vec<Statement<'_>> {
    let (mut all, mut blocks, mut own) = (Vec::new(), Vec::new(), Vec::<&str>::new());
    let (mut depth, mut last_end) = (0_usize, 0);
    for token in tokens(script).filter(|token| token.kind != TokenKind::Comment) {
        let start = token.span.start as usize;
        let is_on_new_line = script[last_end..start].contains('\n');
        last_end = start + token.text.len();
        let goes_on =
            matches!(token.text, "." | "{") || matches!(own.last(), Some(&("," | "=" | "+" | ".")));
        let has_ended = matches!(token.text, ";" | "}") || (is_on_new_line && !goes_on);
        if depth == 0 && has_ended && !own.is_empty() {
            all.push([blocks.clone(), vec![std::mem::take(&mut own)]].concat());
        }
        match token.text {
            "{" if depth == 0 => blocks.push(std::mem::take(&mut own)),
            "}" if depth == 0 => _ = blocks.pop(),
            ";" => {}
            text => {
                depth += usize::from(matches!(text, "(" | "[" | "{"));
                depth = depth.saturating_sub(usize::from(matches!(text, ")" | "]" | "}")));
                own.push(text);
            }
        }
    }
    if !own.is_empty() {
        all.push([blocks, vec![own]].concat());
    }
    all
}

/// The items of a list, or the keys and values of a map in turn. `None` is one that is computed.
pub(super) fn values(tokens: &[&str]) -> Vec<Option<String>> {
    let (mut items, mut item, mut depth) = (Vec::new(), Vec::new(), 0_usize);
    for (position, &token) in tokens.iter().enumerate() {
        match token {
            "(" | "[" if depth > 0 || !item.is_empty() => {
                depth += 1;
                item.push(token);
            }
            ")" | "]" if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            "(" | "[" | ")" | "]" => {}
            "." | "+" if item.is_empty() => {}
            _ if item.is_empty() && WRAPPERS.contains(&token) => {}
            ":" if item.contains(&"?") => {}
            // Groovy needs no quotes around a key.
            ":" if item.len() == 1 && unquoted(item[0]).is_none() => {
                items.push(Some(tokens[position - 1].into()));
                item.clear();
            }
            "," | ":" | "=" | "to" if item.is_empty() => {}
            "," | ":" | "=" | "to" => items.push(literal(&std::mem::take(&mut item))),
            _ => item.push(token),
        }
    }
    if !item.is_empty() {
        items.push(literal(&item));
    }
    items
}

fn literal(item: &[&str]) -> Option<String> {
    let [token] = item else { return None };
    if matches!(*token, "true" | "false") || token.parse::<u64>().is_ok() {
        return Some((*token).into());
    }
    Some(unquoted(token)?.replace("${projectDir}", BASEDIR).replace("$projectDir", BASEDIR))
}
