//! `sbst java minimize`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use java_minimizer::{
    Budget, Chain, Covered, Minimizer, Mode, Overview, Repair, Request, TestOutcome, Verifier,
};
use sbst_io::Coverage;

use super::options::{ProjectOptions, RunOptions};
use crate::commands::Finding;
use crate::options::{ReportOption, ThreadsOption, TimeOption};
use crate::output::{Output, show};
use crate::progress::Watcher;

/// How many repairs and diagnostics the text lists.
const SHOWN: usize = 15;

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModeName {
    /// The members that the tests can reach
    Members,
    /// Every member of each class that the tests can reach
    Classes,
    /// All that javac accepts; needs no test
    Repair,
    /// The methods that ran according to --coverage
    Coverage,
}

#[derive(clap::Args)]
#[command(after_help = "With --verify, the exit status is 1 unless all tests pass.")]
pub struct Args {
    /// Tests or main methods, as pkg.Class::method, or pkg.Class for all of a class
    #[arg(long, value_name = "NAME", num_args = 1..)]
    test: Vec<String>,
    /// The folder for the result: new, empty, or as an earlier run left it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Compile the result and run the tests, keeping more until nothing is missed
    #[arg(long)]
    verify: bool,
    /// How much to keep
    #[arg(long, value_enum, default_value = "members")]
    mode: ModeName,
    /// Further classes or members to keep
    #[arg(long, value_name = "NAME", num_args = 1..)]
    keep: Vec<String>,
    /// Print the chain that keeps a class or a member
    #[arg(long, value_name = "NAME", num_args = 1..)]
    why: Vec<String>,
    /// JaCoCo's XML report of the same tests, for precision and recall
    #[arg(long, value_name = "FILE.xml", required_if_eq("mode", "coverage"))]
    coverage: Option<PathBuf>,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    project: ProjectOptions,
    #[command(flatten)]
    run: RunOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        self.threads.apply()?;
        let mode = match self.mode {
            ModeName::Members => Mode::Members,
            ModeName::Classes => Mode::Classes,
            ModeName::Repair => Mode::Repair,
            ModeName::Coverage => Mode::Coverage,
        };
        let covered = self.coverage.as_deref().map(read_coverage).transpose()?;
        let mut request = Request::new(self.test).keep(self.keep).mode(mode);
        request.covered = covered.clone().unwrap_or_default();
        let minimizer = Minimizer::new(self.project.get()?)?;
        minimizer.check_output(&self.out)?;
        self.why.iter().try_for_each(|name| minimizer.check_name(name))?;

        let (mut overview, minimized) = if self.verify || mode == Mode::Repair {
            let (watcher, budget) =
                (Watcher::new("attempts"), self.time.limit(Budget::unlimited()));
            let verifier =
                Verifier::new(&minimizer).running(self.run.get()).budget(budget).observer(&watcher);
            let verified =
                if self.verify { verifier.verify(&request) } else { verifier.compile(&request) }?;
            if let (Some(cause), false) = (&verified.rejected, self.verify) {
                bail!("cannot repair the project: {cause}");
            }
            (verified.overview(), verified.minimized)
        } else {
            let minimized = minimizer.minimize(&request)?;
            (minimized.overview(), minimized)
        };
        minimized.write(&self.out)?;

        overview.out = Some(self.out);
        overview.accuracy = covered.map(|covered| minimized.accuracy(&covered)).transpose()?;
        for name in self.why {
            overview.why.push(Chain { chain: minimized.why(&name)?, name });
        }
        self.report.write(|| Ok(overview.report().to_html()))?;
        output.print(&overview, || to_text(&overview))?;
        let passes = matches!(overview.outcome, None | Some(TestOutcome::Pass));
        Ok(if passes { Finding::Done } else { Finding::Negative })
    }
}

fn read_coverage(path: &Path) -> Result<Covered> {
    Ok(Coverage::read(path)?.units().iter().collect())
}

fn to_text(overview: &Overview) -> String {
    let more = |count: usize| {
        (count > SHOWN).then(|| format!("… and {} more; --json lists all", count - SHOWN))
    };
    let (repairs, diagnostics) = (&overview.summary.repairs, &overview.summary.diagnostics);
    let mut lines = vec![overview.to_string()];
    if !repairs.is_empty() {
        lines.push(format!("\n{}", show(&Repair::table(&repairs[..repairs.len().min(SHOWN)]))));
        lines.extend(more(repairs.len()));
    }
    lines.extend(diagnostics.iter().take(SHOWN).map(|note| format!("warning: {note}")));
    lines.extend(more(diagnostics.len()));
    for why in &overview.why {
        lines.push(format!("\n{why}"));
        lines.extend((!why.chain.is_empty()).then(|| show(&why.table())));
    }
    lines.extend((!overview.tests.is_empty()).then(String::new));
    lines.extend(overview.tests.iter().map(ToString::to_string));
    lines.join("\n")
}
