//! A file that is parsed in pieces must read as it does when it is parsed at once.

use std::path::Path;
use std::{env, fs};

use super::{Forms, Unit, mask, pieces, read};
use crate::{files_under, tokens};

const HARD: &str = include_str!("../../../tests/hard/Hard.java");
const EDGES: &str = r#"package a.b; import static a.B.*; ;
    @interface Marks { int[] value() default {1, 02}; int MOST = 3; }
    @Marks({1, @Inner({})}) non-sealed interface Shape { default void draw() {} int SIDES = 0; }
    enum Suit { HEARTS { void draw() {} }, SPADES(1); Suit() { this(0x1.fp1); go(); } }
    record Point(int x) { Point { assert x > 0; } static {} <T> void with(T to) {} }
    class Edges {
        Object numbers = new double[][] {{1.e5, 1.f, .5, 1e+10, 010, 10L}, {}} instanceof Object;
        String texts = "a;}" + "\"{" + '}' + '\'' + "é" + """
            {"};""" + "";
        void flow(Edges this, final @A(b = 1, c = 2) Map<A, B> o, int @A ... more) {
            do x++; while (x < 3); while (a) {} do {} while (b);
            if (a) if (b) x--; else {} else y = a > b ? c >> 1 : - -d;
            try (var r = open(); q) {} catch (A | B e) {} finally {} ++x; {} (x).y = 1;
            outer: for (int i = 0; i < 2; i++) run(() -> { a(); b(); }, new Object() { int é; });
            switch (o) { case Outer.Pair(int l, int r) when l > r -> {} default -> { int enum; } }
            take(a < b, c > d, x -> new M<A, B>(), (a, b) -> a, yield(1), (A) b, new int[] {1, 2,});
            if (o instanceof Pair(Pair<A, B>(var l, var _), int r)) sum(f(g(1), 2), 3);
            int when = switch (x) { case 1: yield 2; default: { yield 3; } } + 1;
            @Marks class Local {} List<List<A>> list; a.b.<C>d();
        }
    }"#;

/// Whether the pieces gave a tree.
fn agrees(text: &str, forms: &Forms) -> bool {
    let (code, masked) = mask::apply(text, &mut Unit::default());
    let Some(entries) = pieces::parse(&code, &masked, forms) else { return false };
    let [pieced, whole] =
        [Some(entries), None].map(|tree| format!("{:?}", read(text, "p", |_, _| tree)));
    assert!(pieced == whole, "{text}");
    true
}

#[test]
fn valid_code_is_pieced_from_new_forms_and_from_known_ones() {
    let forms = Forms::default();
    assert!([HARD, EDGES, HARD, EDGES, ""].iter().all(|text| agrees(text, &forms)));
}

#[test]
fn no_lost_or_doubled_token_goes_unnoticed() {
    let forms = Forms::default();
    let variants = tokens(EDGES).flat_map(|token| {
        let (before, after) =
            (&EDGES[..token.span.range().start], &EDGES[token.span.range().end..]);
        [[before, after].concat(), [before, token.text, " ", token.text, after].concat()]
    });
    let (pieced, whole): (Vec<_>, Vec<_>) = variants.partition(|text| agrees(text, &forms));
    assert!(pieced.len() > 20 && whole.len() > pieced.len());
}

#[test]
#[ignore = "needs the projects in SBST_JAVA_SUBJECTS"]
fn real_code_is_pieced() {
    let folder =
        Path::new(&env::var_os("SBST_JAVA_SUBJECTS").unwrap()).join("httpclient-3.1/src/java");
    let (files, forms) = (files_under(&folder, &mut Vec::new()).unwrap(), Forms::default());
    let sources =
        files.iter().filter(|path| path.extension().is_some_and(|ending| ending == "java"));
    let pieced =
        sources.map(|path| agrees(&String::from_utf8_lossy(&fs::read(path).unwrap()), &forms));
    let pieced: Vec<_> = pieced.collect();
    assert!(pieced.len() > 100 && pieced.iter().all(|&agreed| agreed));
}
