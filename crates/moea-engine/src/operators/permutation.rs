use std::ops::Range;

use super::distinct_pair;
use super::gene::Item;
use crate::SearchRng;
use crate::math::vectorized;

/// Partially mapped crossover, PMX (Goldberg and Lingle, "Alleles, Loci, and the Traveling
/// Salesman Problem"), of two permutations of `0..n`. The children exchange a random segment, and
/// as many other items as possible keep their position.
pub fn partially_mapped_crossover<I: Item>(a: &mut [I], b: &mut [I], rng: &mut SearchRng) {
    let parents = [a.to_vec(), b.to_vec()];
    partially_mapped_children([&parents[0], &parents[1]], [a, b], rng);
}

/// Writes the children of PMX over `children`, which are as long as their parents.
pub(crate) fn partially_mapped_children<I: Item>(
    parents @ [a, b]: [&[I]; 2],
    children: [&mut [I]; 2],
    rng: &mut SearchRng,
) {
    match random_segment(a, b, rng) {
        // Narrow tables stay in the nearest cache beside the parents.
        Some(segment) if a.len() <= u16::MAX.into() => {
            map_segment::<I, u16>(parents, children, segment);
        }
        Some(segment) => map_segment::<I, u32>(parents, children, segment),
        None => children.into_iter().zip(parents).for_each(|(c, p)| c.copy_from_slice(p)),
    }
}

fn map_segment<I: Item, T: Item>(
    [a, b]: [&[I]; 2],
    [first, second]: [&mut [I]; 2],
    segment: Range<usize>,
) {
    // What each item outside the segment turns into, in the child of `a` and in that of `b`.
    // Masking an index spares the bounds check.
    let mask = a.len().next_power_of_two() - 1;
    let mut in_a: Vec<T> = vectorized!({ (0..mask + 1).map(T::from_index).collect() });
    let mut in_b = in_a.clone();
    let (in_a, in_b) = (&mut in_a[..=mask], &mut in_b[..=mask]);
    let rest = [0..segment.start, segment.end..a.len()];
    // Each position links b's item to a's, and the links form chains. Joining them as they come
    // leaves every chain's two ends pointing at each other, with no walk along it.
    let children = first[segment.clone()].iter_mut().zip(&mut second[segment.clone()]);
    for ((first, second), (&a, &b)) in children.zip(a[segment.clone()].iter().zip(&b[segment])) {
        let (end, start) = (in_a[a.index() & mask], in_b[b.index() & mask]);
        in_a[start.index() & mask] = end;
        in_b[end.index() & mask] = start;
        (*first, *second) = (b, a);
    }
    for (child, parent, replacement) in [(first, a, &*in_a), (second, b, &*in_b)] {
        for part in rest.clone() {
            for (item, own) in child[part.clone()].iter_mut().zip(&parent[part]) {
                *item = I::from_index(replacement[own.index() & mask].index());
            }
        }
    }
}

/// Order crossover, OX (Davis, "Applying Adaptive Algorithms to Epistatic Domains"), of two
/// permutations of `0..n`. Each child keeps a random segment, and takes the other items in the
/// other parent's order, starting after the segment.
pub fn order_crossover<I: Item>(a: &mut [I], b: &mut [I], rng: &mut SearchRng) {
    let in_range = |items: &[I]| items.iter().all(|item| item.index() < items.len());
    if let Some(segment) = random_segment(a, b, rng)
        && in_range(a)
        && in_range(b)
    {
        reorder_around(a, b, segment);
    }
}

fn reorder_around<I: Item>(a: &mut [I], b: &mut [I], segment: Range<usize>) {
    let missing_from = |child: &[I], donor: &[I]| {
        let mut missing = vec![true; child.len()];
        child[segment.clone()].iter().for_each(|&item| missing[item.index()] = false);
        let mut items = donor.to_vec();
        let mut count = 0;
        for &item in donor[segment.end..].iter().chain(&donor[..segment.end]) {
            items[count] = item;
            count += usize::from(missing[item.index()]);
        }
        items
    };
    let fillings = [missing_from(a, b), missing_from(b, a)];
    for (child, filling) in [a, b].into_iter().zip(fillings) {
        let (after, before) = filling.split_at(child.len() - segment.end);
        child[segment.end..].copy_from_slice(after);
        child[..segment.start].copy_from_slice(&before[..segment.start]);
    }
}

/// A segment of at least one item; `None` for parents that cannot be crossed.
fn random_segment<I: Item>(a: &[I], b: &[I], rng: &mut SearchRng) -> Option<Range<usize>> {
    let n = a.len();
    (n > 1 && n == b.len()).then(|| {
        let (x, y) = distinct_pair(n + 1, rng);
        x.min(y)..x.max(y)
    })
}

/// Exchanges two random items.
pub fn swap_mutation<T>(items: &mut [T], rng: &mut SearchRng) {
    if items.len() > 1 {
        let (i, j) = distinct_pair(items.len(), rng);
        items.swap(i, j);
    }
}

/// Moves one random item to another position.
pub fn insert_mutation<T>(items: &mut [T], rng: &mut SearchRng) {
    if items.len() > 1 {
        match distinct_pair(items.len(), rng) {
            (from, to) if from < to => items[from..=to].rotate_left(1),
            (from, to) => items[to..=from].rotate_right(1),
        }
    }
}

/// Reverses a random stretch of at least two items. On a round trip this is the 2-opt move.
pub fn inversion_mutation<T>(items: &mut [T], rng: &mut SearchRng) {
    if items.len() > 1 {
        let (i, j) = distinct_pair(items.len(), rng);
        items[i.min(j)..=i.max(j)].reverse();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn textbook_pmx(own: &[usize], other: &[usize], segment: Range<usize>) -> Vec<usize> {
        let resolve = |mut item: usize| {
            while let Some(at) = segment.clone().find(|&at| other[at] == item) {
                item = own[at];
            }
            item
        };
        (0..own.len())
            .map(|i| if segment.contains(&i) { other[i] } else { resolve(own[i]) })
            .collect()
    }

    fn shuffled(n: usize) -> impl Strategy<Value = Vec<usize>> {
        Just((0..n).collect::<Vec<_>>()).prop_shuffle()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn pmx_is_the_textbook_one(a in shuffled(12), b in shuffled(12), x in 0..=12usize, y in 0..=12usize) {
            let segment = x.min(y)..x.max(y);
            let (mut first, mut second) = (vec![0; 12], vec![0; 12]);
            map_segment::<_, u16>([&a, &b], [&mut first, &mut second], segment.clone());
            prop_assert_eq!(first, textbook_pmx(&a, &b, segment.clone()));
            prop_assert_eq!(second, textbook_pmx(&b, &a, segment));
        }
    }

    #[test]
    fn order_crossover_fills_from_the_end_of_the_segment() {
        let (mut a, mut b) = ([0usize, 1, 2, 3, 4, 5, 6, 7, 8], [3, 4, 1, 0, 7, 6, 5, 8, 2]);
        reorder_around(&mut a, &mut b, 3..7);
        assert_eq!(a, [1, 0, 7, 3, 4, 5, 6, 8, 2]);
        assert_eq!(b, [2, 3, 4, 0, 7, 6, 5, 8, 1]);
    }
}
