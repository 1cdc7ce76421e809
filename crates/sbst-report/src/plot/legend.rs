//! How each series looks, and the key to that under the chart.

use maud::{Markup, html};

use super::canvas::{self, COLUMN, GREY, INK, LINE, PIXEL, Spot, WIDTH, columns};
use super::{Mark, Series};
use crate::text::{widest, wrapped};

/// Okabe and Ito's colours, without the yellow that is too pale on white.
pub(super) const COLOURS: [&str; 7] =
    ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#000000", "#56b4e9", "#d55e00"];
/// The corners of each marker but the circle. There are four in all, which shares no factor with
/// the number of colours, so every pairing comes up before one repeats.
const POLYGONS: [&[Spot]; 3] = [
    &[(-11, -11), (11, -11), (11, 11), (-11, 11)],
    &[(0, -17), (16, 11), (-16, 11)],
    &[(0, -17), (14, 0), (0, 17), (-14, 0)],
];
const MOST_ENTRIES: usize = 2 * COLOURS.len() * (POLYGONS.len() + 1);
const SAMPLE_WIDTH: i32 = 5 * COLUMN;

#[derive(Clone, Copy)]
pub(super) struct Look {
    mark: Mark,
    index: usize,
}

impl Look {
    /// The look of each series. Baselines and highlights use up no colour.
    pub fn of_each(series: &[Series]) -> Vec<Self> {
        let mut next = 0;
        let look = |&Series { mark, .. }: &Series| {
            let index = next;
            next += usize::from(!matches!(mark, Mark::Baseline | Mark::Highlight));
            Self { mark, index }
        };
        series.iter().map(look).collect()
    }

    pub fn line(self, path: &[Spot]) -> Markup {
        html! {
            @match self.mark {
                Mark::Points | Mark::Highlight => {}
                Mark::Baseline => g stroke-dasharray="24 16" { (canvas::line(path, GREY)) },
                Mark::Bundle => g stroke-opacity="0.45" { (canvas::line(path, self.colour())) },
                Mark::Line | Mark::Steps => g stroke-width="7" { (canvas::line(path, self.colour())) },
            }
        }
    }

    pub fn marker(self, (x, y): Spot) -> Markup {
        html! {
            @match (self.mark, self.index % (POLYGONS.len() + 1)) {
                (Mark::Baseline, _) => {}
                (Mark::Highlight, _) => circle cx=(x) cy=(y) r="32" fill="none" stroke=(INK) stroke-width="6" {},
                (_, 0) => circle cx=(x) cy=(y) r="12" fill=(self.colour()) {},
                (_, shape) => {
                    @let corners = POLYGONS[shape - 1].iter().map(|corner| (x + corner.0, y + corner.1));
                    polygon points=(canvas::points(&Vec::from_iter(corners))) fill=(self.colour()) {}
                }
            }
        }
    }

    fn colour(self) -> &'static str {
        COLOURS[self.index % COLOURS.len()]
    }
}

/// The named series, in as many columns as their names allow.
pub(super) struct Legend {
    entries: Vec<(Option<Look>, Vec<String>)>,
    entry_width: i32,
}

impl Legend {
    pub fn new(series: &[Series], looks: &[Look]) -> Self {
        let mut named = series.iter().zip(looks).filter(|(series, _)| !series.name.is_empty());
        let entry = |(series, &look): (&Series, &Look)| {
            (Some(look), wrapped(&series.name, columns(WIDTH - SAMPLE_WIDTH) - 3, 3))
        };
        let mut entries: Vec<_> = named.by_ref().take(MOST_ENTRIES).map(entry).collect();
        if let unlisted @ 1.. = named.count() {
            entries.push((None, vec![format!("and {unlisted} more")]));
        }
        let name_columns = widest(entries.iter().flat_map(|entry| &entry.1));
        Self { entries, entry_width: SAMPLE_WIDTH + (name_columns as i32 + 2) * COLUMN }
    }

    pub fn height(&self) -> i32 {
        self.rows().map(row_height).sum::<i32>() + LINE / 2
    }

    pub fn draw(&self, above: i32) -> Markup {
        let (mut top, mut entries) = (above + LINE / 2, Vec::new());
        for row in self.rows() {
            let lefts = (COLUMN..).step_by(self.entry_width as usize);
            entries.extend(row.iter().zip(lefts).map(|(entry, left)| (entry, left, top)));
            top += row_height(row);
        }
        html! {
            @for ((look, name), left, top) in entries {
                @if let Some(look) = look {
                    @let middle = top + LINE / 2;
                    (look.line(&[(left, middle), (left + 4 * COLUMN, middle)]))
                    (look.marker((left + 2 * COLUMN, middle)))
                }
                (canvas::lines(name, (left + SAMPLE_WIDTH, top)))
            }
        }
    }

    fn rows(&self) -> impl Iterator<Item = &[(Option<Look>, Vec<String>)]> {
        self.entries.chunks((WIDTH / self.entry_width).max(1) as usize)
    }
}

fn row_height(row: &[(Option<Look>, Vec<String>)]) -> i32 {
    row.iter().map(|entry| entry.1.len() as i32).max().unwrap_or(0) * LINE + 2 * PIXEL
}
