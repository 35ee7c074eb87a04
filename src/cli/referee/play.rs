//! `play`: from flags to a session, on the screen or in lines.

use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::flags::{EngineArgs, GameArgs, fresh_seed};
use crate::formats;
use crate::formats::journal::engine::{EngineConfig, TimeControl};
use crate::referee::dialects;
use crate::referee::error::Error;
use crate::referee::game::history::History;
use crate::referee::halt::{Halt, INTERRUPTED};
use crate::referee::process::system::Supervisor;
use crate::rules::random::derive_seed;
use crate::text::{MAX_MILLIS, duration, number};
use crate::tui::plain;
use crate::tui::session::{Seat, Session};
use crate::tui::thinker::{Conditions, Thinker};

const HINT_LIMIT: &str = "movetime=500";

#[derive(Args, Debug)]
pub struct PlayArgs {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    engines: EngineArgs,
    /// How many people play: 0 to watch, 1 or 2 [default: 1, or 0 with two engines]
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 0..=2usize))]
    people: Option<usize>,
    /// The side of the person who plays an engine
    #[arg(long, default_value = "x", ignore_case = true)]
    side: Chair,
    /// Where each game begins: a fen, a move list, or a fen followed by `moves ...`
    #[arg(long, default_value = "startpos", allow_hyphen_values = true)]
    position: String,
    /// A clock for both sides, such as 300+2
    #[arg(long, value_name = "SECONDS[+INCREMENT]")]
    clock: Option<TimeControl>,
    /// The pause between the moves of two engines on the screen
    #[arg(long, value_name = "MS", default_value_t = 500, value_parser = |text: &str| number(text, 0..=MAX_MILLIS))]
    delay: u64,
    /// Fixes the engines' seeds [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Grace past an engine's time limit
    #[arg(long, value_name = "MS", default_value_t = 5000, value_parser = |text: &str| number(text, 0..=MAX_MILLIS))]
    margin: u64,
    /// Longest wait for any answer that has no time limit of its own
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = duration)]
    stall: Duration,
    /// Read moves a line at a time, as is done without a terminal
    #[arg(long)]
    plain: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Chair {
    /// Move first
    X,
    /// Move second
    O,
}

impl PlayArgs {
    pub fn run(mut self) -> Result<ExitCode, Error> {
        let opening = self.opening()?;
        let engines = self.engines()?;
        for engine in &engines {
            dialects::vet(engine, opening.board(), opening.fen().is_some())?;
        }
        let halt = Halt::default();
        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        let session = self.session(opening, engines, &halt)?;
        self.show(session, &halt)?;
        Ok(ExitCode::from(if halt.is_interrupted() { INTERRUPTED } else { 0 }))
    }

    fn opening(&self) -> Result<History, Error> {
        let bad = |cause: &dyn std::fmt::Display| Error::Input(format!("--position: {cause}"));
        let record = formats::position(&self.game.start, &self.position).map_err(|it| bad(&it))?;
        History::replay(&self.game.start, record.fen, &record.moves).map_err(|it| bad(&it))
    }

    fn engines(&mut self) -> Result<Vec<EngineConfig>, Error> {
        let given = self.engines.count();
        let people = self.people.unwrap_or(usize::from(given < 2));
        if given > 0 && given + people != 2 {
            let found = format!("{given} from --engine and {people} from --people");
            return Err(Error::Input(format!("a game has two players, not {found}")));
        }
        if let Some(tc) = self.clock {
            self.engines.default_to(format!("tc={tc}"));
        }
        self.engines.configs(2 - people)
    }

    fn session(
        &self,
        opening: History,
        engines: Vec<EngineConfig>,
        halt: &Halt,
    ) -> Result<Session, Error> {
        let seed = self.seed.map_or_else(fresh_seed, Ok)?;
        let thinker = |config, place| {
            let conditions = Conditions {
                game: self.game.start.clone(),
                seed: derive_seed(seed, place),
                margin: Duration::from_millis(self.margin),
                stall: self.stall,
            };
            Thinker::new(config, conditions, halt.sibling())
        };
        let mut seats = Vec::new();
        for (place, config) in (0..).zip(engines) {
            seats.push(Seat::engine(thinker(config, place)?)?);
        }
        let person = |name: &str| Seat::person(name, self.clock);
        let seats = match (seats.pop(), seats.pop(), self.side) {
            (Some(second), Some(first), _) => [first, second],
            (Some(engine), None, Chair::X) => [person("You"), engine],
            (Some(engine), None, Chair::O) => [engine, person("You")],
            (None, ..) => [person("Player 1"), person("Player 2")],
        };
        let mut bundled = EngineArgs::default();
        bundled.default_to(HINT_LIMIT.to_owned());
        let adviser = thinker(bundled.configs(1)?.remove(0), 2)?;
        Ok(Session::new(opening, seats, adviser))
    }

    fn show(&self, session: Session, halt: &Halt) -> Result<(), Error> {
        #[cfg(feature = "tui")]
        if !self.plain && crate::tui::screen::is_available() {
            return crate::tui::screen::run(session, Duration::from_millis(self.delay), halt);
        }
        plain::run(session, halt)
    }
}
