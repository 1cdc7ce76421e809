//! Python under pytest.

mod definitions;
mod imports;
mod keepers;
mod log;
mod mentions;
mod module;
mod pytest;
mod scope;
mod settings;
mod statements;
mod symbols;
mod tokens;

pub use self::pytest::Pytest;
use crate::runner::{Language, Role};
use crate::syntax;
use crate::unit::Unit;

pub struct Python;

impl Language for Python {
    fn role(&self, path: &str) -> Role {
        if settings::is_build_file(path) {
            Role::Build
        } else if path.ends_with(".py") {
            Role::Source
        } else {
            Role::Data
        }
    }

    fn outline_build_file(&self, path: &str, source: &[u8]) -> Vec<Unit> {
        settings::outline(path, source)
    }

    fn outline(&self, path: &str, source: &[u8]) -> Vec<Unit> {
        let source = &syntax::with_line_feeds(source);
        let Some(tree) = syntax::parse(tree_sitter_python::LANGUAGE, source) else {
            return vec![Unit::unreadable(source)];
        };
        let root = tree.root_node();
        let mut units = statements::outline(&module::Module::new(path, source, root), root);
        if root.has_error() {
            units.push(Unit::unreadable(source));
        }
        units
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::symbol::Fingerprint;

    const SAMPLE: &str = include_str!("../../tests/pytest/project/shop/rates.py");

    fn fingerprints(source: &str) -> Vec<Fingerprint> {
        Python.outline("a.py", source.as_bytes()).iter().map(|unit| unit.fingerprint).collect()
    }

    #[test]
    fn what_python_tells_apart_has_different_fingerprints() {
        let pairs = [
            ("a[1]", "a[1,]"),
            ("(1)", "(1,)"),
            ("(a + b) * c", "a + b * c"),
            ("'a b'", "'a  b'"),
            ("'a'", "b'a'"),
            ("'\\n'", "r'\\n'"),
            ("'a\\nb'", "'a\\nc'"),
            ("f'{a=}'", "f'{a = }'"),
            ("f'{a:>3}'", "f'{a:>4}'"),
            ("'# a'", "'# b'"),
            ("f(a, b)", "f((a, b))"),
            ("f('a', 'b')", "f('a' 'b')"),
            ("f()", "f"),
            ("not a in b", "(not a) in b"),
            ("a if b else (c, d)", "a if b else c, d"),
        ];
        for (one, other) in pairs {
            for frame in ["x = {}\n", "def f():\n    return {}\n", "class A:\n    x = {}\n"] {
                let [one, other] = [one, other].map(|code| frame.replace("{}", code));
                assert_ne!(fingerprints(&one), fingerprints(&other), "{one}");
            }
        }
    }

    #[test]
    fn a_file_as_editors_save_it_has_the_same_fingerprints() {
        let forms = [
            SAMPLE.replace('\n', "\r\n"),
            SAMPLE.replace('\n', "\r"),
            SAMPLE.replace("    ", "\t"),
            SAMPLE.replace('\n', "  # a remark\n"),
            format!("\u{feff}{SAMPLE}"),
            SAMPLE.trim_end().into(),
        ];
        for form in forms {
            assert_eq!(fingerprints(&form), fingerprints(SAMPLE), "{form}");
        }
    }

    #[test]
    fn no_nesting_is_too_deep() {
        let brackets = format!("x = {}{}\n", "[".repeat(20_000), "]".repeat(20_000));
        let blocks: String =
            (0..400).map(|depth| format!("{}if x:\n", " ".repeat(depth))).collect();
        assert_ne!(fingerprints(&brackets), fingerprints(&blocks));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_cut_that_removes_a_word_changes_a_fingerprint(start in 0..SAMPLE.len(), length in 1..40_usize) {
            let end = SAMPLE.len().min(start + length);
            prop_assume!(SAMPLE[start..end].contains(char::is_alphanumeric));
            let cut = format!("{}{}", &SAMPLE[..start], &SAMPLE[end..]);
            prop_assert_ne!(fingerprints(&cut), fingerprints(SAMPLE));
        }
    }
}
