//! Short comments for a pull request or a job summary.

use sbst_report::{printable, rounded};

use super::changes::{ChangeList, is_too_wide, label, since, since_text};
use crate::detection::{Change, Verdict};

/// A comment lists this many rows, or problems, and counts the rest.
const MOST_ROWS: usize = 20;

impl ChangeList<'_> {
    /// The counts, the benchmarks that are slower, suspect or faster, and these `problems`.
    pub fn to_markdown(&self, problems: &[String]) -> String {
        let shown =
            self.0.iter().filter(|change| change.verdict <= Verdict::Faster || change.suspect);
        let row = |change: &&Change| {
            let Change { benchmark, ratio, interval, old, new, unit, .. } = change;
            let range = interval.filter(|&range| !is_too_wide(range) && range.0 < range.1);
            let range = range.map(|(low, high)| [low, high].map(Some).map(percent).join(" to "));
            let cost = percent(*ratio) + &range.map(|it| format!(" ({it})")).unwrap_or_default();
            [code(benchmark), label(change), cost, values(*old, *new, unit)]
        };
        let table = table(["Benchmark", "Verdict", "Cost", "Value"], shown.map(row).collect());
        let mut text = format!("**Benchmarks: {}**{table}", self.counts());
        // These reasons are our own words, so they need not be code.
        let reasons = self.alarm_reasons().into_iter().map(|((label, since, why), count)| {
            format!("{count} {label}{}: {why}", since_text(since, span))
        });
        text += &list("Why", reasons.collect());
        let debt = |(change, ratio): (&Change, _)| {
            let since = since_text(since(change), span);
            format!("{} {}{since}", span(&change.benchmark), percent(ratio))
        };
        text += &list("Slower than accepted", self.unaccepted().map(debt).collect());
        let unknown = self.unknown_reasons().into_iter();
        text += &list(
            "Unknown",
            unknown.map(|(why, count)| format!("{count}: {}", span(why))).collect(),
        );
        text + &list("Problems", problems.iter().map(|problem| span(problem)).collect())
    }
}

/// Text that stays text. Only in code does GitHub leave mentions, links and emoji alone.
fn span(text: &str) -> String {
    let text = printable(text);
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{space}{text}{space}{fence}")
}

/// The same in a table's cell.
pub(super) fn code(text: &str) -> String {
    span(text).replace('|', "\\|")
}

pub(super) fn percent(ratio: Option<f64>) -> String {
    match ratio {
        Some(ratio) if ratio >= 3.0 => format!("×{}", rounded(ratio)),
        Some(ratio) => format!("{:+.1}%", 100.0 * (ratio - 1.0)),
        None => "from or to 0".into(),
    }
}

pub(super) fn values(old: Option<f64>, new: Option<f64>, unit: &str) -> String {
    let numbers: Vec<_> = old.into_iter().chain(new).map(rounded).collect();
    let numbers = numbers.join(" → ");
    if unit.is_empty() { numbers } else { format!("{numbers} {}", code(unit)) }
}

/// Nothing without rows. The cells are Markdown already.
pub(super) fn table<const N: usize>(header: [&str; N], rows: Vec<[String; N]>) -> String {
    let head = format!("| {} |\n{}|", header.join(" | "), "|---".repeat(N));
    block(&head, rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect())
}

fn list(title: &str, items: Vec<String>) -> String {
    block(&format!("{title}:"), items.iter().map(|item| format!("- {item}")).collect())
}

fn block(head: &str, lines: Vec<String>) -> String {
    match lines.len() {
        0 => String::new(),
        1..=MOST_ROWS => format!("\n\n{head}\n{}", lines.join("\n")),
        all => format!(
            "\n\n{head}\n{}\n\nAnd {} more.",
            lines[..MOST_ROWS].join("\n"),
            all - MOST_ROWS
        ),
    }
}
