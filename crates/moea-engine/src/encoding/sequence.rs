use std::ops::RangeInclusive;

use rand::RngExt;
use sbst_traits::{SettingError, require_within};
use serde::{Deserialize, Serialize};

use super::{Domain, Encoding, Number, Numbers};
use crate::operators::for_each_chosen_gene;
use crate::{Error, SearchRng};

const MOST_ELEMENTS: usize = 1_000_000;
/// The distribution index of a [`Single`] value's polynomial mutation.
const ETA: f64 = 20.0;

/// A list of varying length, such as the characters of a text or the calls of a test. Its elements
/// are the solutions of another encoding.
///
/// The operators follow Fraser and Arcuri, "Whole Test Suite Generation". A mutation deletes, changes
/// and inserts, each with probability one third, and does at least one of them. Crossover cuts both
/// parents at the same share of their lengths and exchanges the tails, so the children's lengths lie
/// between theirs.
///
/// ```
/// use moea_engine::encoding::IntegerRange;
/// use moea_engine::{Budget, Sequence, minimize};
///
/// let coins = Sequence::of_values(IntegerRange(1, 9), 0..=30);
/// let cost = |coins: &[i64]| (10 * (coins.iter().sum::<i64>() - 45).abs()) as f64 + coins.len() as f64;
/// assert_eq!(minimize(coins, &cost, Budget::evaluations(20_000))?.solutions[0].solution, [9; 5]);
/// # Ok::<(), moea_engine::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sequence<E> {
    element: E,
    shortest: usize,
    longest: usize,
}

impl<D: Domain> Sequence<Single<D>> {
    /// Lists of plain values, with any of these lengths.
    pub fn of_values(domain: D, lengths: RangeInclusive<usize>) -> Self {
        Self::new(Single(domain), lengths)
    }
}

impl<E: Encoding> Sequence<E> {
    /// Lists of the solutions of `element`, with any of these lengths up to a million.
    pub fn new(element: E, lengths: RangeInclusive<usize>) -> Self {
        Self { element, shortest: *lengths.start(), longest: *lengths.end() }
    }

    /// Deletes each element with probability 1 / length, while the list may be shorter.
    pub fn delete(&self, list: &mut Vec<E::Solution>, rng: &mut SearchRng) {
        let length = list.len();
        for_each_chosen_gene(length, 1.0 / length as f64, rng, |from_end, _| {
            if list.len() > self.shortest {
                list.remove(length - 1 - from_end);
            }
        });
    }

    /// Mutates each element with probability 1 / length.
    pub fn change(&self, list: &mut [E::Solution], rng: &mut SearchRng) {
        for_each_chosen_gene(list.len(), 1.0 / list.len() as f64, rng, |at, rng| {
            self.element.mutate(&mut list[at], rng);
        });
    }

    /// Inserts a random element at a random place, another with probability 1/2, a third with 1/4,
    /// and so on, while the list may be longer.
    pub fn insert(&self, list: &mut Vec<E::Solution>, rng: &mut SearchRng) {
        let mut chance = 1.0;
        while list.len() < self.longest && rng.random_bool(chance) {
            list.insert(rng.random_range(0..=list.len()), self.element.sample(rng));
            chance /= 2.0;
        }
    }
}

impl<E: Encoding> Encoding for Sequence<E> {
    type Solution = Vec<E::Solution>;

    fn sample(&self, rng: &mut SearchRng) -> Self::Solution {
        let length = rng.random_range(self.shortest..=self.longest);
        (0..length).map(|_| self.element.sample(rng)).collect()
    }

    fn mutate(&self, list: &mut Self::Solution, rng: &mut SearchRng) {
        let mut chosen = [false; 3];
        while chosen == [false; 3] {
            chosen = chosen.map(|_| rng.random_ratio(1, 3));
        }
        let [deletes, changes, inserts] = chosen;
        if deletes {
            self.delete(list, rng);
        }
        if changes {
            self.change(list, rng);
        }
        if inserts {
            self.insert(list, rng);
        }
    }

    fn crossover(&self, a: &mut Self::Solution, b: &mut Self::Solution, rng: &mut SearchRng) {
        cross_at_one_share(a, b, rng);
    }

    fn validate(&self) -> Result<(), Error> {
        require_within("the greatest length", self.longest, 1..=MOST_ELEMENTS)?;
        require_within("the least length", self.shortest, 0..=self.longest)?;
        self.element.validate()
    }

    fn check(&self, list: &Self::Solution) -> Result<(), String> {
        require_within("its length", list.len(), self.shortest..=self.longest)
            .map_err(|error| error.to_string())?;
        list.iter().enumerate().try_for_each(|(at, element)| {
            self.element.check(element).map_err(|reason| format!("in element {at}, {reason}"))
        })
    }

    fn fingerprint(&self, list: &Self::Solution) -> u64 {
        super::hash(list.iter().map(|element| self.element.fingerprint(element)))
    }

    fn length(&self, list: &Self::Solution) -> usize {
        list.iter().map(|element| self.element.length(element).max(1)).sum()
    }

    fn numbers(&self) -> Option<&dyn Numbers<Self::Solution>> {
        Some(self)
    }
}

/// Exchanges the tails of two lists, which are cut at the same share of their lengths.
pub(crate) fn cross_at_one_share<T>(a: &mut Vec<T>, b: &mut Vec<T>, rng: &mut SearchRng) {
    if a.len() < 2 || b.len() < 2 {
        return;
    }
    let share: f64 = rng.random();
    let cut = |list: &[_]| 1 + ((list.len() - 1) as f64 * share) as usize;
    let (mut tail_of_a, mut tail_of_b) = (a.split_off(cut(a)), b.split_off(cut(b)));
    a.append(&mut tail_of_b);
    b.append(&mut tail_of_a);
}

impl<E: Encoding> Numbers<Vec<E::Solution>> for Sequence<E> {
    fn count(&self, list: &Vec<E::Solution>) -> usize {
        let Some(inner) = self.element.numbers() else { return 0 };
        list.iter().map(|element| inner.count(element)).sum()
    }

    fn list(&self, list: &Vec<E::Solution>, numbers: &mut Vec<Number>) {
        let Some(inner) = self.element.numbers() else { return };
        list.iter().for_each(|element| inner.list(element, numbers));
    }

    fn set(&self, list: &mut Vec<E::Solution>, mut index: usize, value: f64) {
        let Some(inner) = self.element.numbers() else { return };
        for element in list {
            match index.checked_sub(inner.count(element)) {
                Some(later) => index = later,
                None => return inner.set(element, index, value),
            }
        }
    }
}

/// One value of a [`Domain`], as the element of a [`Sequence`]. With equal chances a mutation draws
/// it anew, mutates it as a gene, or makes one of the domain's moves, which come in all sizes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Single<D>(pub D);

impl<D: Domain> Encoding for Single<D> {
    type Solution = D::Value;

    fn sample(&self, rng: &mut SearchRng) -> D::Value {
        self.0.sample(rng)
    }

    fn mutate(&self, value: &mut D::Value, rng: &mut SearchRng) {
        *value = match (rng.random_range(0..3), self.0.moves()) {
            (0, _) => self.0.sample(rng),
            (1, _) | (_, 0) => self.0.mutate(*value, ETA, rng),
            (_, moves) => self.0.moved(*value, rng.random_range(0..moves)),
        };
    }

    fn validate(&self) -> Result<(), Error> {
        let refuse = |expected| SettingError::new("the element", &self.0, expected).into();
        self.0.validate().map_err(refuse)
    }

    fn check(&self, value: &D::Value) -> Result<(), String> {
        let outside = || format!("{value:?} is outside {}", self.0);
        self.0.contains(*value).then_some(()).ok_or_else(outside)
    }

    fn fingerprint(&self, value: &D::Value) -> u64 {
        // Adding zero makes -0.0 the 0.0 that it equals.
        (self.0.number(*value) + 0.0).to_bits()
    }

    fn numbers(&self) -> Option<&dyn Numbers<D::Value>> {
        Some(self)
    }
}

impl<D: Domain> Numbers<D::Value> for Single<D> {
    fn count(&self, _value: &D::Value) -> usize {
        1
    }

    fn list(&self, value: &D::Value, numbers: &mut Vec<Number>) {
        numbers.push(Number::of(&self.0, *value));
    }

    fn set(&self, value: &mut D::Value, _index: usize, number: f64) {
        *value = self.0.nearest(number);
    }
}
