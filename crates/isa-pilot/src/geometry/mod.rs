//! Points and polygons of the instance space.

mod mesh;
mod spots;
mod tree;

use itertools::Itertools;
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

pub(crate) use self::mesh::{Face, Mesh};
pub(crate) use self::spots::Spots;
pub(crate) use self::tree::{Tree, squared};
use crate::error::{Result, require};
use crate::matrix::check;

/// A place in the first two coordinates.
pub type Point = [f64; 2];

/// A part of the plane. It may have several pieces and holes, and its edge belongs to it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Region {
    rings: Vec<Vec<Point>>,
}

impl Region {
    /// Rings that only rounding keeps from being a line are dropped.
    pub(crate) fn new(mut rings: Vec<Vec<Point>>) -> Self {
        rings.retain(|ring| {
            let lengths =
                ring.iter().circular_tuple_windows().map(|(&a, &b)| squared_distance(a, b).sqrt());
            signed_area(ring).abs() > 1e-12 * lengths.sum::<f64>().powi(2)
        });
        Self { rings }
    }

    /// The convex hull of `points`. It is empty if they lie on a line.
    pub fn hull(points: &[Point]) -> Result<Self> {
        let mut mesh = Mesh::new(points)?;
        mesh.fill(|_| true);
        Ok(mesh.region())
    }

    /// The outlines, each with the region on its left: pieces run anticlockwise, holes clockwise.
    /// The first corner is not repeated at the end.
    pub fn rings(&self) -> &[Vec<Point>] {
        &self.rings
    }

    /// The area.
    pub fn area(&self) -> f64 {
        self.rings.iter().map(|ring| signed_area(ring)).fold(0.0, |sum, area| sum + area)
    }

    /// Whether each of `points` lies in the region.
    pub fn holds(&self, points: &[Point]) -> Result<Vec<bool>> {
        let mesh = Mesh::of(self)?;
        Ok(points.iter().map(|&point| mesh.holds(&mesh.locate(point))).collect())
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        self.rings.iter().flat_map(|ring| ring.iter().copied().circular_tuple_windows())
    }
}

/// From a corner and not from the origin, since the ring may be small and far away.
fn signed_area(ring: &[Point]) -> f64 {
    let from_first = ring.iter().map(|[x, y]| [x - ring[0][0], y - ring[0][1]]);
    from_first.tuple_windows().map(|(a, b)| a[0] * b[1] - b[0] * a[1]).sum::<f64>() / 2.0
}

/// The first `D` coordinates of each row, with 0 for those that it lacks.
pub(crate) fn points<const D: usize>(coordinates: ArrayView2<'_, f64>) -> Vec<[f64; D]> {
    let point =
        |row| std::array::from_fn(|axis| coordinates.get((row, axis)).copied().unwrap_or(0.0));
    (0..coordinates.nrows()).map(point).collect()
}

pub(crate) fn check_coordinates(coordinates: ArrayView2<'_, f64>, rows: usize) -> Result<()> {
    let count = coordinates.ncols();
    require(matches!(count, 2 | 3), "the number of coordinates", count, "2 or 3")?;
    check("the matrix of coordinates", coordinates, rows)
}

pub(crate) fn squared_distance<const D: usize>(a: [f64; D], b: [f64; D]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}
