//! Runs a suite in order for two versions, and reports the benchmark that got slower.
//!
//! `cargo run --example run_benchmarks`. The program calls itself as the suite.

use std::hint::black_box;
use std::time::{Duration, Instant};

use bench_prioritizer::Store;
use bench_prioritizer::runner::{Harness, Runner, Suite};

fn main() -> anyhow::Result<()> {
    if let [benchmark, version] = &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        measure(if benchmark == "search" && version == "2.0" { 200_000_000 } else { 10_000_000 });
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let store = Store::new(folder.path().join("history.csv"));
    let program = std::env::current_exe()?.display().to_string();
    for version in ["1.0", "2.0"] {
        let harness = Harness::Template(vec!["insert".into(), "search".into()]);
        let suite = Suite::new(harness, [&program, "{benchmark}", version]);
        let runner = Runner::new(&suite, &store).record_as(version).time(Duration::from_secs(30));
        runner.run(|outcome| {
            for change in &outcome.changes {
                println!("{version} {}: {} ({})", change.benchmark, change.verdict, change.reason);
            }
        })?;
    }
    print!("\n{}", store.load()?.to_csv());
    Ok(())
}

fn measure(steps: u64) {
    let start = Instant::now();
    black_box((0..steps).map(black_box).sum::<u64>());
    println!("{} ns", start.elapsed().as_nanos());
}
