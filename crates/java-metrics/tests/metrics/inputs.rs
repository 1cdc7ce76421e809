//! Broken, new, large and odd input, and the table as a whole.

use std::collections::HashSet;

use java_metrics::{
    Budget, CancelToken, Error, Extractor, Group, Kind, Metrics, Sources, StopReason,
};

use crate::{check, extractor, measure};

const MODERN: &str = r#"package p;
sealed interface Figure permits Circle, Pair { }
record Circle(double radius) implements Figure { Circle { if (radius < 0) throw new Error(); } }
record Pair(Figure left, Figure right) implements Figure { }
final class Area {
    static String of(Object it) {
        var text = """
            if (this) is no code""";
        if (it instanceof Pair(Circle a, var b) && a.radius() > 1) return text;
        return switch (it) {
            case Circle c when c.radius() == 0 -> "dot";
            case Circle c -> { yield "circle"; }
            case null, default -> "other";
        };
    }
}"#;

#[test]
fn java_21_is_measured() {
    let metrics = measure(&[MODERN]);
    assert!(metrics.rows.iter().all(|it| !it.has_syntax_error));
    assert_eq!(metrics.rows[1].kind, Kind::Record);
    check(&metrics, "p.Figure", "modifiers=512 fanin=2");
    check(&metrics, "p.Circle", "totalMethodsQty=1 totalFieldsQty=0 wmc=2 branches=2 DAM=1");
    check(&metrics, "p.Area", "branches=9 stringLiteralsQty=4 keyword_if=1 cbo=2 rfc=1 loc=12");
}

#[test]
fn qualified_record_patterns_and_annotated_varargs_are_read() {
    let metrics = measure(&[MODERN, "package q; class A {
        boolean f(Object it, Object @Nullable @a.B ... rest) {
            switch (it) { case p.Pair(p . Circle(var r), p.Figure b) when Math.abs(r) > 1 -> { } default -> { } }
            return g(it instanceof p.Circle(double r), it.hashCode()) || it instanceof A && it.equals(rest);
        } }"]);
    assert!(metrics.rows.iter().all(|it| !it.has_syntax_error));
    check(&metrics, "q.A", "cbo=5 rfc=4");
    check(&metrics, "p.Pair", "fanin=2");
}

#[test]
fn freed_code_is_not_missed() {
    let class = |it: usize| {
        format!("class C{it} extends C{} {{ static int f{it}() {{ return C0.f0(); }} }}", it / 2)
    };
    let texts: Vec<_> =
        (1..1200).map(class).chain(["class C0 { static int f0() { return 0; } }".into()]).collect();
    let metrics = measure(&texts.iter().map(String::as_str).collect::<Vec<_>>());
    check(&metrics, "C0", "fanin=1199 returnQty=1");
    check(&metrics, "C1199", "dit=12 nosi=1");
    check(&metrics, "C1", "noc=2 nosi=1");
}

#[test]
fn the_ends_of_type_arguments_are_no_shift() {
    let of = |member: &str| measure(&[&format!("class A {{ {member} }}")]);
    let spaced = of("M<K[], L<? extends a.L<B> > > m;");
    assert_eq!(of("M<K[], L<? extends a.L<B>>> m;").rows, spaced.rows);
    check(&of("boolean b = c < d >> e;"), "A", "length=12");
}

#[test]
fn line_endings_do_not_matter() {
    for ending in ["\r\n", "\r"] {
        assert_eq!(measure(&[&MODERN.replace('\n', ending)]).rows, measure(&[MODERN]).rows);
    }
}

#[test]
fn a_syntax_error_marks_the_rows_of_its_file() {
    let metrics = measure(&[
        "class A {\n int f() { return 1 }\n void g() { while (a) b(); } class B { } }",
        "class C { }",
    ]);
    let marks: Vec<_> =
        metrics.rows.iter().map(|it| (it.class.as_str(), it.has_syntax_error)).collect();
    assert_eq!(marks, [("A", true), ("A$B", true), ("C", false)]);
    check(&metrics, "A", "loopQty=1");
    assert!(
        metrics.diagnostics.iter().any(|it| it.to_string().starts_with("F0.java:2: syntax error"))
    );
    assert!(metrics.to_csv("").text().contains("\nF0.java,A,class,syntax error,"));
}

#[test]
fn every_cut_of_a_file_gives_a_table() {
    let mut empty_rows = 0;
    for at in (0..MODERN.len()).step_by(3) {
        let gap = format!("{}{}", &MODERN[..at], MODERN.get(at + 7..).unwrap_or_default());
        for text in [&MODERN[..at], &MODERN[at..], &gap] {
            for row in measure(&[text]).rows {
                assert!(row.values.iter().flatten().all(|it| it.is_finite()), "{text}");
                assert!(row.has_syntax_error || !row.values.contains(&None), "{text}");
                empty_rows += usize::from(row.values[0].is_none());
            }
        }
    }
    assert!(empty_rows > 0);
}

#[test]
fn deep_and_cyclic_code_is_survived() {
    let deep = format!(
        "class A {{ boolean f() {{ return {}a{}; }} }}",
        "!g(".repeat(5000),
        ")".repeat(5000)
    );
    let long = format!("class B {{ boolean f() {{ return a{}; }} }}", " && a".repeat(3000));
    let metrics =
        measure(&[&deep, &long, "class C extends D { } class D extends C { } class D { }"]);
    assert!(metrics.rows[0].has_syntax_error);
    check(&metrics, "B", "branches=6002");
    check(&metrics, "C", "dit=2");
}

#[test]
fn a_member_of_a_type_variable_is_no_endless_search() {
    check(&measure(&["class A { <T> void f(T.Inner inner) { } }"]), "A", "wmc=1");
}

#[test]
fn a_huge_graph_is_counted_but_not_measured() {
    let metrics =
        measure(&[&format!("class A {{ void f() {{ {} }} }}", "if (a) b++;".repeat(10_001))]);
    check(&metrics, "A", "branches=20002");
    assert_eq!(metrics.get("A", "avg_radius"), None);
    assert!(metrics.diagnostics.iter().any(|it| it.message.contains("20,000 blocks")));
}

#[test]
fn a_group_alone_gives_the_same_columns() {
    let all = measure(&[MODERN]);
    for group in Group::ALL {
        let alone = extractor(&[MODERN]).groups([group, group]).run().unwrap();
        assert_eq!(alone.columns.len(), group.metrics().len());
        for (row, name) in
            all.rows.iter().flat_map(|row| alone.columns.iter().map(move |it| (row, it)))
        {
            assert_eq!(alone.get(&row.class, name), all.get(&row.class, name), "{name}");
        }
        assert_eq!(group.name().parse::<Group>().unwrap(), group);
    }
    let stored: Metrics = serde_json::from_str(&serde_json::to_string(&all).unwrap()).unwrap();
    assert_eq!(stored.rows, all.rows);
}

#[test]
fn the_manual_has_every_definition() {
    let manual = std::fs::read_to_string("../../docs/java-metrics-columns.md").unwrap();
    let mut seen = HashSet::new();
    for group in Group::ALL {
        for metric in group.metrics() {
            assert!(seen.insert(metric.name.to_lowercase()), "{}", metric.name);
            let entry = match group {
                Group::Keywords => format!("`{}`", metric.name.trim_start_matches("keyword_")),
                _ => format!("| `{}` | {} |", metric.name, metric.definition),
            };
            assert!(manual.contains(&entry), "{entry}");
        }
    }
}

#[test]
fn nothing_to_do_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let under = |root| Extractor::of(Sources::default()).roots([root]).run();
    assert!(matches!(under(folder.path().to_owned()), Err(Error::NoSources)));
    assert!(under(folder.path().join("gone")).unwrap_err().to_string().contains("gone"));
    assert!(matches!(extractor(&[MODERN]).groups([]).run(), Err(Error::NoGroups)));
    assert!("cfg".parse::<Group>().unwrap_err().to_string().contains("flow, graph"));

    let counted = extractor(&[MODERN]).budget(Budget::evaluations(1)).run();
    assert!(matches!(counted, Err(Error::Setting(_))));
}

#[test]
fn a_run_that_is_stopped_says_why_and_has_no_rows() {
    let token = CancelToken::default();
    token.cancel();
    for (extractor, stop) in [
        (extractor(&[MODERN]).observer(&token), StopReason::Cancelled),
        (extractor(&[MODERN]).budget(Budget::time(Default::default())), StopReason::Time),
        (extractor(&[MODERN]).threads(2), StopReason::Converged),
    ] {
        let metrics = extractor.run().unwrap();
        assert_eq!((metrics.stop, metrics.rows.is_empty()), (stop, stop != StopReason::Converged));
    }
}

#[test]
fn modules_that_repeat_a_name_each_see_their_own_class() {
    let top = tempfile::tempdir().unwrap();
    let files = [
        ("attic/A.java", "class A extends Deep { }"),
        ("core/src/main/java/a/A.java", "class A { }"),
        ("core/src/main/java/a/B.java", "class B extends A { }"),
        ("core/src/main/java/a/Base.java", "class Base { } class Deep extends Base { }"),
        ("web/src/main/java/a/A.java", "class A extends Base { }"),
        ("web/src/main/java/a/C.java", "class C extends A { }"),
    ];
    for (path, text) in files {
        let path = top.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, format!("package a; {text}")).unwrap();
    }
    let metrics = extractor(&[]).roots([top.path()]).run().unwrap();
    let depth = metrics.column("inheritance_depth").unwrap();
    let depths = files.map(|(path, _)| {
        metrics.rows.iter().find(|row| row.file.ends_with(path)).unwrap().values[depth].unwrap()
    });
    assert_eq!((depths, metrics.rows.len()), ([3.0, 1.0, 2.0, 1.0, 2.0, 3.0], 7));
    assert!(metrics.diagnostics.iter().all(|note| note.path.is_none()));
}
