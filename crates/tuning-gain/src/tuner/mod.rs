mod books;
mod checks;
#[cfg(feature = "files")]
mod journal;
mod ledger;
mod result;
mod session;

use std::time::Duration;

use sbst_traits::{Budget, Deadline, Observer, Seed, require};

pub use self::result::{HeldOut, SubjectResult, Tuned};
use self::session::Session;
use crate::execute::{Executor, Generator, Threads};
use crate::policy::{Experience, Setup};
use crate::ranking::{GainModel, sizes};
use crate::{Outcome, Result, Runs, Space, Strategy, Subjects, Trial};

pub(crate) const DEFAULT_CUTOFF: f64 = 0.2;
const DEFAULT_CHECK_SHARE: f64 = 0.1;
/// How long the last choice may take in full after the time is up, at least and as a part of it.
const GRACE: (Duration, u32) = (Duration::from_millis(200), 50);

/// Finds a configuration for each subject within a budget.
#[derive(Clone)]
#[must_use]
pub struct Tuner<'a> {
    space: Space,
    subjects: Subjects,
    strategy: Strategy,
    cutoff: f64,
    check_share: Option<f64>,
    model: Option<GainModel>,
    experience: Option<Runs>,
    seed: Seed,
    threads: usize,
    observer: &'a dyn Observer,
    /// With what is run there.
    #[cfg(feature = "files")]
    folder: Option<(std::path::PathBuf, String)>,
    #[cfg(feature = "files")]
    generator_files: Vec<crate::files::NamedFile>,
}

impl<'a> Tuner<'a> {
    /// With the adaptive strategy, which starts on the subjects with the most branches.
    pub fn new(space: Space, subjects: Subjects) -> Self {
        Self {
            space,
            subjects,
            strategy: Strategy::default(),
            cutoff: DEFAULT_CUTOFF,
            check_share: None,
            model: None,
            experience: None,
            seed: Seed::default(),
            threads: 1,
            observer: &(),
            #[cfg(feature = "files")]
            folder: None,
            #[cfg(feature = "files")]
            generator_files: Vec::new(),
        }
    }

    /// Sets the strategy.
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// Sets the share of the subjects that [`Strategy::PerSubject`] tunes. The default is 0.2.
    pub fn cutoff(self, cutoff: f64) -> Self {
        Self { cutoff, ..self }
    }

    /// Sets the share of the budget that checks the choices on fresh seeds, for
    /// [`Tuned::held_out`]. The default is 0.1, and 0 for [`Strategy::Grid`].
    pub fn check_share(self, share: f64) -> Self {
        Self { check_share: Some(share), ..self }
    }

    /// Ranks the subjects with this model instead of by their branches.
    pub fn ranking(self, model: GainModel) -> Self {
        Self { model: Some(model), ..self }
    }

    /// Lets the adaptive strategy start from what these runs, of any subjects, have in common.
    pub fn warm_start(self, runs: &Runs) -> Self {
        Self { experience: Some(runs.within(&self.space)), ..self }
    }

    /// Sets the seed.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Sets how many trials [`run`](Self::run) makes at a time; 0 is one for each core. The default
    /// is 1, since generators that are stopped by the clock get in each other's way.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Reports each trial, and stops when the observer cancels.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Keeps a journal in `folder`, and resumes from it. `generator` is any text that changes when
    /// the scores would, such as a version; a journal with scores of another one is refused.
    #[cfg(feature = "files")]
    pub fn folder(self, folder: impl AsRef<std::path::Path>, generator: impl Into<String>) -> Self {
        Self { folder: Some((folder.as_ref().to_owned(), generator.into())), ..self }
    }

    /// Refuses to go on in the folder once one of these files has changed.
    #[cfg(feature = "files")]
    pub(crate) fn generator_files(self, generator_files: Vec<crate::files::NamedFile>) -> Self {
        Self { generator_files, ..self }
    }

    /// Where in a study's `folder` only the best suite of each subject is kept.
    #[cfg(feature = "files")]
    pub fn suites(folder: impl AsRef<std::path::Path>) -> Result<std::path::PathBuf> {
        Ok(crate::files::Folder::at(folder.as_ref())?.suites())
    }

    /// Tunes a closure that returns a score, higher being better, or a `Result` or `Option` of one.
    ///
    /// The budget's evaluations are trials at the default run length, counted from the start of the
    /// study. Its time counts from now. It needs one of the two, and has no other limit.
    ///
    /// Fails if a setting is out of range, the first trials all fail, or the folder cannot be used.
    pub fn run<R: Into<Outcome>>(
        &self,
        generator: impl Fn(&Trial) -> R + Sync,
        budget: Budget,
    ) -> Result<Tuned> {
        self.run_on(&mut self.on_threads(generator), budget)
    }

    pub(crate) fn on_threads<G: Generator>(&self, generator: G) -> Threads<G> {
        Threads::new(generator, self.threads)
    }

    /// As [`run`](Self::run), with the trials run by `executor`.
    pub fn run_on(&self, executor: &mut dyn Executor, budget: Budget) -> Result<Tuned> {
        let has_limit = budget.evaluations.is_some() || budget.time.is_some();
        let is_plain = has_limit && budget.target.is_none() && budget.stagnation.is_none();
        require(
            is_plain,
            "the budget",
            format_args!("{budget:?}"),
            "a number of trials, a time, or both",
        )?;
        let has_choice =
            self.space.parameters().iter().any(|parameter| parameter.levels().len() > 1);
        require(
            has_choice,
            "the space",
            "one configuration",
            "given a parameter with two values or more",
        )?;
        check_cutoff(self.cutoff)?;
        let default_share =
            if matches!(self.strategy, Strategy::Grid) { 0.0 } else { DEFAULT_CHECK_SHARE };
        let check_share = self.check_share.unwrap_or(default_share);
        require(
            (0.0..1.0).contains(&check_share),
            "the share for checks",
            check_share,
            "at least 0 and below 1",
        )?;

        let deadline = Deadline::new(self.observer, budget.time);
        let with_grace = |time: Duration| time.saturating_add(GRACE.0.max(time / GRACE.1));
        let hurry = Deadline::new(&(), budget.time.map(with_grace));
        let experience = self.experience.as_ref().map(Experience::new).transpose()?;
        let setup = Setup {
            space: &self.space,
            sizes: sizes(&self.subjects, self.model.as_ref())?,
            experience: experience.as_ref(),
            cutoff: self.cutoff,
            seed: self.seed,
            hurry,
        };
        Session::open(
            self,
            self.strategy.start(&setup)?,
            setup.sizes,
            check_share,
            budget.evaluations,
            deadline,
        )?
        .run(executor)
    }
}

pub(crate) fn check_cutoff(cutoff: f64) -> Result<()> {
    Ok(require(cutoff > 0.0 && cutoff <= 1.0, "the cut-off", cutoff, "above 0 and at most 1")?)
}
