//! The words in a class.

use std::hint::select_unpredictable;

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
    let mut places = Vec::new();
    for &part in own_text {
        let remarks = file.comments(part).iter().copied().filter(|&it| !file.is_javadoc(it));
        for text in without(part, remarks).map(|it| &file.source.text.as_bytes()[it.range()]) {
            names.extend(standing_alone(text, &mut places));
        }
    }
    KEYWORDS.iter().chain(&["String"]).for_each(|it| _ = names.remove(it.as_bytes()));
    let mut words = HashSet::with_capacity_and_hasher(names.len(), Default::default());
    let parts = names.into_iter().flat_map(|name| name.split(|&it| it == b'_'));
    words.extend(parts.flat_map(|part| part.chunk_by(|_, next| !next.is_ascii_uppercase())));
    words.len()
}

/// The names between separators. Every byte is noted in `places`, and only the end of a name moves
/// on from there: a branch at each word would mostly be mispredicted.
fn standing_alone<'t>(
    text: &'t [u8],
    places: &mut Vec<[u32; 2]>,
) -> impl Iterator<Item = &'t [u8]> {
    places.resize(places.len().max(text.len() / 2 + 1), [0; 2]);
    let (mut count, mut start, mut seen) = (0, 0, 0);
    for (at, &byte) in (0..).zip(text) {
        let class = CLASSES[usize::from(byte)];
        let ends = class == SEPARATOR;
        places[count] = [start, at];
        count += usize::from(ends & (seen & !DIGIT == LETTER));
        (start, seen) = select_unpredictable(ends, (at + 1, 0), (start, seen | class));
    }
    let last = (seen & !DIGIT == LETTER).then_some([start, text.len() as u32]);
    places[..count]
        .iter()
        .copied()
        .chain(last)
        .map(|[start, end]| &text[start as usize..end as usize])
}
