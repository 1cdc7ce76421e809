//! The order of a run: by expected change per second, with a share for those that have waited.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use core_metrics::stats::median;
use sbst_io::normal_form;
use sbst_traits::Budget;

use super::suite::Target;
use crate::harness::families;
use crate::{History, Measurement, NextVersion, Prioritizer, Result};

/// The share of the budget for targets that are overdue.
const OVERDUE_SHARE: f64 = 0.5;
/// No target counts as shorter than this, in seconds.
const SHORTEST: f64 = 1e-3;

/// A target, and what the history says of it.
pub(super) struct Job {
    pub target: Target,
    /// Its benchmarks when it last ran.
    pub benchmarks: Vec<String>,
    /// How long it took then.
    pub seconds: Option<f64>,
    /// The versions since then.
    pub waited: usize,
    pub is_overdue: bool,
    pub reason: String,
}

pub(super) struct Policy<'a> {
    pub budget: Budget,
    pub patience: usize,
    /// Benchmarks to run before others.
    pub first: &'a [String],
}

/// Finds the target that gives a benchmark.
pub(super) struct Owners(HashMap<String, usize>);

impl Owners {
    pub fn new<'a>(targets: impl Iterator<Item = &'a Target>) -> Self {
        Self(targets.map(|target| normal_form(&target.name).into_owned()).zip(0..).collect())
    }

    pub fn of(&self, benchmark: &str) -> Option<usize> {
        families(benchmark).find_map(|family| self.0.get(&*normal_form(family)).copied())
    }
}

pub(super) fn plan(targets: Vec<Target>, history: &History, policy: &Policy) -> Result<Vec<Job>> {
    let jobs = recall(targets, history);
    let suite = jobs.iter().flat_map(Job::names).map(str::to_owned).collect();
    let next = NextVersion { suite: Some(suite), ..NextVersion::default() };
    let order = Prioritizer::new(history).order(&next)?.order;
    let ranks: HashMap<_, _> = order.iter().map(|ranked| (&*ranked.benchmark, ranked)).collect();
    let usual = median(&jobs.iter().filter_map(|job| job.seconds).collect::<Vec<_>>()).ok();
    let first: HashSet<_> = policy.first.iter().flat_map(|name| families(name)).collect();
    let is_first = |job: &Job| {
        first.contains(&*job.target.name)
            || families(&job.target.name).any(|family| policy.first.iter().any(|f| f == family))
    };

    let mut rated: Vec<_> = (jobs.into_iter())
        .map(|mut job| {
            let own: Vec<_> = job.names().filter_map(|name| ranks.get(name.trim())).collect();
            let change: f64 = own.iter().filter_map(|ranked| ranked.score).sum();
            let reason = own.first().map_or("", |ranked| &ranked.reason);
            let goes_first = is_first(&job);
            job.reason = if goes_first { "it covers changed code" } else { reason }.to_owned();
            (goes_first, change / job.seconds.or(usual).unwrap_or(1.0).max(SHORTEST), job)
        })
        .collect();
    rated.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let mut jobs: Vec<_> = rated.into_iter().map(|(.., job)| job).collect();
    if let Some(budget) = policy.budget.time {
        promote(&mut jobs, OVERDUE_SHARE * budget.as_secs_f64(), usual, policy.patience);
    }
    Ok(jobs)
}

/// Moves those that have waited longest to the front. One always moves, so each gets its turn.
fn promote(jobs: &mut [Job], mut seconds: f64, usual: Option<f64>, patience: usize) {
    let mut overdue: Vec<_> = jobs.iter_mut().filter(|job| job.waited >= patience).collect();
    overdue.sort_by_key(|job| Reverse(job.waited));
    for (index, job) in overdue.into_iter().enumerate() {
        seconds -= job.seconds.or(usual).unwrap_or(f64::INFINITY);
        if seconds < 0.0 && index > 0 {
            break;
        }
        job.is_overdue = true;
        job.reason = format!("it has not run for {} versions", job.waited);
    }
    jobs.sort_by_key(|job| Reverse(job.is_overdue.then_some(job.waited)));
}

fn recall(targets: Vec<Target>, history: &History) -> Vec<Job> {
    let owners = Owners::new(targets.iter());
    let owner: Vec<_> = history.benchmarks().map(|name| owners.of(name)).collect();
    let versions = history.versions.len();
    let job = |target| Job {
        target,
        benchmarks: Vec::new(),
        seconds: None,
        waited: versions,
        is_overdue: false,
        reason: String::new(),
    };
    let mut jobs: Vec<_> = targets.into_iter().map(job).collect();
    // `bench record` stores no durations, so the latest one may be older than the latest run.
    let mut timed = vec![versions; jobs.len()];
    for (age, entries) in history.versions.iter().rev().enumerate() {
        for entry in entries.iter().filter(|entry| entry.value.or(entry.seconds).is_some()) {
            let Some(index) = owner[entry.benchmark] else { continue };
            let job = &mut jobs[index];
            if age <= job.waited {
                job.waited = age;
                job.benchmarks.push(history.benchmarks[entry.benchmark].to_owned());
            }
            if let Some(seconds) = entry.seconds
                && age <= timed[index]
            {
                timed[index] = age;
                *job.seconds.get_or_insert(0.0) += seconds;
            }
        }
    }
    jobs
}

impl Job {
    /// Its benchmarks, or its own name while none is known.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let own = self.benchmarks.is_empty().then_some(&self.target.name);
        self.benchmarks.iter().chain(own).map(String::as_str)
    }

    /// Rows without a value, which keep its benchmarks in the suite.
    pub fn blank_rows(&self) -> Vec<Measurement> {
        let row = |name: &str| Measurement { benchmark: name.into(), ..Measurement::default() };
        self.names().map(row).collect()
    }
}
