//! When the latest values of a benchmark make a change.
//!
//! Sizes are logarithms of ratios. A benchmark's *noise* is the size that three in four of its
//! errors stay under. A *streak* is its latest few values, each set against the runs before them.

use super::window::{CONFIRMING, Window, least, median, most, share_of};

/// With fewer errors than this, the noise is not known.
const FEWEST_ERRORS: usize = 4;
/// A lucky spell must not become the level, so a gain has to last this long.
pub(super) const SETTLING: usize = 2 * CONFIRMING;
/// A change is this many times the worst that noise has kept up for as long, anywhere in the suite.
const OVER_WORST: f64 = 3.0;
/// The bounds of the least size that follows from that.
const FLOOR: [f64; 2] = [0.03, 0.16];
/// In units of the noise: each value of a streak, a suspect value, and one that is far out.
const STEADY: f64 = 1.5;
const SUSPECT: f64 = 3.0;
const FAR: f64 = 6.0;
/// The share of a streak's size that must show in the values as they were measured. Each single
/// value must show half of that.
const AGREEMENT: f64 = 0.3;
/// The share of it that must show against the few runs just before. The rest is drift.
const SUDDEN: f64 = 0.6;
const JUST_BEFORE: usize = 5;
/// A normal error stays within this many times the noise in 99 of 100 cases.
const MARGIN: f64 = 2.24;
/// Creep counts from 25% on.
const CREEP: f64 = 0.223;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Confirmed,
    BeyondNoise,
    Repeated,
    WholeSuite,
    Creep,
    Suspect,
    /// A gain that has not yet lasted long enough to be the level.
    Gain,
    KnownGain,
    SettledGain,
    Same,
}

#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub kind: Kind,
    pub size: f64,
    /// Half the width of the size's interval.
    pub margin: f64,
    /// How many of the latest values show it.
    pub values: usize,
}

/// The rules for one benchmark of a window.
pub(super) struct Rules<'a> {
    window: &'a Window,
    track: usize,
    runs: Vec<usize>,
    noise: f64,
    /// What the user or the rounding calls too small.
    smallest: f64,
}

struct Streak {
    size: f64,
    /// The smallest size of any of its values.
    least: f64,
    values: usize,
}

impl<'a> Rules<'a> {
    /// `None` while the benchmark's noise is not known, or if the new run has no value for it.
    pub fn new(window: &'a Window, track: usize, smallest: f64) -> Option<Self> {
        let (errors, runs) = (&window.errors[track], window.tracks[track].current());
        let is_known = errors.len() >= FEWEST_ERRORS && runs.last()? + 1 == window.speeds.len();
        let noise = share_of(errors.iter().copied(), 0.75);
        is_known.then_some(Self { window, track, runs, noise, smallest })
    }

    /// `level` has all values since the level began. `is_repeated` says that the new value is the
    /// better of two measurements.
    pub fn find(&self, level: &[f64], is_repeated: bool) -> Finding {
        let latest = self.errors(&self.window.adjusted[self.track], &self.runs, 1);
        let size = latest.first().copied().filter(|size| !size.is_nan()).unwrap_or(0.0);
        let single = |kind| self.finding(kind, size, 1);
        let is_suspect = size > (SUSPECT * self.noise).max(self.smallest).max(FLOOR[0]);
        // A second measurement rules out a hiccup, but not a machine that is slow for the whole job.
        let is_sure =
            is_repeated && is_suspect && size > (2.0 * self.window.worst[0]).max(self.floor());
        self.step(&self.runs, 1.0)
            .or_else(|| self.whole_suite())
            .or_else(|| self.creep(level))
            .or_else(|| is_sure.then(|| single(Kind::Repeated)))
            .or_else(|| self.gain())
            .or_else(|| is_suspect.then(|| single(Kind::Suspect)))
            .or_else(|| self.suspect_suite())
            .unwrap_or(single(Kind::Same))
    }

    /// A sudden streak that is long enough, or that is far beyond anything that noise has done.
    fn step(&self, runs: &[usize], sign: f64) -> Option<Finding> {
        let adjusted = &self.window.adjusted[self.track];
        let heights = |runs: &[usize]| Vec::from_iter(runs.iter().map(|&run| sign * adjusted[run]));
        (1..=CONFIRMING).rev().find_map(|length| {
            let streak = self.streak(runs, length, sign)?;
            let (before, latest) = runs.split_at(runs.len() - length);
            let just_before = &before[before.len().saturating_sub(JUST_BEFORE)..];
            if median(heights(latest)) - median(heights(just_before)) <= SUDDEN * streak.size {
                return None;
            } else if length == CONFIRMING {
                return Some(self.finding(Kind::Confirmed, sign * streak.size, length));
            }
            // How a benchmark follows the machine is not known for a speed that is new.
            let speed = latest.iter().map(|&run| self.window.speeds[run].abs()).fold(0.0, f64::max);
            // Earlier levels count too, since some benchmarks hop between two for no reason.
            let record = most(&heights(&Vec::from_iter(0..latest[0])));
            let is_beyond = streak.size > self.far()
                && streak.least > OVER_WORST * self.window.worst[length - 1] + speed
                && least(&heights(latest)) - record > AGREEMENT * streak.size;
            is_beyond.then(|| self.finding(Kind::BeyondNoise, sign * streak.size, length))
        })
    }

    fn gain(&self) -> Option<Finding> {
        if let Some(Streak { size, values, .. }) = self.streak(&self.runs, SETTLING, -1.0) {
            return Some(self.finding(Kind::SettledGain, -size, values));
        }
        let gain = self.step(&self.runs, -1.0)?;
        let is_known = self.step(&self.runs[..self.runs.len() - 1], -1.0).is_some();
        Some(Finding { kind: if is_known { Kind::KnownGain } else { Kind::Gain }, ..gain })
    }

    /// The last `values` of `runs`, if they agree on a change in the direction of `sign`.
    fn streak(&self, runs: &[usize], values: usize, sign: f64) -> Option<Streak> {
        // It takes three values to make a level in which one may be lucky.
        if runs.len() < values + 3 {
            return None;
        }
        let signed = |track: &[f64]| -> Vec<_> {
            self.errors(track, runs, values).iter().map(|error| sign * error).collect()
        };
        let errors = signed(&self.window.adjusted[self.track]);
        let (size, least) = (median(errors.iter().copied()), least(&errors));
        // If the rest of the suite gets faster, a benchmark that stays is not slower.
        let measured = || median(signed(&self.window.tracks[self.track].values));
        let is_steady = least > (STEADY * self.noise).max(AGREEMENT / 2.0 * size);
        // One run on a rare, fast machine must not hide a large change.
        let dips: Vec<_> = (0..values).filter(|&at| errors[at] <= self.far()).collect();
        let has_one_dip = matches!(dips[..], [at] if 0 < at && at < values - 1);
        let is_change =
            size > self.floor() && (is_steady || has_one_dip) && measured() > AGREEMENT * size;
        is_change.then_some(Streak { size, least, values })
    }

    /// The speed of the suite has left the range of its machines, and took this benchmark along.
    fn whole_suite(&self) -> Option<Finding> {
        (1..=CONFIRMING).rev().find_map(|length| {
            let (shift, usual) = self.suite_shift(length)?;
            let is_sure = length == CONFIRMING || shift > (FAR * usual).max(2_f64.ln());
            self.with_suite(Kind::WholeSuite, shift, length).filter(|_| is_sure)
        })
    }

    fn suspect_suite(&self) -> Option<Finding> {
        self.with_suite(Kind::Suspect, self.suite_shift(1)?.0, 1)
    }

    /// How far the last `length` runs are slower than those before, and how far those were apart.
    fn suite_shift(&self, length: usize) -> Option<(f64, f64)> {
        let speeds = &self.window.speeds;
        let (before, streak) = speeds.split_at(speeds.len() - length);
        let centre = median(before.iter().copied());
        let usual = share_of(before.iter().map(|speed| (speed - centre).abs()), 0.75);
        let shift = median(streak.iter().copied()) - centre;
        let is_shift = shift > (SUSPECT * usual).max(self.floor())
            && least(streak) > share_of(before.iter().copied(), 0.9).max(centre + shift / 2.0);
        is_shift.then_some((shift, usual))
    }

    fn with_suite(&self, kind: Kind, shift: f64, length: usize) -> Option<Finding> {
        let values = &self.window.tracks[self.track].values;
        let (before, streak) = self.runs.split_at(self.runs.len().checked_sub(length)?);
        let centre = |runs: &[usize]| median(runs.iter().map(|&run| values[run]));
        let size = centre(streak) - centre(before);
        (size > self.smallest.max(shift / 2.0)).then(|| self.finding(kind, size, length))
    }

    /// The level's latest values all lie well above its first ones.
    fn creep(&self, level: &[f64]) -> Option<Finding> {
        let (first, rest) = level.split_first_chunk::<SETTLING>()?;
        let last = rest.last_chunk::<SETTLING>()?;
        let size = median(*last) - median(*first);
        let is_creep = size > CREEP.max(self.smallest) && least(last) - most(first) > size / 2.0;
        is_creep.then(|| self.finding(Kind::Creep, size, SETTLING))
    }

    fn errors(&self, track: &[f64], runs: &[usize], length: usize) -> Vec<f64> {
        let streak = &runs[runs.len() - length..];
        streak.iter().map(|&run| self.window.error(self.track, track, run, streak[0])).collect()
    }

    fn floor(&self) -> f64 {
        let kept_up = self.window.worst[CONFIRMING - 1];
        (OVER_WORST * kept_up).clamp(FLOOR[0], FLOOR[1]).max(self.smallest)
    }

    fn far(&self) -> f64 {
        (FAR * self.noise).max(FLOOR[1])
    }

    fn finding(&self, kind: Kind, size: f64, values: usize) -> Finding {
        Finding { kind, size, margin: MARGIN * self.noise / (values as f64).sqrt(), values }
    }
}
