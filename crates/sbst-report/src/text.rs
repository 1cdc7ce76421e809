use sbst_traits::figure;
use textwrap::core::display_width;

/// `text` with escapes for the characters that would steer a terminal, reorder a line or break XML.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders || matches!(c, '\u{fffe}' | '\u{ffff}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// `number` for a table's cell: its [`figure`] with the zeros at its end.
pub fn rounded(number: f64) -> String {
    format!("{:#}", figure(number))
}

/// `text` on lines of `columns` at most. What exceeds about `lines` of them is cut from the middle,
/// since names tend to differ at their ends.
pub(crate) fn wrapped(text: &str, columns: usize, lines: usize) -> Vec<String> {
    textwrap::wrap(&shortened(text, columns * lines), columns).into_iter().map(Into::into).collect()
}

/// `text`, printable and cut in the middle to `columns` at most.
pub(crate) fn shortened(text: &str, columns: usize) -> String {
    let text = printable(text);
    if display_width(&text) <= columns {
        return text;
    }
    let fitting = |characters: &mut dyn Iterator<Item = char>| {
        let mut used = 0;
        let fits = |c: &char| {
            used += display_width(c.encode_utf8(&mut [0; 4]));
            2 * used < columns
        };
        characters.take_while(fits).map(char::len_utf8).sum::<usize>()
    };
    let (head, tail) = (fitting(&mut text.chars()), fitting(&mut text.chars().rev()));
    format!("{}…{}", &text[..head], &text[text.len() - tail..])
}

/// The width of the widest of `texts`, in columns of a monospaced font.
pub(crate) fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    texts.into_iter().map(|text| display_width(text.as_ref())).max().unwrap_or(0)
}
