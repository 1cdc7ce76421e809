//! What a plot holds. The modules below draw it.

mod atlas;
mod axis;
mod boxes;
mod canvas;
mod legend;
mod map;
mod presets;
mod series;

use std::fmt::Display;

use serde::{Deserialize, Serialize};

pub use self::atlas::Atlas;
pub(crate) use self::atlas::Sheet;
pub use self::map::Map;

/// One chart. Start from a preset such as [`Plot::convergence`], or from [`Plot::new`].
///
/// ```
/// # use sbst_report::Plot;
/// let svg = Plot::new("Time to sort", "points", "milliseconds")
///     .line("measured", [(1e3, 0.02), (1e4, 0.3), (1e5, 4.0)])
///     .baseline("linear", [(1e3, 0.02), (1e5, 2.0)])
///     .log_x()
///     .log_y()
///     .to_svg();
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Plot {
    title: String,
    x: Scale,
    y: Scale,
    series: Vec<Series>,
    /// A box plot has these instead of series.
    groups: Vec<(String, Vec<f64>)>,
    notes: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Scale {
    label: String,
    is_log: bool,
    /// What to call the values 0, 1, 2 and so on, if they are not numbers.
    names: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Series {
    name: String,
    mark: Mark,
    points: Vec<(f64, f64)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mark {
    Line,
    Steps,
    /// Many thin lines, with a gap between one and the next.
    Bundle,
    Baseline,
    Points,
    Highlight,
}

impl Plot {
    /// Empty axes with these labels.
    pub fn new(title: impl Display, x: impl Display, y: impl Display) -> Self {
        let scale = |label: String| Scale { label, ..Scale::default() };
        let (x, y) = (scale(x.to_string()), scale(y.to_string()));
        Self { title: title.to_string(), x, y, ..Self::default() }
    }

    /// Adds a line through `points`. A series with an empty name stays out of the legend.
    pub fn line(self, name: impl Display, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.add(name, Mark::Line, points)
    }

    /// Adds a line that stays level from each point until the next.
    pub fn steps(self, name: impl Display, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.add(name, Mark::Steps, points)
    }

    /// Adds a dashed grey line to compare the others with.
    pub fn baseline(
        self,
        name: impl Display,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.add(name, Mark::Baseline, points)
    }

    /// Adds points that no line joins.
    pub fn points(self, name: impl Display, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.add(name, Mark::Points, points)
    }

    /// Draws a ring around each of `points`, such as the knee of a front or a detected change.
    pub fn highlight(
        self,
        name: impl Display,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.add(name, Mark::Highlight, points)
    }

    /// Makes the horizontal axis logarithmic. That is the axis of values in a box plot.
    pub fn log_x(mut self) -> Self {
        self.x.is_log = true;
        self
    }

    /// Makes the vertical axis logarithmic.
    pub fn log_y(mut self) -> Self {
        self.y.is_log = true;
        self
    }

    /// Adds a remark under the plot.
    pub fn note(mut self, note: impl Display) -> Self {
        self.notes.push(note.to_string());
        self
    }

    /// The plot as an SVG document, which can also stand inside HTML.
    pub fn to_svg(&self) -> String {
        if self.groups.is_empty() { series::to_svg(self) } else { boxes::to_svg(self) }
    }

    fn add(
        mut self,
        name: impl Display,
        mark: Mark,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        let points = points.into_iter().collect();
        self.series.push(Series { name: name.to_string(), mark, points });
        self
    }
}
