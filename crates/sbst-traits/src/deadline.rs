use std::time::{Duration, Instant};

use crate::{Observer, Progress, StopReason};

/// The clock of all long work: an observer, with a time limit if there is one.
///
/// It is an observer itself, so it gives a time limit to any work that takes one.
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
    start: Instant,
    end: Option<Instant>,
    is_quiet: bool,
}

impl<'a> Deadline<'a> {
    /// As `observer`, and it also cancels once `limit` has passed from now, if there is one.
    pub fn new(observer: &'a dyn Observer, limit: impl Into<Option<Duration>>) -> Self {
        let start = Instant::now();
        let end = limit.into().and_then(|limit| start.checked_add(limit));
        Self { observer, start, end, is_quiet: false }
    }

    /// Why the work must stop, if it must. A cancellation comes before the time.
    #[inline]
    pub fn reason(&self) -> Option<StopReason> {
        if self.observer.cancelled() {
            Some(StopReason::Cancelled)
        } else if self.end.is_some_and(|end| Instant::now() >= end) {
            Some(StopReason::Time)
        } else {
            None
        }
    }

    /// The time since this clock started.
    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// The time that is left, which may be zero. `None` if there is no limit.
    pub fn left(&self) -> Option<Duration> {
        Some(self.end?.saturating_duration_since(Instant::now()))
    }

    /// How much of the limit has passed, from 0 to 1. `None` if there is no limit.
    pub fn share_spent(&self) -> Option<f64> {
        let limit = self.end? - self.start;
        Some(self.elapsed().div_duration_f64(limit).min(1.0))
    }

    /// The clock of a phase that starts now and may take `share` of the time that is left.
    /// A share outside 0 to 1 counts as the nearer of the two, and NaN as 1.
    #[must_use]
    pub fn part(self, share: f64) -> Self {
        let start = Instant::now();
        let end = match self.end {
            Some(end) if share < 1.0 => {
                Some(start + end.saturating_duration_since(start).mul_f64(share.max(0.0)))
            }
            end => end,
        };
        Self { start, end, ..self }
    }

    /// The same clock for inner work, whose progress is in other units and so is not passed on.
    #[must_use]
    pub fn quiet(self) -> Self {
        Self { is_quiet: true, ..self }
    }
}

impl Observer for Deadline<'_> {
    fn progress(&self, progress: &Progress<'_>) {
        if !self.is_quiet {
            self.observer.progress(progress);
        }
    }

    fn cancelled(&self) -> bool {
        self.reason().is_some()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    use super::*;
    use crate::CancelToken;

    const DAY: Duration = Duration::from_secs(86_400);

    #[test]
    fn a_part_has_its_share_of_what_is_left() {
        let whole = Deadline::new(&(), DAY);
        let left = whole.part(0.25).left().unwrap();
        assert!(left <= DAY / 4 && left > DAY / 5);
        assert_eq!(whole.part(-1.0).reason(), Some(StopReason::Time));
        assert!(whole.part(f64::NAN).left().unwrap() > DAY / 2);
        assert_eq!(Deadline::new(&(), None).part(0.0).left(), None);
        assert_eq!(Deadline::new(&(), Duration::MAX).reason(), None);
        assert_eq!(Deadline::new(&(), Duration::ZERO).part(1.0).share_spent(), Some(1.0));
    }

    #[test]
    fn a_quiet_clock_cancels_but_passes_on_no_progress() {
        let (heard, token) = (AtomicU64::new(0), CancelToken::default());
        let observer = (|now: &Progress<'_>| heard.store(now.done, Relaxed), token.clone());
        let deadline = Deadline::new(&observer, DAY);
        deadline.progress(&Progress { done: 1, total: None, best: &[] });
        deadline.quiet().progress(&Progress { done: 2, total: None, best: &[] });
        token.cancel();
        assert_eq!(heard.load(Relaxed), 1);
        assert_eq!(deadline.quiet().reason(), Some(StopReason::Cancelled));
    }
}
