//! The search along one number, which is a step of Korel's alternating variable method.
//!
//! A *probe* gives the slope of the distance. Most distances are straight lines, so a *leap* then goes
//! to where that slope would reach 0. If the target is still not covered, the three points fit a V,
//! as a sum of gaps is, and then a parabola. If none of these came nearer, the search *retreats*
//! towards where it began. After any gain it probes again.

use serde::{Deserialize, Serialize};

use crate::coverage::distances::UNREACHED;
use crate::encoding::{Number, NumberKind};

/// A distance may fall for ever without reaching 0.
const MOST_STEPS: usize = 64;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Line {
    /// The value to try next.
    pub next: f64,
    number: Number,
    stage: Stage,
    steps: usize,
    best: Point,
    /// The length of a probe.
    unit: f64,
    /// The better end of the last probe, from which the guesses are measured.
    origin: Point,
    /// Which way is down, as 1 or -1.
    direction: f64,
    slope: f64,
    /// Whether a step down has been seen to help, and not only a step up to harm.
    is_descending: bool,
    /// Whether the distances are an approach level plus a normalized distance.
    is_normalized: bool,
    /// How far the leap went, and how much lower it ended.
    leap: (f64, f64),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Point {
    value: f64,
    distance: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Stage {
    Probe,
    OppositeProbe,
    Leap,
    Vee,
    Parabola,
    Check,
    Retreat,
}

impl Line {
    /// Begins with a probe of this signed length. `None` if the number cannot change.
    pub fn new(number: Number, distance: f64, probe: f64) -> Option<Self> {
        let best = Point { value: number.value, distance };
        let mut line = Self {
            next: number.value,
            number,
            stage: Stage::Probe,
            steps: 0,
            best,
            unit: probe.abs(),
            origin: best,
            direction: probe.signum(),
            slope: 0.0,
            is_descending: false,
            is_normalized: false,
            leap: (0.0, 0.0),
        };
        line.probe().then_some(line)
    }

    /// Takes the distance at [`next`](Self::next), and says whether there is more to try.
    pub fn learn(&mut self, distance: f64) -> bool {
        let (tried, before) = (Point { value: self.next, distance }, self.best);
        if distance < before.distance {
            self.best = tried;
        }
        self.steps += 1;
        let length = (tried.value - self.origin.value).abs();
        let fall = self.fall(self.origin.distance, distance);
        let is_on_slope = (fall - self.slope * length).abs() <= 1e-9 * self.slope * length;
        self.steps < MOST_STEPS
            && match self.stage {
                Stage::Probe if distance == UNREACHED => self.probe_opposite(),
                Stage::Probe | Stage::OppositeProbe => self.leap(before, tried),
                Stage::Leap => {
                    self.leap = (length, fall.max(f64::MIN));
                    if distance == UNREACHED { self.conclude() } else { self.fit_vee() }
                }
                // The V was right, so this is as low as this number leads.
                Stage::Vee if is_on_slope => false,
                Stage::Vee => self.fit_parabola(),
                Stage::Parabola => self.conclude(),
                Stage::Check if fall > 0.0 => {
                    (self.origin, self.is_descending) = (tried, true);
                    self.conclude()
                }
                Stage::Check => false,
                Stage::Retreat => {
                    self.leap.0 = length;
                    self.conclude()
                }
            }
    }

    fn probe(&mut self) -> bool {
        self.origin = self.best;
        self.go(Stage::Probe, self.unit) || self.probe_opposite()
    }

    fn probe_opposite(&mut self) -> bool {
        self.direction = -self.direction;
        self.go(Stage::OppositeProbe, self.unit)
    }

    fn leap(&mut self, before: Point, tried: Point) -> bool {
        self.is_descending = tried.distance < before.distance;
        let (low, high) = if self.is_descending { (tried, before) } else { (before, tried) };
        if high.distance == UNREACHED || high.distance == low.distance {
            return false;
        }
        self.is_normalized = looks_normalized(low.distance, high.distance);
        self.origin = low;
        self.direction = (low.value - high.value).signum();
        let slope = self.fall(high.distance, low.distance) / (low.value - high.value).abs();
        self.slope = slope.min(f64::MAX);
        let height = if self.is_normalized { denormalized(low.distance) } else { low.distance };
        self.go(Stage::Leap, (height / self.slope).max(self.least_step()))
    }

    fn fit_vee(&mut self) -> bool {
        let (length, fall) = self.leap;
        self.go(Stage::Vee, (length + fall / self.slope) / 2.0) || self.conclude()
    }

    fn fit_parabola(&mut self) -> bool {
        let (length, fall) = self.leap;
        self.go(Stage::Parabola, length / 2.0 / (1.0 - fall / (self.slope * length)))
            || self.conclude()
    }

    fn conclude(&mut self) -> bool {
        if self.best.distance < self.origin.distance {
            let moved = (self.best.value - self.origin.value).abs();
            self.unit = self.unit.min(moved / 8.0).max(self.least_step());
            self.probe()
        } else if !self.is_descending {
            self.leap.0 > self.unit && self.go(Stage::Check, self.unit)
        } else {
            self.leap.0 > self.unit && self.go(Stage::Retreat, self.leap.0 / 3.0)
        }
    }

    /// Plans to try this far down from the origin, unless that would be nothing new.
    fn go(&mut self, stage: Stage, length: f64) -> bool {
        let value = self.number.nearest(self.origin.value + self.direction * length);
        let is_new =
            length > 0.0 && ![self.origin.value, self.best.value, self.next].contains(&value);
        if is_new {
            (self.stage, self.next) = (stage, value);
        }
        is_new
    }

    fn least_step(&self) -> f64 {
        match self.number.kind {
            NumberKind::Real => self.best.value.abs().next_up() - self.best.value.abs(),
            _ => 1.0,
        }
        .min(f64::MAX)
    }

    fn fall(&self, from: f64, to: f64) -> f64 {
        if self.is_normalized && from.floor() == to.floor() {
            denormalized(from) - denormalized(to)
        } else {
            from - to
        }
    }
}

fn denormalized(distance: f64) -> f64 {
    distance.fract() / (1.0 - distance.fract())
}

/// Whether two distances are what one approach level and two whole distances would give.
fn looks_normalized(low: f64, high: f64) -> bool {
    let is_whole = |raw: f64| raw > 0.5 && (raw - raw.round()).abs() < 1e-9 * raw * raw;
    low.floor() == high.floor() && is_whole(denormalized(low)) && is_whole(denormalized(high))
}
