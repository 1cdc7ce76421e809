//! What all plots share: the sheet, its title and notes, the axes, and text.

use maud::{Markup, html};

use super::Plot;
use super::axis::Axis;
use crate::text::{printable, shortened, wrapped};

/// A place on the sheet, from its top left.
pub(super) type Spot = (i32, i32);

/// Places are whole units, which keeps files small. A pixel is several, which keeps curves smooth.
pub(super) const PIXEL: i32 = 4;
pub(super) const WIDTH: i32 = 860 * PIXEL;
/// The height of a line of text.
pub(super) const LINE: i32 = 17 * PIXEL;
/// The width of a character. Names and numbers are monospaced, so their size is known.
pub(super) const COLUMN: i32 = 30;
/// The height under a chart for its horizontal axis.
pub(super) const X_AXIS: i32 = 3 * LINE;
pub(super) const INK: &str = "#1c1c1c";
pub(super) const GREY: &str = "#666";
const GRID: &str = "#e6e6e6";
const TICK: i32 = 4 * PIXEL;

/// An SVG document of the plot's title, then a `drawing` that is `height` high, then its notes.
/// `left_out` counts the values that the axes cannot hold.
pub(super) fn sheet(plot: &Plot, left_out: usize, height: i32, drawing: Markup) -> String {
    let title = wrapped(&plot.title, 80, 3);
    let omission =
        (left_out > 0).then(|| format!("Beyond what the axes hold: {left_out} of the values."));
    let notes = plot.notes.iter().chain(&omission);
    let notes: Vec<String> = notes.flat_map(|note| wrapped(note, columns(WIDTH) - 2, 6)).collect();
    let top = title.len() as i32 * LINE + LINE;
    let total = top + height + notes.len() as i32 * LINE + LINE / 2;
    let document = html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" width=(WIDTH / PIXEL) height=(total / PIXEL)
            viewBox={ "0 0 " (WIDTH) " " (total) } font-family="monospace" font-size=(12 * PIXEL)
            fill=(INK) stroke-width=(PIXEL) stroke-linejoin="round" {
            title { (printable(&plot.title)) }
            rect width="100%" height="100%" fill="#fff" {}
            g font-family="sans-serif" font-size=(15 * PIXEL) font-weight="bold" {
                (lines(&title, (COLUMN, LINE / 4)))
            }
            g transform={ "translate(0 " (top) ")" } { (drawing) }
            g fill=(GREY) { (lines(&notes, (COLUMN, top + height))) }
        }
    };
    document.into_string()
}

/// The axes of a chart, and the rectangle between them that holds the data.
pub(super) struct Frame {
    x: Axis,
    y: Axis,
    pub left: i32,
    right: i32,
    bottom: i32,
}

impl Frame {
    /// A frame that is `height` high with its horizontal axis, and has `left` for the vertical one.
    pub fn new(x: Axis, y: Axis, left: i32, height: i32) -> Self {
        let overhang = (x.label_columns() as i32 / 2 + 2) * COLUMN;
        let (left, right) = (left.max(overhang), WIDTH - overhang);
        Self { x: x.fit_labels(columns(right - left)), y, left, right, bottom: height - X_AXIS }
    }

    pub fn locate(&self, (x, y): (f64, f64)) -> Spot {
        let along =
            |share: f64, length: i32| (share.clamp(0.0, 1.0) * f64::from(length)).round() as i32;
        let x = self.left + along(self.x.place(x), self.right - self.left);
        (x, self.bottom - along(self.y.place(y), self.bottom))
    }

    /// The grid, the ticks and the labels.
    pub fn draw(&self, plot: &Plot) -> Markup {
        let Self { left, right, bottom, .. } = *self;
        html! {
            @for (value, label) in self.x.ticks() {
                @let (x, _) = self.locate((*value, 1.0));
                (line(&[(x, 0), (x, bottom)], GRID))
                (line(&[(x, bottom), (x, bottom + TICK)], GREY))
                g text-anchor="middle" { (lines(&[label], (x, bottom + TICK))) }
            }
            @for (value, label) in self.y.ticks() {
                @let (_, y) = self.locate((1.0, *value));
                (line(&[(left, y), (right, y)], GRID))
                (line(&[(left - TICK, y), (left, y)], GREY))
                g text-anchor="end" { (lines(&[label], (left - 2 * TICK, y - LINE / 2))) }
            }
            (line(&[(left, 0), (left, bottom), (right, bottom)], GREY))
            g font-family="sans-serif" font-size=(13 * PIXEL) text-anchor="middle" {
                (lines(&[shortened(&plot.x.label, 80)], (left.midpoint(right), bottom + LINE * 7 / 4)))
                g transform="rotate(-90)" { (lines(&[shortened(&plot.y.label, 48)], (-bottom / 2, 0))) }
            }
        }
    }
}

/// A line through `spots`.
pub(super) fn line(spots: &[Spot], colour: &str) -> Markup {
    html! { polyline points=(points(spots)) fill="none" stroke=(colour) {} }
}

/// The attribute `points` of a shape with these corners.
pub(super) fn points(spots: &[Spot]) -> String {
    spots.iter().map(|(x, y)| format!("{x},{y} ")).collect()
}

/// Lines of text, downward from `top`.
pub(super) fn lines(texts: &[impl AsRef<str>], (x, top): Spot) -> Markup {
    let baselines = (top + LINE * 3 / 4..).step_by(LINE as usize);
    html! { @for (text, y) in texts.iter().zip(baselines) { text x=(x) y=(y) { (text.as_ref()) } } }
}

/// The number of characters that fit into `width`.
pub(super) fn columns(width: i32) -> usize {
    (width / COLUMN) as usize
}
