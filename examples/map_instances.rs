//! Maps where four made-up test generators work, and recommends one for a new class.

use isa_pilot::{Columns, Dataset, Goal};

fn main() -> anyhow::Result<()> {
    let data = Dataset::read(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/metadata.csv"))?;
    let analysis = isa_pilot::analyze(&data, Goal::maximize())?;
    let summary = analysis.summary();
    println!("{}\n{}", summary.technique_table().to_markdown(), summary.verdict());

    let features = ["lines", "branches", "nesting", "coupling", "string_checks"];
    let parser =
        Columns::new(features, isa_pilot::ndarray::array![[400.0, 120.0, 5.0, 1.0, 60.0]])?;
    for placed in analysis.model.place(&parser)? {
        println!(
            "For a new parser use {}, which should gain {:.2}.",
            placed.recommended, placed.lead
        );
    }
    Ok(())
}
