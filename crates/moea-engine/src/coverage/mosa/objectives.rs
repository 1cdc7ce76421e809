use std::collections::BTreeSet;

use crate::coverage::distances::{Row, UNREACHED};
use crate::coverage::targets::Graph;
use crate::coverage::{Target, normalize};
use crate::math::min;

/// For each open target that any test is on the way to, a column of each test's approach level plus
/// its normalized branch distance.
pub(super) struct Objectives {
    pub columns: Vec<Vec<f64>>,
}

impl Objectives {
    /// The `open` targets are in order. The work is on those and on the targets above them.
    pub fn new(rows: &[&Row], open: &[Target], graph: &Graph) -> Self {
        let needed = with_ancestors(open, graph);
        let place = |target: &Target| needed.partition_point(|other| other < target);
        // A column stays empty while no test has a distance in it.
        let mut columns = vec![Vec::new(); needed.len()];
        for (test, row) in rows.iter().enumerate() {
            let mut at = 0;
            for (target, distance) in *row {
                // In a dense row, the next target is the next that is needed.
                if needed.get(at).is_some_and(|next| next < target) {
                    at = place(target);
                }
                if needed.get(at) == Some(target) {
                    columns[at].resize(rows.len(), UNREACHED);
                    columns[at][test] = normalize(*distance);
                    at += 1;
                }
            }
        }

        let mut downwards: Vec<usize> = (0..needed.len()).collect();
        downwards.sort_by_key(|&at| graph.depth(needed[at]));
        for at in downwards {
            let mut column = std::mem::take(&mut columns[at]);
            for parent in graph.parents(needed[at]).iter().map(|parent| &columns[place(parent)]) {
                column.resize(column.len().max(parent.len()), UNREACHED);
                // A target that was reached is at most 1 away, so it keeps its own distance.
                column
                    .iter_mut()
                    .zip(parent)
                    .for_each(|(own, above)| *own = min(*own, above + 1.0));
            }
            columns[at] = column;
        }
        let columns = open.iter().map(|target| std::mem::take(&mut columns[place(target)]));
        Self { columns: columns.filter(|column| !column.is_empty()).collect() }
    }
}

fn with_ancestors(open: &[Target], graph: &Graph) -> Vec<Target> {
    let (mut above, mut unvisited) = (BTreeSet::new(), open.to_vec());
    while let Some(target) = unvisited.pop() {
        let parents = graph.parents(target).iter().copied();
        unvisited.extend(parents.filter(|at| open.binary_search(at).is_err() && above.insert(*at)));
    }
    let mut all: Vec<Target> = open.iter().copied().chain(above).collect();
    all.sort();
    all
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, btree_set, vec};
    use proptest::prelude::*;

    use super::*;
    use crate::coverage::Targets;
    use crate::coverage::distances::distance_in;

    /// The definition: the nearest branch on any way up, and one for each step to it.
    fn by_recursion(row: &Row, target: Target, graph: &Graph) -> f64 {
        match distance_in(row, target) {
            UNREACHED => {
                let ways =
                    graph.parents(target).iter().map(|&up| by_recursion(row, up, graph) + 1.0);
                ways.fold(UNREACHED, f64::min)
            }
            distance => normalize(distance),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn levels_are_those_of_the_definition(
            order in Just(Vec::from_iter(0..12)).prop_shuffle(),
            pairs in vec((0..12usize, 0..12usize), 0..30),
            rows in vec(btree_map(0..12u32, 0.0..9.0, 0..8), 1..5),
            open in btree_set(0..12u32, 0..12),
        ) {
            let pairs = pairs.into_iter().filter(|(a, b)| a < b).map(|(a, b)| (order[a], order[b]));
            let graph = Graph::try_from(Targets::new(12).with_dependencies(pairs)).unwrap();
            let rows: Vec<Row> = rows.into_iter().map(Row::from_iter).collect();
            let column = |&at: &Target| Vec::from_iter(rows.iter().map(|row| by_recursion(row, at, &graph)));
            let expected = open.iter().map(column).filter(|all| all.iter().any(|&it| it < UNREACHED));
            let expected: Vec<_> = expected.collect();
            let found = Objectives::new(&Vec::from_iter(&rows), &Vec::from_iter(open), &graph);
            prop_assert_eq!(found.columns, expected);
        }
    }
}
