//! The keyword counts of Grano et al., "Branch Coverage Prediction in Automated Testing".

use java_model::syntax::Span;

use crate::Metric;
use crate::subject::Subject;

macro_rules! keywords {
    ($($word:literal)*) => {
        /// Theirs has the three literals, and lacks `enum`.
        pub(crate) const KEYWORDS: &[&str] = &[$($word),*];

        // Without the prefix, two columns would be named `class`.
        pub(crate) const METRICS: &[Metric] = &[$(Metric {
            name: concat!("keyword_", $word),
            definition: concat!("Occurrences of `", $word, "` outside comments and strings"),
        }),*];
    };
}

keywords! {
    "abstract" "assert" "boolean" "break" "byte" "case" "catch" "char" "class" "const" "continue"
    "default" "do" "double" "else" "extends" "false" "final" "finally" "float" "for" "goto" "if"
    "implements" "import" "instanceof" "int" "interface" "long" "native" "new" "null" "package"
    "private" "protected" "public" "return" "short" "static" "strictfp" "super" "switch"
    "synchronized" "this" "throw" "throws" "transient" "true" "try" "void" "volatile" "while"
}

pub(crate) type Counts = [u32; KEYWORDS.len()];

/// A top-level class also counts the package and the imports of its file.
pub(crate) fn count(class: &Subject<'_>) -> Counts {
    let first =
        if class.decl.outer.is_none() { class.file.source.unit().classes.first() } else { None };
    let head = Span { start: 0, end: first.map_or(0, |first| first.span.start) };
    let mut counts = [0; KEYWORDS.len()];
    for lexeme in
        [head, class.decl.span].into_iter().flat_map(|part| class.file.lexemes.within(part))
    {
        if let Some(count) = counts.get_mut(lexeme.number as usize) {
            *count += 1;
        }
    }
    counts
}
