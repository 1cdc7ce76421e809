//! The pages of `sbst select`.

use sbst_report::{Plot, Report, Table};
use test_selector::{Front, Input, Selection, Share};

use super::text::{self, DECISION_HEADER, POINT_HEADER};

/// A browser struggles with longer tables.
const MOST_ROWS: usize = 5_000;

pub fn selection(input: &Input, selection: &Selection, front: Option<&Front>) -> String {
    let mut page = Report::new("Test selection");
    page.text(text::summary(selection).join(" "));
    text::notes(input).into_iter().for_each(|note| _ = page.text(format!("Note: {note}.")));
    if let Some(front) = front {
        plot(&mut page, front, Some(selection));
    }
    page.heading("The tests, in order").text(format!(
        "An element or fault is first reached after {:.1}% of the run on average, against {:.1}% \
         in the suite's own order.",
        100.0 * selection.mean_wait,
        100.0 * selection.mean_wait_unordered
    ));
    page.table(Table::new(DECISION_HEADER, text::decisions(&selection.tests).take(MOST_ROWS)));
    if selection.tests.len() > MOST_ROWS {
        page.text(format!("These are the first {MOST_ROWS}; --json has all."));
    }
    page.to_html()
}

pub fn front(front: &Front) -> String {
    let mut page = Report::new("Test selection: the trade-offs");
    page.text(text::front_summary(front));
    plot(&mut page, front, None);
    page.heading("Some points").table(Table::new(POINT_HEADER, text::points(front, 50))).to_html()
}

/// Plots the elements and the faults against the cost: all points, and the most that a cost buys.
fn plot(page: &mut Report, front: &Front, selection: Option<&Selection>) {
    let percent = |kept, total| 100.0 * Share { kept, total }.fraction();
    let totals = [front.total_elements, front.total_faults];
    let place = |axis: usize, cost, gains: [f64; 2]| {
        (percent(cost, front.total_cost), percent(gains[axis], totals[axis]))
    };
    for (axis, name) in ["Elements covered", "Past faults"].into_iter().enumerate() {
        let points = front.points.iter().map(|p| place(axis, p.cost, [p.elements, p.faults]));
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
        page.plot(plot);
    }
}
