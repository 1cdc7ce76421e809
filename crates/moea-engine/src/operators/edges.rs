use rand::RngExt;
use smallvec::SmallVec;

use super::gene::Item;
use crate::SearchRng;

/// Edge recombination (Whitley, Starkweather and Fuquay, "Scheduling Problems and Traveling Salesmen:
/// The Genetic Edge Recombination Operator") of two permutations of `0..n`, each read as a round trip.
///
/// A child starts with its parent's first item, and goes on to an item that is its neighbour in either
/// parent for as long as there is one. It prefers a neighbour that both parents have, and then the one
/// with the fewest ways left to reach it.
pub fn edge_crossover<I: Item>(a: &mut [I], b: &mut [I], rng: &mut SearchRng) {
    if let (Some(in_a), Some(in_b)) = (neighbours(a), neighbours(b))
        && a.len() == b.len()
        && a.len() > 1
    {
        let edges: Vec<[usize; 4]> =
            in_a.iter().zip(&in_b).map(|(a, b)| [a[0], a[1], b[0], b[1]]).collect();
        walk(a, &edges, rng);
        walk(b, &edges, rng);
    }
}

/// The items before and after each item; `None` if `trip` is no permutation.
fn neighbours<I: Item>(trip: &[I]) -> Option<Vec<[usize; 2]>> {
    let n = trip.len();
    let mut found = vec![None; n];
    for (at, item) in trip.iter().enumerate() {
        *found.get_mut(item.index())? = Some([at + n - 1, at + 1].map(|at| trip[at % n].index()));
    }
    found.into_iter().collect()
}

/// Reorders `trip` after its first item. The part that is not yet placed is always its tail.
fn walk<I: Item>(trip: &mut [I], edges: &[[usize; 4]], rng: &mut SearchRng) {
    let mut place = vec![0; trip.len()];
    trip.iter().enumerate().for_each(|(at, item)| place[item.index()] = at);
    for next in 1..trip.len() {
        let open = |item: usize| edges[item].into_iter().filter(|&other| place[other] >= next);
        let options: SmallVec<[usize; 4]> = open(trip[next - 1].index()).collect();
        let is_shared = |item: usize| options.iter().filter(|&&other| other == item).count() > 1;
        let best = options
            .iter()
            .min_by_key(|&&item| (!is_shared(item), open(item).count(), rng.random::<u32>()));
        let from = best.map_or_else(|| rng.random_range(next..trip.len()), |&item| place[item]);
        trip.swap(next, from);
        place[trip[next].index()] = next;
        place[trip[from].index()] = from;
    }
}
