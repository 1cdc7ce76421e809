//! Boundaries, footprints and empty regions.

use isa_pilot::ndarray::{Array2, ArrayView2, Axis};
use isa_pilot::{Cloister, Columns, Goal, Point, Region, Seed, Trace, TraceMethod, analyze};
use itertools::Itertools;

use crate::made_up::{assert_close, dataset, named, rivals, uniform};

fn points(matrix: ArrayView2<'_, f64>) -> Vec<Point> {
    matrix.rows().into_iter().map(|row| [row[0], row[1]]).collect()
}

/// By counting the edges that a ray crosses.
fn is_within(region: &Region, [x, y]: Point) -> bool {
    let edges = region.rings().iter().flat_map(|ring| ring.iter().circular_tuple_windows());
    let crosses = |(a, b): &(&Point, &Point)| {
        (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
    };
    region.rings().concat().contains(&[x, y]) || edges.filter(crosses).count() % 2 == 1
}

#[test]
fn the_boundary_is_the_hull_of_the_corners() {
    for seed in 0..20 {
        // The second feature follows the first, and the third opposes both.
        let mut features = uniform(80, 7, seed);
        for mut row in features.rows_mut() {
            (row[1], row[2]) = (row[0] + 0.2 * row[1], 0.1 * row[2] - row[0]);
        }
        let matrix = uniform(2, 7, seed + 100) - 0.5;
        let boundary = Cloister::default().fit(features.view(), matrix.view()).unwrap();
        let ends = features
            .columns()
            .into_iter()
            .map(|it| it.iter().copied().minmax().into_option().unwrap())
            .collect_vec();
        let corner = |bits: usize| {
            let values = ends
                .iter()
                .enumerate()
                .map(|(at, ends)| if bits >> at & 1 == 1 { ends.1 } else { ends.0 });
            let place = matrix.dot(&values.collect::<isa_pilot::ndarray::Array1<f64>>());
            [place[0], place[1]]
        };
        let whole = Region::hull(&(0..128).map(corner).collect_vec()).unwrap();
        let agreeing = (0..128).filter(|bits| matches!(bits & 7, 0b011 | 0b100));
        let pruned = Region::hull(&agreeing.map(corner).collect_vec()).unwrap();
        for (found, expected) in [(boundary.whole, whole), (boundary.pruned, pruned)] {
            let sorted = |region: Region| {
                region
                    .rings()
                    .concat()
                    .into_iter()
                    .sorted_by(|a, b| a[0].total_cmp(&b[0]))
                    .flatten()
                    .collect_vec()
            };
            assert_close([&found.area()], [&expected.area()], 1e-9);
            assert_close(&sorted(found), &sorted(expected), 1e-9);
        }
    }
    let wide =
        Cloister::default().fit(uniform(50, 300, 1).view(), (uniform(2, 300, 2) - 0.5).view());
    assert_eq!(wide.unwrap().whole.rings()[0].len(), 600);
}

#[test]
fn a_footprint_finds_the_true_region_and_states_its_own_figures() {
    let places = uniform(3_000, 2, 3);
    let truths: [fn(Point) -> bool; 2] = [
        |[x, y]| (x - 0.3).hypot(y - 0.3) < 0.25 || (x - 0.8).hypot(y - 0.8) < 0.15,
        |[x, _]| x > 0.6,
    ];
    let places_in = points(places.view());
    let results =
        Array2::from_shape_fn((3_000, 2), |(row, at)| f64::from(truths[at](places_in[row])));
    let outcomes =
        Goal::maximize().reaching(1.0).judge(&named("t", results), Seed::new(0)).unwrap();
    let probes = points(uniform(4_000, 2, 4).view());
    for (method, alpha) in [
        (TraceMethod::Clusters, None),
        (TraceMethod::Clusters, Some(0.05)),
        (TraceMethod::Shrinking, None),
    ] {
        let footprints = changed!(Trace::default(), method: method, alpha: alpha)
            .fit(places.view(), &outcomes, None)
            .unwrap();
        for (footprint, truth) in footprints.good.iter().zip(truths) {
            let holds = footprint.region.holds(&probes).unwrap();
            assert!(
                probes
                    .iter()
                    .zip(&holds)
                    .all(|(&at, &holds)| holds == is_within(&footprint.region, at))
            );
            let wrong =
                probes.iter().zip(&holds).filter(|&(&at, &holds)| holds != truth(at)).count();
            assert!(wrong < 400, "{method:?} is wrong at {wrong} of 4,000 places");
            let area = holds.iter().filter(|&&it| it).count() as f64 / 4_000.0;
            assert_close([&footprint.area], [&area], 0.02);

            let inside =
                places_in.iter().filter(|&&at| is_within(&footprint.region, at)).collect_vec();
            let purity =
                inside.iter().filter(|&&&at| truth(at)).count() as f64 / inside.len() as f64;
            let density =
                inside.len() as f64 / footprint.region.area() / (3_000.0 / footprints.hull.area());
            assert_eq!(footprint.instances, inside.len());
            assert_close([&footprint.purity, &footprint.density], [&purity, &density], 1e-9);
        }
    }
}

#[test]
fn where_two_claim_to_be_best_the_purer_stays() {
    // In the middle strip, the first technique wins two times in three.
    let (places, chance) = (uniform(2_000, 2, 5), uniform(2_000, 1, 6));
    let first_wins = |row: usize| {
        places[[row, 0]] < 0.35 || (places[[row, 0]] < 0.65 && chance[[row, 0]] < 0.67)
    };
    let results =
        Array2::from_shape_fn((2_000, 2), |(row, at)| f64::from(first_wins(row) == (at == 0)));
    let outcomes = Goal::maximize().judge(&named("t", results), Seed::new(0)).unwrap();
    let footprints =
        changed!(Trace::default(), purity: 0.2).fit(places.view(), &outcomes, None).unwrap();
    let shared = |of: &[isa_pilot::Footprint]| {
        points(places.view())
            .into_iter()
            .filter(|&at| of.iter().all(|it| is_within(&it.region, at)))
            .count()
    };
    assert!(shared(&footprints.good) > 400);
    assert_eq!(shared(&footprints.best), 0);
    assert_close([&footprints.best[0].area, &footprints.best[1].area], &[0.63, 0.35], 0.05);
}

#[test]
fn the_features_of_an_empty_region_lead_into_it() {
    let (mut features, results) = rivals(900, 7);
    features.slice_axis_inplace(Axis(1), (0..2).into());
    let kept = (0..900)
        .filter(|&row| (features[[row, 0]] - 0.6).hypot(features[[row, 1]] - 0.4) > 0.25)
        .collect_vec();
    let data = dataset(features.select(Axis(0), &kept), results.select(Axis(0), &kept));
    let sources = kept.iter().map(|&row| if features[[row, 1]] > 0.8 { "top" } else { "rest" });
    let analysis =
        analyze(&data.with_sources(sources).unwrap(), Goal::maximize().within(0.5)).unwrap();

    let adequacy = &analysis.adequacy;
    assert_close(&adequacy.gaps[0].features, &[0.6, 0.4], 0.04);
    assert_close([&adequacy.gaps[0].area], [&0.196], 0.04);
    for gap in &adequacy.gaps {
        let filler =
            Columns::from_named([("f0", [gap.features[0]]), ("f1", [gap.features[1]])]).unwrap();
        assert_close(&analysis.model.place(&filler).unwrap()[0].coordinates, &gap.centre, 1e-6);
    }
    let [rest, top] = &adequacy.sources[..] else { panic!("{:?}", adequacy.sources) };
    assert_eq!((top.name.as_str(), top.instances + rest.instances), ("top", kept.len()));
    assert_close([&top.covered, &adequacy.all.covered], &[0.2, 0.77], 0.05);
    assert!(
        top.covered_alone < top.covered
            && top.covered_alone + rest.covered <= adequacy.all.covered + 1e-9
    );
    assert!(top.is_all_easy && top.all_good > rest.all_good);
}
