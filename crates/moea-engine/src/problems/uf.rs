//! In a UF problem the best value of each distance variable depends on the position, so the best
//! solutions lie on a curve. The distance variables take turns in adding to the objectives.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::RangeInclusive;

use core_metrics::Points;
use sbst_traits::Evaluation;

use super::{Objectives, length, sample_curve, sample_surface};

/// The bounds of the distance variables.
pub(super) fn bounds(number: u8) -> RangeInclusive<f64> {
    match number {
        3 => 0.0..=1.0,
        4 | 8.. => -2.0..=2.0,
        _ => -1.0..=1.0,
    }
}

pub(super) fn evaluate(number: u8, x: &[f64], objectives: usize) -> Evaluation {
    let mut values = shape(number, x);
    for (objective, value) in values.iter_mut().enumerate() {
        let (mut count, mut sum, mut product) = (0.0, 0.0, 1.0);
        // The report numbers the variables from 1.
        for j in (objectives..=x.len()).filter(|j| (j - 1) % objectives == objective) {
            let y = x[j - 1] - best_value(number, x, j);
            count += 1.0;
            sum += match number {
                4 => y.abs() / (1.0 + (2.0 * y.abs()).exp()),
                5 => 2.0 * y * y - (4.0 * PI * y).cos() + 1.0,
                10 => 4.0 * y * y - (8.0 * PI * y).cos() + 1.0,
                _ => y * y,
            };
            if matches!(number, 3 | 6) {
                product *= (20.0 * PI * y / (j as f64).sqrt()).cos();
            }
        }
        let distance = if matches!(number, 3 | 6) { 4.0 * sum - 2.0 * product + 2.0 } else { sum };
        *value += 2.0 * distance / count;
    }
    Evaluation::new(values)
}

/// Where variable `j` adds no distance.
fn best_value(number: u8, x: &[f64], j: usize) -> f64 {
    let (t, size) = (x[0], x.len() as f64);
    let phase = j as f64 * PI / size;
    let angle = 6.0 * PI * t + phase;
    match number {
        2 => {
            let wave = if j % 2 == 1 { angle.cos() } else { angle.sin() };
            0.3 * t * (t * (4.0 * angle).cos() + 2.0) * wave
        }
        3 => t.powf(0.5 + 1.5 * (j - 2) as f64 / (size - 2.0)),
        8.. => 2.0 * x[1] * (TAU * t + phase).sin(),
        _ => angle.sin(),
    }
}

/// The objectives at no distance.
fn shape(number: u8, position: &[f64]) -> Objectives {
    let t = position[0];
    let raised_line = |by: f64| Objectives::from_slice(&[t + by, 1.0 - t + by]);
    match number {
        1..=3 => Objectives::from_slice(&[t, 1.0 - t.sqrt()]),
        4 => Objectives::from_slice(&[t, 1.0 - t * t]),
        5 => raised_line(0.15 * (20.0 * PI * t).sin().abs()),
        6 => raised_line((0.7 * (4.0 * PI * t).sin()).max(0.0)),
        7 => Objectives::from_slice(&[t.powf(0.2), 1.0 - t.powf(0.2)]),
        9 => {
            let (gap, s) = ((0.55 - 2.2 * (2.0 * t - 1.0).powi(2)).max(0.0), position[1]);
            Objectives::from_slice(&[(gap + t) * s, (gap + 1.0 - t) * s, 1.0 - s])
        }
        _ => {
            let [(up, along), (sin, cos)] = [t, position[1]].map(|x| (x * FRAC_PI_2).sin_cos());
            Objectives::from_slice(&[along * cos, along * sin, up])
        }
    }
}

pub(super) fn front(number: u8, points: usize) -> Option<Points> {
    let line = |t: f64| Some([t, 1.0 - t]);
    match number {
        1..=4 => sample_curve(points, |t| Some([t, shape(number, &[t])[1]])),
        5 => sample_curve(21, line),
        6 => sample_curve(2 * points - 1, |t| {
            line(t).filter(|_| t == 0.0 || (0.25..=0.5).contains(&t) || t >= 0.75)
        }),
        7 => sample_curve(points, line),
        9 => sample_surface(3, points, |f| {
            (3.0 * f[0].min(f[1]) <= f[0].max(f[1]) + 1e-12).then(|| f.to_vec())
        }),
        _ => sample_surface(3, points, |f| Some(f.iter().map(|x| x / length(f)).collect())),
    }
}
