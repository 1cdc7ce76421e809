//! Runs a sampler's reads on several threads, and counts them in their own order, so that the
//! result is the same at any number of threads.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use sbst_traits::{CancelToken, Deadline, Observer, Progress, StopReason, Threads};

use super::job::Job;
use crate::kernel::{AnyGraph, Bits, Noise, fuse, with_graph};
use crate::samples::reaches;
use crate::{Error, Model, Sample, SampleSet, Settings};

/// The cycles after which a run with nothing but a target gives up.
pub(super) const TARGET_CYCLES: f64 = 2e11;

const AGREEING_READS: u64 = 4;

/// Makes the reads of one job.
type Reader<'a> = dyn Fn(&mut Job<'_>) -> Result<Vec<Bits>, Error> + Sync + 'a;

/// How a sampler wants to be run.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    /// How many reads one job makes.
    pub width: u64,
    /// The reads to make if the settings have no limit.
    pub default_reads: u64,
    /// The reads to make if they have only a target.
    pub target_reads: u64,
    /// If given, each read is fused with the best one before it.
    pub fuse_on: Option<&'a AnyGraph>,
    /// If the settings have no limit: after this many reads, stop once several agree on the best.
    pub may_converge_after: Option<u64>,
}

impl Plan<'_> {
    /// For reads that are all alike, and take about `cycles` each.
    pub fn new(default_reads: u64, cycles: f64) -> Self {
        let target_reads = default_reads.max((TARGET_CYCLES / (cycles + 1e4)) as u64);
        Self { width: 1, default_reads, target_reads, fuse_on: None, may_converge_after: None }
    }
}

pub(super) struct Driver<'a> {
    model: &'a Model,
    settings: &'a Settings<'a>,
    pub clock: Deadline<'a>,
    /// Best first.
    pub warm_starts: Vec<Sample>,
}

impl<'a> Driver<'a> {
    /// Checks the settings, and starts the clock.
    pub fn new(model: &'a Model, settings: &'a Settings<'a>) -> Result<Self, Error> {
        let clock = Deadline::new(settings.observer, settings.time);
        settings.check()?;
        let starts = settings.warm_starts.iter().map(|values| Sample::new(model, values.clone()));
        let mut warm_starts = starts.collect::<Result<Vec<_>, _>>()?;
        warm_starts.sort_by(|a, b| a.energy.total_cmp(&b.energy));
        Ok(Self { model, settings, clock, warm_starts })
    }

    pub fn threads(&self) -> usize {
        match self.settings.threads {
            0 => rayon::current_num_threads(),
            count => count,
        }
    }

    pub fn run(&self, plan: Plan<'_>, read: &Reader<'_>) -> Result<SampleSet, Error> {
        let tally = Tally::new(self.model, self.settings, plan);
        let total = tally.total.unwrap_or(u64::MAX);
        let (jobs, next, tally) =
            (total.div_ceil(plan.width), AtomicU64::new(0), Mutex::new(tally));
        let warm_starts: Vec<_> = self.warm_starts.iter().map(Sample::bits).collect();
        // The jobs hear of the caller's cancellation and of the run's end, and share its time limit.
        let ended = CancelToken::default();
        let observers = (Deadline::new(self.settings.observer, None), ended.clone());
        let clock = Deadline::new(&observers, self.clock.left()).quiet();
        // The first job always runs, so that there is a sample to return. Each number that is
        // taken is also run, so that no job waits for its turn in vain.
        let work = || {
            while !clock.cancelled() || next.load(Ordering::Relaxed) == 0 {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= jobs {
                    break;
                }
                let (first, noise) =
                    (index * plan.width, Noise::new(self.settings.seed.split(index)));
                let reads = plan.width.min(total - first) as usize;
                let mut job = Job { first, reads, noise, clock, warm_starts: &warm_starts };
                let samples = read(&mut job).and_then(|all| self.scored(first, &all));
                if tally.lock().expect("no job has panicked").receive(index, samples) {
                    ended.cancel();
                }
            }
        };
        self.on_threads(jobs, &work)?;
        tally.into_inner().expect("no job has panicked").finish(clock.reason())
    }

    fn on_threads(&self, jobs: u64, work: &(dyn Fn() + Sync)) -> Result<(), Error> {
        let workers = if jobs > 1 { jobs.min(self.threads() as u64) as usize } else { 1 };
        if workers == 1 {
            work();
            return Ok(());
        }
        Threads::new(self.settings.threads.min(workers))?.install(|| {
            rayon::in_place_scope(|scope| {
                (1..workers).for_each(|_| scope.spawn(|_| work()));
                work();
            });
        });
        Ok(())
    }

    /// Each read with its energy, or its warm start if that is better.
    fn scored(&self, first: u64, reads: &[Bits]) -> Result<Vec<Sample>, Error> {
        let mut starts =
            self.warm_starts.iter().cycle().skip(first as usize % self.warm_starts.len().max(1));
        let score = |bits: &Bits| {
            let sample = Sample::from_bits(self.model, bits)?;
            let better_start = starts.next().filter(|start| start.energy < sample.energy);
            Ok(better_start.cloned().unwrap_or(sample))
        };
        reads.iter().map(score).collect()
    }
}

/// The reads so far.
struct Tally<'a> {
    model: &'a Model,
    settings: &'a Settings<'a>,
    plan: Plan<'a>,
    total: Option<u64>,
    set: SampleSet,
    /// Jobs that finished before their turn.
    early: BTreeMap<u64, Result<Vec<Sample>, Error>>,
    turn: u64,
    /// The reads that reached the best energy by themselves, before they were fused.
    agreeing: u64,
    end: Option<Result<StopReason, Error>>,
}

impl<'a> Tally<'a> {
    fn new(model: &'a Model, settings: &'a Settings<'a>, plan: Plan<'a>) -> Self {
        let total = match settings {
            Settings { reads: Some(reads), .. } => Some(*reads),
            Settings { time: Some(_), .. } | Settings { stagnation: Some(_), .. } => None,
            Settings { target: Some(_), .. } => Some(plan.target_reads),
            _ => Some(plan.default_reads),
        };
        let set = SampleSet::empty(model.vartype(), model.label_set().clone());
        let early = BTreeMap::new();
        Self { model, settings, plan, total, set, early, turn: 0, agreeing: 0, end: None }
    }

    /// Takes a job's samples, and says whether the run has ended.
    fn receive(&mut self, job: u64, samples: Result<Vec<Sample>, Error>) -> bool {
        self.early.insert(job, samples);
        while self.end.is_none()
            && let Some(samples) = self.early.remove(&self.turn)
        {
            self.turn += 1;
            self.end = samples.and_then(|samples| self.count(samples)).transpose();
        }
        self.end.is_some()
    }

    fn count(&mut self, samples: Vec<Sample>) -> Result<Option<StopReason>, Error> {
        for sample in samples {
            let (own, before) = (sample.energy, self.set.samples.first().map(|best| best.energy));
            let sample = self.fused(sample)?;
            self.set.add(sample);
            let best = self.set.best().energy;
            if !before.is_some_and(|before| reaches(before, best)) {
                self.agreeing = 0;
            }
            self.agreeing += u64::from(reaches(own, best));
        }
        let Self { settings, set, .. } = self;
        if set.samples.len() / 2 >= settings.samples_to_keep() {
            set.keep(settings.samples_to_keep());
        }
        let best = set.best().energy;
        settings.observer.progress(&Progress { done: set.reads, total: self.total, best: &[best] });
        let stalled = set.reads - set.improvements.last().map_or(0, |last| last.read);
        Ok(if settings.target.is_some_and(|target| reaches(best, target)) {
            Some(StopReason::Target)
        } else if settings.stagnation.is_some_and(|limit| stalled >= limit) {
            Some(StopReason::Stagnation)
        } else {
            let is_late = self.plan.may_converge_after.is_some_and(|reads| set.reads >= reads);
            let is_agreed = self.agreeing >= AGREEING_READS;
            (settings.is_unlimited() && is_late && is_agreed).then_some(StopReason::Converged)
        })
    }

    /// The fusion of `sample` with the best one, if that beats both, and otherwise `sample`.
    fn fused(&self, sample: Sample) -> Result<Sample, Error> {
        let (Some(graph), Some(best)) = (self.plan.fuse_on, self.set.samples.first()) else {
            return Ok(sample);
        };
        let [better, worse] =
            if sample.energy < best.energy { [&sample, best] } else { [best, &sample] };
        let mut bits = better.bits();
        with_graph!(graph, |graph| fuse(graph, &mut bits, &worse.bits()));
        let fused = Sample::from_bits(self.model, &bits)?;
        Ok(if fused.energy < better.energy { fused } else { sample })
    }

    fn finish(mut self, interruption: Option<StopReason>) -> Result<SampleSet, Error> {
        self.set.stop = self.end.transpose()?.or(interruption).unwrap_or(StopReason::Evaluations);
        self.set.finished(self.settings.samples_to_keep())
    }
}
