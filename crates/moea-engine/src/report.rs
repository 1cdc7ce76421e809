//! An outcome as a table, a plot and a page.

use core_metrics::Points;
use sbst_report::{Plot, Report, Table, rounded};

use crate::Outcome;

impl<S> Outcome<S> {
    /// A page with the front. With the `truth`, it also shows how a [traced](crate::Runner::trace) search
    /// came near it.
    pub fn report(&self, title: &str, truth: Option<&Points>) -> Report {
        let mut page = Report::new(title);
        page.text(self.summary()).plot(self.plot(truth));
        if let Some(Ok(distances)) = truth.map(|truth| self.convergence(truth)) {
            let curve = distances.into_iter().map(|(spent, distance)| (spent as f64, distance));
            page.plot(
                Plot::convergence("Distance from the true front", "IGD+", [("", curve)]).log_y(),
            );
        }
        page
    }

    /// The front, and in two objectives the `truth` behind it.
    pub fn plot(&self, truth: Option<&Points>) -> Plot {
        let mut fronts = Vec::new();
        // On parallel axes the true front would be a solid block.
        if let Some(truth) = truth
            && truth.objectives() == 2
        {
            fronts.push(("true front", Vec::from_iter(truth.rows())));
        }
        fronts.push(("found", self.solutions.iter().map(|found| found.objectives()).collect()));
        Plot::fronts("The front", self.objective_names(), fronts)
    }

    /// The objective values of at most `rows` solutions, evenly from the first to the last.
    pub fn table(&self, rows: usize) -> Table {
        let rows = Table::evenly(&self.solutions, rows);
        Table::new(
            self.objective_names(),
            rows.map(|found| found.objectives().iter().copied().map(rounded)),
        )
    }

    fn objective_names(&self) -> impl Iterator<Item = String> {
        let count = self.solutions.first().map_or(0, |first| first.objectives().len());
        (1..=count).map(|number| format!("f{number}"))
    }
}
