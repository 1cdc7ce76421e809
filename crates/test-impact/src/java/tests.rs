//! Which bodies an edit reaches, by the source alone.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::Java;
use crate::change;
use crate::runner::{Language, Role};
use crate::spread::Spread;
use crate::symbol::{Fingerprint, Symbol};
use crate::tree::{File, Tree};
use crate::unit::{self, Kind};

const PATH: &str = "src/main/java/p/A.java";
const SOURCE: &str = r#"package p;
import java.util.List;
import static p.Limits.most;
class Limits { static final int LOW = 1, HIGH = LOW + 1; static int most() { return 9; } }
interface Shape { default int area() { return 0; } }
class Square implements Shape { int side() { return 2; } }
enum Op { ADD { int apply() { return 3; } }, SUB { int apply() { return 4; } }; abstract int apply(); }
@interface Mark { int value() default 5; }
class Texts { String text() { return "a b"; } List<String> list() { return null; } }
class User {
    int high() { return Limits.HIGH; }
    int imported() { return most(); }
    Object square() { return new Square(); }
    Object named() throws Exception { return Class.forName("p.Square"); }
    Object op() { return Op.valueOf(""); }
}
class Fields { int a; int b; @Deprecated Texts mock; void read() {} }
class Marked { @Mark void marked() {} }
"#;

fn tree(source: &str) -> Tree {
    let mut units = Java.outline(PATH, source.as_bytes());
    unit::finish(PATH, &mut units);
    let file =
        File { role: Role::Source, fingerprint: Fingerprint::of(source), units: units.into() };
    Tree { files: BTreeMap::from([(PATH.into(), file)]) }
}

/// The old bodies that the edit reaches, or `everything`.
fn reached(old: &str, new: &str) -> String {
    assert!(SOURCE.contains(old));
    let (before, after) = (tree(SOURCE), tree(&SOURCE.replacen(old, new, 1)));
    let changes = change::between(&before, &after, None);
    let files = [&before, &after].map(|tree| (PATH, tree.units(PATH)));
    let spread = Spread::new(&changes, files.into_iter(), |_| false, &BTreeMap::new());
    if spread.reaches(Symbol::EVERYTHING) {
        return "everything".into();
    }
    let bodies = before.units(PATH).iter().filter(|unit| unit.kind == Kind::Body);
    let mut names: Vec<_> = bodies
        .filter(|unit| spread.reaches(unit.id))
        .map(|unit| unit.name.replace("()", ""))
        .collect();
    names.sort_unstable();
    names.join(" ")
}

#[test]
fn each_kind_of_edit_reaches_what_it_can_break() {
    let cases = [
        ("class User {", "/** Javadoc. */ class /* a */ User\n{ // b\n", ""),
        ("static final int", "static /* a */ final int", ""),
        ("import java.util.List;", "import java.util.List; import java.util.Set;", ""),
        ("\"a b\"", "\"a  b\"", "Texts.text"),
        ("return 3", "return 5", "Op.ADD.apply"),
        ("LOW = 1", "LOW = 2", "Limits.most User.high User.imported"),
        ("java.util.List", "java.awt.List", "Fields.read Texts.list Texts.text"),
        ("int a; int b;", "int b; int a;", "Fields.read"),
        ("default 5", "default 6", "Marked.marked"),
        ("ADD {", "MUL, ADD {", "Op.ADD.apply Op.SUB.apply User.op"),
        (
            "int side()",
            "public int area() { return 4; } int side()",
            "Shape.area Square.side User.named User.square",
        ),
        (
            "interface Shape",
            "@Deprecated interface Shape",
            "Shape.area Square.side User.named User.square",
        ),
        ("return 9;", "return 9", "everything"),
    ];
    for (old, new, expected) in cases {
        assert_eq!(reached(old, new), expected, "{old} -> {new}");
    }
}

#[test]
fn lines_are_counted_as_javac_does() {
    let lines = |source: &str| {
        Vec::from_iter(tree(source).units(PATH).iter().map(|unit| unit.lines.clone()))
    };
    for ending in ["\r", "\r\n"] {
        assert_eq!(lines(&SOURCE.replace('\n', ending)), lines(SOURCE));
    }
}

proptest! {
    #[test]
    fn a_damaged_file_is_read_without_a_panic(start in 0..SOURCE.len(), length in 0..40_usize) {
        let end = SOURCE.len().min(start + length);
        let damaged = [&SOURCE[..start], &SOURCE[end..]].concat();
        prop_assert!(!Java.outline(PATH, damaged.as_bytes()).is_empty());
    }
}
