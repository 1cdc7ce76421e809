//! Jain and Deb's problems, which add constraints to a DTLZ problem or turn its front upside down.

use core_metrics::Points;
use sbst_traits::Evaluation;

use super::{dtlz, length, sample_surface};

pub(super) fn evaluate_constrained(number: u8, position: &[f64], distance: &[f64]) -> Evaluation {
    let point = dtlz::evaluate(number, position, distance);
    let f = point.objectives();
    let Some((last, others)) = f.split_last() else { return point };
    let squared = length(f).powi(2);
    let constrained = |constraint: f64| point.clone().subject_to([constraint]);
    match number {
        // Only a thin layer above the front is feasible.
        1 => constrained(last / 0.6 + others.iter().sum::<f64>() / 0.5 - 1.0),
        2 => constrained(outside_caps(f)),
        // A shell that is not feasible lies on the way to the front.
        3 => {
            let outer: f64 = match f.len() {
                ..5 => 9.0,
                5..=12 => 12.5,
                _ => 15.0,
            };
            constrained((16.0 - squared) * (squared - outer * outer))
        }
        // The constraints themselves are the front.
        _ => point.clone().subject_to(f.iter().map(|f| 1.0 + 0.75 * f * f - squared)),
    }
}

/// C2-DTLZ2 is feasible in a ball around each corner of the front, and in one around its middle.
fn outside_caps(f: &[f64]) -> f64 {
    let radius: f64 = match f.len() {
        2 => 0.2,
        3 => 0.4,
        _ => 0.5,
    };
    let towards_middle = f.iter().sum::<f64>() / (f.len() as f64).sqrt();
    length(f).powi(2) + 1.0 - 2.0 * largest(f).max(towards_middle) - radius * radius
}

pub(super) fn constrained_front(number: u8, objectives: usize, points: usize) -> Option<Points> {
    sample_surface(objectives, points, |direction| {
        let f = dtlz::on_front(number, direction);
        match number {
            2 => (outside_caps(&f) <= 0.0).then_some(f),
            4 => {
                let shrinkage = (1.0 - 0.75 * largest(&f).powi(2)).sqrt();
                Some(f.iter().map(|f| f / shrinkage).collect())
            }
            _ => Some(f),
        }
    })
}

pub(super) fn evaluate_inverted(number: u8, position: &[f64], distance: &[f64]) -> Evaluation {
    Evaluation::new(inverted(number, dtlz::evaluate(number, position, distance).objectives()))
}

pub(super) fn inverted_front(number: u8, objectives: usize, points: usize) -> Option<Points> {
    sample_surface(objectives, points, |direction| {
        Some(inverted(number, &dtlz::on_front(number, direction)).collect())
    })
}

/// DTLZ1's objectives add up to (1 + g) / 2, and DTLZ2's have the length 1 + g.
fn inverted(number: u8, f: &[f64]) -> impl Iterator<Item = f64> {
    let size = if number == 1 { f.iter().sum() } else { length(f) };
    f.iter().map(move |f| size - f)
}

fn largest(f: &[f64]) -> f64 {
    f.iter().copied().fold(0.0, f64::max)
}
