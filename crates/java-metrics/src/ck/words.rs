//! The words in a class.

use foldhash::HashSet;
use java_model::syntax::Span;

use crate::keywords::KEYWORDS;
use crate::subject::{Scanned, without};

const SEPARATOR: u8 = 0;
const DIGIT: u8 = 1;
const LETTER: u8 = 2;
/// Such a byte, as in `a.b`, makes CK drop the whole word.
const OTHER: u8 = 4;

const CLASSES: [u8; 256] = {
    let (mut table, mut byte) = ([OTHER; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = match byte {
            b'0'..=b'9' => DIGIT,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => LETTER,
            b' ' | b'\t' | b'\r' | b'\n' | b'(' | b')' | b'{' | b'}' | b';' => SEPARATOR,
            b'=' | b'>' | b'&' | b'|' | b'!' | b'+' | b'*' | b'/' | b'-' => SEPARATOR,
            _ => OTHER,
        };
        byte += 1;
    }
    table
};

pub(super) fn count(file: &Scanned<'_>, own_text: &[Span]) -> usize {
    let mut names = HashSet::with_capacity_and_hasher(128, Default::default());
    for &part in own_text {
        let remarks =
            file.comments(part).iter().copied().filter(|&comment| !file.is_javadoc(comment));
        for text in without(part, remarks).map(|piece| &file.source.text.as_bytes()[piece.range()])
        {
            let mut at = 0;
            while at < text.len() {
                let (start, mut seen) = (at, 0);
                while let Some(class @ 1..) = text.get(at).map(|&byte| CLASSES[usize::from(byte)]) {
                    (at, seen) = (at + 1, seen | class);
                }
                if seen & !DIGIT == LETTER {
                    names.insert(&text[start..at]);
                }
                at += 1;
            }
        }
    }
    KEYWORDS.iter().chain(&["String"]).for_each(|word| _ = names.remove(word.as_bytes()));
    let mut words = HashSet::with_capacity_and_hasher(names.len(), Default::default());
    let parts = names.into_iter().flat_map(|name| name.split(|&byte| byte == b'_'));
    words.extend(parts.flat_map(|part| part.chunk_by(|_, next| !next.is_ascii_uppercase())));
    words.len()
}
