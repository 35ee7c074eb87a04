//! Times an engine, excluding any time during which the referee was suspended or delayed.

use std::time::{Duration, Instant};

/// A sleep may last this much longer than requested in normal running. The timer of Windows ticks
/// only every 16 ms.
const JITTER: Duration = Duration::from_millis(if cfg!(windows) { 20 } else { 5 });
/// If a sleep lasts this much too long, the referee was suspended at some unknown point in it.
const SUSPENSION: Duration = Duration::from_millis(100);

/// Measures time in short laps, so that a suspension of the referee shows as one overlong lap.
pub struct Stopwatch {
    lap_began: Instant,
    elapsed: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { lap_began: Instant::now(), elapsed: Duration::ZERO }
    }

    /// The time up to the end of the last lap.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Ends a lap in which the referee meant to sleep for at most `sleep`.
    pub fn lap(&mut self, sleep: Duration) {
        let began = std::mem::replace(&mut self.lap_began, Instant::now());
        self.elapsed += charge(self.lap_began - began, sleep);
    }
}

fn charge(lap: Duration, sleep: Duration) -> Duration {
    if lap > sleep + SUSPENSION { Duration::ZERO } else { lap.min(sleep + JITTER) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_engine_is_not_charged_for_the_referee_oversleeping() {
        let charged = |lap| charge(Duration::from_millis(lap), Duration::from_millis(50));
        let most = if cfg!(windows) { 70 } else { 55 };
        assert_eq!([3, 51, 120, 4000].map(|lap| charged(lap).as_millis()), [3, 51, most, 0]);
    }
}
