use sbst_traits::{Budget, Deadline, Observer, Progress, StopReason};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Work is counted in entries of the matrix visited. This much is one evaluation of a [`Budget`].
const WORK_PER_EVALUATION: u64 = 1_000;
/// The work between two looks at the time.
const WORK_PER_LOOK: u64 = 200_000;

/// The limits of one run, and the work done so far.
pub struct Allowance<'a> {
    pub budget: &'a Budget,
    pub deadline: Deadline<'a>,
    /// The part of the evaluations after which this phase stops.
    share: f64,
    work: AtomicU64,
}

impl<'a> Allowance<'a> {
    pub fn start(budget: &'a Budget, observer: &'a dyn Observer) -> Self {
        let deadline = Deadline::new(observer, budget.time);
        Self { budget, deadline, share: 1.0, work: AtomicU64::new(0) }
    }

    /// Runs a first phase, which stops when `share` of the whole budget is spent.
    pub fn phase<T>(&self, share: f64, run: impl FnOnce(&Self) -> T) -> T {
        let spent = self.deadline.share_spent().unwrap_or(0.0);
        let deadline = self.deadline.part((share - spent) / (1.0 - spent));
        let work = AtomicU64::new(self.work.load(Relaxed));
        let allowance = Self { deadline, share, work, ..*self };
        let result = run(&allowance);
        self.work.store(allowance.work.into_inner(), Relaxed);
        result
    }

    /// A meter that is spent after `effort`. Only whole meters count against the evaluations, so
    /// meters on several threads do not affect each other.
    pub fn meter(&self, effort: u64) -> Meter<'_> {
        Meter { allowance: self, effort, work: 0, next_look: 0 }
    }

    pub fn evaluations(&self) -> u64 {
        self.work.load(Relaxed) / WORK_PER_EVALUATION
    }

    /// The work that the evaluations still allow.
    pub fn work_left(&self) -> u64 {
        let allowed = |count| (count as f64 * self.share * WORK_PER_EVALUATION as f64) as u64;
        self.budget.evaluations.map_or(u64::MAX, allowed).saturating_sub(self.work.load(Relaxed))
    }

    /// Tells the observer the best value, which was found after `found_at` evaluations, and says
    /// whether to stop.
    pub fn report(&self, best: Option<f64>, found_at: u64) -> Option<StopReason> {
        let (done, total) = (self.evaluations(), self.budget.evaluations);
        self.deadline.progress(&Progress { done, total, best: best.as_slice() });
        let target = self.budget.target.as_ref().and_then(|target| target.first());
        if best.zip(target).is_some_and(|(best, &target)| best <= target) {
            Some(StopReason::Target)
        } else if self.work_left() == 0 {
            Some(StopReason::Evaluations)
        } else if self.budget.stagnation.is_some_and(|limit| done - found_at >= limit) {
            Some(StopReason::Stagnation)
        } else {
            self.deadline.reason()
        }
    }
}

/// Counts the work of one turn of one solver.
pub struct Meter<'a> {
    allowance: &'a Allowance<'a>,
    effort: u64,
    work: u64,
    next_look: u64,
}

impl Meter<'_> {
    #[inline]
    pub fn spend(&mut self, work: usize) {
        self.work += work as u64;
    }

    pub fn is_interrupted(&self) -> bool {
        self.allowance.deadline.reason().is_some()
    }

    #[inline]
    pub fn is_spent(&mut self) -> bool {
        if self.work >= self.next_look {
            self.next_look = self.work + WORK_PER_LOOK;
            if self.is_interrupted() {
                self.effort = 0;
            }
        }
        self.work >= self.effort
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.allowance.work.fetch_add(self.work, Relaxed);
    }
}
