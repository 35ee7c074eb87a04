use std::time::Duration;

use crate::formats::journal::engine::{EngineConfig, TimeControl};
use crate::formats::journal::settings::Settings;

impl Settings {
    pub fn margin_of(&self, engine: &EngineConfig) -> Duration {
        Duration::from_millis(engine.margin_ms.unwrap_or(self.margin_ms))
    }

    /// The clock with which `engine` begins a game.
    pub fn clock_of(&self, engine: &EngineConfig) -> Option<Clock> {
        engine.limits.tc.map(|tc| Clock::new(tc, self.margin_of(engine)))
    }
}

impl TimeControl {
    /// The time on the clock before the first move.
    pub fn start_ms(self) -> u64 {
        self.base_ms + if self.increment_first { self.increment_ms } else { 0 }
    }
}

/// One side's clock. The margin (extra time past the limit) is granted once per game, and is not
/// refilled.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub(super) until_forfeit: Duration,
    margin: Duration,
    pub increment: Duration,
    /// The moves still to be made in this period, the next one included.
    pub moves_to_go: Option<u32>,
    terms: TimeControl,
}

impl Clock {
    pub fn new(terms: TimeControl, margin: Duration) -> Self {
        let [start, increment] = [terms.start_ms(), terms.increment_ms].map(Duration::from_millis);
        Self { until_forfeit: start + margin, margin, increment, moves_to_go: terms.moves, terms }
    }

    /// Sets the time that is left, for a game that goes on from a file.
    pub fn set_left(&mut self, left: Duration) {
        self.until_forfeit = left + self.margin;
    }

    /// The time left, to send to the engine. It is at least 1 ms, since UGI needs a positive time.
    pub fn left(&self) -> Duration {
        self.until_forfeit.saturating_sub(self.margin).max(Duration::from_millis(1))
    }

    pub fn charge(&mut self, elapsed: Duration) {
        self.until_forfeit = self.until_forfeit.saturating_sub(elapsed) + self.increment;
        self.moves_to_go = self.moves_to_go.map(|moves| moves - 1);
        if self.moves_to_go == Some(0) {
            self.moves_to_go = self.terms.moves;
            self.until_forfeit += Duration::from_millis(self.terms.base_ms);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_adds_its_time_to_what_was_left() {
        let mut clock = Clock::new("2/10+1".parse().unwrap(), Duration::ZERO);
        let shown = [0; 5].map(|_| {
            let shown = (clock.left().as_secs(), clock.moves_to_go.unwrap());
            clock.charge(Duration::from_secs(3));
            shown
        });
        assert_eq!(shown, [(11, 2), (9, 1), (17, 2), (15, 1), (23, 2)]);
    }
}
