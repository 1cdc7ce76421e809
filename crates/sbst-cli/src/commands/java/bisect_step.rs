//! `sbst java bisect-step`.

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, bail, ensure};
use java_minimizer::{Probe, Repair, StopReason, TestOutcome};

use super::history::{SetupOptions, TestOptions};
use crate::commands::Finding;
use crate::output::{Output, note, show};
use crate::progress::Watcher;

/// The name of the command.
pub const NAME: &str = "bisect-step";

/// The status after an error. `git bisect run` would take 2, like any from 1 to 127, for "bad", so
/// a step gives one that stops it. The words are looked at, as the error may be in parsing them.
pub fn error_status() -> u8 {
    let mut words = std::env::args_os().skip(1).filter(|word| word != "--json");
    let is_step = ["java", NAME].iter().all(|name| words.next().is_some_and(|word| word == *name));
    if is_step { 128 } else { 2 }
}

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 0 for a pass, 1 for a failure, 125 if the test is undecided, \
                        and 128 after an error, which ends `git bisect run`."
)]
pub struct Args {
    #[command(flatten)]
    test: TestOptions,
    /// The revision that has the test [default: each revision's own test]
    #[arg(long, value_name = "REV")]
    test_from: Option<String>,
    /// The revision to test [default: the one that git bisect has chosen, or HEAD]
    #[arg(long, value_name = "REV")]
    revision: Option<String>,
    /// Search for a fix: a failure gives 0 ("old"), and a pass gives 1 ("new")
    #[arg(long)]
    fix: bool,
    /// Skip a revision whose failure is not of this class, such as java.lang.AssertionError
    #[arg(long, value_name = "CLASS")]
    exception: Option<String>,
    #[command(flatten)]
    setup: SetupOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        // The status of a panic, 101, would mark the revision as bad.
        panic::catch_unwind(AssertUnwindSafe(|| self.judge(output)))
            .unwrap_or_else(|_| bail!("the step has crashed, so the revision was not judged"))
    }

    fn judge(self, output: Output) -> Result<Finding> {
        let (repository, from) = (self.test.repository()?, self.test_from.as_deref());
        let moves =
            from.is_some_and(|from| matches!(from.split(['~', '^']).next(), Some("HEAD" | "@")));
        ensure!(
            !moves || self.revision.is_some(),
            "HEAD moves during a bisection; give --test-from a branch or a commit id"
        );
        let revision = match self.revision {
            Some(revision) => revision,
            None => repository.commit_under_test()?.id,
        };
        let setup = self.setup.get()?;
        let probe = repository.probe(
            &revision,
            &self.test.test,
            from,
            &setup.observer(&Watcher::new("revisions")),
        )?;
        ensure!(probe.stop == StopReason::Converged, "stopped before there was an outcome");
        output.print(&probe, || match probe.repairs[..] {
            [] => probe.to_string(),
            _ => format!("{}\n\n{probe}", show(&Repair::table(&probe.repairs))),
        })?;
        if let Some(advice) = Probe::jar_advice([&probe]) {
            note(advice);
        }
        let is_other = |thrown: &str| {
            let simple = thrown.rsplit('.').next();
            self.exception.as_deref().is_some_and(|class| class != thrown && Some(class) != simple)
        };
        Ok(match &probe.outcome {
            TestOutcome::Undecided { .. } => Finding::Untestable,
            TestOutcome::Fail { exception, .. } if is_other(exception) => Finding::Untestable,
            outcome if (*outcome == TestOutcome::Pass) == self.fix => Finding::Negative,
            _ => Finding::Done,
        })
    }
}
