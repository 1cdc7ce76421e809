//! NSGA-II's selection: by front, then by crowding distance.

use core_metrics::{Points, pareto};

use super::minimum::Minimum;
use super::{Survivor, Truncation, by_fronts};

pub(crate) fn select(points: &Points, keep: usize, truncation: Truncation) -> Vec<Survivor> {
    by_fronts(points, keep, |front, room| {
        if front.len() > room && truncation == Truncation::Stepwise {
            Thinning::new(front).down_to(room)
        } else {
            least_crowded(front, room)
        }
    })
}

/// Up to `room` points with their distances in the whole front.
fn least_crowded(front: &Points, room: usize) -> Vec<(usize, f64)> {
    let mut points: Vec<_> = pareto::crowding_distances(front).into_iter().enumerate().collect();
    if points.len() > room {
        points.sort_by(|a, b| b.1.total_cmp(&a.1));
        points.truncate(room);
    }
    points
}

const NONE: u32 = u32::MAX;

/// A point's place in one objective's sorted list.
#[derive(Clone, Copy)]
struct Link {
    value: f64,
    below: u32,
    above: u32,
}

/// Removes the most crowded point again and again, updating only its neighbours' distances
/// (Kukkonen and Deb, "Improved Pruning of Non-Dominated Solutions Based on Crowding Distance").
struct Thinning {
    /// One list for each objective that varies.
    lists: Vec<Vec<Link>>,
    distances: Minimum,
    points: usize,
}

impl Thinning {
    fn new(front: &Points) -> Self {
        let scaled = front.normalized();
        let mut lists = Vec::with_capacity(front.objectives());
        for objective in 0..front.objectives() {
            let link = |value| Link { value, below: NONE, above: NONE };
            let mut list: Vec<Link> = scaled.column(objective).map(link).collect();
            let order = pareto::sorted_by_objective(front, objective);
            for pair in order.windows(2) {
                list[pair[0]].above = pair[1] as u32;
                list[pair[1]].below = pair[0] as u32;
            }
            if list[order[0]].value < list[order[order.len() - 1]].value {
                lists.push(list);
            }
        }
        let distances = Minimum::new((0..front.len()).map(|point| distance(&lists, point)));
        Self { lists, distances, points: front.len() }
    }

    fn down_to(mut self, room: usize) -> Vec<(usize, f64)> {
        let mut neighbours = Vec::with_capacity(2 * self.lists.len());
        for _ in room..self.points {
            let crowded = self.distances.pop();
            for list in &mut self.lists {
                let Link { below, above, .. } = list[crowded];
                if below != NONE {
                    list[below as usize].above = above;
                }
                if above != NONE {
                    list[above as usize].below = below;
                }
                for neighbour in [below, above] {
                    if neighbour != NONE && !neighbours.contains(&neighbour) {
                        neighbours.push(neighbour);
                    }
                }
            }
            for point in neighbours.drain(..).map(|point| point as usize) {
                self.distances.set(point, distance(&self.lists, point));
            }
        }
        self.distances.remaining().collect()
    }
}

fn distance(lists: &[Vec<Link>], point: usize) -> f64 {
    let gap = |list: &Vec<Link>| {
        let Link { below, above, .. } = list[point];
        match (list.get(below as usize), list.get(above as usize)) {
            (Some(below), Some(above)) => above.value - below.value,
            _ => f64::INFINITY,
        }
    };
    lists.iter().map(gap).fold(0.0, |sum, gap| sum + gap)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::survival::tests::{clouds, front, indices};

    #[test]
    fn thinning_equals_recomputing_after_each_removal() {
        for (objectives, seed) in [2, 3, 5].into_iter().flat_map(|m| (0..20).map(move |s| (m, s))) {
            let points = front(60, objectives, seed);
            let mut expected: Vec<usize> = (0..60).collect();
            while expected.len() > 25 {
                let distances = pareto::crowding_distances(&points.select(&expected));
                let crowded =
                    (0..distances.len()).min_by(|&a, &b| distances[a].total_cmp(&distances[b]));
                expected.remove(crowded.unwrap());
            }
            assert_eq!(indices(&select(&points, 25, Truncation::Stepwise)), expected);
        }
    }

    #[test]
    fn every_surviving_front_gets_crowding_distances() {
        for points in clouds() {
            let survivors = select(&points, points.len(), Truncation::Stepwise);
            for (rank, front) in pareto::fronts(&points).iter().enumerate() {
                for (index, distance) in
                    front.iter().zip(pareto::crowding_distances(&points.select(front)))
                {
                    let survivor = survivors.iter().find(|s| s.index == *index).unwrap();
                    assert_eq!(survivor.fitness, rank as f64 + 1.0 / (2.0 + distance));
                }
            }
        }
    }

    #[test]
    fn a_constant_objective_changes_nothing() {
        let plain = front(40, 2, 1);
        let padded = Points::from_rows(plain.rows().map(|row| [7.0, row[0], row[1]])).unwrap();
        for truncation in [Truncation::Stepwise, Truncation::AtOnce] {
            assert_eq!(select(&padded, 15, truncation), select(&plain, 15, truncation));
        }
    }
}
