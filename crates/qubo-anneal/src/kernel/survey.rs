//! What a few local minima tell about a model.

use rand::seq::SliceRandom;
use sbst_traits::Seed;

use super::{Graph, Link, Noise, Walker, Weight};

/// An `f64` graph has fields up to 1, so a rise below this is the noise of its sums.
const LEAST_RISE: f64 = 1e-15;
/// Flipping two variables together is a shortcut if it costs less than this share of either alone.
const SHORTCUT: f64 = 0.1;
/// Pairs are worth trying if this share of the variables has a shortcut.
const MANY: f64 = 0.07;

/// Only each variable's cheapest shortcut is recorded, and the others freeze sooner.
const CHEAPEST_TO_TYPICAL: f64 = 2.5;

pub(super) struct Survey {
    /// The positive costs, in the model's units, of moves out of the minima. Variables on which all
    /// minima agree are left out.
    pub rises: Vec<f64>,
    /// The variables that a penalty holds together, as in "exactly one of these". Each pair is a
    /// variable and the place of the other among its links.
    pub pairs: Vec<(u32, u32)>,
}

impl Survey {
    pub fn of<T: Weight>(graph: &Graph<T>, with_pairs: bool) -> Self {
        let variables = graph.variables();
        let mut noise = Noise::new(Seed::default());
        let minimum = |_| {
            let mut walker = Walker::new(graph, &noise.bits(variables));
            walker.quench();
            walker
        };
        let minima: Vec<_> = (0..(2_000 / variables.max(1)).clamp(2, 16)).map(minimum).collect();
        let is_contested = |&i: &usize| minima.iter().any(|m| m.is_one(i) != minima[0].is_one(i));
        let mut contested: Vec<_> = (0..variables).filter(is_contested).collect();
        if contested.is_empty() {
            contested.extend(0..variables);
        }
        let places = minima.iter().flat_map(|minimum| contested.iter().map(move |&i| (minimum, i)));
        let mut rises: Vec<_> = places.clone().map(|(minimum, i)| minimum.rise(i)).collect();

        let shortcuts = places.filter_map(|(minimum, i)| shortcut(minimum, i));
        let (pair_rises, mut bonds): (Vec<_>, Vec<_>) =
            if with_pairs { shortcuts.unzip() } else { Default::default() };
        let mut pairs = Vec::new();
        if bonds.len() as f64 > MANY * rises.len() as f64 {
            let quartile = bonds.len() / 4;
            let typical = *bonds.select_nth_unstable_by(quartile, f64::total_cmp).1;
            pairs = strong_pairs(graph, typical / 2.0);
            pairs.shuffle(&mut noise.rng);
            // Half of the anneal goes to the temperatures at which only pairs still move.
            rises.extend(
                pair_rises.iter().map(|rise| CHEAPEST_TO_TYPICAL * rise).cycle().take(rises.len()),
            );
        }
        rises.retain(|&rise| rise > LEAST_RISE);
        rises.iter_mut().for_each(|rise| *rise *= graph.unit);
        Self { rises, pairs }
    }
}

/// The rise of the cheapest shortcut from `variable`, and the size of its coupler.
fn shortcut<T: Weight>(minimum: &Walker<'_, T>, variable: usize) -> Option<(f64, f64)> {
    let (own, step) = (minimum.rise(variable), minimum.step(variable));
    let with = |&Link { to, weight }: &Link<T>| {
        let other = minimum.rise(to as usize);
        let rise = own + other + (step * minimum.step(to as usize) * weight).into();
        // Pairs that cost nothing are common with whole numbers, and single flips find them.
        let is_shortcut = (LEAST_RISE..SHORTCUT * own.max(other)).contains(&rise.abs());
        is_shortcut.then(|| (rise.abs(), weight.into().abs()))
    };
    let links = minimum.graph.links(variable).iter();
    links.filter_map(with).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn strong_pairs<T: Weight>(graph: &Graph<T>, least: f64) -> Vec<(u32, u32)> {
    let mut pairs = Vec::new();
    for variable in 0..graph.variables() as u32 {
        let links = graph.links(variable as usize).iter().copied().zip(0..);
        let strong =
            links.filter(|&(Link { to, weight }, _)| to > variable && weight.into().abs() >= least);
        pairs.extend(strong.map(|(_, place)| (variable, place)));
    }
    pairs
}
