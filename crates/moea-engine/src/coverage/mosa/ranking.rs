use rand::seq::SliceRandom;

use super::objectives::Objectives;
use crate::SearchRng;
use crate::math::{max, min};

/// The best `count` tests, in order: the preferred ones, then the others front by front. Within a
/// front the least crowded come first, and ties fall at random.
pub(super) fn best(
    objectives: &Objectives,
    lengths: &[usize],
    count: usize,
    rng: &mut SearchRng,
) -> Vec<usize> {
    let mut rest: Vec<usize> = (0..lengths.len()).collect();
    rest.shuffle(rng);
    rest.sort_by_key(|&test| lengths[test]);
    let mut is_preferred = vec![false; lengths.len()];
    for column in &objectives.columns {
        let nearer =
            |best: usize, test: usize| if column[test] < column[best] { test } else { best };
        rest.iter().copied().reduce(nearer).into_iter().for_each(|test| is_preferred[test] = true);
    }
    rest.shuffle(rng);
    let mut order: Vec<usize> = rest.extract_if(.., |test| is_preferred[*test]).collect();
    least_crowded_first(&mut order, objectives);
    if order.len() < count {
        for mut front in fronts(&rest, objectives) {
            if order.len() < count {
                least_crowded_first(&mut front, objectives);
                order.append(&mut front);
            }
        }
    }
    order.truncate(count);
    order
}

fn fronts(tests: &[usize], objectives: &Objectives) -> Vec<Vec<usize>> {
    let row = |&test: &usize| Vec::from_iter(objectives.columns.iter().map(|column| column[test]));
    // Without any objective there are no points, and all tests are equal.
    let Ok(points) = core_metrics::Points::from_rows(tests.iter().map(row)) else {
        return vec![tests.to_vec()];
    };
    let fronts = core_metrics::pareto::fronts(&points).into_iter();
    fronts.map(|front| front.into_iter().map(|at| tests[at]).collect()).collect()
}

/// EvoSuite's form of Köppen and Yoshida's epsilon dominance: a test is the less crowded, the fewer
/// others share its lead in some objective.
fn least_crowded_first(front: &mut [usize], objectives: &Objectives) {
    let Some(&last) = front.iter().max() else { return };
    let mut outdone = vec![0.0; last + 1];
    for column in &objectives.columns {
        let least = front.iter().map(|&test| column[test]).fold(f64::MAX, min);
        let leaders = || front.iter().filter(|&&test| column[test] == least);
        let others = (front.len() - leaders().count()) as f64;
        leaders().for_each(|&test| outdone[test] = max(outdone[test], others));
    }
    front.sort_by(|&a, &b| outdone[b].total_cmp(&outdone[a]));
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn the_nearest_and_then_shortest_come_before_any_front() {
        // Test 0 ties with the shorter 1. No test dominates 3, but it is nearest to nothing.
        let columns = vec![vec![0.1, 0.1, 0.9, 0.5, 0.6], vec![0.8, 0.9, 0.2, 0.5, 0.6]];
        for seed in 0..20 {
            let (objectives, rng) =
                (Objectives { columns: columns.clone() }, &mut SearchRng::seed_from_u64(seed));
            let mut order = best(&objectives, &[5, 4, 9, 1, 1], 5, rng);
            order.chunks_mut(2).for_each(<[usize]>::sort);
            assert_eq!(order, [1, 2, 0, 3, 4]);
        }
    }

    #[test]
    fn a_lead_that_few_share_counts_most() {
        let columns = vec![vec![0.1, 0.1, 0.5, 0.5], vec![0.5, 0.5, 0.5, 0.2], vec![0.3; 4]];
        let mut front = [2, 1, 0, 3];
        least_crowded_first(&mut front, &Objectives { columns });
        assert_eq!(front, [3, 1, 0, 2]);
    }
}
