//! A k-d tree, which finds the points near a place.
//!
//! Node 1 has all points. Node `n` gives the lower half of its points, along the axis in which they
//! spread most, to node `2n` and the rest to node `2n + 1`. So a node's points are one range of the
//! list, and only the box around them is stored. A search skips each node whose box is too far.

/// A node with no more points than this is scanned.
const LEAF: usize = 24;

/// What one axis's difference adds to a distance.
pub(crate) fn squared(difference: f64) -> f64 {
    difference * difference
}

pub(crate) struct Tree<const D: usize> {
    /// Each point, with its number.
    points: Vec<([f64; D], usize)>,
    /// The lowest and the highest corner of each node.
    boxes: Vec<[[f64; D]; 2]>,
}

impl<const D: usize> Tree<D> {
    pub fn new(points: &[[f64; D]]) -> Self {
        let nodes = 2 * points.len().div_ceil(LEAF).next_power_of_two();
        let mut boxes = vec![[[f64::INFINITY; D], [f64::NEG_INFINITY; D]]; nodes];
        let mut points: Vec<_> = points.iter().copied().zip(0..).collect();
        let mut waiting = vec![(1, &mut points[..])];
        while let Some((node, own)) = waiting.pop() {
            let [low, high] = &mut boxes[node];
            for (point, _) in &*own {
                *low = std::array::from_fn(|axis| low[axis].min(point[axis]));
                *high = std::array::from_fn(|axis| high[axis].max(point[axis]));
            }
            if own.len() > LEAF {
                let width = |&axis: &usize| high[axis] - low[axis];
                let axis = (0..D).max_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or(0);
                own.select_nth_unstable_by(own.len() / 2, |a, b| a.0[axis].total_cmp(&b.0[axis]));
                let (lower, upper) = own.split_at_mut(own.len() / 2);
                waiting.extend([(2 * node, lower), (2 * node + 1, upper)]);
            }
        }
        Self { points, boxes }
    }

    /// The distances and numbers of the `count` nearest points, from the nearest on, and by number
    /// where equal. A distance is the sum of each axis's `term`.
    pub fn nearest(
        &self,
        place: [f64; D],
        count: usize,
        term: impl Fn(f64) -> f64 + Copy,
    ) -> Vec<(f64, usize)> {
        let (mut found, mut reach) = (Vec::with_capacity(count + 1), f64::INFINITY);
        self.visit(1, &self.points, place, term, &mut reach, &mut |near, reach| {
            let before = found.iter().rposition(|other| *other < near);
            found.insert(before.map_or(0, |at| at + 1), near);
            found.truncate(count);
            if found.len() == count {
                *reach = found[count - 1].0;
            }
        });
        found
    }

    /// Shows `see` the number of each point within `radius`.
    pub fn within(&self, place: [f64; D], radius: f64, mut see: impl FnMut(usize)) {
        self.visit(1, &self.points, place, squared, &mut squared(radius), &mut |near, _| {
            see(near.1)
        });
    }

    /// Shows `see` each of the node's `points` that is within `reach`, which it may shorten.
    fn visit(
        &self,
        node: usize,
        points: &[([f64; D], usize)],
        place: [f64; D],
        term: impl Fn(f64) -> f64 + Copy,
        reach: &mut f64,
        see: &mut impl FnMut((f64, usize), &mut f64),
    ) {
        let distance = |to: [f64; D]| (0..D).map(|axis| term(place[axis] - to[axis])).sum::<f64>();
        if points.len() <= LEAF {
            for &(point, number) in points {
                if distance(point) <= *reach {
                    see((distance(point), number), reach);
                }
            }
            return;
        }
        let half = |node: usize, points| {
            let [low, high] = self.boxes[node];
            let nearest = std::array::from_fn(|axis| place[axis].max(low[axis]).min(high[axis]));
            (distance(nearest), node, points)
        };
        let (lower, upper) = points.split_at(points.len() / 2);
        let (lower, upper) = (half(2 * node, lower), half(2 * node + 1, upper));
        for (gap, node, points) in if lower.0 <= upper.0 { [lower, upper] } else { [upper, lower] }
        {
            if gap <= *reach {
                self.visit(node, points, place, term, reach, see);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn it_finds_what_a_scan_finds_among_many_equal_distances() {
        let mut rng = crate::Seed::default().rng();
        let mut point = || [(); 3].map(|()| f64::from(rng.random_range(0..9)));
        for count in [0, 1, LEAF, LEAF + 1, 4 * LEAF + 1, 1_000] {
            let (points, place) = (Vec::from_iter((0..count).map(|_| point())), point());
            let tree = Tree::new(&points);
            let scan = |term: fn(f64) -> f64| {
                let distance = |to: &[f64; 3]| (0..3).map(|at| term(place[at] - to[at])).sum();
                let mut all: Vec<(f64, usize)> = points.iter().map(distance).zip(0..).collect();
                all.sort_by(|a, b| a.0.total_cmp(&b.0));
                all
            };
            for term in [squared, f64::abs] {
                assert_eq!(tree.nearest(place, 30, term), scan(term)[..count.min(30)]);
            }
            let mut is_seen = vec![false; count];
            tree.within(place, 3.0, |at| is_seen[at] = true);
            assert!(scan(squared).iter().all(|&(distance, at)| is_seen[at] == (distance <= 9.0)));
        }
    }
}
