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
mod toolchain;
mod trial;
mod workspace;

use std::path::PathBuf;
use std::time::Duration;

use java_model::{Decl, MemberId};
use sbst_traits::{Observer, Progress};

use self::lookups::Sight;
pub use self::outcome::{Outcome, TestResult};
pub(crate) use self::toolchain::Toolchain;
use self::trial::{Legacy, Trial};
use self::workspace::Workspace;
#[cfg(feature = "history")]
pub(crate) use self::{javac::missing_runner, toolchain::stamps, trial::GIT_LOCATIONS};
use crate::build::Build;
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
pub struct Verified<'m> {
    /// The last attempt, which the outcomes are of. Its mode may be wider than was asked for.
    pub minimized: Minimized<'m>,
    /// Why it does not compile, if it does not.
    pub rejected: Option<String>,
    /// One for each test of the request, in order; none after [`Verifier::compile`].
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
        let ((view, plan), toolchain) = (self.minimizer.plan(request)?, self.toolchain()?);
        Session::new(view, plan, &toolchain, self.observer).compile()
    }

    /// Like [`Verifier::compile`], and then runs each test in a JVM of its own.
    ///
    /// Whatever a test misses is kept, and the test is run again. A failure is checked against
    /// whole classes, and so is a pass if the test can see what was removed.
    pub fn verify(&self, request: &Request) -> Result<Verified<'m>, Error> {
        if request.tests.is_empty() {
            return Err(Error::NoTests);
        }
        let ((view, plan), toolchain) = (self.minimizer.plan(request)?, self.toolchain()?);
        view.verify_with(plan, &self.run, &toolchain, self.observer)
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
        mut plan: Plan,
        run: &Run,
        toolchain: &Toolchain,
        observer: &dyn Observer,
    ) -> Result<Verified<'_>, Error> {
        // Code that chooses tests would not tell of one that was removed.
        if plan.mode == Mode::Members && plan.entries.iter().any(|entry| entry.is_open) {
            plan.mode = Mode::Classes;
        }
        let mut session = Session::new(self, plan, toolchain, observer);
        let mut verified = session.decide(run)?;
        for (entry, test) in session.plan.entries.iter().zip(&mut verified.tests) {
            if let Some(excuse) = session.excuse(entry, &test.outcome, &verified.minimized) {
                test.outcome = test.outcome.doubted(&excuse);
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
    /// The most that any run could see.
    sight: Sight,
}

impl<'m, 'o> Session<'m, 'o> {
    fn new(
        minimizer: &'m Minimizer,
        plan: Plan,
        toolchain: &'o Toolchain,
        observer: &'o dyn Observer,
    ) -> Self {
        let workspace = Workspace::new(minimizer, toolchain, observer);
        Self { minimizer, plan, workspace, attempts: 0, is_short: false, sight: Sight::Nothing }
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
            if at_best == verified.outcome() && self.sight < Sight::Classes {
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
            let is_unchecked = second.rejected.is_some() && self.sight < Sight::Classes;
            let is_whole = self.sight < Sight::Classes || wider == Mode::Repair;
            // The messages count too: two assertions of one test throw the same class.
            if is_decided && is_whole && (verified.tests == second.tests || is_unchecked) {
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
                let flaw = entry.tests().find_map(|test| damage.loss(Decl::Member(test)));
                let lost = flaw.map(|it| format!("the test cannot be compiled: {}", it.message));
                let result = match verified.rejected.clone().or(lost) {
                    Some(cause) => TestResult::new(name, Outcome::Undecided { cause }),
                    None => {
                        let trial = self.workspace.run(&verified.minimized, entry, run, legacy)?;
                        missed.extend(self.missed(&verified.minimized, &trial, misses > 0));
                        let sight = trial.sight(&verified.minimized);
                        self.sight = self.sight.max(sight);
                        let outcome = self.judge(entry, &trial, &verified.minimized, sight);
                        TestResult { java_options: trial.options, ..TestResult::new(name, outcome) }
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

    /// The outcome of a run, unless the run itself puts that in doubt.
    fn judge(
        &self,
        entry: &Entry,
        trial: &Trial,
        minimized: &Minimized<'_>,
        sight: Sight,
    ) -> Outcome {
        let outcome = trial.outcome(minimized);
        let lost_class = minimized.reach.lost.iter().find(|decl| matches!(decl, Decl::Class(_)));
        if let Some(&class) = lost_class.filter(|_| sight == Sight::Classes) {
            let name = minimized.model().show(class);
            return outcome.doubted(&format!("it lists classes, and {name} cannot be compiled"));
        }
        let build = || self.workspace.build(entry);
        if let Some(name) = trial.stray_resource(minimized)
            && build().as_ref().is_some_and(Build::has_usual_resources)
        {
            return outcome
                .doubted(&format!("the build does not copy {name} from among the sources"));
        }
        if !matches!(outcome, Outcome::Fail { .. }) {
            return outcome;
        }
        if let Some(lookup) = trial.vain_lookup(minimized) {
            return outcome.doubted(&lookup);
        }
        let filters = || build().as_ref().is_some_and(Build::filters_resources);
        match trial.template(minimized).filter(|_| filters()) {
            Some(name) => outcome.doubted(&format!("the build fills in the resource {name}")),
            None => outcome,
        }
    }

    /// Why the last outcome of a test may not be that of its build.
    fn excuse(&self, entry: &Entry, outcome: &Outcome, last: &Minimized<'_>) -> Option<String> {
        let workspace = &self.workspace;
        let is_failure = matches!(outcome, Outcome::Fail { .. });
        if matches!(outcome, Outcome::Undecided { .. }) {
            return None;
        } else if workspace.observer.cancelled() && (is_failure || self.sight > Sight::Nothing) {
            return Some("our check of that was cancelled".into());
        }
        let is_alone = self.plan.entries.len() == 1 && last.mode == Mode::Members;
        let own = (!is_alone).then(|| self.needed_by(entry));
        let needed = own.as_ref().unwrap_or(last);
        if let Some(gap) = gaps::other_code(needed) {
            return Some(gap);
        } else if !is_failure {
            // Code that names a lost field has become a stub, but a call may land elsewhere.
            let is_code = |decl: &&Decl| matches!(decl, Decl::Member(member) if needed.model().member(*member).kind.is_callable());
            let lost = needed.reach.missed_silently.iter().find(is_code)?;
            return Some(format!("we removed {}, which it may use", needed.model().show(*lost)));
        } else if let Some(loss) = needed.tree.silent_losses.first() {
            return Some(format!("we {loss}"));
        }
        let (module, build) = (workspace.module_folder(entry), workspace.build(entry));
        gaps::missing_input(needed, &module, build.as_ref(), &workspace.test_jvm(entry))
    }

    /// The members that one test may use.
    fn needed_by(&self, entry: &Entry) -> Minimized<'m> {
        let mut plan = Plan { mode: Mode::Members, ..self.plan.clone() };
        plan.roots.retain(|root| root.1 == Reason::Observed);
        plan.roots.extend(entry.roots(&self.minimizer.model));
        self.minimizer.carry_out(&plan)
    }

    /// A wider mode, if the outcome may be our doing.
    fn doubt(&self, verified: &Verified<'_>) -> Option<Mode> {
        let was_cut =
            !self.plan.lessons.statements.is_empty() || !self.plan.lessons.declarations.is_empty();
        let is_doubtful = |test: &TestResult| match test.outcome {
            _ if self.sight == Sight::Classes => verified.rejected.is_none(),
            Outcome::Pass => self.sight == Sight::Members && self.plan.mode < Mode::Classes,
            // The JDK, a test framework or a child process may reflect where we cannot see it.
            Outcome::Fail { .. } => self.plan.mode < Mode::Classes,
            Outcome::Undecided { .. } => {
                self.is_short || (was_cut && self.plan.mode < Mode::Classes)
            }
        };
        let wider = match self.plan.mode {
            Mode::Repair => return None,
            Mode::Coverage | Mode::Members if self.sight < Sight::Classes => Mode::Classes,
            _ => Mode::Repair,
        };
        (verified.tests.iter().any(is_doubtful) && !self.workspace.observer.cancelled())
            .then_some(wider)
    }
}
