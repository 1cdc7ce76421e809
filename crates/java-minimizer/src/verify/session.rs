//! From a plan to outcomes that are the tests' own, and not our doing.
//!
//! There are three loops, one within the other.
//!
//! - `compile` makes *attempts*. Each error of `javac` is a lesson for the next one.
//! - `settle` runs the tests in one mode. What they *miss*, a stub that they reach or a class that
//!   they cannot load, becomes a root of the plan, until they miss nothing.
//! - `decide` goes through the [`Stage`]s. A test can depend on removed code without missing it, as
//!   by reflection, so a doubtful result is checked in a wider mode. Modes only widen, so it ends.

use java_model::{Decl, MemberId};
use sbst_traits::{Deadline, Observer, Progress, StopReason};

use super::lookups::Sight;
use super::trial::{Legacy, Trial};
use super::{
    Run, TestOutcome, TestResult, Toolchain, Verified, Workspace, gaps, remedies, unapplied,
};
use crate::build::Build;
use crate::entry::Entry;
use crate::fact::{Fact, Reason};
use crate::minimizer::Plan;
use crate::repair::Damage;
use crate::{Error, Minimized, Minimizer, Mode};

/// How often `javac` may object to one attempt before we give up on it.
const MAX_COMPILATIONS: u32 = 25;
/// After so many runs that missed something, a wider mode is quicker than going on.
const MAX_MISSES: u32 = 4;

/// What is to be done next with the best result so far.
#[derive(Clone, Copy)]
enum Stage {
    /// The only test has failed, and has not run on a JVM like JDK 8. If it fails alike there with
    /// whole classes, that one run clears both the JDK and us: `Done`. Otherwise `Repeat`.
    Shortcut,
    /// The first mode is settled again, now with the run that was put off. Then `Review`.
    Repeat,
    /// `Widen` if an outcome may be our doing, and otherwise `Done`.
    Review,
    /// If the tests end alike in this mode, the narrower result stands: `Done`. Otherwise the wider
    /// one takes its place: `Review`.
    Widen(Mode),
    Done,
}

/// The last attempt in one mode.
struct Settled<'m> {
    plan: Plan,
    verified: Verified<'m>,
    /// Whether its runs still missed code that a wider mode has.
    is_short: bool,
}

pub(crate) struct Session<'m, 'o> {
    workspace: Workspace<'m, 'o>,
    run: &'o Run,
    /// The most that any run could see.
    sight: Sight,
}

impl<'m, 'o> Session<'m, 'o> {
    pub fn new(
        minimizer: &'m Minimizer,
        run: &'o Run,
        toolchain: &'o Toolchain,
        deadline: Deadline<'o>,
    ) -> Self {
        Self {
            workspace: Workspace::new(minimizer, toolchain, deadline),
            run,
            sight: Sight::Nothing,
        }
    }

    pub fn compile_only(self, mut plan: Plan) -> Result<Verified<'m>, Error> {
        let verified = self.compile(&mut plan, 0)?;
        Ok(Verified { stop: self.stop(), ..verified })
    }

    pub fn decide(mut self, mut plan: Plan) -> Result<Verified<'m>, Error> {
        // Code that chooses tests would not tell of one that was removed.
        if plan.mode == Mode::Members && plan.entries.iter().any(|entry| entry.is_open) {
            plan.mode = Mode::Classes;
        }
        // To repeat after the shortcut costs nothing only where runs are remembered.
        let has_shortcut = plan.entries.len() == 1
            && plan.mode < Mode::Classes
            && self.workspace.jdk.version() > 8
            && self.run.workdir.is_none();
        let legacy = if has_shortcut { Legacy::UnlessFailed } else { Legacy::AfterThrow };
        let mut best = self.settle(plan, legacy, 0)?;
        let has_failed = best.verified.outcome().is_failure();
        let mut stage = if has_shortcut && has_failed { Stage::Shortcut } else { Stage::Review };
        loop {
            stage = match stage {
                Stage::Shortcut => {
                    let check = self.widen(&best, Mode::Classes, Legacy::Only)?;
                    let is_alike = check.verified.outcome() == best.verified.outcome();
                    if is_alike && self.sight < Sight::Classes {
                        Stage::Done
                    } else {
                        Stage::Repeat
                    }
                }
                Stage::Repeat => {
                    // Its last attempt is made again, and counts only once.
                    best =
                        self.settle(best.plan, Legacy::AfterThrow, best.verified.attempts - 1)?;
                    Stage::Review
                }
                Stage::Review => self.doubt(&best).map_or(Stage::Done, Stage::Widen),
                Stage::Widen(mode) => {
                    let wider = self.widen(&best, mode, Legacy::AfterThrow)?;
                    if self.confirms(&wider.verified, &best.verified) {
                        Stage::Done
                    } else {
                        best = wider;
                        Stage::Review
                    }
                }
                Stage::Done => return Ok(self.conclude(best)),
            };
        }
    }

    fn stop(&self) -> StopReason {
        self.workspace.deadline.reason().unwrap_or(StopReason::Converged)
    }

    /// Compiles until `javac` has nothing more to teach. `earlier` attempts were made before.
    fn compile(&self, plan: &mut Plan, earlier: u32) -> Result<Verified<'m>, Error> {
        let (workspace, mut attempts) = (&self.workspace, earlier);
        loop {
            workspace.deadline.progress(&Progress {
                done: attempts.into(),
                total: None,
                best: &[],
            });
            attempts += 1;
            let minimized = workspace.minimizer.carry_out(plan);
            let errors = workspace.compile(&minimized, &plan.entries)?;
            let is_last = attempts - earlier == MAX_COMPILATIONS;
            if is_last || !remedies::learn(&minimized, &errors, &mut plan.lessons) {
                let rejected = errors.first().map(|error| error.describe(&minimized));
                let (tests, stop) = (Vec::new(), StopReason::Converged);
                return Ok(Verified { minimized, rejected, tests, attempts, stop });
            }
        }
    }

    /// Compiles and runs in one mode, until no test misses anything.
    fn settle(
        &mut self,
        mut plan: Plan,
        legacy: Legacy,
        mut attempts: u32,
    ) -> Result<Settled<'m>, Error> {
        let mut misses = 0;
        loop {
            let mut verified = self.compile(&mut plan, attempts)?;
            let (minimized, mut missed) = (&verified.minimized, Vec::new());
            for entry in &plan.entries {
                let name = &entry.name;
                let damage = Damage::new(minimized.model(), &plan.lessons);
                let flaw = entry.tests().find_map(|test| damage.loss(Decl::Member(test)));
                let lost =
                    flaw.map(|flaw| format!("the test cannot be compiled: {}", flaw.message));
                let result = match verified.rejected.clone().or(lost) {
                    Some(cause) => TestResult::new(name, TestOutcome::Undecided { cause }),
                    None => {
                        let trial = self.workspace.run(minimized, entry, self.run, legacy)?;
                        missed.extend(self.missed(minimized, &trial, misses > 0));
                        let sight = trial.sight(minimized);
                        self.sight = self.sight.max(sight);
                        let outcome = self.judge(entry, &trial, minimized, sight);
                        TestResult { java_options: trial.options, ..TestResult::new(name, outcome) }
                    }
                };
                verified.tests.push(result);
            }
            if missed.is_empty() || misses == MAX_MISSES {
                return Ok(Settled { plan, verified, is_short: !missed.is_empty() });
            }
            (misses, attempts) = (misses + 1, verified.attempts);
            plan.roots.extend(missed.into_iter().map(|fact| (fact, Reason::Observed)));
        }
    }

    /// Settles the same roots in another mode, where `javac` has other things to teach.
    fn widen(&mut self, from: &Settled, mode: Mode, legacy: Legacy) -> Result<Settled<'m>, Error> {
        let plan = Plan { mode, lessons: Default::default(), ..from.plan.clone() };
        self.settle(plan, legacy, from.verified.attempts)
    }

    /// A wider mode, if an outcome may be our doing.
    fn doubt(&self, Settled { plan, verified, is_short }: &Settled) -> Option<Mode> {
        let was_cut = !plan.lessons.statements.is_empty() || !plan.lessons.declarations.is_empty();
        let lacks_members = plan.mode < Mode::Classes;
        let is_doubtful = |test: &TestResult| match test.outcome {
            _ if self.sight == Sight::Classes => verified.rejected.is_none(),
            TestOutcome::Pass => self.sight == Sight::Members && lacks_members,
            // The JDK, a test framework or a child process may reflect where we cannot see it.
            TestOutcome::Fail { .. } => lacks_members,
            TestOutcome::Undecided { .. } => *is_short || (was_cut && lacks_members),
        };
        let can_go_on = plan.mode < Mode::Repair && !self.workspace.deadline.cancelled();
        let wider =
            if lacks_members && self.sight < Sight::Classes { Mode::Classes } else { Mode::Repair };
        (can_go_on && verified.tests.iter().any(is_doubtful)).then_some(wider)
    }

    /// Whether the narrower result stands beside that of a wider mode.
    fn confirms(&self, wider: &Verified, narrower: &Verified) -> bool {
        let is_decided = !narrower.outcome().is_undecided();
        // The messages count too: two assertions of one test throw the same class.
        let is_alike = narrower.tests == wider.tests;
        is_decided
            && if self.sight == Sight::Classes {
                is_alike && wider.minimized.mode == Mode::Repair
            } else {
                is_alike || wider.rejected.is_some()
            }
    }

    /// Makes each outcome undecided that may not be that of the test's own build.
    fn conclude(&self, Settled { plan, verified, .. }: Settled<'m>) -> Verified<'m> {
        let mut verified = Verified { stop: self.stop(), ..verified };
        for (entry, test) in plan.entries.iter().zip(&mut verified.tests) {
            let is_failure = match test.outcome {
                TestOutcome::Pass => false,
                TestOutcome::Fail { .. } => true,
                TestOutcome::Undecided { .. } => continue,
            };
            let needs_check = is_failure || self.sight > Sight::Nothing;
            let excuse = if needs_check && verified.stop != StopReason::Converged {
                Some("our check of that was cancelled".into())
            } else if plan.entries.len() == 1 && plan.mode == Mode::Members {
                self.excuse(entry, is_failure, &verified.minimized)
            } else {
                self.excuse(entry, is_failure, &self.needed_by(entry, &plan))
            };
            if let Some(excuse) = excuse {
                test.outcome = test.outcome.doubted(&excuse);
            }
        }
        verified
    }

    /// What a run has shown to be needed. Where one stub was reached twice over, more will be.
    fn missed(&self, minimized: &Minimized<'_>, trial: &Trial, takes_classes: bool) -> Vec<Fact> {
        let model = &minimized.minimizer.model;
        let widen = |method: MemberId| {
            if takes_classes { Decl::Class(method.class) } else { Decl::Member(method) }
        };
        let classes = trial.removed_classes(minimized).map(Decl::Class);
        let needed = trial.stubbed_methods(minimized).map(widen).chain(classes);
        needed.flat_map(|decl| Fact::all_of(model, decl)).collect()
    }

    /// The outcome of a run, unless the run itself puts that in doubt.
    fn judge(
        &self,
        entry: &Entry,
        trial: &Trial,
        minimized: &Minimized<'_>,
        sight: Sight,
    ) -> TestOutcome {
        let outcome = trial.outcome(minimized);
        let lost_class = minimized.reach.lost.iter().find(|decl| matches!(decl, Decl::Class(_)));
        if let (Some(&class), Sight::Classes) = (lost_class, sight) {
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
        if outcome.is_failure()
            && let Some(lookup) = trial.vain_lookup(minimized)
        {
            return outcome.doubted(&lookup);
        }
        let jvm = self.workspace.test_jvm(entry);
        if let Some(setting) = unapplied::seen_in_run(&jvm, trial, minimized) {
            return outcome.doubted(&setting);
        }
        if let Some(name) = trial.template(minimized)
            && build().as_ref().is_some_and(Build::filters_resources)
        {
            return outcome.doubted(&format!("the build fills in the resource {name}"));
        }
        outcome
    }

    /// What the code that a test has `needed` may lack, which its own build would have given it.
    fn excuse(&self, entry: &Entry, is_failure: bool, needed: &Minimized<'_>) -> Option<String> {
        let (workspace, model) = (&self.workspace, needed.model());
        let jvm = workspace.test_jvm(entry);
        if let Some(gap) = gaps::other_code(needed) {
            return Some(gap);
        } else if let Some(setting) = unapplied::seen_by_code(&jvm, needed, self.run) {
            return Some(setting);
        } else if !is_failure {
            // Code that names a lost field has become a stub, but a call may land elsewhere.
            let is_code = |decl: &&Decl| match decl {
                Decl::Member(member) => model.member(*member).kind.is_callable(),
                Decl::Class(_) => false,
            };
            let lost = needed.reach.missed_silently.iter().find(is_code)?;
            return Some(format!("we removed {}, which it may use", model.show(*lost)));
        } else if let Some(loss) = needed.tree.silent_losses.first() {
            return Some(format!("we {loss}"));
        }
        let (module, build) = (workspace.module_folder(entry), workspace.build(entry));
        gaps::missing_input(needed, &module, build.as_ref())
    }

    /// The members that one test of a plan may use.
    fn needed_by(&self, entry: &Entry, plan: &Plan) -> Minimized<'m> {
        let (minimizer, mut plan) =
            (self.workspace.minimizer, Plan { mode: Mode::Members, ..plan.clone() });
        plan.roots.retain(|&(_, reason)| reason == Reason::Observed);
        plan.roots.extend(entry.roots(&minimizer.model));
        minimizer.carry_out(&plan)
    }
}
