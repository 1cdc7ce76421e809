use sbst_io::Coverage;
use sbst_traits::{Budget, require};
use serde::{Deserialize, Serialize};

use super::{Signals, Strategy};
use crate::{ChangeKind, Error, History, Result};

/// How the strategies work. Change fields of [`Settings::default`] or [`Settings::paper`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Whose parameters the searches use.
    pub preset: Preset,
    /// The changes that CH averages and that a walk forward scores. With `None` they are raw, except
    /// that the paper's preset takes the significant ones of a history that has them.
    pub changes: Option<ChangeKind>,
    /// What to do with changed code. `None` is [`Awareness::Ranking`] if the changed units are known.
    pub awareness: Option<Awareness>,
    /// How much C, CO and CH count, where a strategy adds them up or picks a point of a front.
    pub weights: [f64; 3],
    /// How much each signal counts in [`Strategy::Forecast`].
    pub signal_weights: Signals,
    /// Whether those weights only start a learning from the history: true.
    pub learn: bool,
    /// The evaluations of a search whose [`Budget`] names none. `None` is 100 times its population.
    pub evaluations: Option<u64>,
}

/// A set of search parameters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Preset {
    /// Multi-objective searches start from points of the true front, and every child is mutated.
    #[default]
    Tuned,
    /// As published: random starts, and one child in `n` is mutated. A walk forward scores the
    /// solution of median effectiveness in each front.
    Paper,
}

/// How an order takes changed code into account.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Awareness {
    /// nca: not at all.
    #[serde(rename = "nca")]
    None,
    /// cac: only changed units count as covered.
    #[serde(rename = "cac")]
    Coverage,
    /// car: the benchmarks that cover a changed unit move to the front, and keep their order.
    #[serde(rename = "car")]
    Ranking,
}

/// What is known of the version whose benchmarks are to be ordered. All of it is optional.
#[derive(Debug, Clone, Default)]
pub struct NextVersion {
    /// Exactly the benchmarks to order. With `None` they are those of the history's latest version
    /// and of the coverage, followed by those that only earlier versions have.
    pub suite: Option<Vec<String>>,
    /// What each benchmark covers. One that is not listed covers nothing.
    pub coverage: Option<Coverage>,
    /// The units that have changed, named as in the coverage.
    pub changed: Option<Vec<String>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            preset: Preset::default(),
            changes: None,
            awareness: None,
            weights: [1.0; 3],
            signal_weights: Signals::WEIGHTS,
            learn: true,
            evaluations: None,
        }
    }
}

impl Settings {
    /// The parameters of Laaber, Yue and Ali's study.
    pub fn paper() -> Self {
        Self { preset: Preset::Paper, ..Self::default() }
    }

    pub(super) fn validate(&self, budget: &Budget) -> Result<()> {
        check_weights("the weighting of C, CO and CH", &self.weights)?;
        check_weights("the weighting of the signals", &self.signal_weights.to_array())?;
        require(budget.target.is_none(), "the budget's target", "set", "left out")?;
        let evaluations = budget.evaluations.or(self.evaluations);
        Ok(require(evaluations != Some(0), "the number of evaluations", 0, "at least 1")?)
    }

    pub(super) fn change_kind(&self, history: &History) -> Result<ChangeKind> {
        match (self.changes, self.preset) {
            (Some(ChangeKind::Raw), _) | (None, Preset::Tuned) => Ok(ChangeKind::Raw),
            _ if history.has_significant_changes() => Ok(ChangeKind::Significant),
            (None, Preset::Paper) => Ok(ChangeKind::Raw),
            (Some(ChangeKind::Significant), _) => Err(Error::Missing {
                what: "a `change` column with values in the history",
                user: "going by significant changes".into(),
            }),
        }
    }

    /// The awareness to use, if `next` has what it and the strategies need.
    pub(super) fn awareness(
        &self,
        next: &NextVersion,
        strategies: &[Strategy],
    ) -> Result<Awareness> {
        let implied = if next.changed.is_some() { Awareness::Ranking } else { Awareness::None };
        let awareness = self.awareness.unwrap_or(implied);
        let blind = strategies.iter().find(|strategy| strategy.needs_coverage());
        let (what, user) = match (blind, &next.coverage, &next.changed) {
            (Some(strategy), None, _) => ("coverage", format!("the strategy `{strategy}`")),
            _ if awareness == Awareness::None => return Ok(awareness),
            (_, None, _) => ("coverage", "change awareness".into()),
            (_, _, None) => ("the changed units", "change awareness".into()),
            _ => return Ok(awareness),
        };
        Err(Error::Missing { what, user })
    }
}

fn check_weights(name: &str, weights: &[f64]) -> Result<()> {
    let total: f64 = weights.iter().sum();
    let holds = total.is_normal() && weights.iter().all(|&weight| weight >= 0.0);
    Ok(require(holds, name, format_args!("{weights:?}"), "finite, not negative and not all 0")?)
}
