//! The pairwise comparison of techniques that papers print.
//!
//! ```
//! use core_metrics::comparison::{Observations, Settings, Verdict, compare};
//!
//! let mut observations = Observations::default();
//! for (subject, base) in [("parser", 0.3), ("solver", 0.8)] {
//!     for run in 0..10 {
//!         let score = base + f64::from(run) / 100.0;
//!         observations.add("random", subject, score)?;
//!         observations.add("greedy", subject, score + 0.05)?;
//!     }
//! }
//! let comparison = compare(&observations, &Settings::default())?;
//! assert_eq!(comparison.techniques[0].name, "greedy");
//! assert_eq!(comparison.pairs[0].verdict, Verdict::Better);
//! # Ok::<(), core_metrics::Error>(())
//! ```

mod evidence;
#[cfg(feature = "files")]
mod files;
mod observations;
mod settings;
mod tables;

use serde::{Deserialize, Serialize};

use crate::error::{Result, check_count, check_level};
use crate::stats::{Magnitude, adjust, mad, median};
use evidence::Evidence;
#[cfg(feature = "files")]
pub use files::ValueColumns;
pub use observations::Observations;
#[cfg(feature = "files")]
pub use sbst_io::{Grouping, ReadError};
pub use settings::{Settings, Test};
pub use tables::Cells;

/// Which techniques are better than which.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The settings, with the test that [`Test::Auto`] chose.
    pub settings: Settings,
    /// The number of subjects.
    pub subjects: usize,
    /// The test of all techniques at once, where the design has one.
    pub overall: Option<Overall>,
    /// Best first: by wins minus losses, then by mean effect size.
    pub techniques: Vec<Standing>,
    /// Each technique against each later one.
    pub pairs: Vec<Pair>,
    /// What a reader should know before trusting the verdicts.
    pub notes: Vec<String>,
}

/// A test of whether any technique differs from the rest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Overall {
    /// `Kruskal-Wallis` or `Friedman`.
    pub test: String,
    /// The statistic.
    pub statistic: f64,
    /// The p-value.
    pub p: f64,
}

/// How one technique did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub name: String,
    /// The number of its values.
    pub count: usize,
    /// Their median, over all subjects together.
    pub median: f64,
    /// Their median absolute deviation, unscaled.
    pub mad: f64,
    /// The number of techniques that it is better than.
    pub wins: usize,
    /// The number of techniques that it is worse than.
    pub losses: usize,
}

/// One technique against another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pair {
    /// The name of the one.
    pub first: String,
    /// The name of the other.
    pub second: String,
    /// The chance that `first` has the higher value, whether or not higher is better.
    pub a12: f64,
    /// The name for that effect's size.
    pub magnitude: Magnitude,
    /// The two-sided p-value.
    pub p: f64,
    /// The same, corrected for the number of pairs.
    pub p_adjusted: f64,
    /// What `first` is, compared with `second`.
    pub verdict: Verdict,
}

/// The conclusion about a [`Pair`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Significantly better, by an effect that is not negligible.
    Better,
    /// Significantly worse, by an effect that is not negligible.
    Worse,
    /// The difference is significant, but there is no effect to speak of in its direction.
    Negligible,
    /// No significant difference. That does not show that there is none.
    Undecided,
}

/// Compares each of two or more techniques with each other one.
pub fn compare(observations: &Observations, settings: &Settings) -> Result<Comparison> {
    check_level("the significance level", settings.alpha)?;
    let names = observations.techniques();
    check_count("techniques", 2, names.len())?;
    let settings = Settings { test: settings.test.chosen_for(observations), ..*settings };
    let overall = evidence::overall(observations, settings.test)?;
    let evidence = evidence::each_pair(observations, settings.test)?;
    let raw: Vec<f64> = evidence.iter().map(|evidence| evidence.p.two_sided).collect();
    // Dunn's test is made only once the Kruskal-Wallis test has found a difference.
    let is_barred = settings.test == Test::Dunn
        && overall.as_ref().is_some_and(|overall| overall.p >= settings.alpha);

    // Row `a` holds `a` against each other technique, with that one's index.
    let mut against: Vec<Vec<(usize, Pair)>> = vec![Vec::new(); names.len()];
    for (evidence, p_adjusted) in evidence.into_iter().zip(adjust(&raw, settings.adjustment)?) {
        let is_significant = p_adjusted < settings.alpha && !is_barred;
        for side in [evidence, evidence.reversed()] {
            let pair = Pair {
                first: names[side.first].clone(),
                second: names[side.second].clone(),
                a12: side.a12,
                magnitude: Magnitude::of(side.a12),
                p: side.p.two_sided,
                p_adjusted,
                verdict: if is_significant {
                    verdict(&side, &settings)
                } else {
                    Verdict::Undecided
                },
            };
            against[side.first].push((side.second, pair));
        }
    }

    let order = best_first(&against, &settings);
    let mut techniques = Vec::new();
    let mut pairs = Vec::new();
    for (place, &technique) in order.iter().enumerate() {
        let (values, row) = (observations.pooled(technique), &against[technique]);
        techniques.push(Standing {
            name: names[technique].clone(),
            count: values.len(),
            median: median(&values)?,
            mad: mad(&values)?,
            wins: count(row, Verdict::Better),
            losses: count(row, Verdict::Worse),
        });
        let pair_with = |&later: &usize| row.iter().find(|entry| entry.0 == later);
        pairs.extend(order[place + 1..].iter().filter_map(pair_with).map(|entry| entry.1.clone()));
    }
    let mut notes = notes(observations, &settings, &pairs);
    notes.extend(rare_techniques(&techniques));
    let subjects = observations.subjects().len();
    Ok(Comparison { settings, subjects, overall, techniques, pairs, notes })
}

/// The verdict on a significant difference.
fn verdict(evidence: &Evidence, settings: &Settings) -> Verdict {
    let is_higher = evidence.p.greater < evidence.p.less;
    if Magnitude::of(evidence.a12) == Magnitude::Negligible || is_higher != (evidence.a12 > 0.5) {
        Verdict::Negligible
    } else if is_higher == settings.lower_is_better {
        Verdict::Worse
    } else {
        Verdict::Better
    }
}

fn count(row: &[(usize, Pair)], verdict: Verdict) -> usize {
    row.iter().filter(|entry| entry.1.verdict == verdict).count()
}

fn best_first(against: &[Vec<(usize, Pair)>], settings: &Settings) -> Vec<usize> {
    let sign = if settings.lower_is_better { -1.0 } else { 1.0 };
    let merit = |row: &Vec<(usize, Pair)>| {
        let balance = count(row, Verdict::Better) as i64 - count(row, Verdict::Worse) as i64;
        (balance, sign * row.iter().map(|entry| entry.1.a12).sum::<f64>())
    };
    let merits: Vec<(i64, f64)> = against.iter().map(merit).collect();
    let mut order: Vec<usize> = (0..against.len()).collect();
    order.sort_by(|&a, &b| merits[b].0.cmp(&merits[a].0).then(merits[b].1.total_cmp(&merits[a].1)));
    order
}

fn notes(observations: &Observations, settings: &Settings, pairs: &[Pair]) -> Vec<String> {
    let mut notes = Vec::new();
    if let gaps @ 1.. = observations.incomplete_subjects() {
        let handling = match settings.test {
            Test::Dunn => "Dunn's test pools the subjects regardless, which can mislead",
            _ => "Each pair is compared on the subjects that both have",
        };
        notes.push(format!("Some technique has no value for {gaps} of the subjects. {handling}."));
    }
    let is_starved = |pair: &Pair| pair.verdict == Verdict::Undecided && pair.a12.fract() == 0.0;
    if pairs.iter().any(is_starved) {
        let advice = "A pair is undecided although one side always wins: the test needs more data.";
        notes.push(advice.into());
    }
    notes
}

/// A misspelt name shows as a technique with far fewer values than the others.
fn rare_techniques(techniques: &[Standing]) -> impl Iterator<Item = String> {
    let most = techniques.iter().map(|standing| standing.count).max().unwrap_or(0);
    techniques.iter().filter(move |standing| 4 * standing.count <= most).map(move |rare| {
        format!(
            "`{}` has far fewer values than another ({} against {most}). Is it misspelt?",
            rare.name, rare.count
        )
    })
}
