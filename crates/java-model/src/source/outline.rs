//! What a file declares, learned without parsing it.

use crate::syntax::{Name, TokenKind, identifier, tokens};

/// The package and the names of the top-level types.
pub(super) fn of(text: &str) -> (String, Vec<Name>) {
    let (mut package, mut names) = (String::new(), Vec::new());
    let (mut depth, mut previous) = (0_u32, "");
    let mut code = tokens(text).filter(|token| token.kind != TokenKind::Comment);
    while let Some(token) = code.next() {
        match token.text {
            "{" | "(" => depth += 1,
            "}" | ")" => depth = depth.saturating_sub(1),
            _ if depth > 0 || token.kind != TokenKind::Word => {}
            "package" | "import" => {
                let parts = code.by_ref().take_while(|part| part.text != ";");
                let name: String = parts.map(|part| String::from(identifier(part.text))).collect();
                if token.text == "package" {
                    package = name;
                }
            }
            name if matches!(previous, "class" | "interface" | "enum" | "record") => {
                names.push(identifier(name));
            }
            _ => {}
        }
        previous = token.text;
    }
    (package, names)
}
