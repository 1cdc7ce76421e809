//! Placeholders in a command's arguments.

/// `argument` with each `{name}` replaced by what `value` gives, which is not looked at again.
/// `{{name}}` is the text `{name}`; `${name}` and all other braces are text too.
pub(super) fn fill<E>(
    argument: &str,
    mut value: impl FnMut(&str) -> Result<String, E>,
) -> Result<String, E> {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    let (mut filled, mut rest) = (String::new(), argument);
    while let Some((before, after)) = rest.split_once('{') {
        filled.push_str(before);
        let (is_doubled, inside) =
            after.strip_prefix('{').map_or((false, after), |inside| (true, inside));
        let (name, tail) = inside.split_at(inside.find(|c| !is_in_name(c)).unwrap_or(inside.len()));
        let is_name =
            name.starts_with(|c: char| c.is_alphabetic() || c == '_') && !before.ends_with('$');
        match tail.strip_prefix(if is_doubled { "}}" } else { "}" }) {
            Some(tail) if is_name => {
                filled.push_str(&if is_doubled { format!("{{{name}}}") } else { value(name)? });
                rest = tail;
            }
            _ => {
                filled.push('{');
                rest = after;
            }
        }
    }
    Ok(filled + rest)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_names_in_single_braces_are_filled() {
        let fill = |text| super::fill(text, |name| Ok::<_, ()>(format!("<{{{name}}}>"))).unwrap();
        assert_eq!(fill("-D{a}={b_2}"), "-D<{a}>=<{b_2}>");
        assert_eq!(
            fill("{{a}} ${HOME} {} {1} { a } {\"k\": {a}}"),
            "{a} ${HOME} {} {1} { a } {\"k\": <{a}>}"
        );
    }
}
