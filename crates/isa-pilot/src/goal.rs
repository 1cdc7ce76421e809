//! Which technique is good, and which is best, on each instance.

use itertools::Itertools;
use ndarray::{Array2, ArrayView1};
use rand::seq::IndexedRandom;
use sbst_traits::Seed;
use serde::{Deserialize, Serialize};

use crate::Columns;
use crate::error::{Result, SettingError, require, require_share};
use crate::matrix::{check, mean};

/// What counts as good performance.
///
/// ```
/// # use isa_pilot::Goal;
/// let coverage = Goal::maximize().within(0.03);
/// let error_rate = Goal::minimize().reaching(0.2);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
#[non_exhaustive]
pub struct Goal {
    /// Whether higher results are better.
    pub maximize: bool,
    /// Whether `epsilon` is a result to reach, and not a share of the instance's best.
    pub absolute: bool,
    /// The limit of good results.
    pub epsilon: f64,
    /// The share by which a result may miss the limit. With 0, as in the toolkits, rounding makes
    /// 0.95 more than 5% below 1.
    pub tolerance: f64,
    /// An instance is easy if more than this share of the techniques are good on it.
    pub beta: f64,
    /// Who is best among equals.
    pub ties: Ties,
}

/// Who is best among techniques with the same result. Neither rule depends on the columns' order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ties {
    /// The one with the best mean over all instances, and then the first by name.
    #[default]
    BestMean,
    /// One drawn at random, as in the toolkits.
    Random,
}

/// How the techniques did, by a [`Goal`]. Techniques are numbered as their columns are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcomes {
    /// What is projected: each result's gap to the instance's best, as a share of that best, or
    /// under an absolute goal the result itself.
    pub scores: Array2<f64>,
    /// Whether each technique is good on each instance.
    pub good: Array2<bool>,
    /// The best technique of each instance.
    pub best: Vec<usize>,
    /// Whether each instance has several best techniques.
    pub tied: Vec<bool>,
    /// Whether each instance is easy.
    pub easy: Vec<bool>,
    /// The techniques from the best mean to the worst, and then by name.
    pub ranking: Vec<usize>,
}

impl Goal {
    /// Higher is better, and good is within 5% of the best.
    pub fn maximize() -> Self {
        Self { maximize: true, ..Self::minimize() }
    }

    /// Lower is better, and good is within 5% of the best.
    pub fn minimize() -> Self {
        Self {
            maximize: false,
            absolute: false,
            epsilon: 0.05,
            tolerance: 1e-14,
            beta: 0.55,
            ties: Ties::default(),
        }
    }

    /// Good is within this share of the instance's best. If that is 0, only 0 is good.
    pub fn within(self, share: f64) -> Self {
        Self { absolute: false, epsilon: share, ..self }
    }

    /// Good is this result or a better one.
    pub fn reaching(self, result: f64) -> Self {
        Self { absolute: true, epsilon: result, ..self }
    }

    /// Judges results that have no gaps. Only [`Ties::Random`] uses the seed.
    pub fn judge(&self, performance: &Columns, seed: Seed) -> Result<Outcomes> {
        self.check()?;
        let (results, ranking) = (performance.values(), self.ranking(performance)?);
        let (mut scores, mut best, mut tied) = (results.to_owned(), Vec::new(), Vec::new());
        let mut rng = seed.rng();
        for mut row in scores.rows_mut() {
            let winners = ranking
                .iter()
                .copied()
                .max_set_by(|&a, &b| self.merit(row[a]).total_cmp(&self.merit(row[b])));
            let drawn = (self.ties == Ties::Random).then(|| winners.choose(&mut rng)).flatten();
            best.push(*drawn.unwrap_or(&winners[0]));
            tied.push(winners.len() > 1);
            if !self.absolute {
                let top = row[winners[0]];
                let gap = |result: f64| {
                    if top == 0.0 { result / f64::EPSILON } else { 1.0 - result / top }
                };
                row.mapv_inplace(|result| gap(result).abs().min(1e120));
            }
        }
        let good = scores.mapv(|score| match self.absolute {
            true => self.merit(self.epsilon - score) <= self.tolerance * self.epsilon.abs(),
            false => score <= self.epsilon + self.tolerance,
        });
        let needed = self.beta * ranking.len() as f64;
        let is_easy =
            |row: ArrayView1<'_, bool>| row.iter().filter(|&&is| is).count() as f64 > needed;
        let easy = good.rows().into_iter().map(is_easy).collect();
        Ok(Outcomes { scores, good, best, tied, easy, ranking })
    }

    /// The techniques from the best mean to the worst, and then by name.
    pub(crate) fn ranking(&self, performance: &Columns) -> Result<Vec<usize>> {
        let (results, names) = (performance.values(), performance.names());
        check("the performance", results, results.nrows())?;
        let merit = |column: ArrayView1<'_, f64>| self.merit(mean(column.iter().copied()));
        let merits: Vec<f64> = results.columns().into_iter().map(merit).collect();
        let order =
            |&a: &usize, &b: &usize| merits[b].total_cmp(&merits[a]).then(names[a].cmp(&names[b]));
        Ok((0..names.len()).sorted_by(order).collect())
    }

    /// A result, turned so that higher is better.
    pub(crate) fn merit(&self, result: f64) -> f64 {
        // Adding 0 makes the two zeros one.
        0.0 + if self.maximize { result } else { -result }
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        let holds = self.epsilon.is_finite() && (self.absolute || self.epsilon >= 0.0);
        require(holds, "epsilon", self.epsilon, "finite, and not negative unless it is absolute")?;
        require_share("the tolerance", self.tolerance)?;
        require_share("beta", self.beta)
    }
}

impl std::fmt::Display for Goal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (better, limit) = if self.maximize { ("Higher", "least") } else { ("Lower", "most") };
        write!(f, "{better} is better, and good is ")?;
        match self.absolute {
            true => write!(f, "at {limit} {}", self.epsilon),
            false => write!(f, "within {}% of the best", (self.epsilon * 100.0) as f32),
        }
    }
}
