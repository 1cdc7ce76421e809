//! Real runs of EvoSuite, and both generators' own statistics files.

use tuning_gain::execute::Preset;
use tuning_gain::ranking::{Ranker, Splits};
use tuning_gain::*;

use crate::{data, folder_with};

fn runs() -> Runs {
    let (layout, path) = (RunsLayout::new("covered_branches"), data("evosuite_runs.csv.gz"));
    let defaults = [("config".to_owned(), "default".into()), ("budget_s".to_owned(), 60.into())];
    let runs =
        layout.read(&path, &layout.space(&path, &defaults, Some("budget_s")).unwrap()).unwrap();
    runs.with_features(&Subjects::read(data("evosuite_runs_ck.csv")).unwrap()).unwrap()
}

#[test]
#[ignore = "needs the data sets at SBST_DATA"]
fn the_default_ranking_is_as_good_as_the_branch_count_and_better_than_the_forest() {
    let (subjects, gains) = runs().tuning_gains().unwrap();
    let scores = Splits::new(20)
        .score(&[Ranker::Auto, Ranker::Branches, Ranker::Forest], &subjects, &gains)
        .unwrap();
    assert!(
        scores[0].auc_ratio >= scores[1].auc_ratio && scores[0].ncg >= scores[1].ncg,
        "{scores:?}"
    );
    assert!((0.9..scores[0].auc_ratio).contains(&scores[2].auc_ratio));
}

#[test]
#[ignore = "needs the data sets at SBST_DATA"]
fn the_default_gains_more_than_the_papers_strategy() {
    let free = runs();
    let fixed = free.within(&free.space().freezing(&["budget_s"]).unwrap());
    for (runs, lead) in [(fixed, 1.3), (free, 2.5)] {
        let replay = Replay::new(&runs).unwrap().splits(Splits::new(10));
        let scores =
            replay.run(&[Strategy::Adaptive, "prioritized-rs".parse().unwrap()], &[120.0]).unwrap();
        assert!(scores[0].mean > lead * scores[1].mean, "{scores:?}");
    }
}

#[test]
#[ignore = "needs the data sets at SBST_DATA"]
fn both_generators_statistics_are_read() {
    let score = |preset: Preset, name| {
        let text = std::fs::read_to_string(data(name)).unwrap();
        preset.score(folder_with(&[("statistics.csv", &text)])).unwrap()
    };
    assert_eq!(score(Preset::EvoSuite, "sample_evosuite_statistics.csv"), 23.0);
    assert_eq!(score(Preset::Pynguin, "sample_pynguin_statistics.csv"), 16.0);
}
