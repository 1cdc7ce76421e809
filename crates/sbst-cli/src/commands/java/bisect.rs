//! `sbst java bisect`.

use anyhow::Result;
use java_minimizer::{Bisection, Conclusion, Search};

use super::history::{ResumeOptions, SetupOptions, TestOptions};
use crate::commands::Finding;
use crate::options::ReportOption;
use crate::output::{Output, show};
use crate::progress::Watcher;

/// How many commits a sentence is followed by.
const SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 unless the commit is found.")]
pub struct Args {
    /// A revision from before the change
    #[arg(long, value_name = "REV")]
    old: String,
    /// A revision from after it
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    new: String,
    #[command(flatten)]
    test: TestOptions,
    /// The revision that has the test [default: --new]
    #[arg(long, value_name = "REV")]
    test_from: Option<String>,
    /// Count a merged branch as one change, made by its merge
    #[arg(long)]
    first_parent: bool,
    #[command(flatten)]
    resume: ResumeOptions,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    setup: SetupOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        let (repository, setup) = (self.test.repository()?, self.resume.add_to(self.setup.get()?));
        let mut search = Search::new(self.old, &self.new, self.test.test)
            .test_from(self.test_from.unwrap_or(self.new));
        search.first_parent = self.first_parent;
        let result = repository.bisect(&search, &setup.observer(&Watcher::new("revisions")))?;
        // The answer has taken long, so a page that cannot be written must not cost it.
        output.print(&result, || to_text(&result))?;
        self.report.write(|| Ok(result.report().to_html()))?;
        Ok(if result.conclusion == Conclusion::Found { Finding::Done } else { Finding::Negative })
    }
}

fn to_text(result: &Bisection) -> String {
    let mut lines = vec![show(&result.table(100)), String::new()];
    for finding in result.findings() {
        lines.push(finding.sentence);
        lines.extend(finding.commits.iter().take(SHOWN).map(|commit| format!("  {commit}")));
        if finding.commits.len() > SHOWN {
            lines.push("  … and more; --json lists all".into());
        }
    }
    lines.join("\n")
}
