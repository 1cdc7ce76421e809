//! The metrics against counts worked out on small classes, and against other tools on a real project.

mod classes;
mod flow;
mod inputs;
mod references;

use java_metrics::{Extractor, Metrics, Sources};

/// All groups of some files, without a JDK.
fn measure(texts: &[&str]) -> Metrics {
    extractor(texts).run().unwrap()
}

fn extractor(texts: &[&str]) -> Extractor<'static> {
    let files = texts.iter().enumerate();
    files.fold(Extractor::of(Sources::default()), |all, (at, &text)| {
        all.text(format!("F{at}.java"), text)
    })
}

/// `expected` is like `wmc=3 cbo=1`.
#[track_caller]
fn check(metrics: &Metrics, class: &str, expected: &str) {
    let found = expected.split_whitespace().map(|pair| {
        let name = pair.split('=').next().unwrap();
        format!(
            "{name}={}",
            metrics.get(class, name).unwrap_or_else(|| panic!("no {name} of {class}"))
        )
    });
    assert_eq!(
        found.collect::<Vec<_>>(),
        expected.split_whitespace().collect::<Vec<_>>(),
        "{class}"
    );
}
