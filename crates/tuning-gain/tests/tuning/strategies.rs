use std::sync::Mutex;
use std::time::Duration;

use sbst_traits::{Evaluation, Scored};
use tuning_gain::ranking::Splits;
use tuning_gain::*;

use crate::{assert_refused, noise, populations, subjects};

fn with_lengths(space: &Space) -> Space {
    let lengths = Parameter::values("seconds", [60, 90, 240], 60).run_length();
    Space::new(space.parameters().iter().cloned().chain([lengths])).unwrap()
}

#[test]
fn every_strategy_keeps_its_budget_and_ignores_the_number_of_threads() {
    let space = with_lengths(&Space::paper());
    let landscape = Landscape::new(&space, 15, Seed::new(3)).unwrap();
    assert_eq!(Strategy::of_paper().len(), 8);
    for strategy in Strategy::all() {
        let tuner = Tuner::new(space.clone(), landscape.subjects().clone())
            .strategy(strategy.to_string().parse().unwrap());
        let seeds = Mutex::new(Vec::new());
        let generator = |trial: &Trial| {
            seeds.lock().unwrap().push(trial.seed);
            landscape.run(trial).filter(|_| !trial.seed.is_multiple_of(17))
        };
        let alone = tuner.run(generator, Budget::evaluations(83)).unwrap();
        let distinct: std::collections::HashSet<_> =
            seeds.lock().unwrap().iter().copied().collect();
        assert_eq!(distinct.len(), alone.trials);
        assert!(
            alone.spent <= 83.0 && (alone.spent > 82.0 || alone.stop == StopReason::Converged),
            "{strategy}"
        );
        assert_eq!(
            tuner.threads(3).run(generator, Budget::evaluations(83)).unwrap(),
            alone,
            "{strategy}"
        );
    }
}

#[test]
fn the_papers_subsets_get_equal_shares() {
    let sized = subjects(10).feature("branches", (0..10).map(f64::from)).unwrap();
    let tuner = Tuner::new(Space::paper(), sized).check_share(0.0);
    let trials = |strategy: &str, budget| {
        let tuned = tuner
            .clone()
            .strategy(strategy.parse().unwrap())
            .run(noise, Budget::evaluations(budget))
            .unwrap();
        Vec::from_iter(tuned.subjects.iter().map(|subject| subject.trials))
    };
    assert_eq!(trials("prioritized-rs", 30), [0, 0, 0, 0, 0, 0, 0, 0, 15, 15]);
    assert_eq!(trials("prioritized-ga", 8), [0, 0, 0, 0, 0, 0, 0, 0, 2, 6]);
    // As in the paper, 30 trials give one generation of six to five subjects.
    assert_eq!(trials("global-ga", 30).iter().filter(|&&count| count == 6).count(), 5);
    assert_eq!(trials("grid", 12_000), [1_200; 10]);
}

/// Tries the highest value of every parameter, and is done.
struct Corner(Vec<Vec<f64>>);

impl Optimizer for Corner {
    type Solution = Vec<f64>;
    type Error = std::convert::Infallible;

    fn ask(&mut self) -> &[Vec<f64>] {
        &self.0
    }

    fn tell(&mut self, evaluations: &[Evaluation]) -> Result<(), Self::Error> {
        self.0.drain(..evaluations.len());
        Ok(())
    }

    fn best(&self) -> Vec<Scored<Vec<f64>>> {
        Vec::new()
    }
}

#[test]
fn a_users_own_optimizer_plugs_in() {
    let corner = Method::new("corner", |parameters, _| Corner(vec![vec![1.0; parameters]]));
    let tuner = Tuner::new(populations(), subjects(3))
        .strategy(Strategy::PerSubject(Subset::Random, corner));
    let tuned = tuner.cutoff(1.0).run(noise, Budget::evaluations(20)).unwrap();
    assert_eq!((tuned.trials, tuned.stop), (3, StopReason::Converged));
    assert!(tuned.configurations.values().all(|values| values["population"] == 200.into()));
}

#[test]
fn time_and_cancellation_end_a_study_with_a_result() {
    let tuner = Tuner::new(populations(), subjects(3));
    assert_eq!(
        tuner.run(noise, Budget::time(Duration::from_millis(50))).unwrap().stop,
        StopReason::Time
    );
    let token = CancelToken::default();
    let generator = |trial: &Trial| (trial.id == 9).then(|| token.cancel()).map_or(1.0, |()| 2.0);
    let tuned = tuner.clone().observer(&token).run(generator, Budget::evaluations(1_000)).unwrap();
    assert_eq!((tuned.trials, tuned.stop), (10, StopReason::Cancelled));
    assert_refused(tuner.run(noise, Budget::unlimited()), "a number of trials, a time, or both");
    assert_refused(
        tuner.run(|_| Err::<f64, _>("no licence"), Budget::evaluations(1_000)),
        "first 12 trials all failed",
    );
}

#[test]
fn the_held_out_gain_is_free_of_the_luck_that_chose() {
    let (mut held_out, mut best) = (0.0, 0.0);
    for seed in 0..40 {
        let tuner = Tuner::new(Space::paper(), subjects(1))
            .strategy("random-rs".parse().unwrap())
            .seed(seed);
        let tuned = tuner.run(noise, Budget::evaluations(200)).unwrap();
        held_out += tuned.subjects[0].held_out_gain.unwrap_or(0.0) / 40.0;
        best += tuned.subjects[0].best_score.unwrap() / 40.0;
    }
    assert!(held_out.abs() < 0.25 && best > 2.0, "{held_out}, {best}");
}

#[test]
fn a_replay_of_noise_gains_nothing_on_held_out_seeds() {
    let grid = Tuner::new(populations(), subjects(100)).strategy(Strategy::Grid);
    let runs = grid.run(noise, Budget::evaluations(5_000)).unwrap().runs;
    let replay = Replay::new(&runs).unwrap().splits(Splits::new(30)).cutoff(1.0);
    let score = replay.run(&["random-rs".parse().unwrap()], &[400.0]).unwrap().scores.remove(0);
    assert!(score.mean.abs() < 5.0 && score.best_suites > 40.0, "{score:?}");
}

#[test]
fn the_default_beats_the_papers_strategies_on_a_generated_landscape() {
    let space = Space::paper().freezing(&["selection", "parent_check"]).unwrap();
    let runs = Landscape::new(&space, 50, Seed::new(7)).unwrap().runs(4).unwrap();
    let strategies = ["adaptive", "prioritized-ga", "prioritized-de", "prioritized-rs"]
        .map(|name| name.parse().unwrap());
    let scores = Replay::new(&runs)
        .unwrap()
        .splits(Splits::new(6))
        .warm_start(false)
        .run(&strategies, &[150.0])
        .unwrap();
    assert!(scores[1..].iter().all(|theirs| scores[0].mean > theirs.mean), "{scores:?}");
}

#[test]
fn a_replay_and_a_training_say_why_they_stopped_whatever_the_order_of_their_settings() {
    let runs = Landscape::new(&crate::populations(), 20, Seed::new(7)).unwrap().runs(2).unwrap();
    let (replay, splits) = (Replay::new(&runs).unwrap(), Splits::new(4));
    let run = |replay: Replay<'_>| replay.run(&[Strategy::Grid], &[20.0]);
    let whole = run(replay.clone().seed(5).threads(1).splits(splits)).unwrap();
    assert_eq!((whole.splits, whole.stop), (4, StopReason::Converged));
    assert_eq!(whole, run(replay.clone().splits(splits).seed(5).threads(3)).unwrap());
    assert_ne!(whole, run(replay.clone().splits(splits)).unwrap());

    let no_time = Budget::time(Duration::ZERO);
    let late = run(replay.clone().budget(no_time.clone())).unwrap();
    assert_eq!((late.splits, late.stop), (1, StopReason::Time));
    crate::assert_refused(run(replay.budget(Budget::evaluations(9))), "a time alone");

    let runs = Landscape::new(&Space::paper(), 20, Seed::new(1)).unwrap().runs(1).unwrap();
    let ranking = ranking::Training::new(&runs).budget(no_time).run(runs.subjects()).unwrap();
    assert_eq!((ranking.order.len(), ranking.scores[0].splits), (20, 1));
    assert_eq!(ranking.stop, StopReason::Time);
}
