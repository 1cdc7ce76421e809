use moea_engine::rand::SeedableRng;
use moea_engine::{Encoding, SearchRng};
use proptest::prelude::*;

use super::*;

fn is_within(part: &[i64], whole: &[i64]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|value| rest.any(|other| other == value))
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn operators_keep_to_the_space_and_do_what_they_say(seed: u64, shortest in 0..4usize, more in 0..6usize) {
        let space = Sequence::of_values(IntegerRange(0, 99), shortest..=(shortest + more).max(1));
        let rng = &mut SearchRng::seed_from_u64(seed);
        let (a, b) = (space.sample(rng), space.sample(rng));
        let [mut shorter, mut longer, mut mutant, mut first] = [(); 4].map(|()| a.clone());
        let mut second = b.clone();
        space.delete(&mut shorter, rng);
        space.insert(&mut longer, rng);
        space.mutate(&mut mutant, rng);
        space.crossover(&mut first, &mut second, rng);
        prop_assert!(is_within(&shorter, &a) && is_within(&a, &longer));
        let is_cut = |(i, j): (usize, usize)| first == [&a[..i], &b[j..]].concat() && second == [&b[..j], &a[i..]].concat();
        prop_assert!((0..=a.len()).any(|i| (0..=b.len()).any(|j| is_cut((i, j)))));
        for list in [shorter, longer, mutant, first, second] {
            prop_assert_eq!(space.check(&list), Ok(()));
        }
    }

    #[test]
    fn the_numbers_of_nested_lists_are_their_values_in_order(seed: u64, index: prop::sample::Index) {
        let space = Sequence::new(lists(99, 3), 1..=4);
        let mut nested = space.sample(&mut SearchRng::seed_from_u64(seed));
        let (numbers, mut expected, mut listed) = (space.numbers().unwrap(), nested.concat(), Vec::new());
        prop_assert_eq!(numbers.count(&nested), expected.len());
        if !expected.is_empty() {
            numbers.set(&mut nested, index.index(expected.len()), 1e9);
            *index.get_mut(&mut expected) = 99;
        }
        numbers.list(&nested, &mut listed);
        prop_assert!(listed.iter().map(|it| (it.value as i64, it.bounds)).eq(expected.iter().map(|&it| (it, (0.0, 99.0)))));
    }
}

#[test]
fn crossover_makes_new_lengths() {
    let rng = &mut SearchRng::seed_from_u64(0);
    let lengths = (0..200).map(|_| {
        let (mut a, mut b) = (vec![1; 3], vec![2; 9]);
        lists(9, 9).crossover(&mut a, &mut b, rng);
        a.len()
    });
    assert!(std::collections::BTreeSet::from_iter(lengths).into_iter().eq(3..=9));
}

#[test]
fn impossible_sequences_are_refused() {
    for (shortest, longest, most) in [(3, 2, 9), (0, 0, 9), (0, usize::MAX, 9), (0, 5, -1)] {
        assert!(Sequence::of_values(IntegerRange(0, most), shortest..=longest).validate().is_err());
    }
    assert_eq!(lists(9, 2).check(&vec![1, 10]).unwrap_err(), "in element 1, 10 is outside 0..=9");
}
