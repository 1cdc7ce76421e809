//! Makes a snapshot from the days of Java 1.4 compile again, and runs the test that shows its bug.

use java_minimizer::{Minimizer, Project, Request};

fn main() -> anyhow::Result<()> {
    let project = Project::discover(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/java"))?;
    let has_jdk = project.jdk.is_some();
    let minimizer = Minimizer::new(project)?;
    let request = Request::new(["shop.TillTest::main"]);

    let minimized = minimizer.minimize(&request)?;
    let summary = minimized.summary();
    println!("{} of {} files are needed.", summary.counts.files_kept, summary.counts.files);
    for repair in summary.repairs {
        let file = repair.path.file_name().unwrap_or_default().display();
        println!("  {file}:{}: {}", repair.line, repair.change);
    }

    println!("Currency::format stays:");
    for step in minimized.why("shop.enum.Currency::format")? {
        println!("  {} {}, as {}", step.declaration, step.need, step.reason);
    }

    if has_jdk {
        println!("The test: {}", minimizer.verify(&request)?.outcome());
    } else {
        println!("Without a JDK, clashes with its classes are not found and the test is not run.");
    }
    Ok(())
}
