//! From Java sources to a configuration for each class: static metrics say where tuning pays, and an
//! instance space says which configuration to use. The three crates share only names and numbers.

use anyhow::Result;
use isa_pilot::{Columns, Dataset, Goal};
use java_metrics::Metrics;
use rand::RngExt;
use sbst_traits::Seed;
use tuning_gain::ranking::{GainModel, Ranker};
use tuning_gain::{Parameter, Runs, Space, Subjects};

const POPULATIONS: [i32; 3] = [10, 50, 200];

fn main() -> Result<()> {
    let known = measure_made_up_classes(150, Seed::new(1))?;
    let subjects = Subjects::new(known.classes())?.with_features(known.features())?;
    let space = Space::new([Parameter::values("population", POPULATIONS, 50)])?;
    let (mut runs, mut rng) = (Runs::new(space.clone(), subjects), Seed::new(2).rng());
    let mut results = Vec::new();
    for (configuration, population) in space.grid()?.iter().zip(POPULATIONS) {
        for (subject, class) in known.classes().enumerate() {
            for _ in 0..3 {
                let noise = rng.random_range(0.98..1.0);
                runs.add(subject, configuration, noise * covered(&known, class, population))?;
            }
        }
        results.push((format!("population {population}"), runs.means(configuration)));
    }

    let (subjects, gains) = runs.tuning_gains()?;
    let ranking = GainModel::fit(Ranker::default(), &subjects, &gains, Seed::default())?;
    let (features, results) =
        (Columns::from_named(known.features())?, Columns::from_named(results)?);
    let map =
        isa_pilot::analyze(&Dataset::new(known.classes(), features, results)?, Goal::maximize())?;
    println!("{}", map.summary().verdict());

    let new = measure_made_up_classes(8, Seed::new(3))?;
    let unseen = Subjects::new(new.classes())?.with_features(new.features())?;
    let placed = map.model.place(&Columns::from_named(new.features())?)?;
    println!("New classes, from the highest Tuning Gain on:");
    for at in ranking.order(&unseen)? {
        println!("  {}: {}", unseen.names()[at], placed[at].recommended);
    }
    Ok(())
}

/// Stands in for a test generator. Deep nesting needs many generations, so a small population.
fn covered(metrics: &Metrics, class: &str, population: i32) -> f64 {
    let [branches, depth] =
        ["branches", "maxNestedBlocksQty"].map(|it| metrics.get(class, it).unwrap_or(1.0));
    let ideal = 400.0 / 2_f64.powf(depth);
    branches / (1.0 + 0.05 * (f64::from(population) / ideal).ln().powi(2))
}

fn measure_made_up_classes(count: usize, seed: Seed) -> Result<Metrics> {
    let (folder, mut rng) = (tempfile::tempdir()?, seed.rng());
    for number in 0..count {
        let (methods, depth) = (rng.random_range(1..12), rng.random_range(1..7));
        let body = format!("{}x++;{}", "if (x-- > 0) { ".repeat(depth), " }".repeat(depth));
        let members: String =
            (0..methods).map(|at| format!("void m{at}(int x) {{ {body} }}\n")).collect();
        let path = folder.path().join(format!("C{number}.java"));
        std::fs::write(path, format!("class C{number} {{\n{members}}}\n"))?;
    }
    Ok(java_metrics::measure([folder.path()])?)
}
