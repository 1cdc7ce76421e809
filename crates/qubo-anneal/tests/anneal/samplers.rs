use qubo_anneal::{
    Auto, Decomposition, Error, Exact, Model, SampleSet, Sampler, Seed, Settings,
    SimulatedAnnealing, SimulatedQuantumAnnealing, Vartype, solve,
};
use rand::RngExt;

use crate::{close, heuristics, plain_energy, random_model, spectrum};

fn minimum(model: &Model) -> f64 {
    Exact.sample(model, &Settings::new()).unwrap().best().energy
}

#[test]
fn exact_search_gives_the_lowest_states() {
    for seed in 0..56 {
        let model = random_model(seed as usize % 14, [0.2, 0.5, 1.0][seed as usize % 3], seed);
        let expected = spectrum(&model);
        for reads in [1, 7, 600] {
            let found = Exact.sample(&model, &Settings::new().reads(reads)).unwrap();
            assert!(found.optimal);
            assert_eq!(found.samples().len(), expected.len().min(reads as usize));
            assert!(
                found.samples().iter().zip(&expected).all(|(s, &e)| close(&model, s.energy, e)),
                "{seed}"
            );
        }
    }
}

#[test]
fn every_sampler_finds_the_minimum_of_small_models() {
    for seed in 0..24 {
        let model = random_model(
            [0, 1, 2, 15, 26, 33][seed as usize % 6],
            [0.15, 0.4][seed as usize % 5 % 2],
            seed,
        );
        let lowest = minimum(&model);
        for (name, sampler) in heuristics() {
            let found = sampler.sample(&model, &Settings::new().reads(40).sweeps(60)).unwrap();
            // Only the default is meant for weights that span twelve orders of magnitude.
            let is_fair = name == "auto" || seed % 4 != 3;
            assert!(!is_fair || close(&model, found.best().energy, lowest), "{name}, seed {seed}");
            assert!(found.samples().is_sorted_by_key(|sample| sample.energy));
            assert_eq!(
                found.samples().iter().map(|sample| sample.occurrences).sum::<u64>(),
                found.reads
            );
            assert!(found.samples().iter().all(|s| close(
                &model,
                s.energy,
                plain_energy(&model, &s.values)
            )));
        }
    }
}

#[test]
fn reads_end_in_local_minima() {
    for (seed, reads) in (0..8).zip([1, 32].into_iter().cycle()) {
        let model = random_model(70, [0.05, 0.9][seed as usize / 2 % 2], seed / 2 + seed % 3 * 4);
        for (name, sampler) in heuristics().into_iter().skip(1) {
            let found = sampler.sample(&model, &Settings::new().reads(reads).sweeps(2)).unwrap();
            let best = found.best();
            for variable in 0..model.variables() {
                let mut values = best.values.clone();
                values[variable] = model.vartype().value(values[variable] != 1);
                let energy = model.energy(&values).unwrap();
                assert!(
                    energy >= best.energy || close(&model, energy, best.energy),
                    "{name}, seed {seed}"
                );
            }
        }
    }
}

#[test]
fn removing_variables_keeps_the_minimum() {
    let mut proven = 0;
    for seed in 0..160 {
        let model = random_model(27, [0.05, 0.1, 0.2][seed as usize % 3], seed);
        let found = Auto.sample(&model, &Settings::new().sweeps(50).reads(4)).unwrap();
        assert!(close(&model, found.best().energy, minimum(&model)), "seed {seed}");
        proven += u32::from(found.optimal);
    }
    assert!(proven > 100, "{proven}");
}

#[test]
fn a_large_tree_and_a_frustrated_ring_are_solved_with_proof() {
    let mut rng = Seed::default().rng();
    let edges: Vec<_> =
        (1..5_000).map(|i| (i, rng.random_range(0..i), rng.random_range(-9.0..9.0))).collect();
    let all_satisfied = -edges.iter().map(|edge| f64::abs(edge.2)).sum::<f64>();
    let tree = Model::ising(vec![0.0; 5_000], edges).unwrap();
    let ring = Model::max_cut(1_001, (0..1_001).map(|i| (i, (i + 1) % 1_001, 1.0))).unwrap();
    for (model, lowest) in [(tree, all_satisfied), (ring, -1_000.0)] {
        let found = solve(&model).unwrap();
        assert!(found.optimal && close(&model, found.best().energy, lowest));
    }
}

/// Separate copies of small models, at very different scales, with their minimum.
fn islands(count: u64) -> (Model, f64) {
    let (mut linear, mut couplers, mut lowest) = (Vec::new(), Vec::new(), 0.0);
    for island in 0..count {
        let (part, first) = (random_model(16, 0.9, 8 * island + 6), linear.len());
        let scale = 100f64.powi(island as i32 % 4);
        linear.extend(part.linear().iter().map(|weight| weight * scale));
        let terms = part.couplers().iter().map(|coupler| coupler.term());
        couplers.extend(terms.map(|(i, j, weight)| (first + i, first + j, weight * scale)));
        lowest += scale * (minimum(&part) - part.offset());
    }
    (Model::ising(linear, couplers).unwrap(), lowest)
}

#[test]
fn the_default_solves_each_scale_of_a_badly_scaled_model() {
    let (model, lowest) = islands(24);
    assert!(close(&model, solve(&model).unwrap().best().energy, lowest));
}

#[test]
fn the_scale_of_the_weights_changes_no_sample() {
    for (seed, factors) in [(4, [1e-30, 0.1, 7e40]), (2, [0.5f64.powi(900), 4.0, 2f64.powi(900)])] {
        let model = random_model(60, 0.2, seed);
        let scaled = |factor: f64| {
            let linear: Vec<_> = model.linear().iter().map(|weight| weight * factor).collect();
            let terms =
                model.couplers().iter().map(|c| c.term()).map(|(i, j, w)| (i, j, w * factor));
            Model::new(model.vartype(), linear, terms, 0.0).unwrap()
        };
        for (name, sampler) in heuristics().into_iter().skip(1).take(4) {
            let values = |factor| {
                let found =
                    sampler.sample(&scaled(factor), &Settings::new().reads(9).sweeps(4)).unwrap();
                let mut all: Vec<_> =
                    found.samples().iter().map(|sample| sample.values.clone()).collect();
                all.sort();
                all
            };
            assert!(
                factors.into_iter().all(|factor| values(factor) == values(1.0)),
                "{name}, seed {seed}"
            );
        }
    }
}

#[test]
fn extreme_weights_give_samples() {
    for weight in [0.0, 5e-324, 1e-310, 1e296] {
        let terms = (0..30).flat_map(|i| {
            (0..i).map(move |j| (i, j, weight * f64::from((i * j % 5) as u8 as i8 - 2)))
        });
        let model = Model::new(Vartype::Spin, vec![0.0; 30], terms, 0.0).unwrap();
        for (name, sampler) in heuristics() {
            let found = sampler.sample(&model, &Settings::new().reads(8).sweeps(5)).unwrap();
            assert!(found.best().energy < 0.0 || weight == 0.0, "{name} at {weight}");
        }
    }
}

#[test]
fn every_number_of_slices_anneals() {
    let model = random_model(30, 0.3, 6);
    for slices in [2, 4, 8, 16, 32] {
        let sampler = SimulatedQuantumAnnealing::new().slices(slices);
        let found = sampler.sample(&model, &Settings::new().reads(19).sweeps(100)).unwrap();
        assert_eq!((found.reads, found.best().energy), (19, minimum(&model)));
    }
}

/// Stands for hardware: it refuses large models.
struct Small;

impl Sampler for Small {
    fn sample(&self, model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error> {
        assert!(model.variables() <= 16 && (settings.reads, settings.sweeps) == (Some(3), Some(7)));
        let found = Exact.sample(model, &Settings::new())?;
        SampleSet::new(model, [found.best().values.clone()])
    }
}

#[test]
fn decomposition_solves_a_large_model_with_a_small_sampler() {
    let (model, lowest) = islands(20);
    let found = Decomposition::new(Small, 16)
        .part_reads(3)
        .part_sweeps(7)
        .sample(&model, &Settings::new())
        .unwrap();
    assert!(close(&model, found.best().energy, lowest));

    let connected = random_model(400, 0.015, 6);
    let energy = |sampler: &dyn Sampler, sweeps| {
        sampler.sample(&connected, &Settings::new().reads(1).sweeps(sweeps)).unwrap().best().energy
    };
    assert!(
        energy(&Decomposition::new(Small, 16).part_reads(3).part_sweeps(7), 50)
            < energy(&SimulatedAnnealing::new(), 5)
    );
}
