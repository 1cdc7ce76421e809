//! The problems that the Python peers evaluate through us, so that both sides have one definition.

use std::f64::consts::{E, TAU};

use moea_engine::encoding::{Value, Variable};
use moea_engine::rand::seq::SliceRandom;
use moea_engine::rand::{RngExt, SeedableRng};
use moea_engine::{Mixed, SearchRng};

const CHOICES: usize = 5;

/// A function with its least value 0 at a random place, over real, integer and categorical variables.
pub struct Tuning {
    function: fn(&[f64]) -> f64,
    pub variables: Vec<Variable>,
    /// For each variable, where the optimum lies; for a choice, how far each is from it.
    offsets: Vec<Vec<f64>>,
}

impl Tuning {
    /// A name is a function and the numbers of real, integer and categorical variables, as in `ackley-4-2-2`.
    pub fn named(name: &str, seed: u64) -> Self {
        let (function, counts) = name.split_once('-').expect("a function and its variables");
        let counts = counts.split('-').map(|count| count.parse().expect("a count"));
        let kinds =
            [Variable::real(-5.0..=5.0), Variable::integer(-10..=10), Variable::choice(CHOICES)];
        let variables: Vec<Variable> =
            kinds.into_iter().zip(counts).flat_map(|(kind, count)| vec![kind; count]).collect();
        let mut rng = SearchRng::seed_from_u64(seed ^ 0x5eed);
        let offset = |variable: &Variable| match variable {
            Variable::Real(_) => vec![rng.random_range(-4.0..4.0)],
            Variable::Integer(_) => vec![f64::from(rng.random_range(-8..=8))],
            _ => {
                let mut distances = vec![0.0, 1.0, -1.5, 2.0, -3.0];
                distances.shuffle(&mut rng);
                distances
            }
        };
        Self {
            function: function_named(function),
            offsets: variables.iter().map(offset).collect(),
            variables,
        }
    }

    pub fn encoding(&self) -> Mixed {
        Mixed::new(self.variables.clone())
    }

    pub fn cost(&self, values: &[Value]) -> f64 {
        let centred = |(value, offsets): (&Value, &Vec<f64>)| match *value {
            Value::Real(x) => x - offsets[0],
            Value::Integer(x) => (x as f64 - offsets[0]) / 2.0,
            Value::Choice(choice) => offsets[choice],
        };
        (self.function)(&Vec::from_iter(values.iter().zip(&self.offsets).map(centred)))
    }
}

fn function_named(name: &str) -> fn(&[f64]) -> f64 {
    fn squares(z: &[f64]) -> f64 {
        z.iter().map(|z| z * z).sum()
    }
    fn waves(z: &[f64]) -> f64 {
        z.iter().map(|z| (TAU * z).cos()).sum()
    }
    match name {
        "sphere" => squares,
        "ellipsoid" => |z| (0..).zip(z).map(|(i, z)| 3f64.powi(i) * z * z).sum(),
        "ridge" => |z| (1..=z.len()).map(|end| z[..end].iter().sum::<f64>().powi(2)).sum(),
        "rosenbrock" => |z| {
            z.windows(2).map(|z| 100.0 * (z[0] * (z[0] + 2.0) - z[1]).powi(2) + z[0] * z[0]).sum()
        },
        "rastrigin" => |z| squares(z) + 10.0 * (z.len() as f64 - waves(z)),
        "ackley" => |z| {
            let n = z.len() as f64;
            20.0 + E - 20.0 * (-0.6 * (squares(z) / n).sqrt()).exp() - (waves(z) / n).exp()
        },
        "steps" => |z| z.iter().map(|z| (2.0 * z).round().abs() + 0.01 * z.abs()).sum(),
        "worst" => |z| z.iter().map(|z| z.abs()).fold(0.0, f64::max),
        // Only three variables matter much, as is usual in tuning.
        "few" => |z| {
            z.iter().step_by(z.len().div_ceil(3)).map(|z| (1.0 + z * z).ln()).sum::<f64>()
                + 1e-3 * squares(z)
        },
        "alpine" => {
            |z| z.iter().map(|z| (z * (2.0 * z).sin() + 0.3 * z).abs() + 0.2 * z.abs()).sum()
        }
        _ => panic!("no function is named {name}"),
    }
}

/// A problem over orders, with random data.
pub struct Ordering {
    kind: String,
    pub items: usize,
    /// Between cities or places, or the time of each job on each machine.
    distances: Vec<Vec<f64>>,
    flows: Vec<Vec<f64>>,
}

impl Ordering {
    /// A name is `tour`, `assignment` or `shop`, and the number of items, as in `tour-100`.
    pub fn named(name: &str) -> Self {
        let (kind, items) = name.split_once('-').expect("a kind and its size");
        let items: usize = items.parse().expect("a size");
        let mut rng = SearchRng::seed_from_u64(items as u64);
        let mut table = |columns: usize| -> Vec<Vec<f64>> {
            (0..items).map(|_| (0..columns).map(|_| rng.random()).collect()).collect()
        };
        let places = table(2);
        let between =
            |a: &Vec<f64>| places.iter().map(|b| (a[0] - b[0]).hypot(a[1] - b[1])).collect();
        let distances =
            if kind == "shop" { table(10) } else { places.iter().map(between).collect() };
        let flows = table(items)
            .into_iter()
            .map(|row| row.into_iter().map(|flow| flow.powi(4)).collect())
            .collect();
        Self { kind: kind.to_owned(), items, distances, flows }
    }

    pub fn cost(&self, order: &[usize]) -> f64 {
        match self.kind.as_str() {
            "tour" => order
                .iter()
                .zip(order.iter().cycle().skip(1))
                .map(|(&a, &b)| self.distances[a][b])
                .sum(),
            "assignment" => {
                let from = |(flows, &a): (&Vec<f64>, &usize)| -> f64 {
                    flows.iter().zip(order).map(|(flow, &b)| flow * self.distances[a][b]).sum()
                };
                self.flows.iter().zip(order).map(from).sum()
            }
            _ => {
                let mut ends = [0.0_f64; 10];
                for &job in order {
                    let mut ready = 0.0;
                    for (end, time) in ends.iter_mut().zip(&self.distances[job]) {
                        ready = end.max(ready) + time;
                        *end = ready;
                    }
                }
                ends[9]
            }
        }
    }
}
