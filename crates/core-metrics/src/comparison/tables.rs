//! A comparison in words and cells, for any table format to print.

use std::collections::HashMap;
use std::fmt;

use super::{Comparison, Observations, Pair, Standing, Test, Verdict};
use crate::stats::{Adjustment, mad, median};

/// A table as text.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cells {
    /// What the table shows, in a sentence or two.
    pub caption: String,
    /// The names of the columns.
    pub header: Vec<String>,
    /// The rows.
    pub rows: Vec<Vec<String>>,
}

impl Comparison {
    /// The tests that were made, in words that a paper can quote.
    pub fn method(&self) -> String {
        let (settings, subjects) = (&self.settings, self.subjects);
        let test = match settings.test {
            Test::Dunn => "Dunn's test on all values pooled".into(),
            Test::Wilcoxon => {
                format!("Wilcoxon signed-rank test on the subjects' medians (n = {subjects})")
            }
            _ if subjects == 1 => "Mann-Whitney U test".into(),
            _ => format!("Mann-Whitney U test within each of {subjects} subjects (van Elteren)"),
        };
        let correction = match settings.adjustment {
            Adjustment::None => "no correction".into(),
            adjustment => format!("{adjustment} correction"),
        };
        let better = if settings.lower_is_better { "Lower" } else { "Higher" };
        let overall = self.overall.iter().map(|overall| {
            format!(" {} test of all techniques: p-value {}.", overall.test, p_value(overall.p))
        });
        let (alpha, overall) = (settings.alpha, overall.collect::<String>());
        format!("{test}, two-sided, {correction}, alpha {alpha}. {better} is better.{overall}")
    }

    /// A row for each technique, best first.
    pub fn standings_table(&self) -> Cells {
        let row = |standing: &Standing| {
            let Standing { name, count, median, mad, wins, losses } = standing;
            let [median, mad] = to_same_digit(*median, *mad);
            vec![name.clone(), count.to_string(), median, mad, wins.to_string(), losses.to_string()]
        };
        Cells {
            caption: "Techniques, best first.".into(),
            header: ["technique", "values", "median", "MAD", "wins", "losses"]
                .map(Into::into)
                .into(),
            rows: self.techniques.iter().map(row).collect(),
        }
    }

    /// A row for each pair.
    pub fn pairs_table(&self) -> Cells {
        let row = |pair: &Pair| {
            let (a12, effect) = (format!("{:.3}", pair.a12), pair.magnitude.to_string());
            let (p, adjusted) = (p_value(pair.p), p_value(pair.p_adjusted));
            let (first, second) = (pair.first.clone(), pair.second.clone());
            vec![first, second, a12, effect, p, adjusted, pair.verdict.to_string()]
        };
        let header = ["first", "second", "A12", "effect", "p", "adjusted p", "verdict"];
        Cells {
            caption: "Pairs. A12 is the chance that the first has the higher value.".into(),
            header: header.map(Into::into).into(),
            rows: self.pairs.iter().map(row).collect(),
        }
    }

    /// The pairs as a triangle, which stays small with many techniques.
    pub fn matrix_table(&self) -> Cells {
        let count = self.techniques.len();
        let mut pairs = self.pairs.iter();
        let cell = |pair: &Pair| match pair.verdict {
            Verdict::Better => format!("{:.2} +", pair.a12),
            Verdict::Worse => format!("{:.2} -", pair.a12),
            Verdict::Negligible | Verdict::Undecided => format!("{:.2} =", pair.a12),
        };
        let row = |(place, standing): (usize, &Standing)| {
            let mut row = vec![String::new(); place + 1];
            row[0] = format!("({}) {}", place + 1, standing.name);
            row.extend(pairs.by_ref().take(count - place - 1).map(cell));
            row
        };
        let numbers = (2..=count).map(|number| format!("({number})"));
        Cells {
            caption: "A12 of each row against each column: + better, - worse, = neither.".into(),
            header: ["technique".into()].into_iter().chain(numbers).collect(),
            rows: self.techniques.iter().enumerate().map(row).collect(),
        }
    }

    /// A row for each subject of `observations`, with the median and MAD of each technique.
    pub fn subjects_table(&self, observations: &Observations) -> Cells {
        let indices: HashMap<&String, usize> = observations.techniques().iter().zip(0..).collect();
        let names = self.techniques.iter().map(|standing| &standing.name);
        let cell = |name: &String, subject: usize| {
            let values = observations.values(*indices.get(name)?, subject);
            let [median, mad] = to_same_digit(median(values).ok()?, mad(values).ok()?);
            Some(if values.len() == 1 { median } else { format!("{median} ± {mad}") })
        };
        let row = |(subject, name): (usize, &String)| {
            let cells = names.clone().map(|name| cell(name, subject).unwrap_or_default());
            [name.clone()].into_iter().chain(cells).collect()
        };
        Cells {
            caption: "Median ± MAD on each subject.".into(),
            header: ["subject".into()].into_iter().chain(names.clone().cloned()).collect(),
            rows: observations.subjects().iter().enumerate().map(row).collect(),
        }
    }
}

/// The method, and a line for each technique and each pair. `sbst-report` lays out the tables.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.method())?;
        for Standing { name, median, mad, .. } in &self.techniques {
            let [median, mad] = to_same_digit(*median, *mad);
            write!(f, "\n{name}: {median} ± {mad}")?;
        }
        for Pair { first, second, verdict, a12, p_adjusted, .. } in &self.pairs {
            let p = p_value(*p_adjusted);
            write!(f, "\n{first} against {second}: {verdict} (A12 {a12:.3}, adjusted p {p})")?;
        }
        Ok(())
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::Negligible => "negligible",
            Self::Undecided => "undecided",
        })
    }
}

fn p_value(p: f64) -> String {
    match p {
        1e-3.. => format!("{p:.4}"),
        1e-300.. => format!("{p:.1e}"),
        _ => "<1e-300".into(),
    }
}

/// A median and its deviation, rounded at the fourth significant digit of the larger.
fn to_same_digit(median: f64, mad: f64) -> [String; 2] {
    let size = median.abs().max(mad);
    [median + 0.0, mad].map(|value| match size {
        0.0 => "0".into(),
        1e-4..1e9 => format!("{value:.0$}", (3.0 - size.log10().floor()).max(0.0) as usize),
        _ => format!("{value:.3e}"),
    })
}
