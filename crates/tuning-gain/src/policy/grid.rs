use rand::seq::SliceRandom;

use sbst_traits::figure;

use super::{Choice, Funds, Policy, Request, Setup};
use crate::{Configuration, Result, Runs};

/// Keeps a round's memory small whatever the grid and the number of subjects.
const LONGEST_ROUND: f64 = 1e6;

/// Repeats every configuration on every subject.
pub(super) struct Grid(Vec<Configuration>);

impl Grid {
    pub fn new(setup: &Setup<'_>) -> Result<Self> {
        let mut configurations = setup.space.grid()?;
        // A budget that ends midway then leaves a fair sample, with the default in it.
        configurations[1..].shuffle(&mut setup.seed.rng());
        Ok(Self(configurations))
    }
}

impl Policy for Grid {
    fn plan(&mut self, runs: &Runs, funds: Funds) -> Result<Vec<Request>> {
        let subjects = runs.subjects().len();
        let cells = || self.0.iter().flat_map(|c| (0..subjects).map(move |subject| (subject, c)));
        let trials = |(subject, configuration)| runs.trials(subject, configuration);
        let fewest = cells().map(trials).try_fold(usize::MAX, |a, b| (b > 0).then_some(a.min(b)));
        let behind = cells().filter(|&cell| trials(cell) == fewest.unwrap_or(0));
        let requests = behind.map(|(subject, c)| Request { subject, configuration: c.clone() });
        Ok(requests.take(funds.left.min(LONGEST_ROUND).ceil() as usize).collect())
    }

    fn choose(&mut self, runs: &Runs) -> Result<Vec<Choice>> {
        let choose = |subject| {
            let working = runs.short(subject).filter(|(_, cell)| !cell.mostly_fails());
            let failure = runs.failure_worth(subject);
            let means = working
                .filter_map(|(configuration, cell)| Some((cell.worth(failure)?, configuration)));
            match means.reduce(|best, next| if next.0 > best.0 { next } else { best }) {
                Some((mean, best)) => {
                    Choice::new(best, format!("its mean, {}, is the highest", figure(mean)))
                }
                None => Choice::new(runs.space().default_configuration(), "it has no score"),
            }
        };
        Ok((0..runs.subjects().len()).map(choose).collect())
    }
}
