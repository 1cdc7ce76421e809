//! Draws lines, steps and points.

use std::collections::HashSet;

use maud::{Markup, html};

use super::axis::Axis;
use super::canvas::{self, COLUMN, Frame, LINE, PIXEL, Spot, X_AXIS};
use super::legend::{Legend, Look};
use super::{Mark, Plot, Series};

const CHART_HEIGHT: i32 = 360 * PIXEL + X_AXIS;
/// A line with more points than this has a few markers at most, to tell it from the others.
const MOST_MARKED: usize = 80;
const FEW_MARKERS: usize = 8;

pub(super) fn to_svg(plot: &Plot) -> String {
    let holds = |&(x, y): &(f64, f64)| plot.x.holds(x) && plot.y.holds(y);
    let all = plot.series.iter().flat_map(|series| series.points.iter().copied());
    let shown = all.clone().filter(holds);
    let left_out =
        all.filter(|point| !holds(point) && !point.0.is_nan() && !point.1.is_nan()).count();
    if shown.clone().next().is_none() {
        return canvas::sheet(plot, left_out, LINE, canvas::lines(&["No data"], (COLUMN, 0)));
    }
    let x = Axis::new(&plot.x, shown.clone().map(|point| point.0));
    let y = Axis::new(&plot.y, shown.map(|point| point.1));
    let looks = Look::of_each(&plot.series);
    let legend = Legend::new(&plot.series, &looks);

    let left = (y.label_columns() as i32 + 2) * COLUMN + LINE * 3 / 2;
    let frame = Frame::new(x, y, left, CHART_HEIGHT);
    let drawing = html! {
        (frame.draw(plot))
        @for (series, &look) in plot.series.iter().zip(&looks) { (draw(&frame, series, look, holds)) }
        (legend.draw(CHART_HEIGHT))
    };
    canvas::sheet(plot, left_out, CHART_HEIGHT + legend.height(), drawing)
}

fn draw(frame: &Frame, series: &Series, look: Look, holds: impl Fn(&(f64, f64)) -> bool) -> Markup {
    let is_dense =
        matches!(series.mark, Mark::Line | Mark::Steps) && series.points.len() > MOST_MARKED;
    let marker_step = if is_dense { series.points.len() / FEW_MARKERS } else { 1 };
    let mut marked = HashSet::new();
    html! {
        @for stretch in series.points.split(|point| !holds(point)) {
            @let spots = Vec::from_iter(stretch.iter().map(|&point| frame.locate(point)));
            @if spots.len() > 1 { (look.line(&path(&spots, series.mark))) }
            // A lone point between two gaps shows only by its marker.
            @let first = if spots.len() == 1 { 0 } else { marker_step / 2 };
            @for &(x, y) in spots.iter().skip(first).step_by(marker_step) {
                @if marked.insert((x / (3 * PIXEL), y / (3 * PIXEL))) { (look.marker((x, y))) }
            }
        }
    }
}

/// The corners of the line through `spots`. Of those in one column of pixels, only the first, the
/// highest, the lowest and the last can be seen.
fn path(spots: &[Spot], mark: Mark) -> Vec<Spot> {
    let mut corners: Vec<Spot> = Vec::new();
    for column in spots.chunk_by(|a, b| a.0 / PIXEL == b.0 / PIXEL) {
        let (first, last) = (column[0], column[column.len() - 1]);
        if let (Mark::Steps, Some(&(_, level))) = (mark, corners.last()) {
            corners.push((first.0, level));
        }
        let heights = column.iter().map(|spot| spot.1);
        let extremes = [heights.clone().min(), heights.max()].into_iter().flatten();
        corners.push(first);
        corners.extend(extremes.map(|y| (first.0, y)));
        corners.push(last);
    }
    corners.dedup();
    corners
}
