//! Our side of isa.py: `isa METADATA OPTIONS` analyzes, and then selects the features once more.

use isa_pilot::{Dataset, Goal, Options, Settings};
use sbst_peers::timed;
use serde_json::json;

fn main() -> isa_pilot::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let settings = Options::read(&arguments[1], Settings::new(Goal::minimize()))?.settings;
    let (analysis, seconds) =
        timed(|| isa_pilot::analyze(&Dataset::read(&arguments[0])?, settings));
    let analysis = analysis?;
    let (model, scores) = (&analysis.model, analysis.scaled_scores.view());
    let scaled = model.scaler().apply(analysis.data.features().values())?;
    let sifting = settings.sifting.unwrap_or_default();
    let good = analysis.outcomes.good.view();
    let (selection, sifting_seconds) =
        timed(|| sifting.select(scaled.view(), scores, good, settings.seed, &()));
    let document = json!({
        "seconds": seconds,
        "sifting_seconds": sifting_seconds,
        "error": model.projection().error,
        "selected": selection?.features,
        "features": model.features(),
        "scaled": Vec::from_iter(&scaled),
        "good": Vec::from_iter(good),
    });
    println!("{document}");
    Ok(())
}
