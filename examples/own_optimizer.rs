//! Plugs an optimizer of your own into tuning, and measures it beside two that are built in.
//!
//! It implements `sbst_traits::Optimizer` and knows nothing of tuning.

use std::convert::Infallible;

use rand::RngExt;
use sbst_traits::{Evaluation, Optimizer, Scored, Seed};
use tuning_gain::ranking::Splits;
use tuning_gain::{Budget, Landscape, Method, Replay, Space, Strategy, Subset, Trial, Tuner};

/// Draws one coordinate of the best point afresh, each in its turn.
struct CoordinateSearch {
    waiting: [Vec<f64>; 1],
    best: Option<Scored<Vec<f64>>>,
    steps: usize,
    seed: Seed,
}

impl CoordinateSearch {
    fn new(dimensions: usize, seed: Seed) -> Self {
        Self { waiting: [vec![0.5; dimensions]], best: None, steps: 0, seed }
    }
}

impl Optimizer for CoordinateSearch {
    type Solution = Vec<f64>;
    type Error = Infallible;

    fn ask(&mut self) -> &[Vec<f64>] {
        &self.waiting
    }

    fn tell(&mut self, evaluations: &[Evaluation]) -> Result<(), Infallible> {
        let (Some(evaluation), [point]) = (evaluations.first(), &mut self.waiting) else {
            return Ok(());
        };
        match &self.best {
            Some(best)
                if evaluation.is_failed() || best.objectives() <= evaluation.objectives() =>
            {
                point.clone_from(&best.solution);
            }
            _ if evaluation.is_failed() => {}
            _ => {
                self.best = Some(Scored { solution: point.clone(), evaluation: evaluation.clone() })
            }
        }
        let coordinate = self.steps % point.len();
        point[coordinate] = self.seed.split(self.steps as u64).rng().random();
        self.steps += 1;
        Ok(())
    }

    fn best(&self) -> Vec<Scored<Vec<f64>>> {
        self.best.iter().cloned().collect()
    }
}

fn main() -> anyhow::Result<()> {
    let method = Method::new("coordinates", CoordinateSearch::new);
    let own = Strategy::PerSubject(Subset::Prioritized, method);

    // Made-up classes stand in for a test generator.
    let space = Space::paper();
    let landscape = Landscape::new(&space, 30, Seed::default())?;
    let tuner = Tuner::new(space, landscape.subjects().clone()).strategy(own.clone());
    let tuned = tuner.run(|trial: &Trial| landscape.run(trial), Budget::evaluations(400))?;
    for subject in tuned.subjects.iter().filter(|subject| !subject.changes.is_empty()) {
        println!("{}: {}", subject.subject, subject.reason);
    }

    println!("\nExtra branches for 200 trials, on seeds that no strategy saw:");
    let strategies = [own, "prioritized-rs".parse()?, Strategy::Adaptive];
    let replay = Replay::new(&landscape.runs(3)?)?.splits(Splits::new(5));
    for score in replay.run(&strategies, &[200.0])? {
        println!("  {:24} {:6.1} ± {:.1}", score.strategy, score.mean, score.error);
    }
    Ok(())
}
