//! Each group of metrics on a generated project of 300 classes, and one very large method.

use criterion::{Criterion, criterion_group, criterion_main};
use java_metrics::{Extractor, Group};

const CLASSES: usize = 300;
const METHODS: usize = 20;

/// The methods differ in shape, since equal graphs are measured only once.
fn method(number: usize, checks: usize) -> String {
    let check = |at: usize| match (number >> (at % 12)) % 3 {
        0 => format!("if (name.length() > {at} && total < limit) total += {at};\n"),
        1 => format!("if (name.isEmpty()) continue; else total -= {at};\n"),
        _ => format!("try {{ total /= {at}; }} catch (ArithmeticException e) {{ return -1; }}\n"),
    };
    let checks: String = (0..checks).map(check).collect();
    format!(
        "/** Scores the names. */\nint m{number}(List<String> names) {{\n\
         for (String name : names) {{\n{checks}}}\nreturn total;\n}}\n"
    )
}

fn class(number: usize, methods: &str) -> String {
    format!("package p;\nimport java.util.*;\nclass C{number} {{\nint total, limit;\n{methods}}}\n")
}

fn metrics(criterion: &mut Criterion) {
    let project = (0..CLASSES).fold(Extractor::new(), |project, number| {
        let methods: String =
            (0..METHODS).map(|it| method(number * METHODS + it, it % 7)).collect();
        project.text(format!("C{number}.java"), class(number, &methods))
    });
    let mut bench = |name: &str, extractor: Extractor<'_>| {
        let name = format!("java metrics/{name}");
        criterion.bench_function(&name, |b| b.iter(|| extractor.clone().run().unwrap()));
    };
    for group in Group::ALL {
        bench(group.name(), project.clone().groups([group]));
    }
    bench("all", project);
    bench("one large method", Extractor::new().text("C0.java", class(0, &method(1234, 1000))));
}

criterion_group!(benches, metrics);
criterion_main!(benches);
