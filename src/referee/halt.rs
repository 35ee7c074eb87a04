//! The halt flag, which stops every running game.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The exit code after a signal.
pub const INTERRUPTED: u8 = 130;

/// Set by a signal, by a fatal error in any thread, or by the time limit.
#[derive(Debug, Default)]
pub struct Halt {
    interrupted: Arc<AtomicBool>,
    aborted: AtomicBool,
    deadline: Option<Instant>,
}

impl Halt {
    pub fn after(time_limit: Option<Duration>) -> Self {
        Self { deadline: time_limit.map(|limit| Instant::now() + limit), ..Self::default() }
    }

    /// A new `Halt` that shares this one's signal flag, but has its own abort flag and no deadline.
    pub fn sibling(&self) -> Self {
        Self { interrupted: Arc::clone(&self.interrupted), ..Self::default() }
    }

    /// The flag for signal handlers to set.
    pub fn interrupt_flag(&self) -> &Arc<AtomicBool> {
        &self.interrupted
    }

    pub fn abort(&self) {
        self.aborted.store(true, Ordering::Relaxed);
    }

    /// Undoes `abort`.
    pub fn resume(&self) {
        self.aborted.store(false, Ordering::Relaxed);
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Returns 130 if the run was interrupted, and otherwise `code`.
    pub fn exit_code(&self, code: u8) -> ExitCode {
        ExitCode::from(if self.is_interrupted() { INTERRUPTED } else { code })
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn is_set(&self) -> bool {
        self.is_interrupted() || self.aborted.load(Ordering::Relaxed) || self.is_out_of_time()
    }
}
