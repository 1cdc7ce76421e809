use super::nearest::{Distance, nearest};
use crate::Points;
use crate::error::{Result, check_count, check_len, in_range};

/// Inverted generational distance: the mean Euclidean distance from each reference point to the
/// nearest of `points`. Lower is better.
pub fn igd(points: &Points, reference: &Points) -> Result<f64> {
    mean_root(&distances(points, reference, Distance::Squares)?)
}

/// Like [`igd`], but only the objectives in which a point is worse count, so a dominating front
/// never scores worse (Ishibuchi et al., "Modified Distance Calculation in Generational Distance
/// and Inverted Generational Distance").
pub fn igd_plus(points: &Points, reference: &Points) -> Result<f64> {
    mean_root(&distances(points, reference, Distance::SquaredExcess)?)
}

/// The least amount to subtract from every objective of `points` so that they weakly dominate
/// every reference point. Lower is better, and below zero beats the reference.
pub fn additive_epsilon(points: &Points, reference: &Points) -> Result<f64> {
    let shifts = distances(points, reference, Distance::WorstGap)?;
    in_range("epsilon", shifts.into_iter().fold(f64::NEG_INFINITY, f64::max))
}

fn mean_root(squares: &[f64]) -> Result<f64> {
    let total: f64 = squares.iter().map(|square| square.sqrt()).sum();
    in_range("the distance", total / squares.len() as f64)
}

fn distances(points: &Points, reference: &Points, distance: Distance) -> Result<Vec<f64>> {
    check_count("points", 1, points.len())?;
    check_count("reference points", 1, reference.len())?;
    check_len("each reference point", points.objectives(), reference.objectives())?;
    Ok(nearest(points, reference, distance))
}
