//! `sbst java bisect`.

use anyhow::Result;
use java_minimizer::{Bisection, Change, Conclusion, Outcome, Search};
use sbst_report::{Report, Table};

use super::history::{
    ResumeOptions, SetupOptions, TestOptions, clipped, jar_advice, line, short, title,
};
use super::repairs::{add_repairs, by_cause};
use crate::commands::Finding;
use crate::options::ReportOption;
use crate::output::{Output, table};
use crate::progress::Watcher;

const HEADER: [&str; 5] = ["commit", "date", "seconds", "repairs", "outcome"];
/// How many commits a sentence is followed by.
const SHOWN: usize = 20;
const OTHER_END: &str = "If the test uses code that the project did not have then, choose an end that \
                         has it. If a class of a library is missing, add its jar to --classpath.";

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
        let Self { old, new, first_parent, .. } = self;
        let test_from = self.test_from.unwrap_or_else(|| new.clone());
        let search = Search { old, new, test: self.test.test, test_from, first_parent };
        let result = repository.bisect(&search, &setup.observer(&Watcher::new("revisions")))?;
        // The answer has taken long, so a page that cannot be written must not cost it.
        output.print(&result, || to_text(&result))?;
        self.report.write(|| Ok(to_html(&result)))?;
        Ok(if result.conclusion == Conclusion::Found { Finding::Done } else { Finding::Negative })
    }
}

fn to_text(result: &Bisection) -> String {
    let mut lines = vec![table(HEADER, rows(result, 100)), String::new()];
    for (sentence, commits) in findings(result) {
        lines.push(sentence);
        lines.extend(commits.iter().take(SHOWN).map(|commit| format!("  {commit}")));
        lines.extend((commits.len() > SHOWN).then(|| "  … and more; --json lists all".into()));
    }
    lines.join("\n")
}

fn to_html(result: &Bisection) -> String {
    let (mut page, search) = (Report::new("Bisection"), &result.search);
    let ends = [("Old", &search.old), ("New", &search.new), ("Test from", &search.test_from)];
    page.text(&search.test).facts(ends.map(|(name, id)| (name, short(id))));
    for (sentence, commits) in findings(result) {
        [sentence].iter().chain(&commits).for_each(|text| _ = page.text(text));
    }
    page.heading("Revisions tried").table(Table::new(HEADER, rows(result, 1000)));
    for probe in &result.tried {
        add_repairs(&mut page, format!("Repairs at {}", short(probe.id())), &probe.repairs);
    }
    page.to_html()
}

fn rows(result: &Bisection, width: usize) -> impl Iterator<Item = [String; 5]> {
    result.tried.iter().map(move |probe| {
        let date = probe.commit.as_ref().map(|it| it.date.clone()).unwrap_or_default();
        let (seconds, outcome) = (format!("{:.1}", probe.seconds), probe.outcome.to_string());
        [
            short(probe.id()).into(),
            date,
            seconds,
            by_cause(&probe.repairs),
            clipped(&outcome, width),
        ]
    })
}

/// Sentences, each with the commits that it is about.
fn findings(result: &Bisection) -> Vec<(String, Vec<String>)> {
    let probes = |ids: &[String]| ids.iter().filter_map(|id| result.probe(id)).collect::<Vec<_>>();
    let titles =
        || probes(&result.candidates).iter().flat_map(|it| &it.commit).map(title).collect();
    let ends = probes(&[result.search.old.clone(), result.search.new.clone()]);
    let at_ends = || ends.iter().map(|it| format!("{} {}", short(it.id()), it.outcome)).collect();
    let verb = if result.change == Some(Change::Fix) { "passes" } else { "fails" };
    let count = result.candidates.len();
    let conclusion = match result.conclusion {
        Conclusion::Found => (format!("The test first {verb} at"), titles()),
        Conclusion::Hidden => (
            format!(
                "Undecided revisions hide where the test first {verb}. It is one of these {count}:"
            ),
            titles(),
        ),
        Conclusion::BothPass => {
            ("The test passes at both ends, so there is nothing to find.".into(), Vec::new())
        }
        Conclusion::BothFail => {
            let advice = "For a regression, choose an earlier --old; for a fix, a later --new.";
            (format!("The old end already fails, and so does the new one. {advice}"), at_ends())
        }
        Conclusion::UndecidedEnd => {
            let is_undecided = |outcome: &Outcome| matches!(outcome, Outcome::Undecided { .. });
            let end = if ends.first().is_some_and(|it| is_undecided(&it.outcome)) {
                "old"
            } else {
                "new"
            };
            (
                format!("The search cannot start, as the test is undecided at the {end} end."),
                at_ends(),
            )
        }
        Conclusion::Stopped => {
            let left =
                if count > 0 { format!(" with {count} commits left") } else { String::new() };
            (format!("Stopped{left}. The same command resumes."), Vec::new())
        }
    };
    let others: Vec<_> = probes(&result.other_failures).into_iter().map(line).collect();
    let warning = "It fails in another way than at the failing end, perhaps for another bug, at";
    let advice = match result.conclusion {
        Conclusion::UndecidedEnd => jar_advice(ends).or_else(|| Some(OTHER_END.into())),
        Conclusion::Hidden => jar_advice(probes(&result.candidates)),
        _ => None,
    };
    let others = (!others.is_empty()).then(|| (warning.into(), others));
    [conclusion].into_iter().chain(advice.map(|it| (it, Vec::new()))).chain(others).collect()
}
