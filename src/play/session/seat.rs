//! The player of one side.

use std::time::Duration;

use crate::formats::journal::engine::TimeControl;
use crate::play::thinker::Thinker;
use crate::referee::error::Error;
use crate::referee::game::Clock;

/// A human or an engine.
pub struct Seat {
    pub name: String,
    /// The clock at the start of a game.
    pub(super) clock: Option<Clock>,
    /// The engine, or `None` for a human player.
    pub(super) engine: Option<Thinker>,
}

impl Seat {
    pub fn person(name: &str, tc: Option<TimeControl>) -> Self {
        let clock = tc.map(|tc| Clock::new(tc, Duration::ZERO));
        Self { name: name.to_owned(), clock, engine: None }
    }

    pub fn engine(thinker: Thinker) -> Result<Self, Error> {
        thinker.try_out()?;
        let clock = thinker.config.limits.tc.map(|tc| Clock::new(tc, thinker.margin));
        let name = &thinker.config.name;
        let level = if name.contains("Level") { None } else { thinker.config.option("Level") };
        let name = level.map_or_else(|| name.clone(), |level| format!("{name} level {level}"));
        Ok(Self { name, clock, engine: Some(thinker) })
    }

    pub fn is_person(&self) -> bool {
        self.engine.is_none()
    }
}
