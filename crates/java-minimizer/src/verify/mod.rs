//! Compiling a result and running its tests, and learning from both until the outcome can be
//! trusted.

mod archive;
mod home;
mod javac;
mod outcome;
mod remedies;
mod resident;
mod toolchain;
mod trial;
mod workspace;

use std::path::PathBuf;
use std::time::Duration;

use java_model::{Decl, MemberId};
use sbst_traits::{Observer, Progress};

pub use self::outcome::{Outcome, TestResult};
pub(crate) use self::toolchain::Toolchain;
use self::trial::{Legacy, Trial};
use self::workspace::Workspace;
#[cfg(feature = "history")]
pub(crate) use self::{javac::missing_runner, toolchain::stamps, trial::GIT_LOCATIONS};
use crate::entry::Entry;
use crate::minimizer::Plan;
use crate::reach::Fact;
use crate::repair::Damage;
use crate::{Error, Minimized, Minimizer, Mode, Reason, Request};

/// How often `javac` may object to one attempt before we give up on it.
const MAX_COMPILATIONS: u32 = 25;
/// After so many runs that missed something, a wider mode is quicker than going on.
const MAX_MISSES: u32 = 4;

/// How tests are run.
#[derive(Debug, Clone)]
pub struct Run {
    /// How long one test may take; a minute by default.
    pub timeout: Duration,
    /// Further arguments for `java`, such as `-ea`.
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
pub struct Verified<'m> {
    /// The last attempt, which the outcomes are of. Its mode may be wider than was asked for.
    pub minimized: Minimized<'m>,
    /// Why it does not compile, if it does not.
    pub rejected: Option<String>,
    /// One for each test of the request, in order, and for each `@Nested` class of a class that it
    /// names; none after [`Verifier::compile`].
    pub tests: Vec<TestResult>,
    /// How many versions it took. If one, static analysis alone gave the same.
    pub attempts: u32,
}

impl Verified<'_> {
    /// The first outcome that is undecided, or else the first failure, or else a pass.
    pub fn outcome(&self) -> Outcome {
        let outcomes = self.tests.iter().map(|test| &test.outcome);
        let worst = outcomes.min_by_key(|outcome| match outcome {
            Outcome::Undecided { .. } => 0,
            Outcome::Fail { .. } => 1,
            Outcome::Pass => 2,
        });
        let cause = self.rejected.clone().unwrap_or_else(|| "no test was run".into());
        worst.cloned().unwrap_or(Outcome::Undecided { cause })
    }
}

/// Puts the results of a [`Minimizer`] to `javac`, and runs their tests.
#[derive(Clone)]
pub struct Verifier<'m, 'o> {
    minimizer: &'m Minimizer,
    run: Run,
    observer: &'o dyn Observer,
}

impl<'m, 'o> Verifier<'m, 'o> {
    /// With the defaults of [`Minimizer::verify`].
    pub fn new(minimizer: &'m Minimizer) -> Self {
        Self { minimizer, run: Run::default(), observer: &() }
    }

    /// Sets how tests are run.
    pub fn running(self, run: Run) -> Self {
        Self { run, ..self }
    }

    /// Reports each attempt to `observer`, and stops when it says so.
    pub fn observer(self, observer: &'o dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Like [`Minimizer::minimize`], and then repairs or cuts what `javac` rejects.
    pub fn compile(&self, request: &Request) -> Result<Verified<'m>, Error> {
        let (plan, toolchain) = (self.minimizer.plan(request)?, self.toolchain()?);
        Session::new(self.minimizer, plan, &toolchain, self.observer).compile()
    }

    /// Like [`Verifier::compile`], and then runs each test in a JVM of its own.
    ///
    /// Whatever a test misses is kept, and the test is run again. A failure is checked against
    /// whole classes.
    pub fn verify(&self, request: &Request) -> Result<Verified<'m>, Error> {
        if request.tests.is_empty() {
            return Err(Error::NoTests);
        }
        let (plan, toolchain) = (self.minimizer.plan(request)?, self.toolchain()?);
        self.minimizer.verify_with(plan, &self.run, &toolchain, self.observer)
    }

    fn toolchain(&self) -> Result<Toolchain, Error> {
        Toolchain::new(self.minimizer.model.jdk(), None, self.observer)
    }
}

impl Minimizer {
    /// Minimizes, compiles and runs the tests, and keeps more until they miss nothing. A
    /// [`Verifier`] takes further settings.
    pub fn verify(&self, request: &Request) -> Result<Verified<'_>, Error> {
        Verifier::new(self).verify(request)
    }

    pub(crate) fn verify_with(
        &self,
        plan: Plan,
        run: &Run,
        toolchain: &Toolchain,
        observer: &dyn Observer,
    ) -> Result<Verified<'_>, Error> {
        let mut session = Session::new(self, plan, toolchain, observer);
        let mut verified = session.decide(run)?;
        for (entry, test) in session.plan.entries.iter().zip(&mut verified.tests) {
            if let Outcome::Fail { exception, .. } = &test.outcome
                && let Some(excuse) = session.excuse(entry)
            {
                let cause = format!("it fails with {exception}, {excuse}");
                test.outcome = Outcome::Undecided { cause };
            }
        }
        Ok(verified)
    }
}

struct Session<'m, 'o> {
    minimizer: &'m Minimizer,
    plan: Plan,
    workspace: Workspace<'m, 'o>,
    attempts: u32,
    /// Whether the last runs still missed code that a wider mode has.
    is_short: bool,
}

impl<'m, 'o> Session<'m, 'o> {
    fn new(
        minimizer: &'m Minimizer,
        plan: Plan,
        toolchain: &'o Toolchain,
        observer: &'o dyn Observer,
    ) -> Self {
        let workspace = Workspace::new(minimizer, toolchain, observer);
        Self { minimizer, plan, workspace, attempts: 0, is_short: false }
    }

    fn compile(&mut self) -> Result<Verified<'m>, Error> {
        let mut left = MAX_COMPILATIONS;
        loop {
            self.workspace.observer.progress(&Progress {
                done: self.attempts.into(),
                total: None,
                best: &[],
            });
            (self.attempts, left) = (self.attempts + 1, left - 1);
            let minimized = self.minimizer.carry_out(&self.plan);
            let errors = self.workspace.compile(&minimized, &self.plan.entries)?;
            if left == 0 || !remedies::learn(&minimized, &errors, &mut self.plan.lessons) {
                let rejected = errors.first().map(|error| error.describe(&minimized));
                return Ok(Verified {
                    minimized,
                    rejected,
                    tests: Vec::new(),
                    attempts: self.attempts,
                });
            }
        }
    }

    /// Settles in ever wider modes, until the outcomes are not our doing.
    fn decide(&mut self, run: &Run) -> Result<Verified<'m>, Error> {
        // Going back after the shortcut costs nothing only where runs are remembered.
        let has_shortcut = self.plan.entries.len() == 1
            && self.plan.mode < Mode::Classes
            && self.workspace.jdk.version() > 8
            && run.workdir.is_none();
        let legacy = if has_shortcut { Legacy::UnlessFailed } else { Legacy::AfterThrow };
        let mut verified = self.settle(run, legacy)?;
        if has_shortcut && matches!(verified.outcome(), Outcome::Fail { .. }) {
            // One run clears both the minimization and the JDK of blame, if it fails alike.
            let first_plan = self.widen(Mode::Classes);
            let at_best = self.settle(run, Legacy::Only)?.outcome();
            if at_best == verified.outcome() {
                self.plan = first_plan;
                return Ok(verified);
            }
            (self.plan, self.attempts) = (first_plan, verified.attempts - 1);
            verified = self.settle(run, Legacy::AfterThrow)?;
        }
        while let Some(wider) = self.doubt(&verified) {
            let first_plan = self.widen(wider);
            let second = self.settle(run, Legacy::AfterThrow)?;
            let is_decided = !matches!(verified.outcome(), Outcome::Undecided { .. });
            // The messages count too: two assertions of one test throw the same class.
            if is_decided && (verified.tests == second.tests || second.rejected.is_some()) {
                self.plan = first_plan;
                break;
            }
            verified = second;
        }
        Ok(verified)
    }

    /// Goes on in another mode, and gives the plan so far.
    fn widen(&mut self, mode: Mode) -> Plan {
        let wider = Plan { mode, lessons: Default::default(), ..self.plan.clone() };
        std::mem::replace(&mut self.plan, wider)
    }

    /// Compiles and runs in one mode, until no test misses anything.
    fn settle(&mut self, run: &Run, legacy: Legacy) -> Result<Verified<'m>, Error> {
        let mut misses = 0;
        loop {
            let mut verified = self.compile()?;
            let mut missed = Vec::new();
            for entry in &self.plan.entries {
                let name = &entry.name;
                let damage = Damage::new(&self.minimizer.model, &self.plan.lessons);
                let flaw = entry.methods.iter().find_map(|&it| damage.loss(Decl::Member(it)));
                let lost = flaw.map(|it| format!("the test cannot be compiled: {}", it.message));
                let result = match verified.rejected.clone().or(lost) {
                    Some(cause) => TestResult::new(name, Outcome::Undecided { cause }),
                    None => {
                        let trial = self.workspace.run(&verified.minimized, entry, run, legacy)?;
                        missed.extend(self.missed(&verified.minimized, &trial, misses > 0));
                        TestResult {
                            java_options: trial.options.clone(),
                            ..TestResult::new(name, trial.outcome(&verified.minimized))
                        }
                    }
                };
                verified.tests.push(result);
            }
            self.is_short = !missed.is_empty();
            if missed.is_empty() || misses == MAX_MISSES {
                return Ok(verified);
            }
            misses += 1;
            self.plan.roots.extend(missed.into_iter().map(|fact| (fact, Reason::Observed)));
        }
    }

    /// What a run has shown to be needed. Where one stub was reached twice over, more will be.
    fn missed(&self, minimized: &Minimized<'_>, trial: &Trial, takes_classes: bool) -> Vec<Fact> {
        let model = &self.minimizer.model;
        let widen = |method: MemberId| {
            if takes_classes { Decl::Class(method.class) } else { Decl::Member(method) }
        };
        let needed = trial
            .stubbed_methods(minimized)
            .map(widen)
            .chain(trial.removed_classes(minimized).map(Decl::Class));
        needed.flat_map(|decl| Fact::all_of(model, decl)).collect()
    }

    /// Why a failure of this test may not be its own.
    fn excuse(&self, entry: &Entry) -> Option<String> {
        if self.workspace.observer.cancelled() {
            Some("but the check of that was cancelled".into())
        } else if entry.is_decorated(&self.minimizer.model) {
            Some("perhaps because it ran without the set-up that suite() wraps around it".into())
        } else {
            self.silent_loss(entry).map(|loss| format!("perhaps because we {loss}"))
        }
    }

    /// Something that this test may use, and that is gone without a stub in its place.
    fn silent_loss(&self, entry: &Entry) -> Option<String> {
        let mut plan = Plan { mode: Mode::Members, ..self.plan.clone() };
        plan.roots.retain(|root| root.1 == Reason::Observed);
        plan.roots.extend(entry.roots(&self.minimizer.model));
        self.minimizer.carry_out(&plan).tree.silent_losses.into_iter().next()
    }

    /// A wider mode, if the outcome may be our doing.
    fn doubt(&self, verified: &Verified<'_>) -> Option<Mode> {
        let was_cut =
            !self.plan.lessons.statements.is_empty() || !self.plan.lessons.declarations.is_empty();
        let is_doubtful = |test: &TestResult| match test.outcome {
            Outcome::Pass => false,
            // The JDK, a test framework or a child process may reflect where we cannot see it.
            Outcome::Fail { .. } => self.plan.mode < Mode::Classes,
            Outcome::Undecided { .. } => {
                self.is_short || (was_cut && self.plan.mode < Mode::Classes)
            }
        };
        let wider = match self.plan.mode {
            Mode::Coverage | Mode::Members => Mode::Classes,
            Mode::Classes => Mode::Repair,
            Mode::Repair => return None,
        };
        (verified.tests.iter().any(is_doubtful) && !self.workspace.observer.cancelled())
            .then_some(wider)
    }
}
