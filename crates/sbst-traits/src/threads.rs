use std::sync::Mutex;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{SettingError, require_within};

/// The threads behind every job's `.threads(count)`.
///
/// A count of 0 means the rayon pool that the caller is in, which by default has one thread for each
/// core. Any other count is the most that work at once. No result depends on it.
///
/// ```
/// let threads = sbst_traits::Threads::new(2)?;
/// assert_eq!(threads.install(rayon::current_num_threads), 2);
/// # Ok::<(), sbst_traits::SettingError>(())
/// ```
#[derive(Debug)]
pub struct Threads(Option<ThreadPool>);

impl Threads {
    /// The largest count.
    pub const MOST: usize = 4096;

    /// Starts `count` threads, unless that is 0. Fails if the system refuses them.
    pub fn new(count: usize) -> Result<Self, SettingError> {
        require_within("threads", count, 0..=Self::MOST)?;
        if count == 0 {
            return Ok(Self(None));
        }
        match ThreadPoolBuilder::new().num_threads(count).build() {
            Ok(pool) => Ok(Self(Some(pool))),
            Err(error) => {
                let expected = format!("no more than the system can start ({error})");
                Err(SettingError::new("threads", count, expected))
            }
        }
    }

    /// Runs `work`, whose parallel parts then use these threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// What `work` gives for each number below `count`, in that order. It runs on the threads that
    /// the caller is in.
    ///
    /// Unlike a parallel iterator, this is compiled once for all callers. Each piece of work should
    /// take a microsecond or more.
    ///
    /// ```
    /// assert_eq!(sbst_traits::Threads::map(4, |number| number * number), [0, 1, 4, 9]);
    /// ```
    pub fn map<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let slots: Vec<_> = (0..count).map(|_| Mutex::new(None)).collect();
        for_each(count, &|at| *slots[at].lock().expect("it is locked once") = Some(work(at)));
        slots.into_iter().filter_map(|slot| slot.into_inner().ok()?).collect()
    }
}

fn for_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(work);
}
