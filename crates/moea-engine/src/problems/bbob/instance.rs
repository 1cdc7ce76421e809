//! What an instance draws once: its optimum, its rotations and its peaks.

use super::matrix::{Matrix, Vector};
use super::{Key, random};

/// Where Schwefel's function has its optimum, after the scaling by 100.
pub(super) const SCHWEFEL_OPTIMUM: f64 = 4.209_687_463_7;
/// The centre of the better of Lunacek's two funnels.
pub(super) const LUNACEK_OPTIMUM: f64 = 2.5;
/// Added to an instance's seed for its second rotation.
const SECOND_SEED: u64 = 1_000_000;

pub(super) struct Instance {
    pub best_value: f64,
    /// The best point, but for functions 9, 19, 21 and 22, which do not shift their input.
    pub centre: Vec<f64>,
    /// The paper's R.
    pub rotation: Matrix,
    /// The function's other linear map, as one product of rotations and stretching.
    pub map: Matrix,
    /// The function's factor for each variable. They grow geometrically from 1.
    pub factors: Vec<f64>,
    pub peaks: Vec<Peak>,
}

/// One of the Gaussian peaks of Gallagher's functions, in rotated coordinates.
pub(super) struct Peak {
    pub log_height: f64,
    pub centre: Vector,
    pub steepness: Vector,
}

impl Instance {
    pub fn new(key: Key) -> Self {
        let (size, seed) = (key.variables, seed(key));
        let growing = |last: f64| -> Vec<f64> {
            (0..size).map(|index| last.powf(index as f64 / (size - 1) as f64)).collect()
        };
        let rotation = random::rotation(size, seed + SECOND_SEED);
        let other = || random::rotation(size, seed);
        let stretched = |condition: f64| other().stretched(&growing(condition.sqrt()));
        let map = match key.function {
            6 | 13 | 15 => rotation.after(&stretched(10.0)),
            16 => rotation.after(&stretched(0.01)),
            23 | 24 => rotation.after(&stretched(100.0)),
            7 | 17 => stretched(10.0),
            18 => stretched(1_000.0),
            9 | 19 | 21 | 22 => other(),
            _ => Matrix::default(),
        };
        let factors = growing(match key.function {
            2 | 10 => 1e6,
            5 => 10.0,
            7 => 100.0,
            _ => 10f64.sqrt(),
        });
        let peaks = match key.function {
            21 => peaks(key, &map, 101, 1_000f64.sqrt(), 5.0),
            22 => peaks(key, &map, 21, 1_000.0, 4.9),
            _ => Vec::new(),
        };
        Self { best_value: best_value(key), centre: centre(key), rotation, map, factors, peaks }
    }
}

fn seed(key: Key) -> u64 {
    // Two functions are variants of the one before them, and share its numbers.
    let function = key.function - u8::from(matches!(key.function, 4 | 18));
    u64::from(function) + 10_000 * u64::from(key.instance)
}

/// Cauchy-distributed, in hundredths, and within ±1000.
pub(super) fn best_value(key: Key) -> f64 {
    let [above, below] = [0, 1].map(|offset| random::normal(1, seed(key) + offset)[0]);
    ((1e4 * above / below + 0.5).floor() / 100.0).clamp(-1_000.0, 1_000.0)
}

fn centre(key: Key) -> Vec<f64> {
    let seed = seed(key) + if key.function == 12 { SECOND_SEED } else { 0 };
    if key.function == 24 {
        let signs = random::normal(key.variables, seed).into_iter();
        return signs.map(|sign| (LUNACEK_OPTIMUM / 2.0).copysign(sign)).collect();
    }
    let place = |(index, share): (usize, f64)| {
        let x = 8.0 * (1e4 * share).floor() / 1e4 - 4.0;
        let x = if x == 0.0 { -1e-5 } else { x };
        match key.function {
            4 if index % 2 == 0 => x.abs(),
            5 => 5f64.copysign(x),
            8 => 0.75 * x,
            20 => (SCHWEFEL_OPTIMUM / 2.0).copysign(share - 0.5),
            _ => x,
        }
    };
    random::uniform(key.variables, seed).into_iter().enumerate().map(place).collect()
}

/// The first peak is the highest. All lie within `reach` of the origin in each variable.
fn peaks(key: Key, rotation: &Matrix, count: usize, first_condition: f64, reach: f64) -> Vec<Peak> {
    let (size, seed) = (key.variables, seed(key));
    let conditions = random::order(count - 1, seed);
    let share = |rank: usize| rank as f64 / (count - 2) as f64;
    let peak = |(index, place): (usize, &[f64])| {
        let (height, condition, reach) = match index.checked_sub(1) {
            None => (10.0, first_condition, 0.8 * reach),
            Some(rank) => (1.1 + 8.0 * share(rank), 1_000f64.powf(share(conditions[rank])), reach),
        };
        let place: Vector = place.iter().map(|share| reach * (2.0 * share - 1.0)).collect();
        let axes = random::order(size, seed + 1_000 * index as u64).into_iter();
        let steepness = axes.map(|rank| condition.powf(rank as f64 / (size - 1) as f64 - 0.5));
        Peak {
            log_height: f64::ln(height),
            centre: rotation.times(&place),
            steepness: steepness.map(|steepness| steepness / (2 * size) as f64).collect(),
        }
    };
    random::uniform(size * count, seed).chunks(size).enumerate().map(peak).collect()
}
