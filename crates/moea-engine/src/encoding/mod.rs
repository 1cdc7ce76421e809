//! What solutions look like, and how they vary.
//!
//! | Encoding | Solution | Default crossover | Mutation |
//! |---|---|---|---|
//! | [`Real`] | `Vec<f64>` | SBX | polynomial |
//! | [`Integer`] | `Vec<i64>` | SBX, rounded | polynomial, at least one step |
//! | [`Binary`] | `Vec<bool>` | uniform | bit flip |
//! | [`Categorical`] | `Vec<usize>` | uniform | another choice |
//! | [`Mixed`] | `Vec<Value>` | each variable as above | each variable as above |
//! | [`Permutation`] | `Vec<usize>` | PMX | swap |
//! | [`Sequence`] | a `Vec` of varying length | one point | delete, change and insert |
//!
//! The adaptive algorithms also choose among further [kinds of mutation](Encoding::mutations): for vectors, changing
//! one gene or several, resetting or nudging one, and exchanging two; for orders, a swap, an insertion and an inversion.
//!
//! For any other type, implement [`Encoding`].

mod changes;
mod domain;
mod genes;
mod mixed;
mod numbers;
mod permutation;
mod sequence;

use std::hash::{DefaultHasher, Hash, Hasher};

pub use domain::{Bit, Choices, IntegerRange, RealRange};
pub use genes::{Binary, Categorical, Crossover, Genes, Integer, Real};
pub use mixed::{Mixed, Value, Variable};
pub use numbers::{Number, NumberKind, Numbers};
pub use permutation::{Neighbourhood, Permutation, PermutationCrossover, PermutationMutation};
pub(crate) use sequence::cross_at_one_share;
pub use sequence::{Sequence, Single};

pub use crate::operators::gene::{Axis, Domain, Item};
use crate::{Error, SearchRng};

/// The most genes or items that a built-in encoding takes.
const MOST_GENES: usize = 100_000_000;

/// A space of solutions with its operators. Only `sample` and `mutate` are required.
///
/// ```
/// use moea_engine::rand::RngExt;
/// use moea_engine::{Budget, Encoding, SearchRng, minimize};
///
/// /// Lists of digits, of any length.
/// struct Digits;
///
/// impl Encoding for Digits {
///     type Solution = Vec<u8>;
///
///     fn sample(&self, rng: &mut SearchRng) -> Vec<u8> {
///         vec![rng.random_range(0..10)]
///     }
///
///     fn mutate(&self, digits: &mut Vec<u8>, rng: &mut SearchRng) {
///         if rng.random() {
///             digits.pop();
///         }
///         digits.push(rng.random_range(0..10));
///     }
/// }
///
/// let miss = |digits: &[u8]| (digits.iter().map(|&d| f64::from(d)).sum::<f64>() - 50.0).abs();
/// let outcome = minimize(Digits, &miss, Budget::evaluations(5_000))?;
/// assert_eq!(outcome.solutions[0].objectives(), [0.0]);
/// # Ok::<(), moea_engine::Error>(())
/// ```
pub trait Encoding {
    /// One point of the space.
    type Solution: Clone + PartialEq;

    /// A random solution.
    fn sample(&self, rng: &mut SearchRng) -> Self::Solution;

    /// Changes a solution a little.
    fn mutate(&self, solution: &mut Self::Solution, rng: &mut SearchRng);

    /// The number of kinds of mutation among which an adaptive algorithm may choose. By default 1.
    fn mutations(&self) -> usize {
        1
    }

    /// Makes a mutation of one `kind`, below [`mutations`](Self::mutations). By default it is
    /// [`mutate`](Self::mutate).
    fn mutate_with(&self, solution: &mut Self::Solution, _kind: usize, rng: &mut SearchRng) {
        self.mutate(solution, rng);
    }

    /// Turns two parents into two children. By default they stay as they are.
    fn crossover(&self, _a: &mut Self::Solution, _b: &mut Self::Solution, _rng: &mut SearchRng) {}

    /// Overwrites `children`, two solutions that are no longer needed, with the crossover of
    /// `parents`. By default it copies the parents and calls [`crossover`](Self::crossover); long
    /// solutions are bred faster in one pass.
    fn crossover_into(
        &self,
        parents: [&Self::Solution; 2],
        children: [&mut Self::Solution; 2],
        rng: &mut SearchRng,
    ) {
        cross_copies(self, parents, children, rng);
    }

    /// Checks the encoding's own settings, once, before the search starts.
    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Says what is wrong with a warm-start solution that lies outside the space.
    fn check(&self, _solution: &Self::Solution) -> Result<(), String> {
        Ok(())
    }

    /// A hash that equal solutions share. Without one, finding the repeats in a result compares
    /// each pair of solutions that have the same objective values.
    fn fingerprint(&self, _solution: &Self::Solution) -> u64 {
        0
    }

    /// How long a solution is as a test. Of those that cover a target, the shortest is kept.
    /// By default 1.
    fn length(&self, _solution: &Self::Solution) -> usize {
        1
    }

    /// The numbers inside a solution, for encodings that show them.
    fn numbers(&self) -> Option<&dyn Numbers<Self::Solution>> {
        None
    }

    /// The number of moves that hill climbing tries from each solution. By default 32.
    fn moves(&self) -> usize {
        32
    }

    /// Makes the `index`th move, or returns false if that move does not apply to this solution.
    /// By default a move is a random mutation.
    fn make_move(&self, solution: &mut Self::Solution, _index: usize, rng: &mut SearchRng) -> bool {
        self.mutate(solution, rng);
        true
    }

    /// The step of differential evolution, for encodings that have one.
    fn differential(&self) -> Option<&dyn Differential<Self::Solution>> {
        None
    }

    /// The solutions as points of the unit cube, for encodings that have a fixed list of variables.
    fn cube(&self) -> Option<&dyn Cube<Self::Solution>> {
        None
    }
}

/// The view of an encoding that CMA-ES, SHADE and the model-based search need.
pub trait Cube<S> {
    /// The kind of each variable; `None` if any has none. The built-in encodings leave out those with one value.
    fn axes(&self) -> Option<Vec<Axis>>;

    /// Where a solution lies on each axis, from 0 to 1.
    fn coordinates(&self, solution: &S) -> Vec<f64>;

    /// The solution that is nearest to these coordinates.
    fn solution_at(&self, coordinates: &[f64]) -> S;
}

/// The arithmetic that differential evolution needs of an encoding.
pub trait Differential<S> {
    /// Sets each gene of `trial`, with probability `crossover_rate` and at least one of them, to
    /// `base + weight * (plus - minus)`, where `donors` is `[base, plus, minus]`.
    fn mix(
        &self,
        trial: &mut S,
        donors: [&S; 3],
        weight: f64,
        crossover_rate: f64,
        rng: &mut SearchRng,
    );
}

fn cross_copies<E: Encoding + ?Sized>(
    encoding: &E,
    [a, b]: [&E::Solution; 2],
    [first, second]: [&mut E::Solution; 2],
    rng: &mut SearchRng,
) {
    first.clone_from(a);
    second.clone_from(b);
    encoding.crossover(first, second, rng);
}

fn hash(genes: impl Iterator<Item = impl Hash>) -> u64 {
    let mut hasher = DefaultHasher::new();
    genes.for_each(|gene| gene.hash(&mut hasher));
    hasher.finish()
}

fn check_length(found: usize, expected: usize) -> Result<(), String> {
    if found == expected { Ok(()) } else { Err(format!("it has {found} values, not {expected}")) }
}
