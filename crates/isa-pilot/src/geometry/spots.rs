//! Distinct points. Instances often share their features, and each place needs work only once.

pub(crate) struct Spots<const D: usize> {
    /// In lexicographic order.
    pub points: Vec<[f64; D]>,
    /// The spot of each of the original points.
    pub of_each: Vec<usize>,
}

impl<const D: usize> Spots<D> {
    pub fn new(all: &[[f64; D]]) -> Self {
        // The triangulation cannot hold the tiniest numbers, and two zeros are one place.
        let flushed = |value: f64| if value.abs() < spade::MIN_ALLOWED_VALUE { 0.0 } else { value };
        let mut sorted: Vec<_> = all.iter().map(|point| point.map(flushed)).zip(0..).collect();
        sorted.sort_unstable_by(|(a, _), (b, _)| {
            a.iter()
                .zip(b)
                .fold(std::cmp::Ordering::Equal, |order, (a, b)| order.then(a.total_cmp(b)))
        });
        let mut spots = Self { points: Vec::new(), of_each: vec![0; all.len()] };
        for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
            equal.iter().for_each(|&(_, at): &(_, usize)| spots.of_each[at] = spots.points.len());
            spots.points.push(equal[0].0);
        }
        spots
    }

    /// How many of the original points at each spot have their flag set.
    pub fn count(&self, flags: impl IntoIterator<Item = bool>) -> Vec<u32> {
        let mut counts = vec![0; self.points.len()];
        self.of_each.iter().zip(flags).for_each(|(&spot, flag)| counts[spot] += u32::from(flag));
        counts
    }

    /// How many of the original points are at each spot.
    pub fn sizes(&self) -> Vec<u32> {
        self.count(std::iter::repeat(true))
    }
}
