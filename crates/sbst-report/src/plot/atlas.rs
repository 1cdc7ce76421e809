//! Many maps of the same named points, on the same axes.

use std::collections::HashSet;
use std::fmt::{Display, Write};

use maud::{Markup, html};

use super::Scale;
use super::axis::Axis;
use super::map::Map;
use crate::printable;

pub(super) type Point = [f64; 2];

/// The side of a map in its own units, and the room around it for the axes.
const SIDE: f64 = 1000.0;
const VIEW: &str = "-115 -20 1135 1135";
/// Colours take this many turns, since the one that is drawn last would hide the others.
const BATCHES: usize = 10;

/// Named points in a plane, which [`Map`]s colour in different ways. Both axes have one scale.
///
/// A page shows a point's name when the reader points at it. It stays small however many points
/// there are, since each name is stored once and points that others would hide are not drawn.
///
/// ```
/// use sbst_report::{Atlas, Map, Report};
///
/// let atlas = Atlas::new([("a", [0.0, 1.0]), ("b", [2.0, 0.5])], ["x", "y"]);
/// let kinds = Map::groups("Kinds", ["small", "large"], [Some(0), Some(1)]);
/// let sizes = Map::values("Sizes", &[3.0, 40.0], &[3.0, 40.0]);
/// let page = Report::new("Two points").maps(&atlas, [kinds, sizes]).to_html();
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Atlas {
    names: Vec<String>,
    points: Vec<Point>,
    labels: [String; 2],
    outline: Vec<Vec<Point>>,
}

impl Atlas {
    /// The points, and the labels of the two axes. A point that is not finite is left out.
    pub fn new(
        points: impl IntoIterator<Item = (impl Display, Point)>,
        labels: [impl Display; 2],
    ) -> Self {
        let (names, points) =
            points.into_iter().map(|(name, point)| (name.to_string(), point)).unzip();
        Self { names, points, labels: labels.map(|label| label.to_string()), outline: Vec::new() }
    }

    /// Draws these closed lines on every map, dashed.
    pub fn outline(self, rings: &[Vec<Point>]) -> Self {
        Self { outline: rings.to_vec(), ..self }
    }
}

/// An [`Atlas`] in a map's units.
pub(crate) struct Sheet<'a> {
    atlas: &'a Atlas,
    axes: [Axis; 2],
    /// The width of a dot.
    dot: i32,
    /// The points that are drawn, and where.
    shown: Vec<(usize, [i32; 2])>,
}

impl<'a> Sheet<'a> {
    pub fn new(atlas: &'a Atlas) -> Self {
        let all = atlas
            .points
            .iter()
            .chain(atlas.outline.iter().flatten())
            .filter(|point| is_drawable(point));
        let ends = [0, 1].map(|axis| {
            all.clone().fold([f64::MAX, f64::MIN], |[low, high], point| {
                [low.min(point[axis]), high.max(point[axis])]
            })
        });
        let reach = ends.iter().map(|[low, high]| (high - low) / 2.0).fold(0.0, f64::max);
        let axes = ends.map(|[low, high]| {
            Axis::new(
                &Scale::default(),
                [-reach, reach].map(|offset| low.midpoint(high) + offset).into_iter(),
            )
            .fit_labels(48)
        });
        let dot = match atlas.points.len() {
            ..400 => 20,
            400..4_000 => 14,
            _ => 10,
        };
        let mut sheet = Self { atlas, axes, dot, shown: Vec::new() };
        // In a scattered order, since points tend to be listed group by group.
        let mut located: Vec<_> = sheet.located().collect();
        located.sort_by_key(|&(at, _)| (at as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let mut taken = HashSet::new();
        located.retain(|(_, spot)| taken.insert(spot.map(|place| 2 * place / dot)));
        sheet.shown = located;
        sheet
    }

    /// A line for each point with its place and its name, which the page's script reads.
    pub fn index(&self) -> String {
        self.located().fold(String::new(), |mut lines, (at, [x, y])| {
            let _ = writeln!(lines, "{x} {y} {}", printable(&self.atlas.names[at]));
            lines
        })
    }

    /// `index` is the id of the element that holds [`Self::index`].
    pub fn draw(&self, map: &Map, index: &str) -> Markup {
        let regions: Vec<_> =
            map.regions().map(|(colour, rings)| (colour, self.path(rings))).collect();
        html! {
            figure {
                figcaption { (printable(&map.title)) }
                svg role="img" aria-label=(printable(&map.title)) viewBox=(VIEW) data-index=(index) {
                    (self.axes())
                    path.outline d=(self.path(&self.atlas.outline)) {}
                    @for (colour, path) in &regions { path.region d=(path) fill=(colour) {} }
                    @for batch in self.shown.chunks(self.shown.len().div_ceil(BATCHES).max(1)) {
                        (self.dots(map, batch))
                    }
                    @for (_, path) in &regions { path.edge d=(path) {} }
                    @for (label, centre, radius) in &map.circles {
                        @let [x, y] = self.locate(*centre);
                        circle cx=(x) cy=(y) r=((self.locate([centre[0] + radius, centre[1]])[0]).abs_diff(x)) {}
                        text x=(x) y=(y) { (printable(label)) }
                    }
                }
                (map.legend())
            }
        }
    }

    fn dots(&self, map: &Map, points: &[(usize, [i32; 2])]) -> Markup {
        let mut paths = vec![String::new(); map.colours.len()];
        for &(at, [x, y]) in points {
            let _ = write!(paths[map.colour_of(at)], "M{x} {y}h0");
        }
        html! {
            @for (path, (_, colour)) in paths.iter().zip(&map.colours).filter(|(path, _)| !path.is_empty()) {
                path.dots d=(path) stroke=(colour) stroke-width=(self.dot) {}
            }
        }
    }

    fn axes(&self) -> Markup {
        let [x_label, y_label] = self.atlas.labels.each_ref().map(|label| printable(label));
        html! {
            @for (value, label) in self.axes[0].ticks() {
                @let x = self.locate([*value, 0.0])[0];
                path.grid d={ "M" (x) " 0v1000" } {}
                text x=(x) y="1032" { (label) }
            }
            @for (value, label) in self.axes[1].ticks() {
                @let y = self.locate([0.0, *value])[1];
                path.grid d={ "M0 " (y) "h1000" } {}
                text.end x="-12" y=(y) { (label) }
            }
            path.frame d="M0 0h1000v1000H0z" {}
            text x="500" y="1085" { (x_label) }
            text transform="translate(-92 500) rotate(-90)" { (y_label) }
        }
    }

    fn path(&self, rings: &[Vec<Point>]) -> String {
        let ring = |ring: &Vec<Point>| {
            let corners =
                ring.iter().map(|&corner| self.locate(corner)).map(|[x, y]| format!("{x} {y} "));
            format!("M{}z", corners.collect::<String>())
        };
        rings.iter().map(ring).collect()
    }

    fn located(&self) -> impl Iterator<Item = (usize, [i32; 2])> {
        let points = self.atlas.points.iter().enumerate();
        points.filter(|(_, point)| is_drawable(point)).map(|(at, &point)| (at, self.locate(point)))
    }

    fn locate(&self, [x, y]: Point) -> [i32; 2] {
        [self.axes[0].place(x), 1.0 - self.axes[1].place(y)]
            .map(|share| (share * SIDE).round() as i32)
    }
}

fn is_drawable(point: &Point) -> bool {
    point.iter().all(|&value| Scale::default().holds(4.0 * value))
}
