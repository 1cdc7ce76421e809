use std::fmt;

use sbst_io::normal_form;

/// The unit of a benchmark's result, such as `ns/op`, `ops/s` or `MiB/s`.
///
/// Times, rates and sizes convert within their kind, and a rate converts to the time that one item
/// takes. Any other text is a unit that matches only itself, and is better when lower, unless
/// it ends in `(higher is better)`.
///
/// ```
/// # use bench_prioritizer::Unit;
/// let (rate, time) = (Unit::new("ops/s"), Unit::new("ms/op"));
/// assert!(rate.higher_is_better());
/// assert_eq!(rate.convert(250.0, &time), Some(4.0));
/// assert_eq!(time.convert(4.0, &Unit::new("B/op")), None);
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Unit {
    text: String,
    /// What is spent and on what, such as `time/op`. A rate has the same as its inverse.
    quantity: String,
    /// One of this unit, in nanoseconds, bytes and items.
    scale: f64,
    is_rate: bool,
    /// Whether the text says that higher is better.
    is_score: bool,
}

const TIME: &str = "time";
const ITEM: &str = "op";
const SCORE: &str = "(higher is better)";

impl Unit {
    /// Interprets a unit as a harness writes it.
    pub fn new(text: &str) -> Self {
        let whole = text.trim();
        let text = whole.strip_suffix(SCORE).map_or(whole, str::trim_end);
        let spelled_out = normal_form(text).replace("_per_", "/").replace(" per ", "/");
        let ((above, above_scale), (below, below_scale)) = match named_rate(text) {
            Some(counted) => (counted, term("s")),
            None => {
                let (above, below) = spelled_out.split_once('/').unwrap_or((&spelled_out, ITEM));
                (term(above), term(below))
            }
        };
        let is_rate = below == TIME && above != TIME;
        let quantity = if is_rate { [below, above] } else { [above, below] }.join("/");
        let (scale, is_score) = (above_scale / below_scale, text != whole);
        Self { text: whole.to_owned(), quantity, scale, is_rate, is_score }
    }

    /// Whether this is a throughput, which is something per unit of time, or says so itself.
    pub fn higher_is_better(&self) -> bool {
        self.is_rate || self.is_score
    }

    /// The same unit, for values that are better when higher.
    pub(crate) fn as_score(&self) -> Self {
        if self.higher_is_better() { self.clone() } else { Self::new(&format!("{self} {SCORE}")) }
    }

    /// Whether its text says that higher is better.
    pub(crate) fn is_score(&self) -> bool {
        self.is_score
    }

    /// Whether values convert between the two units.
    pub fn is_comparable(&self, other: &Self) -> bool {
        self.quantity == other.quantity
    }

    /// `value` in the unit `to`. `None` if that measures something else, or the result is not
    /// finite, as for the time that goes with a rate of 0.
    pub fn convert(&self, value: f64, to: &Self) -> Option<f64> {
        let converted = if self.is_rate == to.is_rate {
            value * (self.scale / to.scale)
        } else {
            (self.scale * to.scale).recip() / value
        };
        Some(converted).filter(|value| value.is_finite() && self.is_comparable(to))
    }

    /// Whether it names something other than a time or a rate, such as bytes or allocations.
    pub(crate) fn is_count(&self) -> bool {
        !self.text.is_empty() && !self.is_timed()
    }

    /// Whether everyone agrees which way is better, as they do not for a counter of one's own.
    pub(crate) fn has_direction(&self) -> bool {
        let counted = self.quantity.split('/').next().unwrap_or_default();
        self.is_timed()
            || self.is_score
            || ["B", "allocs", "instructions", "cycles"].contains(&counted)
    }

    /// Whether `metric` is `time` or `throughput` and says what this is, or is a comparable unit.
    pub(crate) fn is_metric(&self, metric: &str) -> bool {
        match metric {
            "time" => self.is_timed() && !self.is_rate,
            "throughput" => self.is_rate,
            unit => self.is_comparable(&Self::new(unit)),
        }
    }

    fn is_timed(&self) -> bool {
        self.quantity.split('/').next() == Some(TIME)
    }

    pub(crate) fn quantity(&self) -> &str {
        &self.quantity
    }

    /// `value` on a scale that all comparable units share, on which lower is better.
    pub(crate) fn cost(&self, value: f64) -> f64 {
        if self.higher_is_better() { (value * self.scale).recip() } else { value * self.scale }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// What a rate with a name of its own counts each second, and how many of it.
fn named_rate(text: &str) -> Option<(&'static str, f64)> {
    let plain = |name: &str| match (name, &*name.to_lowercase()) {
        // A count of operations.
        ("FLOPs", _) => None,
        ("Bps", _) => Some("B"),
        (_, "bps") => Some("bit"),
        (_, "flops") => Some("flop"),
        (_, "hz" | "ops" | "iops" | "ips" | "fps" | "rps" | "qps" | "tps" | "eps" | "pps") => {
            Some(ITEM)
        }
        _ => None,
    };
    let prefixed = || {
        let (prefix, name) = text.split_at_checked(1)?;
        let power = "kmgt".find(&prefix.to_lowercase())?;
        Some((plain(name)?, 1e3_f64.powi(power as i32 + 1)))
    };
    plain(text).map(|counted| (counted, 1.0)).or_else(prefixed)
}

/// What one side of a unit counts, and how many of it.
fn term(text: &str) -> (&str, f64) {
    const PREFIXES: [(&str, f64); 10] = [
        ("", 1.0),
        ("Ki", 1024.0),
        ("Mi", (1u64 << 20) as f64),
        ("Gi", (1u64 << 30) as f64),
        ("Ti", (1u64 << 40) as f64),
        ("k", 1e3),
        ("K", 1e3),
        ("M", 1e6),
        ("G", 1e9),
        ("T", 1e12),
    ];
    let text = text.trim();
    if let Some(nanoseconds) = nanoseconds(text) {
        return (TIME, nanoseconds);
    }
    let counted = |(prefix, scale): (&str, f64)| match text.strip_prefix(prefix)? {
        "B" | "byte" | "bytes" => Some(("B", scale)),
        "op" | "ops" | "iter" | "iters" | "iteration" | "iterations" => Some((ITEM, scale)),
        "elem" | "item" | "items" => Some(("elem", scale)),
        _ => None,
    };
    PREFIXES.into_iter().find_map(counted).unwrap_or((text, 1.0))
}

fn nanoseconds(text: &str) -> Option<f64> {
    Some(match text.to_lowercase().as_str() {
        "ps" => 1e-3,
        "ns" | "nsec" | "nanosecond" | "nanoseconds" => 1.0,
        // The micro sign and the Greek letter look the same.
        "us" | "\u{b5}s" | "\u{3bc}s" | "usec" | "microsecond" | "microseconds" => 1e3,
        // `µs` in Windows-1252 is also this in Big5, and a file may have no other text to tell by.
        "\u{76dc}" => 1e3,
        "ms" | "msec" | "millisecond" | "milliseconds" => 1e6,
        "s" | "sec" | "secs" | "second" | "seconds" => 1e9,
        "min" | "minute" | "minutes" => 60e9,
        "h" | "hr" | "hour" | "hours" => 3600e9,
        "day" | "days" => 86_400e9,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_within_a_kind_only() {
        let cases = [
            ("us/op", "ns/iter", Some(2e3)),
            ("µs", "seconds", Some(2e-6)),
            ("\u{76dc}/op", "ns/op", Some(2e3)),
            ("ops/ms", "ops/s", Some(2e3)),
            ("ops/us", "ns/op", Some(500.0)),
            ("s/op", "iter/sec", Some(0.5)),
            ("MiB/s", "bytes_per_second", Some(2_097_152.0)),
            ("kB/op", "B/op", Some(2e3)),
            ("Gbps", "Mbps", Some(2e3)),
            ("kHz", "ops/s", Some(2e3)),
            ("score", "score", Some(2.0)),
            ("MB/s", "ns/op", None),
            ("allocs/op", "B/op", None),
            ("", "ns", None),
        ];
        for (from, to, expected) in cases {
            match (Unit::new(from).convert(2.0, &Unit::new(to)), expected) {
                (Some(a), Some(b)) => assert!((a / b - 1.0).abs() < 1e-12, "{from} to {to}: {a}"),
                (converted, _) => assert_eq!(converted, expected, "{from} to {to}"),
            }
        }
    }

    #[test]
    fn only_rates_are_better_when_higher() {
        let higher = |text| Unit::new(text).higher_is_better();
        assert!(
            ["ops/s", "GiB/s", "requests/min", "Hz", "fps", "QPS", "IOPS", "Mbps", "GFLOPS"]
                .into_iter()
                .all(higher)
        );
        assert!(
            !["ns/op", "s", "ps", "steps", "GFLOPs", "B/op", "score", ""].into_iter().any(higher)
        );
    }
}
