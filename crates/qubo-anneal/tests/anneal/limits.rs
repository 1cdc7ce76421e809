use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use qubo_anneal::{
    Auto, Budget, Decomposition, Exact, Model, ParallelTempering, Sampler, Settings,
    SimulatedAnnealing, SimulatedQuantumAnnealing, StopReason, Tabu,
};
use sbst_traits::{Observer, Progress};

use crate::{heuristics, random_model};

#[test]
fn a_seed_gives_the_same_result_at_any_number_of_threads() {
    let model = random_model(90, 0.15, 6);
    for (name, sampler) in heuristics() {
        let short = Settings::new().reads(70).sweeps(3).seed(5);
        let first = sampler.sample(&model, &short).unwrap();
        assert_eq!((first.reads, first.stop), (70, StopReason::Evaluations), "{name}");
        assert_ne!(first, sampler.sample(&model, &short.clone().seed(6)).unwrap(), "{name}");

        let target = short.clone().reads(5_000).target(first.best().energy);
        let stalling = Settings::new().sweeps(3).stagnation(9);
        for (settings, stop) in
            [(short, first.stop), (target, StopReason::Target), (stalling, StopReason::Stagnation)]
        {
            let [one, three, pool] =
                [1, 3, 0].map(|n| sampler.sample(&model, &settings.clone().threads(n)).unwrap());
            assert!(one == three && one == pool && one.stop == stop, "{name}, {stop}");
        }
    }
    let [one, three] = [1, 3].map(|n| Auto.sample(&model, &Settings::new().threads(n)).unwrap());
    assert!(one == three && one.stop == StopReason::Converged);
}

#[test]
fn time_ends_endless_work_with_a_sample() {
    let (large, small) = (random_model(200, 0.1, 6), random_model(48, 1.0, 6));
    for limit in [Duration::ZERO, Duration::from_millis(20)] {
        let timed = Settings::new().time(limit);
        let runs = heuristics().into_iter().flat_map(|(_, sampler)| {
            [timed.clone(), timed.clone().sweeps(u64::MAX)]
                .map(|settings| sampler.sample(&large, &settings))
        });
        for found in runs.chain([Exact.sample(&small, &timed)]).map(Result::unwrap) {
            assert_eq!((found.stop, found.optimal), (StopReason::Time, false));
            assert!(found.best().energy < 0.0);
        }
    }
}

#[derive(Default)]
struct StopAfterFive(AtomicU64);

impl Observer for StopAfterFive {
    fn progress(&self, progress: &Progress<'_>) {
        assert_eq!((progress.total, progress.best.len()), (Some(u64::MAX), 1));
        self.0.store(progress.done, Ordering::Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed) >= 5
    }
}

#[test]
fn an_observer_hears_of_reads_and_can_cancel() {
    let model = random_model(60, 0.3, 6);
    for (name, sampler) in heuristics() {
        let observer = StopAfterFive::default();
        let settings = Settings::new().reads(u64::MAX).sweeps(5).keep(2).observer(&observer);
        let found = sampler.sample(&model, &settings).unwrap();
        assert!(
            found.stop == StopReason::Cancelled && found.reads >= 5 && found.samples().len() <= 2,
            "{name}"
        );
        assert_eq!(found.improvements.last().unwrap().energy, found.best().energy);
    }
}

#[test]
fn no_result_is_worse_than_its_warm_start() {
    for model in [random_model(300, 0.05, 6), random_model(300, 0.02, 6)] {
        let good =
            Auto.sample(&model, &Settings::new().reads(2).sweeps(300)).unwrap().best().clone();
        let brief = Settings::new().reads(1).sweeps(1);
        for (name, sampler) in heuristics() {
            assert!(sampler.sample(&model, &brief).unwrap().best().energy > good.energy, "{name}");
            let warm = brief.clone().warm_start(vec![1; 300]).warm_start(good.values.clone());
            assert!(sampler.sample(&model, &warm).unwrap().best().energy <= good.energy, "{name}");
        }
    }
}

#[test]
fn hits_of_the_best_energy_count_samples_that_were_not_kept() {
    let ring = Model::max_cut(31, (0..31).map(|i| (i, (i + 1) % 31, 1.0))).unwrap();
    let sample = |settings| SimulatedAnnealing::new().sample(&ring, &settings).unwrap();
    let settings = Settings::new().reads(300).sweeps(10);
    let (all, few) = (sample(settings.clone()), sample(settings.keep(3)));
    assert!((few.hits(-30.0) + 1..300).contains(&all.hits(-30.0)));
    assert_eq!([all.best_hits, few.best_hits], [all.hits(-30.0); 2]);
}

#[test]
fn the_default_takes_any_number_of_reads_for_a_model_that_it_solves_exactly() {
    let found = Auto.sample(&random_model(5, 0.5, 0), &Settings::new().reads(u64::MAX)).unwrap();
    assert_eq!((found.samples().len(), found.optimal), (32, true));
}

#[test]
fn the_default_leaves_unused_variables_at_0() {
    let found = qubo_anneal::solve(&Model::qubo([(99, 99, -1.0)]).unwrap()).unwrap();
    assert_eq!(found.best().values, [&[0; 99][..], &[1]].concat());
}

#[test]
fn a_budget_counts_reads() {
    let found = Tabu::new()
        .sample(&random_model(30, 0.3, 0), &Settings::new().budget(Budget::evaluations(3)))
        .unwrap();
    assert_eq!(found.reads, 3);
}

#[test]
fn bad_settings_are_refused_by_name() {
    let (model, plain) = (random_model(60, 0.04, 0), Settings::new);
    let refusals: [(&dyn Sampler, Settings<'_>, &str); 12] = [
        (&Auto, plain().reads(0), "number of reads is 0"),
        (&Auto, plain().sweeps(0), "number of sweeps is 0"),
        (&Auto, plain().target(f64::NAN), "target is NaN"),
        (&Auto, plain().warm_start([1, 0]), "length of a sample is 2"),
        (&Tabu::new(), plain().warm_start([2; 60]), "is 2, but must be 0 or 1"),
        (&Tabu::new().tenure(5..=60), plain(), "tenure is 5..=60"),
        (&Exact, plain(), "is 60, but must be at most 48"),
        (&SimulatedAnnealing::new().temperatures(1.0, 2.0), plain(), "cold temperature is 2"),
        (&ParallelTempering::new().temperatures(f64::NAN, 2.0), plain(), "hot temperature is NaN"),
        (&SimulatedQuantumAnnealing::new().slices(6), plain(), "slices is 6"),
        (&Decomposition::new(Exact, 0), plain(), "part is 0"),
        (&Decomposition::new(Exact, 55), plain(), "is 55, but must be at most 48"),
    ];
    for (sampler, settings, expected) in refusals {
        let message = sampler.sample(&model, &settings).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_target_has_one_value() {
    let sample = |target: &[f64]| {
        let settings = Settings::new().budget(Budget::evaluations(1).or_target(target));
        qubo_anneal::Auto.sample(&random_model(4, 0.5, 0), &settings)
    };
    assert!(sample(&[0.0]).is_ok() && sample(&[]).is_err());
    assert!(sample(&[0.0, 1.0]).unwrap_err().to_string().contains("target's values is 2"));
}
