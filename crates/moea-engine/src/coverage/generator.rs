use std::borrow::Cow;

use sbst_traits::Evaluation;
use serde::{Deserialize, Serialize};

use super::archive::Archive;
use super::context::{Case, Context};
use super::distances::Row;
use super::targets::Graph;
use super::{Algorithm, Distances, adaptive, mio, mosa, whole_suite};
use crate::driver::Driven;
use crate::{Driver, Encoding, Error, SearchRng};

/// The tests that random testing asks for at once.
const RANDOM_BATCH: usize = 50;

/// The loop of every algorithm for coverage. It is only ever found inside a [`Search`](super::Search).
///
/// The archive takes each test as soon as it has run, and the algorithm a whole generation at once,
/// so neither a pause nor the number of threads changes the search. To the driver it has one
/// objective: the number of uncovered targets.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(bound(
    serialize = "E: Serialize, E::Solution: Serialize",
    deserialize = "E: Deserialize<'de>, E::Solution: Deserialize<'de>"
))]
pub struct Generator<E: Encoding> {
    pub(super) encoding: E,
    pub(super) algorithm: Algorithm,
    pub(super) graph: Graph,
    pub(super) archive: Archive<E::Solution>,
    rng: SearchRng,
    state: State<E::Solution>,
    generation: Vec<E::Solution>,
    /// The cases of the first few of the generation, which get their solutions at its end.
    told: Vec<Case<()>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum State<S> {
    Adaptive(Box<adaptive::State<S>>),
    Mosa(mosa::State<S>),
    Mio(mio::State<S>),
    Suites(whole_suite::State<S>),
    Random,
}

impl<E: Encoding> Generator<E> {
    /// The `warm_start` is a generation of its own, before the algorithm's first.
    pub(super) fn new(
        encoding: E,
        algorithm: Algorithm,
        graph: Graph,
        rng: SearchRng,
        warm_start: Vec<E::Solution>,
    ) -> Self {
        let state = match algorithm {
            Algorithm::Adaptive(it) => State::Adaptive(adaptive::State::new(it, &graph).into()),
            Algorithm::Mosa(it) => State::Mosa(mosa::State::new(it, false, &graph)),
            Algorithm::DynaMosa(it) => State::Mosa(mosa::State::new(it, true, &graph)),
            Algorithm::Mio(it) => State::Mio(mio::State::new(it, graph.count())),
            Algorithm::WholeSuite(it) => State::Suites(whole_suite::State::new(it, true)),
            Algorithm::MonotonicGa(it) => State::Suites(whole_suite::State::new(it, false)),
            Algorithm::RandomTesting => State::Random,
        };
        let (archive, generation, told) = (Archive::new(graph.count()), warm_start, Vec::new());
        let mut new = Self { encoding, algorithm, graph, archive, rng, state, generation, told };
        new.advance();
        new
    }

    fn take(&mut self, row: Row) {
        let solution = &self.generation[self.told.len()];
        let (length, before) = (self.encoding.length(solution), self.archive.covered().len());
        self.archive.offer(solution, length, &row);
        let firsts = self.archive.covered()[before..].to_vec();
        self.told.push(Case { solution: (), length, row, firsts });
    }

    /// Hands a finished generation to the algorithm, and gets the next unless all is covered.
    fn advance(&mut self) {
        let Self { encoding, graph, archive, rng, state, generation, told, .. } = self;
        let context = &mut Context { encoding, graph, archive, rng };
        // A generation of suites may have no new test.
        while told.len() == generation.len() && archive.uncovered_count() > 0 {
            let cases = generation.drain(..).zip(told.drain(..));
            let cases = cases.map(|(solution, Case { length, row, firsts, .. })| Case {
                solution,
                length,
                row,
                firsts,
            });
            let cases = cases.collect();
            match state {
                State::Adaptive(state) => state.step(cases, context, generation),
                State::Mosa(state) => state.step(cases, context, generation),
                State::Mio(state) => state.step(cases, context, generation),
                State::Suites(state) => state.step(cases, context, generation),
                State::Random => generation.extend((0..RANDOM_BATCH).map(|_| context.sample())),
            }
        }
    }

    fn uncovered(&self) -> Evaluation {
        (self.archive.uncovered_count() as f64).into()
    }
}

impl<E: Encoding> Driven for Generator<E> {
    type Candidate = E::Solution;
    type Report = Distances;

    fn waiting(&mut self) -> &[E::Solution] {
        &self.generation[self.told.len()..]
    }

    fn hand_in<'r>(
        driver: &mut Driver<Self>,
        reports: &'r [Distances],
    ) -> Result<Cow<'r, [Evaluation]>, Error> {
        let waiting = driver.waiting_for(reports.len())?;
        let generator = &mut driver.optimizer;
        let rows = reports.iter().map(|report| report.to_row(generator.graph.count()));
        let rows: Vec<Row> = rows.collect::<Result<_, _>>()?;
        let mut evaluations = Vec::with_capacity(rows.len());
        for (row, report) in rows.into_iter().zip(reports) {
            generator.take(row);
            let failure = report.error().map(Evaluation::failed_with);
            evaluations.push(failure.unwrap_or_else(|| generator.uncovered()));
        }
        if !reports.is_empty() {
            generator.advance();
            driver.tally.objectives = Some(1);
            driver.tally.record(&evaluations, waiting);
        }
        Ok(evaluations.into())
    }

    fn best_evaluations(&self) -> Vec<Evaluation> {
        vec![self.uncovered()]
    }

    /// Some target may be impossible to cover.
    fn is_finite(&self) -> bool {
        false
    }
}
