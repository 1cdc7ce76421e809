//! Results as tables, plots and pages.

use sbst_report::{Plot, Report, Table};
use sbst_traits::figure;

use crate::{Front, Input, Order, Selection, Share};

/// A browser struggles with longer tables.
const MOST_ROWS: usize = 5_000;

impl Selection {
    /// A page about this selection from `input`. With a `front`, it shows where the selection lies on it.
    pub fn report(&self, input: &Input, front: Option<&Front>) -> Report {
        let mut page = Report::new("Test selection");
        page.text(self.summary());
        for note in input.notes() {
            page.text(format!("Note: {note}."));
        }
        for plot in front.iter().flat_map(|front| front.plots(Some(self))) {
            page.plot(plot);
        }
        page.heading("The tests, in order").text(format!(
            "An element or fault is first reached after {:.1}% of the run on average, against {:.1}% \
             in the suite's own order.",
            100.0 * self.mean_wait,
            100.0 * self.mean_wait_unordered
        ));
        page.table(self.table(MOST_ROWS));
        if self.tests.len() > MOST_ROWS {
            page.text(format!("These are the first {MOST_ROWS} of {}.", self.tests.len()));
        }
        page
    }

    /// The first `rows` tests, each with why it is in or out.
    pub fn table(&self, rows: usize) -> Table {
        let rows = (1_usize..).zip(&self.tests).take(rows).map(|(place, decision)| {
            let place = if decision.selected { place.to_string() } else { "out".into() };
            let cost = figure(decision.cost).to_string();
            [place, decision.test.clone(), cost, decision.reason.to_string()]
        });
        Table::new(["#", "test", "cost", "why"], rows)
    }
}

impl Order {
    /// A page about this order.
    pub fn report(&self) -> Report {
        let mut page = Report::new("Test order");
        page.text(self.summary()).table(self.table(MOST_ROWS));
        page
    }

    /// The first `rows` tests, each with its share of the risk and its past.
    pub fn table(&self, rows: usize) -> Table {
        let rows = (1_usize..).zip(&self.tests).take(rows).map(|(place, test)| {
            let place = if place <= self.selected.len() { place.to_string() } else { "out".into() };
            let [cost, risk] = [test.cost, 100.0 * test.risk].map(|own| figure(own).to_string());
            [place, test.test.clone(), cost, risk, test.reason()]
        });
        Table::new(["#", "test", "cost", "risk %", "why"], rows)
    }
}

impl Front {
    /// A page about these trade-offs.
    pub fn report(&self) -> Report {
        let mut page = Report::new("Test selection: the trade-offs");
        page.text(self.summary());
        for plot in self.plots(None) {
            page.plot(plot);
        }
        page.heading("Some points").table(self.table(50));
        page
    }

    /// At most `rows` points, evenly from the first to the last.
    pub fn table(&self, rows: usize) -> Table {
        let rows = Table::evenly(&self.points, rows).map(|point| {
            [point.cost, point.tests.len() as f64, point.elements, point.faults].map(figure)
        });
        Table::new(["cost", "tests", "elements", "faults"], rows)
    }

    /// The elements and the faults against the cost: all points, and the most that a cost buys.
    /// A `selection` is marked.
    pub fn plots(&self, selection: Option<&Selection>) -> Vec<Plot> {
        let percent = |kept, total| 100.0 * Share { kept, total }.fraction();
        let totals = [self.total_elements, self.total_faults];
        let place = |axis: usize, cost, gains: [f64; 2]| {
            (percent(cost, self.total_cost), percent(gains[axis], totals[axis]))
        };
        let mut plots = Vec::new();
        for (axis, name) in ["Elements covered", "Past faults"].into_iter().enumerate() {
            let points = self
                .points
                .iter()
                .map(|point| place(axis, point.cost, [point.elements, point.faults]));
            if points.clone().all(|(_, gain)| gain == 100.0) && axis > 0 || totals[axis] == 0.0 {
                continue;
            }
            let mut most = f64::NEG_INFINITY;
            let (records, others): (Vec<_>, Vec<_>) = points.partition(|&(_, gain)| {
                let is_record = gain > most;
                most = most.max(gain);
                is_record
            });
            let mut plot = Plot::new(name, "cost (% of the whole suite)", "% of the whole suite");
            if !others.is_empty() {
                plot = plot.points("other trade-offs", others);
            }
            plot = plot.steps("the most for the cost", records);
            if let Some(own) = selection {
                let own = place(axis, own.cost, [own.elements.kept, own.faults.kept]);
                plot = plot.highlight("this selection", [own]);
            }
            plots.push(plot);
        }
        plots
    }
}
