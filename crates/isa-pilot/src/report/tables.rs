//! A summary in words and tables, for the page and the terminal.

use itertools::{Itertools, chain};
use sbst_report::{Table, rounded};
use sbst_traits::{StopReason, some_of};

use crate::{Figures, Parameters, Score, Source, Summary};

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Summary {
    /// What was analyzed.
    pub fn outline(&self) -> String {
        format!(
            "{} instances, {} and {}. {}.\nThe projection preserves \
             distances with a correlation of {:.3}.",
            self.instances,
            counted(self.techniques.len(), "technique"),
            counted(self.features.len(), "selected feature"),
            self.goal,
            self.preservation
        )
    }

    /// Whether it pays to choose a technique for each instance, and which sources are all easy.
    pub fn verdict(&self) -> String {
        let best = &self.best_on_average;
        let advice = match &self.validation {
            _ if !self.switches => {
                format!("Use {best}: no choice by instance was shown to do better.")
            }
            None => format!("The selector sometimes leaves {best}, but was not cross-validated."),
            Some(validation) => format!(
                "Choosing by instance closes {} (standard error {}) of the gap from {best} to the oracle.",
                percent(validation.selector.gap_closed),
                percent(validation.selector.gap_closed_error)
            ),
        };
        let easy = self
            .adequacy
            .sources
            .iter()
            .filter(|source| source.is_all_easy)
            .map(|source| &source.name)
            .collect_vec();
        let easy = (!easy.is_empty())
            .then(|| format!("Nearly all instances are easy in {}.", some_of(easy)));
        let stop = (self.stop != StopReason::Converged).then(|| {
            let reason = self.stop;
            let held_out = self.validation.as_ref().map_or(0, |scores| scores.held_out);
            format!("The analysis was cut short, with {held_out} instances held out, as {reason}.")
        });
        chain!([advice], easy, stop).join("\n")
    }

    /// Each technique's mean and footprints.
    pub fn technique_table(&self) -> Table {
        let header = [
            "technique",
            "mean",
            "good",
            "good area",
            "density",
            "purity",
            "best",
            "best area",
            "density",
            "purity",
        ];
        let figures = |footprint: Figures| match footprint.area > 0.0 {
            true => [
                percent(footprint.area),
                format!("{:.2}", footprint.density),
                percent(footprint.purity),
            ],
            false => Default::default(),
        };
        Table::new(
            header,
            self.techniques.iter().map(|technique| {
                let good = chain!(
                    [technique.name.clone(), rounded(technique.mean), percent(technique.good)],
                    figures(technique.good_footprint)
                );
                chain!(good, [percent(technique.best)], figures(technique.best_footprint))
            }),
        )
    }

    /// Each way of choosing a technique, if they were cross-validated.
    pub fn selector_table(&self) -> Option<Table> {
        let scores = self.validation.as_ref()?;
        let row = |(name, score): (&str, Score)| {
            [name.into(), rounded(score.mean), percent(score.good), percent(score.gap_closed)]
        };
        let rows = [
            ("single best", scores.single_best),
            ("classifiers in the space", scores.space),
            ("forests on all features", scores.forest),
            ("oracle", scores.oracle),
        ];
        Some(Table::new(["cross-validated", "mean", "good", "gap closed"], rows.map(row)))
    }

    /// What each source covers, and how easy it is.
    pub fn source_table(&self) -> Table {
        let header = ["source", "instances", "covers", "alone", "easy", "all good", "mean best"];
        let row = |source: &Source| {
            let shares =
                [source.covered, source.covered_alone, source.easy, source.all_good].map(percent);
            chain!(
                [source.name.clone(), source.instances.to_string()],
                shares,
                [rounded(source.best_mean)]
            )
        };
        Table::new(header, self.adequacy.sources.iter().chain([&self.adequacy.all]).map(row))
    }

    /// A column for each empty region, with the features that would fill it.
    pub fn gap_table(&self) -> Table {
        let gaps = &self.adequacy.gaps;
        let row = |name: &str, cell: &dyn Fn(&crate::Gap) -> String| {
            chain!([name.to_owned()], gaps.iter().map(cell)).collect_vec()
        };
        let features = self
            .features
            .iter()
            .enumerate()
            .map(|(at, feature)| row(&feature.name, &|gap| rounded(gap.features[at])));
        let rows = chain!([row("share of the boundary", &|gap| percent(gap.area))], features);
        Table::new(
            chain!(["region".to_owned()], (1..=gaps.len()).map(|number| number.to_string())),
            rows,
        )
    }

    /// The projection, and why each feature is in it.
    pub fn feature_table(&self) -> Table {
        let axes = (1..=self.features[0].weights.len()).map(|axis| format!("z{axis}"));
        let header = chain!(
            ["feature".to_owned()],
            axes,
            ["R²", "correlation", "stands for"].map(String::from)
        );
        Table::new(
            header,
            self.features.iter().map(|feature| {
                let numbers =
                    feature.weights.iter().chain([&feature.r_squared, &feature.correlation]);
                chain!(
                    [feature.name.clone()],
                    numbers.map(|number| format!("{number:.3}")),
                    [feature.stands_for.iter().take(12).join(", ")]
                )
            }),
        )
    }

    /// How well each technique's classifier tells good from bad, beside always guessing the commoner.
    pub fn classifier_table(&self) -> Table {
        let header =
            ["classifier of", "accuracy", "by guessing", "precision", "recall", "parameters"];
        Table::new(
            header,
            self.techniques.iter().map(|technique| {
                let parameters = match technique.classifier {
                    Parameters::Neighbours { count, distance } => {
                        format!("nearest {count}, {distance:?}")
                    }
                    Parameters::Svm { box_constraint, kernel_scale } => {
                        format!("C {}, scale {}", rounded(box_constraint), rounded(kernel_scale))
                    }
                };
                let shares = [
                    technique.accuracy,
                    technique.good.max(1.0 - technique.good),
                    technique.precision,
                    technique.recall,
                ];
                chain!([technique.name.clone()], shares.map(percent), [parameters])
            }),
        )
    }
}
