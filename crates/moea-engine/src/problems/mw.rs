//! In an MW problem, `g` is 1 on the front without constraints, and scales the objectives away
//! from it. The constraints are curves in the space of the objectives.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};

use sbst_traits::Evaluation;

use super::{Objectives, nested_products};

/// Whether the problem takes any number of objectives.
pub(super) fn is_scalable(number: u8) -> bool {
    matches!(number, 4 | 8 | 14)
}

pub(super) fn upper_bound(number: u8) -> f64 {
    match number {
        6 => 1.1,
        11 => SQRT_2,
        13 | 14 => 1.5,
        _ => 1.0,
    }
}

pub(super) fn evaluate(number: u8, x: &[f64], position: usize) -> Evaluation {
    let g = distance(number, x, position);
    if is_scalable(number) {
        let (objectives, constraint) = scalable(number, &x[..position], g);
        return Evaluation::new(objectives).subject_to([constraint]);
    }
    let t = if number == 10 { x[0].powi(x.len() as i32) } else { x[0] };
    let (a, b) = match number {
        1 => (t, g - 0.85 * t),
        2 | 3 => (t, g - t),
        _ => (g * t, g * height(number, t)),
    };
    constrain(number, a, b)
}

fn distance(number: u8, x: &[f64], position: usize) -> f64 {
    let size = x.len() as f64;
    let well = |offset: f64| 1.0 - (-10.0 * offset * offset).exp();
    let term = |index: usize| match number {
        1 | 4 | 5 | 9 | 12 => {
            let biased = x[index].powi((x.len() - position - 1) as i32);
            well(biased - 0.5 - index as f64 / (2.0 * size))
        }
        2 | 6 | 8 | 10 | 13 => {
            let z = well(x[index] - index as f64 / size);
            0.1 / size * z * z + 1.5 - 1.5 * (TAU * z).cos()
        }
        _ => 2.0 * (x[index] + (x[index - 1] - 0.5).powi(2) - 1.0).powi(2),
    };
    1.0 + (position..x.len()).map(term).sum::<f64>()
}

/// The second objective of the front without constraints, where the first is `t`.
fn height(number: u8, t: f64) -> f64 {
    match number {
        9 => 1.0 - t.powf(0.6),
        10 => 1.0 - t * t,
        12 => 0.85 - 0.8 * t - 0.08 * (3.2 * PI * t).sin().abs(),
        13 => 5.0 - t.exp() - 0.5 * (3.0 * PI * t).sin().abs(),
        _ => (upper_bound(number).powi(2) - t * t).sqrt(),
    }
}

fn constrain(number: u8, a: f64, b: f64) -> Evaluation {
    let point = Evaluation::from([a, b]);
    let wave = |speed: f64, power| (speed * PI * SQRT_2 * (b - a)).sin().powi(power);
    let parabola = |top: f64, steepness: f64| top - steepness * a * a - b;
    let (squared, angle) = (a * a + b * b, || b.atan2(a));
    match number {
        1 => point.subject_to([a + b - 1.0 - 0.5 * wave(2.0, 8)]),
        2 => point.subject_to([a + b - 1.0 - 0.5 * wave(3.0, 8)]),
        3 => point
            .subject_to([a + b - 1.05 - 0.45 * wave(0.75, 6), 0.85 - a - b + 0.3 * wave(0.75, 2)]),
        5 => {
            let angle = angle();
            let bump = (6.0 * (FRAC_PI_2 - 2.0 * (angle - FRAC_PI_4).abs()).powi(3)).sin();
            point.subject_to([
                squared - (1.7 - 0.2 * (2.0 * angle).sin()).powi(2),
                (1.0 + 0.5 * bump).powi(2) - squared,
                (1.0 - 0.45 * bump).powi(2) - squared,
            ])
        }
        6 => {
            let bump = (6.0 * angle().powi(4)).cos().powi(10);
            let (a, b) = (a / (1.0 + 0.15 * bump), b / (1.0 + 0.75 * bump));
            point.subject_to([a * a + b * b - 1.0])
        }
        7 => {
            let bump = (4.0 * angle()).sin().powi(8);
            let (inner, outer) = (1.15 - 0.2 * bump, 1.2 + 0.4 * bump * bump);
            point.subject_to([squared - outer * outer, inner * inner - squared])
        }
        9 => {
            let moved = |by: f64| (1.0 + by).powi(2) - (a + by).powi(2) - b;
            let between = parabola(1.0, 0.64) * parabola(1.0, 0.36);
            point.subject_to([between.min(moved(0.35) * moved(0.15))])
        }
        10 => point.subject_to([
            -parabola(2.0, 4.0) * parabola(2.0, 8.0),
            parabola(2.0, 2.0) * parabola(2.0, 16.0),
            parabola(1.0, 1.0) * parabola(1.2, 1.2),
        ]),
        11 => point.subject_to([
            -parabola(3.0, 1.0) * parabola(3.0, 2.0),
            parabola(3.0, 0.625) * parabola(3.0, 7.0),
            -parabola(1.62, 0.18) * parabola(1.125, 0.125),
            parabola(2.07, 0.23) * parabola(0.63, 0.07),
        ]),
        12 => {
            let line = |top: f64, slope: f64, period: f64| {
                top - slope * a - b + 0.08 * (TAU * (b / top - a / period)).sin()
            };
            point.subject_to([
                -line(1.0, 0.625, 1.6) * line(1.4, 0.875, 1.6),
                line(1.0, 0.8, 1.5) * line(1.8, 1.125, 1.6),
            ])
        }
        _ => {
            let room = 4.0 - 0.5 * (3.0 * PI * a).sin() - b;
            point.subject_to([
                -(room - a - 0.5 * a * a) * (room - 0.7 * a),
                (room + 1.0 - a.exp()) * (room - 0.4 * a),
            ])
        }
    }
}

/// The objectives and the one constraint of MW4, MW8 or MW14.
fn scalable(number: u8, position: &[f64], g: f64) -> (Objectives, f64) {
    let last = position.len();
    match number {
        4 => {
            let f = nested_products(position.iter().map(|&x| (1.0 - x, x)), g);
            let across = f[last] - f[..last].iter().sum::<f64>();
            (f, g - 1.0 - 0.4 * (2.5 * PI * across).sin().powi(8))
        }
        8 => {
            let pairs = position.iter().map(|x| (x * FRAC_PI_2).sin_cos());
            let f = nested_products(pairs.map(|(sin, cos)| (cos, sin)), g);
            (f, g * g - (1.25 - 0.5 * (3.0 * PI * position[0]).sin().powi(2)).powi(2))
        }
        _ => {
            let mean = |term: fn(f64) -> f64| {
                let terms = position.iter().map(|&x| term(x) - 1.5 * (1.1 * PI * x * x).sin());
                terms.sum::<f64>() / last as f64
            };
            let height = g * mean(|x| 6.0 - x.exp());
            let f = position.iter().copied().chain([height]).collect();
            (f, height - mean(|x| 5.1 - x - 0.5 * x * x))
        }
    }
}
