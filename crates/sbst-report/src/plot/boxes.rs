//! Draws box plots. They lie on their side, which leaves room for long names.

use std::collections::BTreeSet;
use std::mem::replace;

use core_metrics::stats::quantiles;
use maud::{Markup, html};

use super::Plot;
use super::axis::Axis;
use super::canvas::{self, COLUMN, Frame, GREY, INK, LINE, PIXEL, X_AXIS};
use super::legend::COLOURS;
use crate::text::{widest, wrapped};

const NAME_COLUMNS: usize = 42;
const MOST_GROUPS: usize = 1_000;
const HALF_HEIGHT: i32 = 8 * PIXEL;

pub(super) fn to_svg(plot: &Plot) -> String {
    let groups = &plot.groups[..plot.groups.len().min(MOST_GROUPS)];
    let held = |values: &[f64]| values.iter().copied().filter(|&v| plot.x.holds(v)).collect();
    let samples: Vec<Vec<f64>> = groups.iter().map(|group| held(&group.1)).collect();
    let given = plot.groups.iter().flat_map(|group| &group.1).filter(|v| !v.is_nan()).count();
    let left_out = given - samples.iter().map(Vec::len).sum::<usize>();

    let names: Vec<_> = groups.iter().map(|group| wrapped(&group.0, NAME_COLUMNS, 4)).collect();
    let row_height = |name: &Vec<String>| name.len() as i32 * LINE + 12 * PIXEL;
    let left = (widest(names.iter().flatten()) as i32 + 3) * COLUMN;
    let height = names.iter().map(row_height).sum::<i32>() + X_AXIS + LINE / 2;

    let x = Axis::new(&plot.x, samples.iter().flatten().copied());
    let frame = Frame::new(x, Axis::new(&plot.y, std::iter::empty()), left, height);
    let tops = names.iter().scan(LINE / 4, |top, name| Some(replace(top, *top + row_height(name))));
    let drawing = html! {
        (frame.draw(plot))
        @for ((name, sample), top) in names.iter().zip(&samples).zip(tops) {
            g text-anchor="end" { (canvas::lines(name, (left - COLUMN, top + 6 * PIXEL))) }
            (draw_box(&frame, sample, top + row_height(name) / 2))
        }
    };
    canvas::sheet(plot, left_out, height, drawing)
}

fn draw_box(frame: &Frame, sample: &[f64], middle: i32) -> Markup {
    let Ok([lower, median, upper]) = quantiles(sample, [0.25, 0.5, 0.75]) else {
        let words = canvas::lines(&["no values"], (frame.left + COLUMN, middle - LINE / 2));
        return html! { g fill=(GREY) { (words) } };
    };
    let reach = 1.5 * (upper - lower);
    let (usual, outliers): (Vec<f64>, Vec<f64>) =
        sample.iter().partition(|&value| (lower - reach..=upper + reach).contains(value));
    let least = usual.iter().copied().fold(lower, f64::min);
    let most = usual.iter().copied().fold(upper, f64::max);

    let x = |value: f64| frame.locate((value, 1.0)).0;
    let across = |value: f64, half: i32| [(x(value), middle - half), (x(value), middle + half)];
    let ([a, b], [d, c]) = (across(lower, HALF_HEIGHT), across(upper, HALF_HEIGHT));
    let spots: BTreeSet<i32> = outliers.into_iter().map(|value| x(value) / PIXEL * PIXEL).collect();
    html! {
        g stroke=(COLOURS[0]) stroke-width="5" {
            @for (end, quartile) in [(least, lower), (most, upper)] {
                (canvas::line(&[(x(end), middle), (x(quartile), middle)], COLOURS[0]))
                (canvas::line(&across(end, HALF_HEIGHT / 2), COLOURS[0]))
            }
            polygon points=(canvas::points(&[a, b, c, d])) fill=(COLOURS[0]) fill-opacity="0.25" {}
            @for x in spots { circle cx=(x) cy=(middle) r="10" fill="none" {} }
        }
        g stroke-width="10" { (canvas::line(&across(median, HALF_HEIGHT), INK)) }
    }
}
