//! One task of a run.

use sbst_traits::{Deadline, Observer};

use crate::kernel::{Bits, Noise};

/// Reads that are made together, on one thread.
pub(super) struct Job<'a> {
    /// The first read, counted from 0.
    pub first: u64,
    pub reads: usize,
    pub noise: Noise,
    /// It also cancels when the run has ended, since what is still under way is then thrown away.
    pub clock: Deadline<'a>,
    pub warm_starts: &'a [Bits],
}

impl<'a> Job<'a> {
    /// Where this job's `read`th read was told to start.
    pub fn warm_start(&self, read: usize) -> Option<&'a [bool]> {
        let turn = (self.first as usize + read).checked_rem(self.warm_starts.len())?;
        Some(&self.warm_starts[turn])
    }

    /// The first read's warm start, or else random values.
    pub fn start(&mut self, variables: usize) -> Bits {
        self.warm_start(0).map_or_else(|| self.noise.bits(variables), <[bool]>::to_vec)
    }

    /// The progress, up to 1, of each of `steps` steps that try `size` variables each. When time is
    /// short it follows the clock instead, so that an anneal still ends cold.
    pub fn course(&self, steps: u64, size: usize) -> impl Iterator<Item = f64> + use<'a> {
        // A hiccup early on must not change a run that has time to spare.
        const SLACK: f64 = 0.02;
        let clock = self.clock.part(1.0);
        let steps_between_looks = (4_096 / size.max(1)).max(1) as u64;
        let mut by_clock = 0.0;
        (0..steps).map_while(move |step| {
            if step % steps_between_looks == 0 {
                if clock.cancelled() {
                    return None;
                }
                by_clock = (clock.share_spent().unwrap_or(0.0) - SLACK) / (1.0 - SLACK);
            }
            Some(((step + 1) as f64 / steps as f64).max(by_clock).min(1.0))
        })
    }

    /// Where an anneal is at `progress`. With warm starts it leaves out the heat that would melt them.
    pub fn stage(&self, progress: f64) -> f64 {
        if self.warm_starts.is_empty() { progress } else { 0.5 + progress / 2.0 }
    }
}
