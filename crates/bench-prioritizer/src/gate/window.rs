//! What the latest runs of a suite say about its machines and its noise.
//!
//! All values are logarithms of costs, with NaN where a run has none. A run's *speed* is the median
//! of its benchmarks' distances from their levels. A benchmark follows the speed by a factor of its
//! own, and its *adjusted* values have that taken out. Machines also differ in other ways than
//! speed, so a value is *expected* to be the median of the five runs of its level that the rest of
//! the suite finds most alike. Its *error* is the distance from that.

use core_metrics::stats::quantile;

/// How many of the latest runs are looked at, with the new one.
pub(super) const RUNS: usize = 40;
/// A change is confirmed by this many runs in a row. They are no evidence of the noise.
pub(super) const CONFIRMING: usize = 4;
/// The runs that make an expectation.
const NEIGHBOURS: usize = 5;
/// A smaller suite cannot tell its machine from its code.
const SMALLEST_SUITE: usize = 4;
/// No benchmark follows the speed more than this.
const MOST_FOLLOWING: f64 = 1.5;
/// A benchmark counts at most this many of its usual steps toward the distance of two runs.
const FARTHEST: f64 = 6.0;

/// One benchmark's value in each run, and the number of the level that it belongs to.
pub(super) struct Track {
    pub values: Vec<f64>,
    pub levels: Vec<usize>,
}

pub(super) struct Window {
    pub tracks: Vec<Track>,
    pub speeds: Vec<f64>,
    pub adjusted: Vec<Vec<f64>>,
    /// For each benchmark, the sizes of its errors before the confirming runs.
    pub errors: Vec<Vec<f64>>,
    /// For each run, the others from the most alike on.
    alike: Vec<Vec<usize>>,
    /// The largest error that any benchmark has kept up for 1, 2, 3 and 4 runs.
    pub worst: [f64; CONFIRMING],
}

impl Window {
    /// Each track has `runs` values, and the last is of the new run.
    pub fn new(tracks: Vec<Track>, runs: usize) -> Self {
        // A count that never moves says nothing about the machine.
        let mut witnesses: Vec<_> =
            (0..tracks.len()).filter(|&at| usual_step(&tracks[at].values) > 0.0).collect();
        if witnesses.len() < SMALLEST_SUITE {
            witnesses.clear();
        }
        let centred: Vec<_> = witnesses.iter().map(|&at| tracks[at].centred()).collect();
        let speed = |run: usize| median(centred.iter().map(|values| values[run]));
        let speeds: Vec<_> =
            (0..runs).map(speed).map(|s| if s.is_nan() { 0.0 } else { s }).collect();
        let adjusted: Vec<_> = tracks.iter().map(|track| adjust(&track.values, &speeds)).collect();
        let alike = rank_runs(witnesses.iter().map(|&at| &adjusted[at][..]), runs);

        let (errors, worst) = Default::default();
        let mut window = Self { tracks, speeds, adjusted, errors, alike, worst };
        let past = runs.saturating_sub(CONFIRMING);
        for at in 0..window.tracks.len() {
            let errors =
                (0..past).map(|run| window.error(at, &window.adjusted[at], run, past).abs());
            let errors: Vec<_> = errors.filter(|error| !error.is_nan()).collect();
            for (length, worst) in (1..).zip(&mut window.worst) {
                *worst = errors.windows(length).map(least).fold(*worst, f64::max);
            }
            window.errors.push(errors);
        }
        window
    }

    /// How far one of a track's `values` lies above what the runs before `end` expect of it.
    pub fn error(&self, track: usize, values: &[f64], run: usize, end: usize) -> f64 {
        let levels = &self.tracks[track].levels;
        let is_peer = |&&other: &&usize| {
            other < end && levels[other] == levels[run] && !values[other].is_nan()
        };
        let peers = self.alike[run].iter().filter(is_peer).take(NEIGHBOURS);
        values[run] - median(peers.map(|&other| values[other]))
    }
}

impl Track {
    /// The runs that have a value of the latest level, oldest first.
    pub fn current(&self) -> Vec<usize> {
        let is_current = |&run: &usize| {
            !self.values[run].is_nan() && Some(&self.levels[run]) == self.levels.last()
        };
        (0..self.values.len()).filter(is_current).collect()
    }

    fn centred(&self) -> Vec<f64> {
        let mut centred = Vec::new();
        for level in self.levels.chunk_by(|a, b| a == b) {
            let values = &self.values[centred.len()..][..level.len()];
            let centre = median(values.iter().copied());
            centred.extend(values.iter().map(|value| value - centre));
        }
        centred
    }
}

/// Takes out the speed, times the slope of least absolute deviations between its steps and the
/// benchmark's. Steps are blind to changes of level. Two usual ones vote for a slope of 1.
fn adjust(values: &[f64], speeds: &[f64]) -> Vec<f64> {
    let past = values.len().saturating_sub(1);
    let votes = steps(&values[..past]).zip(steps(speeds)).map(|(own, all)| (own / all, all.abs()));
    let mut votes: Vec<_> = votes.filter(|(slope, _)| slope.is_finite()).collect();
    votes.push((1.0, 2.0 * usual_step(speeds)));
    votes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut half = votes.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
    let middle = votes.iter().find(|(_, weight)| {
        half -= weight;
        half <= 0.0
    });
    let slope = middle.map_or(1.0, |(slope, _)| slope.clamp(0.0, MOST_FOLLOWING));
    values.iter().zip(speeds).map(|(value, speed)| value - slope * speed).collect()
}

/// For each run, the others by their mean distance from it, and then by their distance in time.
fn rank_runs<'a>(tracks: impl Iterator<Item = &'a [f64]>, runs: usize) -> Vec<Vec<usize>> {
    // Runs without a benchmark in common are one usual step apart.
    let mut sums = vec![vec![(1.0, 1.0); runs]; runs];
    for values in tracks {
        let step = usual_step(values).max(1e-3);
        for (row, own) in sums.iter_mut().zip(values) {
            for ((sum, count), other) in row.iter_mut().zip(values) {
                let distance = (own - other).abs() / step;
                if !distance.is_nan() {
                    *sum += distance.min(FARTHEST);
                    *count += 1.0;
                }
            }
        }
    }
    let rank = |(run, row): (usize, &Vec<(f64, f64)>)| {
        let distance =
            |other: usize| row[other].0 / row[other].1 + 1e-4 * run.abs_diff(other) as f64;
        let mut others: Vec<_> = (0..runs).filter(|&other| other != run).collect();
        others.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        others
    };
    sums.iter().enumerate().map(rank).collect()
}

fn steps(values: &[f64]) -> impl Iterator<Item = f64> {
    values.array_windows().map(|[before, after]| after - before)
}

fn usual_step(values: &[f64]) -> f64 {
    median(steps(values).map(f64::abs))
}

/// The quantile of those values that are numbers, or NaN.
pub(super) fn share_of(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let values: Vec<_> = values.into_iter().filter(|value| value.is_finite()).collect();
    quantile(&values, share).unwrap_or(f64::NAN)
}

pub(super) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    share_of(values, 0.5)
}

pub(super) fn least(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::INFINITY, f64::min)
}

pub(super) fn most(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}
