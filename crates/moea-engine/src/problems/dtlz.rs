use std::f64::consts::{FRAC_PI_2, PI};

use sbst_traits::Evaluation;

use super::{length, nested_products};

pub(super) fn evaluate(number: u8, position: &[f64], distance: &[f64]) -> Evaluation {
    let count = distance.len() as f64;
    let centred = distance.iter().map(|x| x - 0.5);
    let g: f64 = match number {
        1 | 3 => 100.0 * (count + centred.map(|x| x * x - (20.0 * PI * x).cos()).sum::<f64>()),
        6 => distance.iter().map(|x| x.powf(0.1)).sum(),
        7 => return disconnected(position, 1.0 + 9.0 * distance.iter().sum::<f64>() / count),
        _ => centred.map(|x| x * x).sum(),
    };
    if number == 1 {
        return Evaluation::new(nested_products(
            position.iter().map(|&x| (x, 1.0 - x)),
            0.5 * (1.0 + g),
        ));
    }
    let angles = position.iter().enumerate().map(|(index, &x)| match number {
        4 => x.powi(100),
        5 | 6 if index > 0 => (1.0 + 2.0 * g * x) / (2.0 * (1.0 + g)),
        _ => x,
    });
    let pairs = angles.map(|angle| (angle * FRAC_PI_2).sin_cos()).map(|(sin, cos)| (cos, sin));
    Evaluation::new(nested_products(pairs, 1.0 + g))
}

fn disconnected(position: &[f64], g: f64) -> Evaluation {
    let waves: f64 = position.iter().map(|x| x * (1.0 + (3.0 * PI * x).sin())).sum();
    let last = (1.0 + g) * (position.len() + 1) as f64 - waves;
    Evaluation::new(position.iter().copied().chain([last]))
}

/// Where a direction on the unit simplex meets the front of DTLZ1 to DTLZ4.
pub(super) fn on_front(number: u8, direction: &[f64]) -> Vec<f64> {
    let scale = if number == 1 { 0.5 } else { 1.0 / length(direction) };
    direction.iter().map(|x| x * scale).collect()
}
