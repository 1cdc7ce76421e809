use std::time::Duration;

use moea_engine::*;

use crate::{awkward, bowls, every_case, unit_cube};

#[test]
fn resuming_anywhere_gives_the_identical_result() {
    for (algorithm, m) in every_case(12) {
        let problem = |x: &[f64]| awkward(x, m);
        let budget = |evaluations| Budget::evaluations(evaluations).or_stagnation(250);
        let mut search = Search::new(unit_cube(), algorithm.clone()).unwrap();
        let whole = search.clone().run(&problem, budget(900)).unwrap();
        for stop in [0, 5, 12, 100, 157, 431] {
            search.run(&problem, budget(stop)).unwrap();
            search = Search::from_checkpoint(&search.to_checkpoint().unwrap()).unwrap();
        }
        assert_eq!(search.run(&problem, budget(900)).unwrap(), whole, "{algorithm:?}");
    }
}

#[test]
fn extreme_values_survive_a_checkpoint() {
    for (algorithm, m) in every_case(8) {
        for scale in [f64::MAX, 1e-320] {
            let problem =
                |x: &[f64]| Evaluation::new(x[..m].iter().map(|x| (x * 50.0).sin() * scale));
            let mut search = Search::new(unit_cube(), algorithm.clone()).unwrap();
            let outcome =
                search.run(&problem, Budget::evaluations(300).or_stagnation(300)).unwrap();
            let resumed = Search::<Real>::from_checkpoint(&search.to_checkpoint().unwrap());
            assert_eq!(resumed.unwrap().best(), outcome.solutions, "{algorithm:?}");
        }
    }
}

#[test]
fn checkpoints_without_pause_save_after_every_evaluation() {
    let mut saved = Vec::new();
    let mut search = Search::new(unit_cube(), Nsga2::new(3)).unwrap();
    let save = |search: &Search<Real>| {
        saved.push(search.evaluations());
        Ok(())
    };
    search
        .runner(Budget::evaluations(5))
        .checkpoint_with(Duration::ZERO, save)
        .run(&|x: &[f64]| x[0])
        .unwrap();
    saved.dedup();
    assert_eq!(saved, [0, 1, 2, 3, 4, 5]);
}

#[test]
fn a_bad_checkpoint_is_refused_with_its_cause() {
    let good = Search::new(unit_cube(), Nsga2::new(4)).unwrap().to_checkpoint().unwrap();
    let refusal = |json: &str| Search::<Real>::from_checkpoint(json).unwrap_err().to_string();
    assert!(refusal(&good[..good.len() / 2]).contains("not a whole"));
    assert!(refusal(&good.replace("\"size\":4", "\"size\":5")).contains("damaged"));
    assert!(refusal(&good.replace("\"version\":2", "\"version\":9")).contains("version 9"));
    assert!(
        Search::<Permutation>::from_checkpoint(&good)
            .unwrap_err()
            .to_string()
            .contains("another encoding")
    );
    let whole = Search::new(Integer::uniform(3, 0..=9), Nsga2::new(4)).unwrap();
    let whole = whole.to_checkpoint().unwrap();
    assert!(refusal(&whole).contains("it has integers"));
    assert!(Search::<Integer>::from_checkpoint(&whole).is_ok());
}

#[cfg(feature = "files")]
#[test]
fn a_crashed_run_resumes_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("search.json");
    let problem = |x: &[f64]| bowls(x, 2);
    let budget = || Budget::evaluations(60);
    let mut search = Search::new(unit_cube(), Spea2::new(10)).unwrap();
    let whole = search.clone().run(&problem, budget()).unwrap();

    let calls = std::sync::atomic::AtomicU64::new(0);
    let crashing = |x: &[f64]| {
        assert!(calls.fetch_add(1, std::sync::atomic::Ordering::Relaxed) < 25, "the planned crash");
        problem(x)
    };
    let run = || search.runner(budget()).checkpoint(&path, Duration::ZERO).run(&crashing);
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_err());

    let mut resumed = Search::<Real>::load(&path).unwrap();
    assert_eq!(resumed.evaluations(), 25);
    assert_eq!(resumed.run(&problem, budget()).unwrap(), whole);
}
