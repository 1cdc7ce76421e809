//! Whether a benchmark is diverse, unbiased and hard enough, and what it lacks.
//!
//! Areas are counted on a grid of points within the pruned boundary. A source *covers* the grid
//! points within reach of its instances. A grid point's *room* is its distance to the nearest
//! instance, edge or earlier gap, and the point with the most room is the centre of the next *gap*.

use itertools::Itertools;
use ndarray::{Array1, ArrayView2, array, s};
use serde::{Deserialize, Serialize};

use crate::data::{Dataset, picked};
use crate::error::Result;
use crate::geometry::{Point, Region, Spots, Tree, points, squared, squared_distance};
use crate::matrix::{Svd, mean, ranges, ratio, share};
use crate::{Model, Outcomes};

/// Areas are counted on a grid with this many points along each side.
const GRID: u32 = 160;
/// An instance covers what is within this share of the root of the boundary's area.
const REACH: f64 = 0.03;
const MOST_GAPS: usize = 5;
const NEARLY_ALL: f64 = 0.95;

/// How well the instances fill the pruned boundary.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Adequacy {
    /// All instances together.
    pub all: Source,
    /// Each source, by name.
    pub sources: Vec<Source>,
    /// The largest empty regions, from the largest on.
    pub gaps: Vec<Gap>,
}

/// What one benchmark holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Source {
    /// Its name.
    pub name: String,
    /// How many instances it has.
    pub instances: usize,
    /// The share of the boundary that is near one of them: within 3% of the root of its area.
    pub covered: f64,
    /// The share of the boundary that is near its instances and no others.
    pub covered_alone: f64,
    /// The share of its instances that are easy.
    pub easy: f64,
    /// The share of its instances on which every technique is good.
    pub all_good: f64,
    /// The mean of its instances' best results.
    pub best_mean: f64,
    /// Whether 95% of its instances are easy, so that it flatters any technique.
    pub is_all_easy: bool,
}

/// A circle within the boundary that has no instance.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gap {
    /// Its centre.
    pub centre: Point,
    /// Its radius.
    pub radius: f64,
    /// Its share of the boundary's area.
    pub area: f64,
    /// The instance that is nearest to its centre.
    pub nearest: String,
    /// Values of the selected features, within their ranges, that lie at its centre.
    pub features: Vec<f64>,
}

impl Adequacy {
    /// `scaled` has the selected features of `data`, and `coordinates` their projection.
    pub(crate) fn new(
        data: &Dataset,
        outcomes: &Outcomes,
        model: &Model,
        scaled: ArrayView2<'_, f64>,
        coordinates: ArrayView2<'_, f64>,
    ) -> Result<Self> {
        let (boundary, places) = (&model.boundary().pruned, points(coordinates));
        let (grid, reach) = (grid(boundary)?, REACH * boundary.area().sqrt());
        let by_source = data.sources.iter().zip(0..).into_group_map();
        let by_source =
            by_source.into_iter().sorted_unstable_by_key(|&(name, _)| name).collect_vec();
        let everyone = (0..places.len()).collect_vec();

        let near_grid = Tree::new(&grid);
        let covered_by = |rows: &[usize]| {
            let mut is_covered = vec![false; grid.len()];
            for spot in Spots::new(&picked(&places, rows)).points {
                near_grid.within(spot, reach, |at| is_covered[at] = true);
            }
            (0..grid.len()).filter(|&at| is_covered[at]).collect_vec()
        };
        let covered = by_source.iter().map(|(_, rows)| covered_by(rows)).collect_vec();
        let claims = covered.iter().flatten().counts();
        let source = |name: &str, rows: &[usize], covered: usize, alone: usize| {
            let easy = share(rows.iter().map(|&row| outcomes.easy[row]));
            Source {
                name: name.to_owned(),
                instances: rows.len(),
                covered: ratio(covered as f64, grid.len() as f64),
                covered_alone: ratio(alone as f64, grid.len() as f64),
                easy,
                all_good: share(
                    rows.iter().map(|&row| outcomes.good.row(row).iter().all(|&is| is)),
                ),
                best_mean: mean(
                    rows.iter().map(|&row| data.performance.values()[[row, outcomes.best[row]]]),
                ),
                is_all_easy: easy >= NEARLY_ALL,
            }
        };
        let sources = by_source.iter().zip(&covered).map(|((name, rows), covered)| {
            source(name, rows, covered.len(), covered.iter().filter(|at| claims[at] == 1).count())
        });
        let by_all = if by_source.is_empty() { covered_by(&everyone).len() } else { claims.len() };

        let gap = |(centre, radius): (Point, f64)| {
            let distances = places.iter().map(|&place| squared_distance(place, centre));
            Gap {
                centre,
                radius,
                area: ratio(std::f64::consts::PI * radius * radius, boundary.area()),
                nearest: data.instances[distances.position_min_by(f64::total_cmp).unwrap_or(0)]
                    .clone(),
                features: features_at(centre, model, scaled),
            }
        };
        let circles =
            empty_circles(boundary, &grid, &places).take_while(|&(_, radius)| radius > reach);
        Ok(Self {
            all: source("all", &everyone, by_all, by_all),
            sources: sources.collect(),
            gaps: circles.take(MOST_GAPS).map(gap).collect(),
        })
    }
}

/// Evenly spread points of `region`.
fn grid(region: &Region) -> Result<Vec<Point>> {
    let [low, high] = ranges(ArrayView2::from(&region.rings().concat()[..]));
    let line = |axis: usize| {
        let (low, step) = (low[axis], (high[axis] - low[axis]) / f64::from(GRID));
        (0..GRID).map(move |at| low + step * (f64::from(at) + 0.5))
    };
    let all = line(0).cartesian_product(line(1)).map(Point::from).collect_vec();
    Ok(picked(&all, &region.holds(&all)?.into_iter().positions(|holds| holds).collect_vec()))
}

/// Centres and radii of circles in the convex `boundary` that hold no instance and do not overlap,
/// from the largest on.
fn empty_circles(
    boundary: &Region,
    grid: &[Point],
    places: &[Point],
) -> impl Iterator<Item = (Point, f64)> {
    let instances = Tree::new(&Spots::new(places).points);
    let room = |at: &Point| {
        let to_edges = boundary.edges().map(|(a, b)| {
            let area = (b[0] - a[0]) * (at[1] - a[1]) - (b[1] - a[1]) * (at[0] - a[0]);
            area / squared_distance(a, b).sqrt()
        });
        to_edges.fold(instances.nearest(*at, 1, squared)[0].0.sqrt(), f64::min)
    };
    let mut rooms = grid.iter().map(room).collect_vec();
    std::iter::from_fn(move || {
        let widest = rooms.iter().position_max_by(|a, b| a.total_cmp(b))?;
        let (centre, radius) = (grid[widest], rooms[widest]);
        for (room, &at) in rooms.iter_mut().zip(grid) {
            *room = room.min(squared_distance(at, centre).sqrt() - radius);
        }
        Some((centre, radius))
    })
}

/// The features within their ranges that project to `target` and are nearest to the linear trends
/// there, by ascent on the two multipliers of that condition.
fn features_at(target: Point, model: &Model, scaled: ArrayView2<'_, f64>) -> Vec<f64> {
    const STEPS: usize = 1_000;
    let (projection, target) = (model.projection(), array![target[0], target[1]]);
    let plane = projection.matrix.slice(s![..2, ..]);
    let ([low, high], back) = (ranges(scaled), Svd::of(plane).inverse());
    let clipped = |free: &Array1<f64>| {
        ndarray::Zip::from(free)
            .and(&low)
            .and(&high)
            .map_collect(|value, low, high| value.max(*low).min(*high))
    };
    let mut free = target.dot(&projection.trends.slice(s![..2, ..plane.ncols()]));
    for _ in 0..STEPS {
        free += &back.dot(&(&target - &plane.dot(&clipped(&free))));
    }
    let scales = model.selection().features.iter().map(|&feature| &model.scaler().columns[feature]);
    scales.zip(clipped(&free)).map(|(scale, value)| scale.invert(value)).collect()
}
