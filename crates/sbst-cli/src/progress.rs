//! The observer of long work: a progress bar, and Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sbst_traits::{Observer, Progress};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Set by Ctrl-C, by the SIGTERM with which CI ends a job, or by a hang-up: a child's process group
/// gets none of them.
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let interrupted = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM] {
        // Without these handlers, the signal still ends the process.
        let _ = flag::register_conditional_shutdown(signal, 128 + signal, interrupted.clone());
        let _ = flag::register(signal, interrupted.clone());
    }
    // A terminal that closes may send this twice, so the second must not cut the clean-up short.
    #[cfg(target_os = "linux")]
    if is_ignored(signal_hook::consts::SIGHUP) == Some(false) {
        let _ = flag::register(signal_hook::consts::SIGHUP, interrupted.clone());
    }
    interrupted
});

/// `nohup` has a signal ignored, which a handler would undo.
#[cfg(target_os = "linux")]
fn is_ignored(signal: i32) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    Some(u128::from_str_radix(mask.trim(), 16).ok()? & (1 << (signal - 1)) != 0)
}

/// Cancels the work at the first Ctrl-C, and draws nothing. It is for work that prints itself.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn new() -> Self {
        Self(INTERRUPTED.clone())
    }
}

impl Observer for Interrupt {
    fn cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Draws a bar on standard error if that is a terminal, until it is dropped.
///
/// Once there is one, the first Ctrl-C cancels the work and the second ends the process. So create
/// it after reading the input, and drop it before printing.
pub struct Watcher {
    bar: ProgressBar,
    interrupt: Interrupt,
}

impl Watcher {
    /// `unit` names what is counted, such as "evaluations".
    pub fn new(unit: &'static str) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos} {msg}, {elapsed}")
            .expect("the template is valid");
        let bar = ProgressBar::no_length().with_style(style).with_message(unit);
        Self { bar: bar.with_finish(ProgressFinish::AndClear), interrupt: Interrupt::new() }
    }

    /// Prints one line on standard error, above the bar.
    pub fn note(&self, message: impl std::fmt::Display) {
        self.bar.suspend(|| crate::output::note(message));
    }
}

impl Observer for Watcher {
    fn progress(&self, progress: &Progress<'_>) {
        if let Some(total) = progress.total.filter(|&total| self.bar.length() != Some(total)) {
            self.bar.set_length(total);
        }
        self.bar.set_position(progress.done);
    }

    fn cancelled(&self) -> bool {
        self.interrupt.cancelled()
    }
}
