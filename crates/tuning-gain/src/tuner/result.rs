use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use sbst_traits::{StopReason, figure};
use serde::{Deserialize, Serialize};

use super::checks;
use super::ledger::Ledger;
use crate::policy::Choice;
use crate::runs::Cell;
use crate::{Runs, Values};

/// What a study has found. It serializes without its runs, so only its parts can be read back.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tuned {
    /// The finished trials, those of earlier runs of the study and the failures included.
    pub trials: usize,
    /// Their cost, in trials at the default run length.
    pub spent: f64,
    /// The trials that gave no score.
    pub failures: usize,
    /// The subject of the first of them, and its cause.
    pub first_failure: Option<(String, String)>,
    /// Why it ended.
    pub stop: StopReason,
    /// The choice for each subject, by its name.
    pub configurations: IndexMap<String, Values>,
    /// What the choices gain, if any was checked.
    pub held_out: Option<HeldOut>,
    /// What happened to each subject.
    pub subjects: Vec<SubjectResult>,
    /// The runs that made the choices, such as for another study's warm start.
    #[serde(skip)]
    pub runs: Runs,
}

/// The gain over the defaults, measured on seeds that had no part in choosing. A failure counts
/// as 0, or as twice the subject's lowest score if that is negative.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeldOut {
    /// The sum over the subjects that were checked.
    pub gain: f64,
    /// Its standard error.
    pub error: f64,
    /// How many were checked. A small budget checks only the largest of those that changed.
    pub subjects: usize,
}

/// One subject in a study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SubjectResult {
    /// Its name.
    pub subject: String,
    /// Its trials.
    pub trials: usize,
    /// The values in which its choice differs from the default.
    pub changes: Values,
    /// Why that is its choice.
    pub reason: String,
    /// The baseline: the mean score of the default, failures included, if that was run.
    pub default_score: Option<f64>,
    /// Its part of [`HeldOut::gain`].
    pub held_out_gain: Option<f64>,
    /// The highest score of any one trial. It is partly luck, and no measure of the choice.
    pub best_score: Option<f64>,
    /// The tests that got that score.
    pub best_suite: Option<PathBuf>,
}

impl Tuned {
    pub(super) fn new(ledger: Ledger, choices: Vec<Choice>, stop: StopReason) -> Self {
        let (space, names) = (ledger.tuning.space(), ledger.tuning.subjects().names());
        let defaults = space.values(space.default_configuration());
        let (mut configurations, mut subjects, mut gains) =
            (IndexMap::new(), Vec::new(), Vec::new());
        for (subject, Choice { configuration, mut reason }) in choices.into_iter().enumerate() {
            let failure =
                ledger.tuning.failure_worth(subject).min(ledger.checks.failure_worth(subject));
            let (values, gain) = (
                space.values(&configuration),
                checks::gain(&ledger.checks, subject, &configuration, failure),
            );
            let cells = [&ledger.tuning, &ledger.checks].map(|runs| runs.cells(subject));
            let of_default =
                cells.iter().filter_map(|cells| cells.get(space.default_configuration()));
            let of_default: Vec<_> = of_default.flat_map(|cell| cell.worths(failure)).collect();
            let of_choice = cells.iter().filter_map(|cells| cells.get(&configuration));
            if let failures @ 1.. = of_choice.clone().map(Cell::failures).sum::<usize>() {
                let trials: usize = of_choice.map(Cell::trials).sum();
                reason += &format!("; it failed in {failures} of {trials} runs");
            }
            subjects.push(SubjectResult {
                subject: names[subject].clone(),
                trials: cells.iter().flat_map(|cells| cells.values()).map(Cell::trials).sum(),
                changes: values
                    .clone()
                    .into_iter()
                    .filter(|(name, value)| defaults[name] != *value)
                    .collect(),
                reason,
                default_score: ledger.best[subject]
                    .and(core_metrics::stats::mean(&of_default).ok()),
                held_out_gain: gain.map(|(gain, _)| gain),
                best_score: ledger.best[subject].and_then(|id| ledger.score(id)),
                best_suite: ledger.best[subject].and_then(|id| ledger.suite(id).cloned()),
            });
            configurations.insert(names[subject].clone(), values);
            gains.extend(gain);
        }
        let first_failure = ledger
            .failures()
            .next()
            .map(|(entry, cause)| (names[entry.request.subject].clone(), cause.to_owned()));
        Self {
            trials: subjects.iter().map(|subject| subject.trials).sum(),
            spent: ledger.spent,
            failures: ledger.failures().count(),
            first_failure,
            stop,
            configurations,
            held_out: (!gains.is_empty()).then(|| HeldOut {
                gain: gains.iter().map(|(gain, _)| gain).sum(),
                error: gains.iter().map(|(_, variance)| variance).sum::<f64>().sqrt(),
                subjects: gains.len(),
            }),
            subjects,
            runs: ledger.tuning,
        }
    }
}

/// What the study cost, and what it gained.
impl fmt::Display for Tuned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} trials", self.trials)?;
        if self.spent > self.trials as f64 {
            write!(f, " at the cost of {}", figure(self.spent))?;
        }
        let changed = self.subjects.iter().filter(|subject| !subject.changes.is_empty()).count();
        let (stop, all) = (self.stop, self.subjects.len());
        write!(f, ", until {stop}. {changed} of {all} subjects leave their default.")?;
        match self.held_out {
            Some(HeldOut { gain, error, subjects }) => write!(
                f,
                " On fresh seeds, the {subjects} that were checked gain {} ± {} together.",
                figure(gain),
                figure(error)
            ),
            None if changed > 0 => f.write_str(" None was checked on fresh seeds."),
            None => Ok(()),
        }
    }
}
