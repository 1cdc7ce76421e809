//! The rotation and mirroring that PILOT leaves open.

use std::f64::consts::FRAC_1_SQRT_2;

use itertools::Itertools;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, array, s, stack};

use crate::matrix::{Svd, moments};

/// The turn of `coordinates` that [`Projection`](super::Projection) describes. `matrix` gave them.
pub(super) fn convention(
    coordinates: ArrayView2<'_, f64>,
    matrix: &Array2<f64>,
    scores: ArrayView2<'_, f64>,
    easy: &[bool],
) -> Array2<f64> {
    let (means, deviations) = moments(coordinates);
    let spread = length(deviations.view());
    let centred = &coordinates - &means;
    let mut turn = match coordinates.ncols() {
        2 => Array2::eye(2),
        _ => facing_performance(centred.view(), scores),
    };
    let weights = turn.dot(matrix);
    let plane = weights.slice(s![..2, ..]);

    let hard = Array1::from_iter(easy.iter().map(|&is_easy| f64::from(!is_easy)));
    let mut towards = turn.dot(&hard.dot(&centred)).slice_move(s![..2]);
    // With all instances hard or none, the heaviest feature points there instead.
    if length(towards.view()) <= 1e-9 * spread * easy.len() as f64 {
        let heaviest = plane.columns().into_iter().map(length).position_max_by(f64::total_cmp);
        towards = plane.column(heaviest.unwrap_or(0)).to_owned();
    }
    let angle = towards[1].atan2(towards[0]);
    let (along, mut across) = (array![angle.cos(), angle.sin()], array![-angle.sin(), angle.cos()]);
    across *= sign_of_heaviest(across.dot(&plane).view());
    let rotation = stack![Axis(0), &across - &along, &across + &along] * FRAC_1_SQRT_2;
    let rotated = rotation.dot(&turn.slice(s![..2, ..]));
    turn.slice_mut(s![..2, ..]).assign(&rotated);
    for axis in 2..turn.nrows() {
        let sign = sign_of_heaviest(weights.row(axis));
        turn.row_mut(axis).mapv_inplace(|weight| weight * sign);
    }
    turn
}

/// A rotation of three dimensions whose first two axes predict `scores` with the least error.
fn facing_performance(
    coordinates: ArrayView2<'_, f64>,
    scores: ArrayView2<'_, f64>,
) -> Array2<f64> {
    let slopes = Svd::of(coordinates).inverse().dot(&scores);
    let wanted = Svd::of(coordinates.dot(&slopes).view()).leading(2).dot(&slopes.t());
    // With one technique, the features' widest directions complete the plane.
    let spare = Svd::of(coordinates).leading(3);
    let mut axes = Array2::<f64>::zeros((0, 3));
    for candidate in [wanted, spare, Array2::eye(3)].iter().flat_map(|rows| rows.rows()) {
        let rest = &candidate - &axes.dot(&candidate).dot(&axes);
        if length(rest.view()) > 1e-6 * length(candidate) {
            let unit = (&rest / length(rest.view())).insert_axis(Axis(0));
            axes = ndarray::concatenate![Axis(0), axes, unit];
        }
    }
    axes
}

fn sign_of_heaviest(weights: ArrayView1<'_, f64>) -> f64 {
    weights.iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).map_or(1.0, |weight| weight.signum())
}

fn length(vector: ArrayView1<'_, f64>) -> f64 {
    vector.dot(&vector).sqrt()
}
