//! One replica. Its lanes hold 32 variables, which are tried at once.

use fearless_simd::{Level, Simd, dispatch};

use super::block::{LANES, Row, Weight};
use super::graph::Link;
use super::{Bits, Graph, MOST_QUENCH_SWEEPS, Noise};

#[derive(Clone)]
pub(crate) struct Walker<'a, T> {
    pub(super) graph: &'a Graph<T>,
    /// Padded with the largest number, so that the padding never looks worth a flip.
    pub(super) fields: Row<T>,
    /// The values, 32 to a word.
    pub(super) ones: Vec<u32>,
    /// In the graph's units.
    pub energy: f64,
}

impl<'a, T: Weight> Walker<'a, T> {
    pub fn new(graph: &'a Graph<T>, bits: &[bool]) -> Self {
        let fields = Row::new(graph.variables(), T::MAX, |i| graph.linear[i]);
        let mut walker = Self { graph, ones: vec![0; fields.0.len()], fields, energy: 0.0 };
        walker.flip_all(&(0..bits.len()).filter(|&variable| bits[variable]).collect::<Vec<_>>());
        walker
    }

    pub fn flip_all(&mut self, variables: &[usize]) {
        dispatch!(Level::new(), simd => for &variable in variables {
            self.flip(simd, variable);
        });
    }

    #[inline(always)]
    pub fn is_one(&self, variable: usize) -> bool {
        self.ones[variable / LANES] >> (variable % LANES) & 1 == 1
    }

    pub fn bits(&self) -> Bits {
        (0..self.graph.variables()).map(|variable| self.is_one(variable)).collect()
    }

    /// The change of the variable's value if it is flipped.
    #[inline(always)]
    pub fn step(&self, variable: usize) -> T {
        (1 - 2 * i8::from(self.is_one(variable))).into()
    }

    #[inline(always)]
    pub fn rise(&self, variable: usize) -> f64 {
        (self.step(variable) * self.fields.get(variable)).into()
    }

    #[inline(always)]
    pub(super) fn flip<S: Simd>(&mut self, simd: S, variable: usize) {
        let step = self.step(variable);
        self.energy += self.rise(variable);
        self.ones[variable / LANES] ^= 1 << (variable % LANES);
        let blocks = &mut self.fields.0[..];
        if let Some(matrix) = &self.graph.matrix {
            for (fields, weights) in blocks.iter_mut().zip(&matrix[variable].0) {
                fields.add_scaled(simd, step, weights);
            }
        } else {
            for &Link { to, weight } in self.graph.links(variable) {
                blocks[to as usize / LANES].0[to as usize % LANES] += step * weight;
            }
        }
    }

    /// Offers each variable in turn a flip at `temperature`. Returns whether any was taken.
    pub fn sweep(&mut self, temperature: f64, noise: &mut Noise) -> bool {
        let temperatures = [self.graph.temperature(temperature); LANES];
        dispatch!(Level::new(), simd => self.sweep_with(simd, || noise.thresholds(&temperatures)))
    }

    /// Descends to a local minimum.
    pub fn quench(&mut self) {
        for _ in 0..MOST_QUENCH_SWEEPS {
            if !dispatch!(Level::new(), simd => self.sweep_with(simd, || [0.0; LANES])) {
                break;
            }
        }
    }

    pub fn quenched(mut self) -> Bits {
        self.quench();
        self.bits()
    }

    #[inline(always)]
    fn sweep_with<S: Simd>(&mut self, simd: S, mut draw: impl FnMut() -> [f32; LANES]) -> bool {
        let mut moved = false;
        for block in 0..self.ones.len() {
            let thresholds = draw();
            let mut untried =
                u32::MAX >> ((block + 1) * LANES).saturating_sub(self.graph.variables());
            // A flip changes the fields, so the lanes after it are compared again.
            loop {
                let accepted = self.fields.0[block].accepted(simd, self.ones[block], &thresholds);
                if accepted & untried == 0 {
                    break;
                }
                let lane = (accepted & untried).trailing_zeros();
                self.flip(simd, block * LANES + lane as usize);
                untried &= u32::MAX << 1 << lane;
                moved = true;
            }
        }
        moved
    }
}
