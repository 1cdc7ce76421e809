//! Solves an SVM's dual by sequential minimal optimization, with the choice of pairs from Fan, Chen
//! and Lin, "Working Set Selection Using Second Order Information for Training SVM".
//!
//! With labels `yᵢ = ±1` and the kernel `K`, it maximizes `Σ yᵢwᵢ - ½ Σ wᵢwⱼKᵢⱼ` over the *weights*
//! `w`. Each lies between 0 and `yᵢ` times the box constraint, and they add up to 0. An instance's
//! *slope* is the derivative by its weight, `yᵢ - Σ wⱼKᵢⱼ`.
//!
//! A step keeps the sum at 0: the weight with the highest slope that may *rise* does so, and its
//! *partner*, with which that gains most, *falls* by as much. At the optimum, no slope that may rise
//! is above one that may fall, and the bias lies between the two. A *barrier* of infinity keeps a
//! weight at its limit, or the padding of a row, from being picked, so the loops have no branch.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::Place;
use crate::geometry::squared_distance;

const LANES: usize = 16;
/// The kernel is 0 beyond this exponent, which spares its tiniest numbers: they are slow.
const FAR: f64 = 18.0;
/// Rounding could keep a solution from ever being close enough.
const MOST_STEPS_AN_INSTANCE: usize = 200;

pub(super) fn gaussian(a: Place, b: Place, scale: f64) -> f32 {
    let exponent = squared_distance(a, b) * (scale * scale).recip();
    if exponent < FAR { (-exponent as f32).exp() } else { 0.0 }
}

/// The kernel of all pairs. Rows are filled up to whole vectors.
pub(super) struct Kernel {
    values: Vec<f32>,
    width: usize,
}

impl Kernel {
    pub fn new(places: &[Place], scale: f64) -> Self {
        let width = places.len().next_multiple_of(LANES);
        let mut values = vec![0.0; places.len() * width];
        for (row, &a) in values.chunks_exact_mut(width).zip(places) {
            row.iter_mut().zip(places).for_each(|(value, &b)| *value = gaussian(a, b, scale));
        }
        Self { values, width }
    }

    fn row(&self, instance: usize) -> &[f32] {
        &self.values[instance * self.width..][..self.width]
    }
}

pub(super) struct Solver<'a> {
    kernel: &'a Kernel,
    /// Each instance's multiplier, negative if it is bad, and the range of that.
    pub weights: Vec<f32>,
    limits: Vec<[f32; 2]>,
    /// Each label, 1 or -1, less the decision function without its bias.
    slopes: Vec<f32>,
    /// 0 where a weight may rise, or fall, and infinite elsewhere.
    cannot_rise: Vec<f32>,
    cannot_fall: Vec<f32>,
    pub bias: f32,
}

impl<'a> Solver<'a> {
    /// Trains on the instances that `is_used`, until no pair is further than `tolerance` from the
    /// conditions of the optimum.
    pub fn solve(
        kernel: &'a Kernel,
        good: &[bool],
        is_used: &dyn Fn(usize) -> bool,
        box_constraint: f64,
        tolerance: f32,
    ) -> Self {
        let limits = |(at, &is_good)| {
            let most = if is_used(at) { box_constraint as f32 } else { 0.0 };
            if is_good { [0.0, most] } else { [-most, 0.0] }
        };
        let mut solver = Self {
            kernel,
            weights: vec![0.0; good.len()],
            limits: good.iter().enumerate().map(limits).collect(),
            slopes: good.iter().map(|&is_good| if is_good { 1.0 } else { -1.0 }).collect(),
            cannot_rise: vec![f32::INFINITY; kernel.width],
            cannot_fall: vec![f32::INFINITY; kernel.width],
            bias: 0.0,
        };
        solver.slopes.resize(kernel.width, 0.0);
        (0..good.len()).for_each(|at| solver.set_weight(at, 0.0));
        dispatch!(Level::new(), simd => solver.run(simd, tolerance));
        solver
    }

    /// The decision on an instance of the kernel, whether it was used or not.
    pub fn predicts_good(&self, instance: usize, is_good: bool) -> bool {
        (if is_good { 1.0 } else { -1.0 }) - self.slopes[instance] + self.bias > 0.0
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, tolerance: f32) {
        let (mut pair, mut step) = ([0, 0], 0.0);
        for _ in 0..MOST_STEPS_AN_INSTANCE * self.weights.len() {
            let (rising, highest, lowest) = self.shift(simd, pair, step);
            // With one class, only one of the two exists.
            self.bias = highest.max(-f32::MAX).midpoint(lowest.min(f32::MAX));
            if highest - lowest < tolerance {
                break;
            }
            let falling = self.partner(simd, rising, highest);
            let curvature = curvature(self.kernel.row(rising)[falling]);
            let (top, bottom) = (self.limits[rising][1], self.limits[falling][0]);
            let (room_up, room_down) = (top - self.weights[rising], self.weights[falling] - bottom);
            step = ((highest - self.slopes[falling]) / curvature).min(room_up).min(room_down);
            self.set_weight(
                rising,
                if step == room_up { top } else { self.weights[rising] + step },
            );
            self.set_weight(
                falling,
                if step == room_down { bottom } else { self.weights[falling] - step },
            );
            pair = [rising, falling];
        }
        self.bias = self.bias.clamp(-1e6, 1e6);
    }

    fn set_weight(&mut self, at: usize, weight: f32) {
        let barrier = |is_free: bool| if is_free { 0.0 } else { f32::INFINITY };
        self.weights[at] = weight;
        self.cannot_fall[at] = barrier(weight > self.limits[at][0]);
        self.cannot_rise[at] = barrier(weight < self.limits[at][1]);
    }

    /// Updates the slopes after a step. Gives the highest that may rise, where it is, and the lowest
    /// that may fall.
    #[inline(always)]
    fn shift<S: Simd>(
        &mut self,
        simd: S,
        [rose, fell]: [usize; 2],
        step: f32,
    ) -> (usize, f32, f32) {
        let (mut highest, mut lowest) = (Highest::new(simd), f32x16::splat(simd, f32::INFINITY));
        let rows = vectors(simd, self.kernel.row(rose)).zip(vectors(simd, self.kernel.row(fell)));
        let barriers = vectors(simd, &self.cannot_rise).zip(vectors(simd, &self.cannot_fall));
        let slopes = self.slopes.as_chunks_mut::<LANES>().0;
        for (slopes, ((rose, fell), (cannot_rise, cannot_fall))) in
            slopes.iter_mut().zip(rows.zip(barriers))
        {
            let new = f32x16::from_slice(simd, slopes) - (rose - fell) * step;
            new.store_slice(slopes);
            highest.see(new - cannot_rise);
            lowest = lowest.min(new + cannot_fall);
        }
        let (at, highest) = highest.found();
        (at, highest, lowest.reduce_min())
    }

    /// The instance whose weight gains most by falling while that of `rising` rises.
    #[inline(always)]
    fn partner<S: Simd>(&self, simd: S, rising: usize, slope: f32) -> usize {
        let mut best = Highest::new(simd);
        let slopes = vectors(simd, &self.slopes).zip(vectors(simd, &self.cannot_fall));
        for ((slopes, cannot_fall), kernel) in slopes.zip(vectors(simd, self.kernel.row(rising))) {
            let drop = (f32x16::splat(simd, slope) - slopes - cannot_fall).max(0.0);
            best.see(drop * drop / (f32x16::splat(simd, ONE_AND_A_BIT) - kernel));
        }
        best.found().0
    }
}

/// Above the kernel of an instance with itself, so that equal instances divide by no zero.
const ONE_AND_A_BIT: f32 = 1.0 + 1e-6;

fn curvature(kernel: f32) -> f32 {
    2.0 * (ONE_AND_A_BIT - kernel)
}

#[inline(always)]
fn vectors<S: Simd>(simd: S, values: &[f32]) -> impl Iterator<Item = f32x16<S>> {
    values.as_chunks::<LANES>().0.iter().map(
        #[inline(always)]
        move |lanes| f32x16::from_slice(simd, lanes),
    )
}

/// The highest value in each lane so far, and the vector that it was in.
struct Highest<S: Simd> {
    values: f32x16<S>,
    vectors: f32x16<S>,
    seen: f32x16<S>,
}

impl<S: Simd> Highest<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = f32x16::splat(simd, 0.0);
        Self { values: f32x16::splat(simd, f32::NEG_INFINITY), vectors: zero, seen: zero }
    }

    #[inline(always)]
    fn see(&mut self, values: f32x16<S>) {
        self.vectors = values.simd_gt(self.values).select(self.seen, self.vectors);
        self.values = self.values.max(values);
        self.seen += 1.0;
    }

    #[inline(always)]
    fn found(self) -> (usize, f32) {
        let highest = self.values.reduce_max();
        let lane = self.values.simd_eq(highest).to_bitmask().trailing_zeros() as usize % LANES;
        (self.vectors[lane] as usize * LANES + lane, highest)
    }
}
