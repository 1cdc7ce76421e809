use std::borrow::Borrow;

use rand::SeedableRng;
use sbst_traits::{Budget, Seed, StopReason};

use super::{Algorithm, Distances, Generator, Subject, Suite, Targets, Test};
use crate::driver::Driven;
use crate::{Driver, Encoding, Error, Runner, SearchRng};

/// Generates a suite in one call, with the default algorithm and seed.
pub fn cover<E, S, P>(
    encoding: E,
    targets: impl Into<Targets>,
    subject: &P,
    budget: Budget,
) -> Result<Suite<E::Solution>, Error>
where
    E: Encoding<Solution: Borrow<S> + Sync>,
    S: ?Sized,
    P: Subject<S> + Sync + ?Sized,
{
    SearchBuilder::new(encoding, targets).build()?.run(subject, budget)
}

/// A search for coverage in progress, made by a [`SearchBuilder`].
///
/// It is a [`Driver`], so it has a [`runner`](Driver::runner) and checkpoints. Their one objective
/// is the number of uncovered targets: an observer sees it, a budget's target limits it, and
/// stagnation counts the evaluations since it fell. Or step the search yourself:
///
/// ```
/// use moea_engine::Integer;
/// use moea_engine::coverage::{Algorithm, Distances, Mio, SearchBuilder};
///
/// let builder = SearchBuilder::new(Integer::uniform(1, 0..=99), 10);
/// let mut search = builder.algorithm(Algorithm::Mio(Mio::new(2_000))).seed(7).build()?;
/// while !search.ask().is_empty() {
///     let run = |x: &Vec<i64>| Distances::from_iter([(x[0] as usize / 10, (x[0] % 10) as f64)]);
///     let reports: Vec<Distances> = search.ask().iter().map(run).collect();
///     search.tell(&reports)?;
/// }
/// assert_eq!(search.tests().len(), 10);
/// # Ok::<(), moea_engine::Error>(())
/// ```
pub type Search<E> = Driver<Generator<E>>;

/// The settings of a [`Search`].
#[derive(Debug, Clone)]
#[must_use]
pub struct SearchBuilder<E: Encoding> {
    encoding: E,
    targets: Targets,
    algorithm: Algorithm,
    seed: Seed,
    warm_start: Vec<E::Solution>,
}

impl<E: Encoding> SearchBuilder<E> {
    /// Starts to set up a search among the tests of `encoding`.
    pub fn new(encoding: E, targets: impl Into<Targets>) -> Self {
        let (algorithm, seed) = (Algorithm::default(), Seed::default());
        Self { encoding, targets: targets.into(), algorithm, seed, warm_start: Vec::new() }
    }

    /// Sets the algorithm. The default is [`Algorithm::Adaptive`].
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Sets the seed. The default is fixed.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Runs these tests first, such as those of an existing suite.
    pub fn warm_start(mut self, tests: impl IntoIterator<Item = E::Solution>) -> Self {
        self.warm_start.extend(tests);
        self
    }

    /// Checks every setting, and makes the first generation.
    pub fn build(self) -> Result<Search<E>, Error> {
        let Self { encoding, targets, algorithm, seed, warm_start } = self;
        encoding.validate()?;
        algorithm.validate()?;
        for (index, test) in warm_start.iter().enumerate() {
            encoding.check(test).map_err(|reason| Error::WarmStart { index, reason })?;
        }
        let rng = SearchRng::from_rng(&mut seed.rng());
        Ok(Driver::of(Generator::new(encoding, algorithm, targets.try_into()?, rng, warm_start)))
    }
}

impl<E: Encoding> Search<E> {
    /// Runs on this thread until the budget is spent, or a generation ends with everything covered.
    /// Running again with a larger budget gives what one run with that budget would have.
    pub fn run<S, P>(&mut self, subject: &P, budget: Budget) -> Result<Suite<E::Solution>, Error>
    where
        E::Solution: Borrow<S> + Sync,
        S: ?Sized,
        P: Subject<S> + Sync + ?Sized,
    {
        self.runner(budget).run(subject)
    }

    /// The tests that wait to be run; none once everything is covered.
    pub fn ask(&mut self) -> &[E::Solution] {
        self.optimizer.waiting()
    }

    /// Reports on the first few waiting tests, in order. A refused report changes nothing.
    pub fn tell(&mut self, reports: &[Distances]) -> Result<(), Error> {
        Generator::hand_in(self, reports).map(drop)
    }

    /// The archive: for each covered target the shortest test so far, without repeats.
    pub fn tests(&self) -> Vec<Test<E::Solution>> {
        self.optimizer.archive.tests()
    }
}

impl<E: Encoding> Runner<'_, Generator<E>> {
    /// Runs until the budget is spent, everything is covered or the observer cancels.
    pub fn run<S, P>(mut self, subject: &P) -> Result<Suite<E::Solution>, Error>
    where
        E::Solution: Borrow<S> + Sync,
        S: ?Sized,
        P: Subject<S> + Sync + ?Sized,
    {
        let (stop, trace) = self.drive(|test| subject.run(test.borrow()))?;
        let Generator { graph, archive, algorithm, .. } = &self.driver.optimizer;
        let (covered, uncovered): (Vec<_>, Vec<_>) =
            (0..graph.count()).partition(|&target| archive.is_covered(target as super::Target));
        let trace = trace.iter().flat_map(|(spent, uncovered)| {
            uncovered.rows().map(|uncovered| (*spent, graph.count() - uncovered[0] as usize))
        });
        Ok(Suite {
            tests: archive.tests(),
            stop: if uncovered.is_empty() { StopReason::Target } else { stop },
            covered,
            uncovered,
            evaluations: self.driver.evaluations(),
            failures: self.driver.tally.failures,
            first_error: self.driver.tally.first_error.clone(),
            method: algorithm.name().to_owned(),
            trace: trace.collect(),
        })
    }
}
