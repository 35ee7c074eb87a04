//! The `play` subcommand: sets up a game for the full-screen board or the plain text one.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::flags::{EngineArgs, GameArgs, fresh_seed};
use crate::api::options::{FULL_LEVEL, LEVELS};
use crate::formats::journal::engine::{EngineConfig, TimeControl};
use crate::formats::journal::game::GameSpec;
use crate::formats::{self, Record, Records, Stream};
use crate::play::session::{Seat, Session};
use crate::play::thinker::{Conditions, Thinker};
use crate::referee::dialects;
use crate::referee::error::Error;
use crate::referee::halt::{Halt, INTERRUPTED};
use crate::referee::process::system::Supervisor;
use crate::rules::random::derive_seed;
use crate::text::{MAX_MILLIS, duration, number};
use crate::tui::plain;

/// The default level of the bundled engine when it plays a person.
const MODERATE_LEVEL: usize = 4;
/// A time limit so long that a level's own node limit always ends its search first.
const LEVEL_LIMIT: &str = "movetime=10000";

#[derive(Args, Debug)]
pub struct PlayArgs {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    engines: EngineArgs,
    /// How many people play: 0 to watch, 1 or 2 [default: 1; 0 with two engines; 2 to review a finished game]
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 0..=2usize))]
    people: Option<usize>,
    /// The engines' strength, from 1 to 10 [default: 4 if a person meets the bundled engine with no settings]
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, LEVELS))]
    level: Option<usize>,
    /// The side of the person who plays an engine
    #[arg(long, default_value = "x", ignore_case = true)]
    side: Chair,
    /// Where each game begins: a fen, a move list, or a fen followed by `moves ...`
    #[arg(long, default_value = "startpos", allow_hyphen_values = true)]
    position: String,
    /// Begin at the end of a game in a file, of any format that plyline reads
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    load: Option<PathBuf>,
    /// Which of that file's games, from 1 [default: 1]
    #[arg(long, value_name = "N", requires = "load", value_parser = |text: &str| number(text, 1..=usize::MAX))]
    record: Option<usize>,
    /// A clock for both sides, such as 300+2
    #[arg(long, value_name = "SECONDS[+INCREMENT]")]
    clock: Option<TimeControl>,
    /// The pause between the moves of two engines on the screen
    #[arg(long, value_name = "MS", default_value_t = 500, value_parser = |text: &str| number(text, 0..=MAX_MILLIS))]
    delay: u64,
    /// Fixes the engines' seeds [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Extra milliseconds that an engine may take past its time limit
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
        let engines = self.engines(self.load.is_some() && opening.board.outcome().is_some())?;
        for engine in &engines {
            dialects::check_support(
                engine,
                &GameSpec::Known(opening.board.clone()),
                opening.fen.is_some(),
            )?;
        }
        let halt = Halt::default();
        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        let session = self.session(&opening, engines, &halt)?;
        self.show(session, &halt)?;
        Ok(ExitCode::from(if halt.is_interrupted() { INTERRUPTED } else { 0 }))
    }

    fn opening(&self) -> Result<Record, Error> {
        match &self.load {
            Some(path) => self.loaded(path),
            None => formats::position(&self.game.start, &self.position)
                .map_err(|cause| Error::Input(format!("--position: {cause}"))),
        }
    }

    fn loaded(&self, path: &Path) -> Result<Record, Error> {
        if path == Path::new("-") {
            return Err(Error::input(
                "--load needs a file, since moves are read from standard input",
            ));
        }
        let stream = Stream::open(path).map_err(Error::input)?;
        let (name, wanted) = (stream.name().to_owned(), self.record.unwrap_or(1));
        let records = Records::of_stream(stream, &self.game.start);
        match (1..=wanted).zip(records).last() {
            Some((count, record)) if count == wanted => record.map_err(Error::input),
            Some((count, _)) => {
                Err(Error::Input(format!("--record {wanted}: {name} ends with game {count}")))
            }
            None => Err(Error::Input(format!("{name} holds no games"))),
        }
    }

    /// Chooses the engines. If a finished game was loaded (`is_past`), there are none by default.
    fn engines(&mut self, is_past: bool) -> Result<Vec<EngineConfig>, Error> {
        let given = self.engines.count();
        let is_review = is_past && self.engines.is_empty() && self.level.is_none();
        let people = self.people.unwrap_or(if is_review { 2 } else { usize::from(given < 2) });
        if given > 0 && given + people != 2 {
            let found = format!("{given} from --engine and {people} from --people");
            return Err(Error::Input(format!("a game has two players, not {found}")));
        }
        let has_no_settings = self.engines.is_empty();
        let level = self.level.or((has_no_settings && people == 1).then_some(MODERATE_LEVEL));
        if let Some(level) = level {
            self.engines.default_to(format!("option.Level={level}"));
        }
        if let Some(tc) = self.clock {
            self.engines.default_to(format!("tc={tc}"));
        } else if has_no_settings && level.is_some_and(|level| level < FULL_LEVEL) {
            self.engines.default_to(LEVEL_LIMIT.to_owned());
        }
        self.engines.configs(2 - people)
    }

    fn session(
        &self,
        opening: &Record,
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
        Ok(Session::new(opening, seats))
    }

    fn show(&self, session: Session, halt: &Halt) -> Result<(), Error> {
        #[cfg(feature = "tui")]
        if !self.plain && crate::tui::screen::is_available() {
            return crate::tui::screen::run(session, Duration::from_millis(self.delay), halt);
        }
        plain::run(session, halt)
    }
}
