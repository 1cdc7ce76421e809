//! Which of the due tests run in this call, and in what order.

use std::str::FromStr;

use foldhash::HashMap;
use sbst_traits::{SettingError, require, require_within};
use test_selector::Past;

use crate::Reason;
use crate::record::Record;
use crate::runner::Listed;

/// One of several parts of equal cost, as for a job of a CI matrix.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    number: u16,
    count: u16,
}

impl Shard {
    /// Part `number` of `count`, counted from 1.
    pub fn new(number: u16, count: u16) -> Result<Self, SettingError> {
        require_within("the number of shards", count, 1..=u16::MAX)?;
        require_within("the shard", number, 1..=count)?;
        Ok(Self { number, count })
    }

    /// Which part this is, counted from 1.
    pub fn number(self) -> u16 {
        self.number
    }

    /// How many parts there are.
    pub fn count(self) -> u16 {
        self.count
    }
}

impl FromStr for Shard {
    type Err = SettingError;

    /// Reads a text such as `2/8`.
    fn from_str(text: &str) -> Result<Self, SettingError> {
        let numbers = text.split_once('/').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        let (number, count) = numbers.ok_or(SettingError::new("the shard", text, "such as 2/8"))?;
        Self::new(number, count)
    }
}

/// The most that the chosen tests may cost, by their recorded times.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Within {
    /// So many seconds.
    Seconds(f64),
    /// So many percent of the whole suite's time.
    Percent(f64),
}

impl Within {
    pub(crate) fn check(self) -> Result<(), SettingError> {
        let (Self::Seconds(limit) | Self::Percent(limit)) = self;
        require(limit >= 0.0 && limit.is_finite(), "the limit", limit, "0 or more")
    }
}

/// A listed test with what is known of it.
pub struct Candidate<'a> {
    pub test: &'a Listed,
    pub due: Option<Reason>,
    /// Its expected time, which for a new test is that of a usual one.
    pub seconds: f64,
    priority: f64,
}

/// The listed tests, in the runner's order.
pub struct Plan<'a> {
    pub candidates: Vec<Candidate<'a>>,
    /// Without any recorded time, each test counts as one second.
    pub has_times: bool,
}

impl<'a> Plan<'a> {
    pub fn new(
        listed: &'a [Listed],
        record: &Record,
        wants_all: bool,
        wants_branches: bool,
    ) -> Self {
        let mut times: Vec<_> =
            record.tests.values().filter_map(|test| test.past.seconds()).collect();
        times.sort_unstable_by(f64::total_cmp);
        let usual = times.get(times.len() / 2).copied().unwrap_or(1.0);
        let no_past = Past::default();
        let candidate = |test: &'a Listed| {
            let known = record.tests.get(&test.name);
            let due = match known {
                None => Some(Reason::New),
                Some(known) if known.due.is_some() => known.due.clone(),
                Some(known) if wants_branches && known.branches.is_none() => {
                    Some(Reason::NoBranches)
                }
                Some(_) => wants_all.then_some(Reason::All),
            };
            let past = known.map_or(&no_past, |known| &known.past);
            Candidate {
                test,
                due,
                seconds: past.seconds().unwrap_or(usual),
                priority: past.priority(usual),
            }
        };
        Self { candidates: listed.iter().map(candidate).collect(), has_times: !times.is_empty() }
    }

    /// The places of the tests to run, in the order in which to run them.
    pub fn choose(&self, shard: Option<Shard>, within: Option<Within>) -> Vec<usize> {
        let all = &self.candidates;
        let mut chosen: Vec<_> = (0..all.len()).filter(|&at| all[at].due.is_some()).collect();
        if let Some(shard) = shard {
            chosen = self.part(chosen, shard);
        }
        chosen.sort_by(|&a, &b| {
            let by_priority = all[b].priority.total_cmp(&all[a].priority);
            self.urgency(a).cmp(&self.urgency(b)).then(by_priority).then(a.cmp(&b))
        });
        let mut left = match within {
            Some(Within::Seconds(seconds)) if self.has_times => seconds,
            Some(Within::Percent(percent)) => percent / 100.0 * self.seconds(0..all.len()),
            _ => f64::INFINITY,
        };
        chosen.retain(|&at| {
            let fits = all[at].seconds <= left;
            left -= if fits { all[at].seconds } else { 0.0 };
            fits
        });
        self.keep_groups_together(&mut chosen);
        chosen
    }

    pub fn seconds(&self, places: impl IntoIterator<Item = usize>) -> f64 {
        places.into_iter().fold(0.0, |sum, at| sum + self.candidates[at].seconds)
    }

    /// Lower runs first.
    fn urgency(&self, at: usize) -> u8 {
        match self.candidates[at].due {
            Some(Reason::Failed) => 0,
            Some(Reason::New) => 1,
            Some(Reason::Affected(_)) => 2,
            _ => 3,
        }
    }

    /// Deals the tests out, the longest first and each to the part that has least so far.
    fn part(&self, mut due: Vec<usize>, shard: Shard) -> Vec<usize> {
        let all = &self.candidates;
        // By name, since a runner may list its tests in another order in each job.
        due.sort_by(|&a, &b| {
            all[b].seconds.total_cmp(&all[a].seconds).then(all[a].test.name.cmp(&all[b].test.name))
        });
        let mut loads = vec![0.0_f64; shard.count.into()];
        due.retain(|&at| {
            let least =
                (0..loads.len()).min_by(|&a, &b| loads[a].total_cmp(&loads[b])).unwrap_or(0);
            // Even a test without any time takes some.
            loads[least] += all[at].seconds.max(1e-6);
            least + 1 == usize::from(shard.number)
        });
        due
    }

    /// Among tests of one urgency, a group runs where its first test would, in the runner's own
    /// order. Its set-up is then not repeated, and tests that rely on that order still pass.
    fn keep_groups_together(&self, chosen: &mut [usize]) {
        let group = |at: usize| (self.urgency(at), self.candidates[at].test.group.as_str());
        let mut firsts = HashMap::default();
        for (rank, &at) in chosen.iter().enumerate() {
            firsts.entry(group(at)).or_insert(rank);
        }
        chosen.sort_by_cached_key(|&at| (firsts[&group(at)], at));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn shards_have_each_due_test_once_and_nearly_equal_costs(
            tests in prop::collection::vec((0.0..10.0_f64, any::<bool>()), 0..60),
            count in 1..9_u16,
        ) {
            let name = |at: usize| Listed { name: at.to_string(), group: (at % 5).to_string() };
            let listed: Vec<_> = (0..tests.len()).map(name).collect();
            let candidates = listed.iter().zip(&tests).map(|(test, &(seconds, is_due))| {
                Candidate { test, due: is_due.then_some(Reason::All), seconds, priority: 1.0 }
            });
            let plan = Plan { candidates: candidates.collect(), has_times: true };
            let parts: Vec<_> = (1..=count).map(|k| plan.choose(Shard::new(k, count).ok(), None)).collect();

            let mut all = parts.concat();
            all.sort_unstable();
            prop_assert_eq!(all, (0..tests.len()).filter(|&at| tests[at].1).collect::<Vec<_>>());
            let costs = parts.into_iter().map(|part| plan.seconds(part));
            let (least, most) = costs.fold((f64::MAX, 0.0_f64), |(a, b), c| (a.min(c), b.max(c)));
            prop_assert!(most - least <= 10.0);
        }
    }
}
