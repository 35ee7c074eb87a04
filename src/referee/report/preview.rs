//! Decides when the reports of a running event are rewritten.

use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_secs(60);

pub struct PreviewTimer {
    next: Instant,
}

impl PreviewTimer {
    /// A timer that is first due after a full interval, so that a short run writes no preview.
    pub fn start() -> Self {
        Self { next: Instant::now() + INTERVAL }
    }

    pub fn due_at_once() -> Self {
        Self { next: Instant::now() }
    }

    /// Returns true once in each interval.
    pub fn is_due(&mut self) -> bool {
        let is_due = Instant::now() >= self.next;
        if is_due {
            *self = Self::start();
        }
        is_due
    }
}
