//! Finds the same test under the names that different tools give it.

use foldhash::HashMap;
use itertools::Itertools;
use sbst_io::test_name::{self, without_parameters};
use sbst_io::{Names, normal_form};

/// The whole name, the name without parameters, and up to three enclosing classes or modules.
const LEVELS: usize = 5;

/// The other tool's name for a test, or for a group that it is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Match<'a> {
    pub other: usize,
    /// The start of the test's name that the other name stands for.
    pub stem: &'a str,
}

/// For each test, the closest of the `others` that is not closer to another test. Punctuation may
/// differ, and the other name may lack leading folders or packages. A tie matches nothing.
pub fn pair<'a>(tests: &[&'a str], others: &Names) -> Vec<Option<Match<'a>>> {
    let mut matches: Vec<_> =
        tests.iter().map(|&stem| others.find(stem).map(|other| Match { other, stem })).collect();
    let mut is_taken = vec![false; others.len()];
    matches.iter().flatten().for_each(|found| is_taken[found.other] = true);
    let mut free: HashMap<String, Option<usize>> = HashMap::default();
    for (other, name) in others.iter().enumerate().filter(|&(other, _)| !is_taken[other]) {
        free.entry(key(name)).and_modify(|tie| *tie = None).or_insert(Some(other));
    }
    if free.is_empty() {
        return matches;
    }
    for level in 0..LEVELS {
        // Each claim: the other name, the leading parts that it lacks, and the test with its stem.
        let mut claims = Vec::new();
        for (test, name) in tests.iter().enumerate().filter(|&(test, _)| matches[test].is_none()) {
            let Some(stem) = stem(name, level) else { continue };
            let found = tails(stem).enumerate().find_map(|(lacking, tail)| {
                let other = (*free.get(&key(tail))?).filter(|&at| !is_taken[at])?;
                Some((other, lacking, stem, test))
            });
            claims.extend(found);
        }
        claims.sort_unstable();
        for rivals in claims.chunk_by(|a, b| a.0 == b.0) {
            let closest = || rivals.iter().take_while(|claim| claim.1 == rivals[0].1);
            is_taken[rivals[0].0] = true;
            if closest().map(|claim| claim.2).all_equal() {
                for &(other, _, stem, test) in closest() {
                    matches[test] = Some(Match { other, stem });
                }
            }
        }
    }
    matches
}

fn stem(name: &str, level: usize) -> Option<&str> {
    let has_own_marks = without_parameters(name).contains([':', '#', ' ', '/']);
    let is_mark = |c| matches!(c, ':' | '#' | '$' | ' ') || c == '.' && !has_own_marks;
    let parent = |stem| Some(str::rsplit_once(stem, is_mark)?.0.trim_end_matches(is_mark));
    match level {
        0 => Some(name),
        _ => (1..level).try_fold(without_parameters(name), |stem, _| parent(stem)),
    }
}

/// The name, and what is left of it after each folder, package, module or class.
fn tails(name: &str) -> impl Iterator<Item = &str> {
    let is_part = |tail: &&str| !tail.starts_with(':') && !is_suffix(tail);
    std::iter::once(name).chain(test_name::tails(name).skip(1).filter(is_part))
}

fn is_suffix(tail: &str) -> bool {
    tail == "py" || tail.starts_with("py:")
}

/// LCOV allows only letters, digits and underscores in a name, so all else just separates words.
fn key(name: &str) -> String {
    let name = normal_form(name);
    let parts = name.strip_suffix(".py").unwrap_or(&name).split(".py::");
    let words = parts.flat_map(|part| part.split(|c: char| !c.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each test, the stem and the other name, or `-`.
    fn paired(tests: &[&str], others: &[&str]) -> Vec<String> {
        let mut names = Names::default();
        others.iter().for_each(|name| _ = names.intern(name));
        let show = |found: Match<'_>| format!("{} = {}", found.stem, others[found.other]);
        pair(tests, &names).into_iter().map(|found| found.map_or("-".into(), show)).collect()
    }

    #[test]
    fn punctuation_and_leading_parts_may_differ() {
        for (test, other) in [
            ("pkg.Cart#adds", "pkg/Cart/adds"),
            ("pkg.Cart#adds", "Cart.adds"),
            ("shop cart::tests::adds", "cart__tests__adds"),
            ("tests/test_a.py::Cart::test_b", "test_a.Cart.test_b"),
        ] {
            assert_eq!(paired(&[test, "x"], &[other]), [format!("{test} = {other}"), "-".into()]);
        }
    }

    #[test]
    fn coarser_coverage_takes_every_test_that_has_none_of_its_own() {
        let tests = ["p.A#m(int)[1]", "p.A#m(int)[2]", "p.A#n", "p.A$In#o", "p.A#own"];
        let found = paired(&tests, &["p.A.m", "p.A", "p.A.own"]);
        assert_eq!(found[..3], ["p.A#m = p.A.m", "p.A#m = p.A.m", "p.A = p.A"]);
        assert_eq!(found[3..], ["-", "p.A#own = p.A.own"]);
    }

    #[test]
    fn a_doubtful_name_matches_nothing() {
        assert_eq!(paired(&["a.T#m", "b.T#m"], &["T.m"]), ["-", "-"]);
        assert_eq!(paired(&["t[-1]", "t[1]"], &["t_1"]), ["-", "-"]);
        assert_eq!(paired(&["t[-1]", "t[1]"], &["t[1]"]), ["-", "t[1] = t[1]"]);
        assert_eq!(paired(&["test_sum"], &["sum"]), ["-"]);
    }
}
