//! Compiling a result and running its tests, and learning from both until the outcome can be
//! trusted.

mod archive;
mod class_path;
mod gaps;
mod home;
mod javac;
mod lookups;
mod outcome;
mod remedies;
mod resident;
mod session;
mod toolchain;
mod trial;
mod unapplied;
mod workspace;

use std::path::PathBuf;
use std::time::Duration;

use sbst_traits::{Budget, Deadline, Observer, StopReason};

pub use self::outcome::{TestOutcome, TestResult};
pub(crate) use self::session::Session;
pub(crate) use self::toolchain::Toolchain;
use self::workspace::Workspace;
#[cfg(feature = "history")]
pub(crate) use self::{javac::missing_runner, toolchain::stamps};
use crate::{Error, Minimized, Minimizer, Request};

/// How tests are run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Run {
    /// How long one test may take; a minute by default.
    pub timeout: Duration,
    /// Further arguments for `java`, such as `-Xmx2g`. They override those of the build.
    pub java_options: Vec<String>,
    /// The folder that tests run in, and may write to. By default each gets a copy of its module.
    pub workdir: Option<PathBuf>,
}

impl Default for Run {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(60), java_options: Vec::new(), workdir: None }
    }
}

/// A result that has been put to `javac`.
#[non_exhaustive]
pub struct Verified<'m> {
    /// The last attempt, which the outcomes are of. Its mode may be wider than was asked for.
    pub minimized: Minimized<'m>,
    /// Why it does not compile, if it does not.
    pub rejected: Option<String>,
    /// One for each test of the request, in order; none after [`Verifier::compile`].
    pub tests: Vec<TestResult>,
    /// How many versions it took. If one, static analysis alone gave the same.
    pub attempts: u32,
    /// `Converged`, unless the work was cut short. What it had not decided by then is undecided.
    pub stop: StopReason,
}

impl Verified<'_> {
    /// The first outcome that is undecided, or else the first failure, or else a pass.
    pub fn outcome(&self) -> TestOutcome {
        let outcomes = self.tests.iter().map(|test| &test.outcome);
        let worst = outcomes.min_by_key(|outcome| match outcome {
            TestOutcome::Undecided { .. } => 0,
            TestOutcome::Fail { .. } => 1,
            TestOutcome::Pass => 2,
        });
        let cause = self.rejected.clone().unwrap_or_else(|| "no test was run".into());
        worst.cloned().unwrap_or(TestOutcome::Undecided { cause })
    }
}

/// Puts the results of a [`Minimizer`] to `javac`, and runs their tests.
#[derive(Clone)]
pub struct Verifier<'m, 'o> {
    minimizer: &'m Minimizer,
    run: Run,
    budget: Budget,
    observer: &'o dyn Observer,
}

impl<'m, 'o> Verifier<'m, 'o> {
    /// With the defaults of [`Minimizer::verify`].
    pub fn new(minimizer: &'m Minimizer) -> Self {
        Self { minimizer, run: Run::default(), budget: Budget::unlimited(), observer: &() }
    }

    /// Sets how tests are run.
    pub fn running(self, run: Run) -> Self {
        Self { run, ..self }
    }

    /// Stops when the time of `budget` is up. Any other limit is refused.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Reports each attempt to `observer`, and stops when it says so.
    pub fn observer(self, observer: &'o dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Like [`Minimizer::minimize`], and then repairs or cuts what `javac` rejects.
    /// It also fails if there is no JDK, or the scratch folder cannot be written.
    pub fn compile(&self, request: &Request) -> Result<Verified<'m>, Error> {
        let deadline = Deadline::new(self.observer, self.budget.time_alone()?);
        let (view, plan) = self.minimizer.plan(request)?;
        let toolchain = Toolchain::new(view.model.jdk(), None, &deadline)?;
        Session::new(view, &self.run, &toolchain, deadline).compile_only(plan)
    }

    /// Like [`Verifier::compile`], and then runs each test in a JVM of its own.
    ///
    /// Whatever a test misses is kept, and the test is run again. A failure is checked against
    /// whole classes, and so is a pass if the test can see what was removed.
    pub fn verify(&self, request: &Request) -> Result<Verified<'m>, Error> {
        if request.tests.is_empty() {
            return Err(Error::NoTests);
        }
        let deadline = Deadline::new(self.observer, self.budget.time_alone()?);
        let (view, plan) = self.minimizer.plan(request)?;
        let toolchain = Toolchain::new(view.model.jdk(), None, &deadline)?;
        Session::new(view, &self.run, &toolchain, deadline).decide(plan)
    }
}

impl Minimizer {
    /// Minimizes, compiles and runs the tests, and keeps more until they miss nothing. It fails as
    /// [`Verifier::verify`] does, which takes further settings.
    pub fn verify(&self, request: &Request) -> Result<Verified<'_>, Error> {
        Verifier::new(self).verify(request)
    }
}
