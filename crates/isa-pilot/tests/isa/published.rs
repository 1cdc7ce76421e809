//! Real data, and the toolkits' own outputs for it.

use std::path::PathBuf;

use isa_pilot::ndarray::{Array2, Axis};
use isa_pilot::{
    Cloister, Dataset, Goal, Instances, Options, Pilot, Region, Scaling, Seed, Settings, analyze,
};
use itertools::Itertools;

use crate::made_up::assert_close;

const SEED: Seed = Seed::new(0);

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var("SBST_DATA").expect("SBST_DATA names the data sets"))
        .join("isa")
        .join(name)
}

fn metadata(name: &str) -> Dataset {
    Dataset::read(path(name).join("metadata.csv")).unwrap()
}

/// A table without a header.
fn matrix(name: &str) -> Array2<f64> {
    let text = std::fs::read_to_string(path(&format!("{name}.csv"))).unwrap();
    let rows = text.lines().count();
    let cells = text
        .lines()
        .flat_map(|line| line.split(','))
        .map(|cell| cell.trim().parse().unwrap())
        .collect_vec();
    Array2::from_shape_vec((rows, cells.len() / rows), cells).unwrap()
}

fn table(name: &str) -> Array2<f64> {
    Instances::read(path(&format!("{name}.csv"))).unwrap().features.values().to_owned()
}

#[test]
#[ignore = "needs the data sets at SBST_DATA"]
fn preprocessing_equals_matlab() {
    let (data, expected) = (metadata("classification"), |name| {
        matrix(&format!("classification/matlab-prelim/{name}"))
    });
    let outcomes = Goal::minimize().reaching(0.2).judge(data.performance(), SEED).unwrap();
    assert_eq!(outcomes.good.mapv(f64::from), expected("output_Ybin"));
    assert_close(
        &outcomes.easy.iter().map(|&it| f64::from(it)).collect_vec(),
        &expected("output_beta"),
        0.0,
    );
    let best = expected("output_P");
    assert!(
        (0..212).all(|row| outcomes.tied[row] || outcomes.best[row] as f64 + 1.0 == best[[row, 0]])
    );

    let scaler = Scaling::default().fit(data.features().values()).unwrap();
    assert_close(
        scaler.columns.iter().map(|it| &it.median),
        &expected("model-prelim-medval"),
        1e-9,
    );
    assert_close(
        scaler.columns.iter().map(|it| &it.limits[0]),
        &expected("model-prelim-minX"),
        1e-9,
    );
    assert_close(
        scaler.columns.iter().map(|it| &it.limits[1]),
        &expected("model-prelim-hibound"),
        1e-9,
    );
    assert_close(
        &scaler.columns.iter().filter_map(|it| it.lambda()).collect_vec(),
        &expected("model-prelim-lambdaX"),
        1e-3,
    );
    assert_close(&scaler.apply(data.features().values()).unwrap(), &expected("output_X"), 1e-3);
    assert_close(
        &Scaling::default().scores(outcomes.scores.view()).unwrap(),
        &expected("output_Y"),
        1e-3,
    );
}

#[test]
#[ignore = "needs the data sets at SBST_DATA"]
fn the_boundary_equals_matlab() {
    let boundary = Cloister::default()
        .fit(matrix("cloister/input_x").view(), matrix("cloister/input_a").view())
        .unwrap();
    assert_close([&boundary.whole.area(), &boundary.pruned.area()], &[171.674255, 74.192221], 1e-5);
    let assert_corners = |region: &Region, expected: Array2<f64>| {
        let is_corner =
            |x: f64, y: f64| region.rings()[0].iter().any(|it| (it[0] - x).hypot(it[1] - y) < 1e-3);
        assert!(expected.rows().into_iter().all(|row| is_corner(row[0], row[1])));
    };
    assert_corners(&boundary.whole, matrix("cloister/z_edge"));
    assert_corners(&boundary.pruned, matrix("cloister/z_ecorr"));
}

#[test]
#[ignore = "needs the data sets at SBST_DATA"]
fn pilot_reaches_the_optimum_that_the_restarts_approach() {
    let fit = |pilot: Pilot, x: &Array2<f64>, y: &Array2<f64>| {
        pilot.fit(x.view(), y.view(), &vec![true; x.nrows()], SEED).unwrap()
    };
    let paper = fit(
        Pilot::default(),
        &table("sbst/python-bfgs30/feature_process"),
        &table("sbst/python-bfgs30/algorithm_process"),
    );
    assert_close([&paper.error, &paper.preservation], &[8296.651729, 0.930801], 1e-6);

    let [x, y] = ["X", "Y"].map(|name| matrix(&format!("classification/matlab-pilot/{name}")));
    let exact = fit(Pilot::default(), &x, &y);
    assert!(
        exact.preservation >= 0.8375 && (1725.4287..=1725.4287357814155).contains(&exact.error),
        "{exact:?}"
    );
    assert_close(&exact.r_squared, &matrix("classification/matlab-pilot/numerical_R2"), 1e-4);
    let analytic = fit(changed!(Pilot::default(), analytic: true), &x, &y);
    assert_close([&analytic.error], &matrix("classification/matlab-pilot/analytic_error"), 1e-6);
}

#[test]
#[ignore = "needs the data sets at SBST_DATA"]
fn the_papers_preset_gives_its_order_of_footprints() {
    let analysis = analyze(&metadata("sbst"), Settings::paper()).unwrap();
    let theirs = std::fs::read_to_string(path("sbst/python-bfgs30/algorithm_bin.csv")).unwrap();
    let theirs = theirs.lines().skip(1).flat_map(|line| line.split(',').skip(1));
    for ((at, &is_good), theirs) in analysis.outcomes.good.indexed_iter().zip_eq(theirs) {
        // At the very limit it matters that pandas does not round a number's last digit correctly.
        assert!(
            is_good == (theirs == "True") || (analysis.outcomes.scores[at] - 0.05).abs() < 1e-14
        );
    }
    assert_close(&analysis.scaled_features, &table("sbst/python-bfgs30/feature_process"), 1e-3);
    assert_close(&analysis.scaled_scores, &table("sbst/python-bfgs30/algorithm_process"), 1e-3);
    let summary = analysis.summary();
    let by_area = summary
        .techniques
        .iter()
        .sorted_by(|a, b| b.good_footprint.area.total_cmp(&a.good_footprint.area));
    let order = by_area.map(|it| it.name.trim_end_matches("_BranchCoverage")).collect_vec();
    assert_eq!(order, ["MOSA", "DYNAMOSA", "WSA", "MIO", "MONOTONIC_GA", "RANDOM_SEARCH"]);
    assert_eq!(summary.ties, 571);
    let scores = summary.validation.unwrap();
    assert_close(
        [&scores.selector.mean, &scores.single_best.mean, &scores.oracle.mean],
        &[0.596, 0.596, 0.617],
        2e-3,
    );
}

#[test]
#[ignore = "needs the data sets at SBST_DATA"]
fn the_selector_gains_where_there_is_something_to_gain() {
    let tsp = analyze(&metadata("tsp"), Goal::minimize()).unwrap();
    assert!(tsp.validation.unwrap().selector.gap_closed > 0.84);
    assert_eq!((tsp.adequacy.sources.len(), tsp.scaled_features.ncols()), (5, 10));

    let mut settings = Settings::new(Goal::maximize());
    (settings.sifting, settings.folds) = (None, 2);
    let with_gaps = analyze(&metadata("mocbbo"), settings).unwrap();
    assert!(with_gaps.validation.unwrap().selector.gap_closed > 0.4);
    assert_eq!(with_gaps.coordinates.nrows(), 1_314);
}

#[test]
#[ignore = "needs the data sets at SBST_DATA"]
fn a_matlab_run_is_repeated_with_the_same_files() {
    let (run, folder) = (path("classification/matlab-run"), tempfile::tempdir().unwrap());
    let options = Options::read(run.join("options.json"), Settings::new(Goal::maximize())).unwrap();
    let analysis =
        analyze(&options.select(metadata("classification/matlab-run")).unwrap(), options.settings)
            .unwrap();
    // Some of its data sets are there twice, under two names.
    assert!(matches!(analysis.data.notes(), [only] if only.contains("`australian`")));
    analysis.write_tables(folder.path()).unwrap();
    for name in run.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()) {
        if !["metadata.csv", "options.json", "svm_table.csv"].contains(&name.as_str()) {
            let header = |folder: &std::path::Path| {
                std::fs::read_to_string(folder.join(&name))
                    .unwrap()
                    .lines()
                    .next()
                    .map(String::from)
            };
            assert_eq!(header(folder.path()), header(&run), "{name}");
        }
    }
    for name in [
        "algorithm_bin",
        "algorithm_process",
        "beta_easy",
        "feature_process",
        "feature_raw",
        "good_algos",
    ] {
        let own = Instances::read(folder.path().join(format!("{name}.csv"))).unwrap().features;
        assert_close(own.values(), &table(&format!("classification/matlab-run/{name}")), 1e-3);
    }

    let more = Instances::read(path("classification/metadata_test.csv")).unwrap();
    let placed = analysis.model.place(&more.features).unwrap();
    let known = more.names.iter().position(|name| name == "abalone").unwrap();
    assert_close(&placed[known].coordinates, analysis.coordinates.index_axis(Axis(0), 0), 1e-6);
}
