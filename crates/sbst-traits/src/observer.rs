use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::StopReason;

/// Watches long work, and may stop it. `()` does neither, and a closure of a [`Progress`] only watches.
///
/// Both methods are called often and from any thread, so keep them cheap.
pub trait Observer: Sync {
    /// Called after each step of the work.
    fn progress(&self, _progress: &Progress<'_>) {}

    /// Once this is true, the work stops and returns its best result so far.
    fn cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}

impl<F: Fn(&Progress<'_>) + Sync> Observer for F {
    fn progress(&self, progress: &Progress<'_>) {
        self(progress);
    }
}

/// How far the work has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Progress<'a> {
    /// The units of work done, such as evaluations.
    pub done: u64,
    /// The units of work allowed, if that is known.
    pub total: Option<u64>,
    /// The lowest feasible value of each objective so far; empty while there is none.
    pub best: &'a [f64],
}

/// An observer that stops the work when any of its clones is told to.
#[derive(Debug, Clone, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Observer for CancelToken {
    fn cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Gives a time limit to any work that takes an observer.
///
/// ```
/// # use sbst_traits::{Deadline, Observer, StopReason};
/// let deadline = Deadline::new(&(), std::time::Duration::ZERO);
/// assert!(deadline.cancelled());
/// assert_eq!(deadline.reason(), Some(StopReason::Time));
/// ```
#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    observer: &'a dyn Observer,
    end: Option<Instant>,
}

impl<'a> Deadline<'a> {
    /// As `observer`, and it also cancels once `limit` has passed from now, if there is one.
    pub fn new(observer: &'a dyn Observer, limit: impl Into<Option<Duration>>) -> Self {
        Self { observer, end: limit.into().and_then(|limit| Instant::now().checked_add(limit)) }
    }

    /// Why the work must stop, if it must.
    pub fn reason(&self) -> Option<StopReason> {
        let is_late = self.end.is_some_and(|end| Instant::now() >= end);
        let cancelled = self.observer.cancelled().then_some(StopReason::Cancelled);
        cancelled.or(is_late.then_some(StopReason::Time))
    }
}

impl Observer for Deadline<'_> {
    fn progress(&self, progress: &Progress<'_>) {
        self.observer.progress(progress);
    }

    fn cancelled(&self) -> bool {
        self.reason().is_some()
    }
}
