//! Chooses the weights of the signals on real histories, leaving one project out at a time.

use std::path::{Path, PathBuf};

use core_metrics::ranking::apfd_p;
use core_metrics::stats::{mean, median};
use itertools::iproduct;
use rayon::prelude::*;

use super::Signals;
use super::learning::score;
use crate::order::objectives::descending;
use crate::order::past::Past;
use crate::order::suite::Suite;
use crate::order::trial::Actual;
use crate::order::walk::FIRST_SCORED;
use crate::{Awareness, ChangeKind, History, NextVersion};

/// How much a project's score on significant changes counts beside that on raw changes.
const SIGNIFICANT_WEIGHT: f64 = 0.5;

/// The scores of the versions of one project, for each candidate; none without such changes.
type Table = Vec<Vec<f64>>;

fn candidates() -> Vec<Signals> {
    let grid = iproduct!(
        [0.25, 0.5, 0.75, 1.0],
        [0.0, 0.25, 0.5, 0.75, 1.0],
        [0.0, 1.0, 2.0, 3.0, 4.0],
        [0.0, 0.125, 0.25, 0.375, 0.5, 0.75, 1.0]
    );
    grid.map(|(deviation, noise, novelty, slowness)| Signals {
        change: 1.0,
        deviation,
        noise,
        novelty,
        slowness,
    })
    .collect()
}

fn walk(history: &History, kind: ChangeKind, candidates: &[Signals]) -> Table {
    let (mut past, next) = (Past::new(history, kind), NextVersion::default());
    let mut table = vec![Vec::new(); candidates.len()];
    for version in FIRST_SCORED..history.versions().len() {
        past.advance_to(version);
        let suite = Suite::new(&past, &next, Awareness::None).unwrap();
        let Some(actual) = Actual::new(&suite, &mut past) else { continue };
        for (scores, &weights) in table.iter_mut().zip(candidates) {
            let keys: Vec<_> = suite.rows().map(|row| score(&row, &weights.scaled())).collect();
            scores.push(apfd_p(&actual.found_by(&descending(&keys))).unwrap());
        }
    }
    table
}

fn histories(folder: &str) -> Vec<PathBuf> {
    let data = std::env::var("SBST_DATA").expect("SBST_DATA names the folder of the data sets");
    let files = Path::new(&data).join("prioritization").join(folder).read_dir().unwrap();
    let paths = files.map(|file| file.unwrap().path());
    paths.filter(|path| !path.to_string_lossy().contains(".iterations.")).collect()
}

#[test]
#[ignore = "needs SBST_DATA"]
fn the_default_weights_are_the_best_and_hold_on_projects_left_out() {
    let candidates = candidates();
    let (releases, ci) = (histories("releases"), histories("ci"));
    let projects: Vec<[Table; 2]> = (releases.par_iter().chain(&ci))
        .map(|path| {
            let history = History::read(path).unwrap();
            [ChangeKind::Raw, ChangeKind::Significant].map(|kind| walk(&history, kind, &candidates))
        })
        .collect();

    // Means choose, since a median over a few versions jumps with the slightest change.
    let best_without = |left_out: Option<usize>| {
        let merit = |candidate: usize| -> f64 {
            let others = projects.iter().enumerate().filter(|&(index, _)| Some(index) != left_out);
            let score = |table: &Table| mean(&table[candidate]).unwrap_or(0.0);
            others.map(|(_, [raw, tested])| score(raw) + SIGNIFICANT_WEIGHT * score(tested)).sum()
        };
        descending(&(0..candidates.len()).map(merit).collect::<Vec<_>>())[0]
    };
    let best = best_without(None);
    let picks: Vec<_> = (0..projects.len()).map(|project| best_without(Some(project))).collect();
    let agreeing = picks.iter().filter(|&&pick| pick == best).count();
    println!("{:?}, chosen in {agreeing} of {} folds", candidates[best], picks.len());

    for (name, range, kind, floor) in [
        ("releases, raw", 0..releases.len(), 0, 0.70),
        ("releases, significant", 0..releases.len(), 1, 0.546),
        ("CI, raw", releases.len()..projects.len(), 0, 0.65),
    ] {
        let score = |pick: &dyn Fn(usize) -> usize| {
            let medians = range.clone().map(|p| median(&projects[p][kind][pick(p)]).unwrap());
            mean(&medians.collect::<Vec<_>>()).unwrap()
        };
        let (held_out, fitted) = (score(&|project| picks[project]), score(&|_| best));
        println!("{name}: {held_out:.3} left out, {fitted:.3} with the default weights");
        assert!(held_out >= floor && fitted >= floor, "{name}");
    }
    assert_eq!(candidates[best], Signals::WEIGHTS);
}
