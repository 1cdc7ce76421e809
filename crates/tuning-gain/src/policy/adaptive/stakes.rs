//! How much is at stake in each subject, in units of the score.

use super::evidence::Evidence;
use crate::Runs;

/// Before any evidence, a run that is e times as long is expected to gain one spread, and that
/// belief weighs as much as a pair or two of runs.
const LENGTH_PRIOR: Ratio = Ratio { above: 0.5, below: 0.5 };
/// One odd subject must not decide for all.
const MOST_SPREADS: f64 = 5.0;
/// Other subjects' ratios count as at most this many of ours.
const MOST_REMEMBERED: f64 = 20.0;

#[derive(Clone, Copy, Default)]
struct Ratio {
    above: f64,
    below: f64,
}

impl Ratio {
    fn add(&mut self, above: f64, below: f64) {
        self.above += above;
        self.below += below;
    }

    fn weighing_at_most(self, below: f64) -> Self {
        let kept = if self.below > below { below / self.below } else { 1.0 };
        Self { above: kept * self.above, below: kept * self.below }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Stakes {
    /// Spread over size.
    spread: Ratio,
    /// Gain in spreads over the logarithm of the run length.
    length: Ratio,
}

impl Stakes {
    pub fn new() -> Self {
        Self { spread: Ratio::default(), length: LENGTH_PRIOR }
    }

    /// The stakes after these runs, and each subject's expected spread.
    pub fn learn(mut self, runs: &Runs, evidence: &[Evidence], sizes: &[f64]) -> (Self, Vec<f64>) {
        for (evidence, &size) in
            evidence.iter().zip(sizes).filter(|(evidence, _)| evidence.scores > 1)
        {
            self.spread.add(evidence.spread, size);
        }
        let rate =
            if self.spread.above > 0.0 { self.spread.above / self.spread.below } else { 1.0 };
        let expected = |(evidence, size): (&Evidence, &f64)| {
            let (prior, scores) = (rate * size, evidence.scores.max(1) as f64);
            // Equal scores twice over are stronger evidence than a small spread.
            let weight = if evidence.is_flat() { 1.0 / scores } else { 1.0 };
            (weight * prior + (scores - 1.0) * evidence.spread) / scores
        };
        let spreads: Vec<_> = evidence.iter().zip(sizes).map(expected).collect();
        for (subject, spread) in spreads.iter().enumerate() {
            for Lengthening { gain, logarithm, variance, .. } in lengthenings(runs, subject) {
                let gain = (gain / spread).clamp(-MOST_SPREADS, MOST_SPREADS);
                self.length.add(gain * logarithm / variance, logarithm * logarithm / variance);
            }
        }
        (self, spreads)
    }

    /// What a study of other subjects should start from. Their scores and sizes may be in other
    /// units, so only what is free of units carries over.
    pub fn remembered(self) -> Self {
        Self { length: self.length.weighing_at_most(MOST_REMEMBERED), ..Self::new() }
    }

    /// The gain in spreads of a run that is e times as long.
    pub fn length_gain(self) -> f64 {
        self.length.above / self.length.below
    }
}

/// A configuration's worth at a longer run length, against that at the default one.
pub(super) struct Lengthening {
    pub gain: f64,
    /// Whether all those runs, long and short, gave one score.
    pub is_futile: bool,
    logarithm: f64,
    variance: f64,
}

pub(super) fn lengthenings(runs: &Runs, subject: usize) -> impl Iterator<Item = Lengthening> {
    let space = runs.space();
    runs.long(subject).filter_map(move |(configuration, long)| {
        let short = runs
            .cells(subject)
            .get(&space.as_long_as(configuration, space.default_configuration()))?;
        let (first, failure) = (*short.scores.first()?, runs.failure_worth(subject));
        let gain = long.worth(failure)? - short.worth(failure)?;
        Some(Lengthening {
            gain,
            is_futile: long.scores.iter().chain(&short.scores).all(|&score| score == first),
            logarithm: space.cost(configuration).ln(),
            // Subjects differ in what time gives them, however many runs are made.
            variance: 1.0 + 1.0 / long.trials() as f64 + 1.0 / short.trials() as f64,
        })
    })
}
