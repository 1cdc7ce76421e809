//! Chooses a technique from all features. A forest for each technique predicts its lead over the
//! single best, and is followed only where such leads came true on instances that it had not seen.

use core_metrics::forest::{Forest, ForestSettings};
use itertools::Itertools;
use ndarray::ArrayView2;
use sbst_traits::Seed;
use serde::{Deserialize, Serialize};

use crate::copies::Copies;
use crate::data::picked;
use crate::error::Result;
use crate::matrix::{check, sorted_by};
use crate::{Columns, Goal};

/// A forest's trees: from the first, to the second if its technique could close the whole gap to
/// the oracle.
const TREES: [f64; 2] = [8.0, 80.0];
const ROWS_PER_TREE: usize = 8_000;
/// The gain from following the forests must be this many standard errors.
const EVIDENCE: f64 = 1.0;

/// A technique for an instance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Choice {
    /// The technique's column.
    pub technique: usize,
    /// By how much it is predicted to beat the single best, in the results' unit.
    pub lead: f64,
}

/// A fitted selector.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Selector {
    single_best: usize,
    /// From the best mean on.
    rivals: Vec<(usize, Forest)>,
    /// The least predicted lead for which the single best is left.
    least_lead: f64,
}

impl Selector {
    /// Fits `features` and `performance`, neither of which has gaps. Rows with equal or nearly equal
    /// features count as one instance.
    pub fn fit(
        features: ArrayView2<'_, f64>,
        performance: &Columns,
        goal: &Goal,
        seed: Seed,
    ) -> Result<Self> {
        check("the matrix of features", features, performance.values().nrows())?;
        Self::fit_instances(
            features,
            performance,
            &Copies::find(features, performance.values())?,
            goal,
            seed,
        )
    }

    /// Each group of copies becomes one row, so that no tree is judged on a copy of what it drew.
    pub(crate) fn fit_instances(
        features: ArrayView2<'_, f64>,
        performance: &Columns,
        copies: &Copies,
        goal: &Goal,
        seed: Seed,
    ) -> Result<Self> {
        let ranking = goal.ranking(performance)?;
        let (features, results) = (copies.means(features), copies.means(performance.values()));
        let single_best = ranking[0];
        let lead = |row: usize, technique: usize| {
            goal.merit(results[[row, technique]] - results[[row, single_best]])
        };
        let settings = ForestSettings::new()
            .features_per_split(features.ncols().div_ceil(3))
            .rows_per_tree(ROWS_PER_TREE)
            .least_leaf(5)
            .seed(seed);

        let best_lead = |row| ranking.iter().map(|&rival| lead(row, rival)).fold(0.0, f64::max);
        let gap: f64 = (0..features.nrows()).map(best_lead).sum();
        let mut rivals = Vec::new();
        let mut unseen = vec![Choice { technique: single_best, lead: 0.0 }; features.nrows()];
        for &technique in &ranking[1..] {
            let leads = (0..features.nrows()).map(|row| lead(row, technique)).collect_vec();
            let at_stake: f64 = leads.iter().map(|lead| lead.max(0.0)).sum();
            if at_stake > 0.0 {
                let trees = TREES[0] + (TREES[1] - TREES[0]) * at_stake / gap;
                let settings = settings.clone().trees(trees as usize);
                let (forest, predicted) = settings.fit_out_of_bag(features.view(), &leads)?;
                improve(
                    &mut unseen,
                    technique,
                    predicted.into_iter().map(|lead| lead.unwrap_or(0.0)),
                );
                rivals.push((technique, forest));
            }
        }
        let switches = unseen.iter().enumerate().filter(|(_, choice)| choice.lead > 0.0);
        let switches = switches.map(|(row, choice)| (choice.lead, lead(row, choice.technique)));
        Ok(match least_lead(&switches.collect_vec()) {
            Some(least_lead) => Self { single_best, rivals, least_lead },
            None => Self::always(single_best),
        })
    }

    pub(crate) fn always(single_best: usize) -> Self {
        Self { single_best, rivals: Vec::new(), least_lead: 0.0 }
    }

    /// The technique with the best mean.
    pub fn single_best(&self) -> usize {
        self.single_best
    }

    /// Whether it ever chooses another technique than the single best.
    pub fn switches(&self) -> bool {
        !self.rivals.is_empty()
    }

    /// A technique for each row of `features`.
    pub fn choose(&self, features: ArrayView2<'_, f64>) -> Result<Vec<Choice>> {
        let stay = Choice { technique: self.single_best, lead: 0.0 };
        let mut choices = vec![stay; features.nrows()];
        for (technique, forest) in &self.rivals {
            improve(&mut choices, *technique, forest.predict(features)?);
        }
        Ok(choices
            .into_iter()
            .map(|choice| if choice.lead >= self.least_lead { choice } else { stay })
            .collect())
    }

    /// Whether a stored selector fits this many techniques.
    pub(crate) fn is_whole(&self, techniques: usize) -> bool {
        self.rivals.iter().map(|rival| rival.0).chain([self.single_best]).all(|at| at < techniques)
    }
}

fn improve(choices: &mut [Choice], technique: usize, leads: impl IntoIterator<Item = f64>) {
    for (choice, lead) in choices.iter_mut().zip(leads).filter(|(choice, lead)| *lead > choice.lead)
    {
        *choice = Choice { technique, lead };
    }
}

/// From each predicted lead and what really came of it: the least lead to follow, if any. All are
/// tried, then the higher half, and so on, since a few limits leave little room to fit chance.
fn least_lead(switches: &[(f64, f64)]) -> Option<f64> {
    let switches = picked(switches, &sorted_by(0..switches.len(), |at| -switches[at].0));
    let assured = |count: usize| {
        let gains = switches[..count].iter().map(|&(_, gain)| gain);
        gains.clone().sum::<f64>() - EVIDENCE * gains.map(|gain| gain * gain).sum::<f64>().sqrt()
    };
    let counts = [1, 2, 4, 8].map(|parts| switches.len() / parts);
    let best = counts.into_iter().min_by(|&a, &b| assured(b).total_cmp(&assured(a)))?;
    (assured(best) > 0.0).then(|| switches.get(best).map_or(0.0, |next| next.0.next_up()))
}
