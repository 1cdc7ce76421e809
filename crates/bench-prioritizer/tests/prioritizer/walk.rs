//! Walking forward, on generated and on real histories.

use std::path::Path;
use std::time::Duration;

use bench_prioritizer::{
    Budget, ChangeKind, Error, Goal, History, Measurement, NextVersion, Settings, Strategy,
    WalkForward, synthetic,
};
use core_metrics::ranking::apfd_p;
use sbst_traits::{Seed, StopReason};

const GREEDY_CH: Strategy = Strategy::Greedy(Goal::ChangeHistory);

#[test]
fn each_version_is_scored_on_the_order_that_its_past_gives() {
    let history = synthetic::history(24, 8, Seed::new(1)).unwrap();
    let walk = WalkForward::new(&history, [Strategy::Forecast]).run().unwrap();
    let versions: Vec<_> = history.versions().collect();
    assert_eq!(walk.versions, versions[2..]);

    let mut past = History::default();
    for (index, version) in versions.iter().enumerate() {
        if index >= 2 {
            let change = |name: &str| {
                let values: Vec<_> = history.series(name).map(|(_, m)| m.value.unwrap()).collect();
                (100.0 * (values[index] / values[index - 1] - 1.0).abs()).floor()
            };
            let found: Vec<_> =
                bench_prioritizer::order(&past).unwrap().names().map(change).collect();
            assert_eq!(walk.strategies[0].apfd_p[index - 2], [apfd_p(&found).unwrap()]);
        }
        past.record(version, &history.measurements(version).collect::<Vec<_>>()).unwrap();
    }
}

#[test]
fn the_baselines_are_the_mean_and_the_best_of_all_orders() {
    let mut history = History::default();
    for (version, [a, b]) in
        [("1", [4.0, 4.0]), ("2", [8.0, 4.0]), ("3", [10.0, 7.0]), ("4", [10.0, 7.0])]
    {
        history
            .record(version, &[Measurement::new("a", a, ""), Measurement::new("b", b, "")])
            .unwrap();
    }
    let walk = WalkForward::new(&history, [GREEDY_CH]).run().unwrap();
    assert_eq!(walk.versions, ["3"]);
    assert_eq!(
        [walk.strategies[0].median, walk.random.median, walk.oracle.median],
        [0.625, 0.75, 0.875]
    );
    assert_eq!([0, 25, 50].map(|step| walk.oracle.detection[step]), [0.0, 0.75, 1.0]);
}

#[test]
fn repetitions_differ_but_not_with_the_number_of_threads() {
    let history = synthetic::history(24, 4, Seed::new(2)).unwrap();
    let coverage = Some(synthetic::coverage(24, 30, Seed::new(3)));
    let next = NextVersion { coverage, ..NextVersion::default() };
    let [one, four] = [1, 4].map(|threads| {
        let walk = WalkForward::new(&history, Strategy::all()).settings(Settings::paper());
        let walk = walk.budget(Budget::evaluations(500)).repetitions(3).seed(7).threads(threads);
        walk.run_with(|_| Ok(&next)).unwrap()
    });
    assert_eq!(one, four);
    for (strategy, scores) in Strategy::all().zip(&one.strategies) {
        let repetitions = &scores.apfd_p[0];
        assert_eq!(repetitions.iter().any(|&x| x != repetitions[0]), strategy.is_stochastic());
    }
}

#[test]
fn a_walk_without_a_score_says_why() {
    let history = |versions| synthetic::history(8, versions, Seed::new(4)).unwrap();
    assert!(matches!(WalkForward::new(&history(2), [GREEDY_CH]).run(), Err(Error::NothingToScore)));
    let walk = |budget| WalkForward::new(&history(5), [GREEDY_CH]).budget(budget).run();
    let hurried = walk(Budget::time(Duration::ZERO)).unwrap();
    assert_eq!((hurried.stop, hurried.versions.len()), (StopReason::Time, 0));
    assert!(hurried.report().to_html().contains("Stopped early"));
    assert_eq!(walk(Budget::unlimited()).unwrap().stop, StopReason::Converged);
    assert!(matches!(walk(Budget::unlimited().or_target([0.0])), Err(Error::Setting(_))));
}

#[test]
#[ignore = "needs SBST_DATA"]
fn greedy_ch_has_its_known_scores_on_the_real_histories() {
    let data = std::env::var("SBST_DATA").expect("SBST_DATA names the folder of the data sets");
    // The references average over ties, of which raw changes have few.
    for (folder, projects, expected) in [("releases", 6, 0.679), ("ci", 7, 0.581)] {
        let files = Path::new(&data).join("prioritization").join(folder).read_dir().unwrap();
        let paths = files.map(|file| file.unwrap().path());
        let median = |path| {
            let history = History::read(path).unwrap();
            let walk = WalkForward::new(&history, [GREEDY_CH]).run().unwrap();
            assert_eq!(walk.changes, ChangeKind::Raw);
            walk.strategies[0].median
        };
        let medians: Vec<_> = paths
            .filter(|path| !path.to_string_lossy().contains(".iterations."))
            .map(median)
            .collect();
        assert_eq!(medians.len(), projects);
        let mean = medians.iter().sum::<f64>() / projects as f64;
        assert!((mean - expected).abs() < 0.008, "{folder}: {mean}");
    }
}
