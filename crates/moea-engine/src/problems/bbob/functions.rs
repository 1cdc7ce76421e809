//! The 24 formulas. As in the paper, `x` is a solution and `z` is its transformation.

use std::f64::consts::TAU;

use super::instance::{Instance, LUNACEK_OPTIMUM, SCHWEFEL_OPTIMUM};
use super::matrix::{Vector, dot};

/// How far the value at `x` lies above the best.
pub(super) fn excess(function: u8, instance: &Instance, x: &[f64]) -> f64 {
    let Instance { centre, rotation, map, factors, .. } = instance;
    let size = x.len() as f64;
    let shifted = pairwise(x, centre, |x, centre| x - centre);
    let rotated = || rotation.times(&shifted);
    let ellipsoid = |z: &[f64]| z.iter().zip(factors).map(|(z, factor)| factor * z * z).sum();
    match function {
        1 => square(&shifted),
        2 => ellipsoid(&rippled(shifted)),
        3 => rastrigin(&pairwise(&skewed(rippled(shifted), 0.2), factors, |z, factor| z * factor)),
        4 => {
            let mut z = pairwise(&rippled(shifted), factors, |z, factor| z * factor);
            z.iter_mut().step_by(2).filter(|z| **z > 0.0).for_each(|z| *z *= 10.0);
            rastrigin(&z) + 100.0 * outside(x)
        }
        5 => {
            let below_edge = |x: f64, edge: f64| 5.0 - (x * edge.signum()).clamp(f64::MIN, 5.0);
            dot(&pairwise(x, centre, below_edge), factors)
        }
        6 => {
            let steepen = |z: f64, centre: f64| if z * centre > 0.0 { 100.0 * z } else { z };
            ripple(square(&pairwise(&map.times(&shifted), centre, steepen))).powf(0.9)
        }
        7 => {
            let z = map.times(&shifted);
            let grid = |z: f64| if z.abs() > 0.5 { 1.0 } else { 10.0 };
            let steps: Vector = z.iter().map(|&z| (z * grid(z) + 0.5).floor() / grid(z)).collect();
            0.1 * (z[0].abs() / 1e4).max(ellipsoid(&rotation.times(&steps))) + outside(x)
        }
        8 => rosenbrock(&shifted, 1.0).sum(),
        9 => rosenbrock(&map.times(x), 0.5).sum(),
        10 => ellipsoid(&rippled(rotated())),
        11 => {
            let z = rippled(rotated());
            1e6 * z[0] * z[0] + square(&z[1..])
        }
        12 => {
            let z = rotation.times(&skewed(rotated(), 0.5));
            z[0] * z[0] + 1e6 * square(&z[1..])
        }
        13 => {
            let z = map.times(&shifted);
            z[0] * z[0] + 100.0 * square(&z[1..]).sqrt()
        }
        14 => {
            let power = |(i, z): (usize, &f64)| z.abs().powf(2.0 + 4.0 * i as f64 / (size - 1.0));
            rotated().iter().enumerate().map(power).sum::<f64>().sqrt()
        }
        15 => rastrigin(&map.times(&skewed(rippled(rotated()), 0.2))),
        16 => {
            let waves: f64 = map.times(&rippled(rotated())).into_iter().map(weierstrass).sum();
            10.0 * (waves / size).powi(3) + 10.0 / size * outside(x)
        }
        17 | 18 => schaffer(&map.times(&skewed(rotated(), 0.5))) + 10.0 * outside(x),
        19 => {
            let z = map.times(x);
            let sum: f64 = rosenbrock(&z, 0.5).map(|term| term / 4_000.0 - term.cos()).sum();
            10.0 + 10.0 * sum / (size - 1.0)
        }
        20 => schwefel(instance, x),
        21 | 22 => gallagher(instance, &map.times(x)) + outside(x),
        23 => katsuura(&map.times(&shifted)) + outside(x),
        _ => lunacek(instance, x) + 1e4 * outside(x),
    }
}

fn pairwise(a: &[f64], b: &[f64], join: impl Fn(f64, f64) -> f64) -> Vector {
    a.iter().zip(b).map(|(&a, &b)| join(a, b)).collect()
}

fn square(z: &[f64]) -> f64 {
    dot(z, z)
}

/// The paper's penalty for leaving the bounds.
fn outside(x: &[f64]) -> f64 {
    x.iter().map(|x| (x.abs() - 5.0).clamp(0.0, f64::INFINITY).powi(2)).sum()
}

/// The paper's T_osz: small ripples at every scale.
fn ripple(z: f64) -> f64 {
    if z == 0.0 {
        return z;
    }
    let (fast, slow) = if z > 0.0 { (10.0, 7.9) } else { (5.5, 3.1) };
    let scale = z.abs().ln();
    z * (0.049 * ((fast * scale).sin() + (slow * scale).sin())).exp()
}

fn rippled(mut z: Vector) -> Vector {
    z.iter_mut().for_each(|z| *z = ripple(*z));
    z
}

/// The paper's T_asy: the positive side grows steeper with each variable.
fn skewed(mut z: Vector, strength: f64) -> Vector {
    let step = strength / (z.len() - 1) as f64;
    for (index, z) in z.iter_mut().enumerate().filter(|(_, z)| **z > 0.0) {
        *z = z.powf(1.0 + step * index as f64 * z.sqrt());
    }
    z
}

fn rastrigin(z: &[f64]) -> f64 {
    cosine_wells(z) + square(z)
}

fn cosine_wells(z: &[f64]) -> f64 {
    10.0 * z.iter().map(|z| 1.0 - (TAU * z).cos()).sum::<f64>()
}

/// The term of each pair of neighbouring variables.
fn rosenbrock(z: &[f64], shift: f64) -> impl Iterator<Item = f64> {
    let scale = ((z.len() as f64).sqrt() / 8.0).max(1.0);
    z.windows(2).map(move |pair| {
        let (z, next) = (scale * pair[0] + shift, scale * pair[1] + shift);
        100.0 * (z * z - next).powi(2) + (z - 1.0).powi(2)
    })
}

/// Twelve waves, each three times as fast as the one before and half as high. The least is 0.
fn weierstrass(z: f64) -> f64 {
    let (mut sin, mut cos) = (TAU * (z + 0.5)).sin_cos();
    let (mut height, mut sum) = (1.0, 0.0);
    for _ in 0..12 {
        sum += height * (cos + 1.0);
        height /= 2.0;
        // Cubing a point of the unit circle triples its angle.
        (sin, cos) = (sin * (3.0 * cos * cos - sin * sin), cos * (cos * cos - 3.0 * sin * sin));
    }
    sum
}

fn schaffer(z: &[f64]) -> f64 {
    let ring = |radius: f64| radius.sqrt() * (1.0 + (50.0 * radius.powf(0.2)).sin().powi(2));
    let sum: f64 = z.windows(2).map(|pair| ring(square(pair).sqrt())).sum();
    (sum / (z.len() - 1) as f64).powi(2)
}

/// The offsets from `optimum`, once `x` is doubled and mirrored to make the best point positive.
fn mirrored(instance: &Instance, x: &[f64], optimum: f64) -> Vector {
    pairwise(x, &instance.centre, |x, centre| 2.0 * centre.signum() * x - optimum)
}

fn schwefel(instance: &Instance, x: &[f64]) -> f64 {
    let mut earlier = 0.0;
    let mut z = mirrored(instance, x, SCHWEFEL_OPTIMUM);
    for (z, factor) in z.iter_mut().zip(&instance.factors) {
        let linked = *z + 0.25 * std::mem::replace(&mut earlier, *z);
        *z = factor * linked + SCHWEFEL_OPTIMUM;
    }
    let waves: f64 = z.iter().map(|z| z * (100.0 * z.abs()).sqrt().sin()).sum();
    4.189_828_872_724_339 - waves / x.len() as f64 + 100.0 * outside(&z)
}

fn gallagher(instance: &Instance, z: &[f64]) -> f64 {
    let log_heights = instance.peaks.iter().map(|peak| {
        let axes = z.iter().zip(&peak.centre).zip(&peak.steepness);
        let fall = axes.map(|((z, centre), steepness)| steepness * (z - centre) * (z - centre));
        peak.log_height - fall.sum::<f64>()
    });
    ripple(10.0 - log_heights.fold(f64::NEG_INFINITY, f64::max).exp()).powi(2)
}

fn katsuura(z: &[f64]) -> f64 {
    let size = z.len() as f64;
    let teeth = |z: f64| {
        // Doubling folds the distance to the nearest whole number, and does so exactly.
        let (mut gap, mut height, mut sum) = ((z - z.round()).abs(), 1.0, 0.0);
        for _ in 0..32 {
            gap = crate::math::min(2.0 * gap, 1.0 - 2.0 * gap);
            height /= 2.0;
            sum += height * gap;
        }
        sum
    };
    let log: f64 = z.iter().zip(1..).map(|(&z, place)| (f64::from(place) * teeth(z)).ln_1p()).sum();
    10.0 / (size * size) * (log * 10.0 / size.powf(1.2)).exp_m1()
}

fn lunacek(instance: &Instance, x: &[f64]) -> f64 {
    let size = x.len() as f64;
    let flatness = 1.0 - 0.5 / ((size + 20.0).sqrt() - 4.1);
    let false_optimum = -((LUNACEK_OPTIMUM * LUNACEK_OPTIMUM - 1.0) / flatness).sqrt();
    let offsets = mirrored(instance, x, LUNACEK_OPTIMUM);
    let false_funnel = size + flatness * square(&mirrored(instance, x, false_optimum));
    square(&offsets).min(false_funnel) + cosine_wells(&instance.map.times(&offsets))
}
