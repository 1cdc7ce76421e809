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
}
