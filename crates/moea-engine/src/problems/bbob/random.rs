//! COCO's random numbers. An instance is defined by them, so no other generator will do.

use std::f64::consts::TAU;

use super::matrix::{Matrix, dot};

const MODULUS: u64 = (1 << 31) - 1;

/// Park and Miller's generator, behind the shuffling table of Bays and Durham.
pub(super) fn uniform(count: usize, seed: u64) -> Vec<f64> {
    let mut state = seed;
    let mut next = || {
        state = state * 16_807 % MODULUS;
        state
    };
    let mut table = [0; 40];
    table.iter_mut().rev().for_each(|entry| *entry = next());
    let mut drawn = table[0];
    let draw = |_| {
        drawn = std::mem::replace(&mut table[(drawn / 67_108_865) as usize], next());
        drawn as f64 / MODULUS as f64
    };
    (0..count).map(draw).collect()
}

pub(super) fn normal(count: usize, seed: u64) -> Vec<f64> {
    let numbers = uniform(2 * count, seed);
    let (radii, angles) = numbers.split_at(count);
    radii.iter().zip(angles).map(|(r, a)| (-2.0 * r.ln()).sqrt() * (TAU * a).cos()).collect()
}

/// The numbers below `count`, in a random order.
pub(super) fn order(count: usize, seed: u64) -> Vec<usize> {
    let keys = uniform(count, seed);
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
    order
}

/// Normal columns, made orthonormal by Gram and Schmidt.
pub(super) fn rotation(size: usize, seed: u64) -> Matrix {
    let mut columns = normal(size * size, seed);
    for index in 0..size {
        let (earlier, rest) = columns.split_at_mut(index * size);
        let column = &mut rest[..size];
        for other in earlier.chunks(size) {
            let shared = dot(column, other);
            column.iter_mut().zip(other).for_each(|(x, other)| *x -= shared * other);
        }
        let length = dot(column, column).sqrt();
        column.iter_mut().for_each(|x| *x /= length);
    }
    Matrix::of_columns(columns)
}
