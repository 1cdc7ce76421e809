//! The page of a comparison of techniques. It is here because this crate stands on `core-metrics`.

use std::fmt::Display;

use core_metrics::comparison::{Cells, Comparison, Observations};

use crate::{Plot, Report};

/// With more subjects than this, the page has no plot for each.
const MOST_PLOTTED_SUBJECTS: usize = 30;

impl Report {
    /// A page with the tables of a `comparison`, and box plots of the `observations` that it is of.
    pub fn comparison(
        title: impl Display,
        value_label: &str,
        comparison: &Comparison,
        observations: &Observations,
    ) -> Self {
        let boxes = |title: &str, values: &dyn Fn(usize) -> Vec<f64>| {
            let index = |name| observations.techniques().iter().position(|other| other == name);
            let names = comparison.techniques.iter().map(|standing| &standing.name);
            Plot::boxes(
                title,
                value_label,
                names.filter_map(|name| Some((name, values(index(name)?)))),
            )
        };
        let mut page = Self::new(title);
        page.text(comparison.method());
        for note in &comparison.notes {
            page.text(note);
        }
        page.heading("Techniques").cells(comparison.standings_table());
        page.plot(boxes("All values", &|technique| observations.pooled(technique)));
        page.heading("Pairs").cells(comparison.matrix_table()).cells(comparison.pairs_table());
        if comparison.subjects > 1 {
            page.heading("Subjects").cells(comparison.subjects_table(observations));
            if comparison.subjects <= MOST_PLOTTED_SUBJECTS && observations.has_repetitions() {
                for (subject, name) in observations.subjects().iter().enumerate() {
                    page.plot(boxes(name, &|technique| {
                        observations.values(technique, subject).to_vec()
                    }));
                }
            }
        }
        page
    }

    /// Adds one of a comparison's tables, below its caption.
    pub fn cells(&mut self, cells: Cells) -> &mut Self {
        self.text(&cells.caption).table(cells.into())
    }
}
