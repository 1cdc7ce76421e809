use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Watches long work, and may stop it.
///
/// `()` does neither, and a closure of a [`Progress`] only watches. A pair of observers is one too:
/// both hear of progress, and either may stop the work.
///
/// ```
/// # use sbst_traits::{CancelToken, Observer, Progress};
/// let token = CancelToken::default();
/// let observer = (|now: &Progress| println!("{} done", now.done), token.clone());
/// token.cancel();
/// assert!(observer.cancelled());
/// ```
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

impl<A: Observer, B: Observer> Observer for (A, B) {
    fn progress(&self, progress: &Progress<'_>) {
        self.0.progress(progress);
        self.1.progress(progress);
    }

    fn cancelled(&self) -> bool {
        self.0.cancelled() || self.1.cancelled()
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
    /// A token that has not been told to stop.
    pub fn new() -> Self {
        Self::default()
    }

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

/// A pair may borrow the token that its closure cancels.
impl Observer for &CancelToken {
    fn cancelled(&self) -> bool {
        CancelToken::cancelled(self)
    }
}
