//! One colouring of an atlas's points.

use std::fmt::Display;

use maud::{Markup, html};
use sbst_traits::figure;

use super::atlas::Point;
use super::legend::COLOURS;
use crate::text::shortened;

/// From Paul Tol's schemes, for groups beyond the plots' own colours.
const MORE_COLOURS: [&str; 5] = ["#882255", "#999933", "#332288", "#44aa99", "#ee3377"];
/// Viridis, from low to high.
const SHADES: [&str; 6] = ["#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#e8cf1a"];
const GREY: &str = "#b4b4b4";

/// How the points of an [`Atlas`](super::Atlas) are coloured, and what is drawn among them.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Map {
    pub(super) title: String,
    /// Each name and its colour. The last is for points in no group.
    pub(super) colours: Vec<(String, &'static str)>,
    groups: Vec<Option<usize>>,
    regions: Vec<(usize, Vec<Vec<Point>>)>,
    pub(super) circles: Vec<(String, Point, f64)>,
}

impl Map {
    /// Colours each point by its group, an index into `names`. Points without one are grey, as are
    /// groups beyond the twelfth.
    pub fn groups(
        title: impl Display,
        names: impl IntoIterator<Item = impl Display>,
        groups: impl IntoIterator<Item = Option<usize>>,
    ) -> Self {
        let mut names = names.into_iter().map(|name| name.to_string());
        let colours = COLOURS.into_iter().chain(MORE_COLOURS).zip(names.by_ref());
        let colours = colours.map(|(colour, name)| (name, colour)).collect();
        Self::new(title, colours, if names.next().is_some() { "others" } else { "none" }, groups)
    }

    /// Colours each point by its value, in shades that each hold about as many of `scale`. So give
    /// the values themselves, or those of all maps that are to be compared. NaN is grey.
    pub fn values(title: impl Display, values: &[f64], scale: &[f64]) -> Self {
        let mut scale: Vec<f64> = scale.iter().copied().filter(|value| !value.is_nan()).collect();
        scale.sort_unstable_by(f64::total_cmp);
        // Equal values share a shade, and the rest are dealt out among the shades that remain.
        let (mut rest, mut starts, mut names) = (&scale[..], Vec::new(), Vec::new());
        while !rest.is_empty() {
            let last = rest[(rest.len() - 1) / (SHADES.len() - starts.len())];
            let (own, later) = rest.split_at(rest.partition_point(|&value| value <= last));
            let [low, high] = [own[0], last].map(|value| figure(value).digits(3).to_string());
            names.push(if low == high { low } else { format!("{low} to {high}") });
            starts.push(own[0]);
            rest = later;
        }
        let shade = |at: usize| SHADES[at * (SHADES.len() - 1) / (starts.len() - 1).max(1)];
        let colours = names.into_iter().enumerate().map(|(at, name)| (name, shade(at))).collect();
        let group = |value: &f64| {
            (!value.is_nan())
                .then(|| starts.partition_point(|start| start <= value).saturating_sub(1))
        };
        Self::new(title, colours, "missing", values.iter().map(group))
    }

    /// Shades the inside of `rings` in the colour of a group. A ring within another is a hole.
    pub fn region(mut self, group: usize, rings: &[Vec<Point>]) -> Self {
        self.regions.push((group, rings.to_vec()));
        self
    }

    /// Draws a circle with a short label in it.
    pub fn circle(mut self, label: impl Display, centre: Point, radius: f64) -> Self {
        self.circles.push((label.to_string(), centre, radius));
        self
    }

    fn new(
        title: impl Display,
        mut colours: Vec<(String, &'static str)>,
        rest: &str,
        groups: impl IntoIterator<Item = Option<usize>>,
    ) -> Self {
        colours.push((rest.into(), GREY));
        let groups = groups.into_iter().collect();
        Self { title: title.to_string(), colours, groups, regions: Vec::new(), circles: Vec::new() }
    }

    pub(super) fn colour_of(&self, point: usize) -> usize {
        self.groups.get(point).copied().flatten().unwrap_or(usize::MAX).min(self.colours.len() - 1)
    }

    pub(super) fn regions(&self) -> impl Iterator<Item = (&str, &[Vec<Point>])> {
        let colour = |group: usize| self.colours.get(group).map_or(GREY, |&(_, colour)| colour);
        self.regions.iter().map(move |(group, rings)| (colour(*group), &rings[..]))
    }

    /// The colours that some point has.
    pub(super) fn legend(&self) -> Markup {
        let mut is_used = vec![false; self.colours.len()];
        (0..self.groups.len()).for_each(|point| is_used[self.colour_of(point)] = true);
        html! {
            ul { @for ((name, colour), is_used) in self.colours.iter().zip(is_used) {
                @if is_used { li { i style={ "background:" (colour) } {} (shortened(name, 60)) } }
            } }
        }
    }
}
