//! The `play` subcommand: sets up a game for the board in a browser, the full-screen board or
//! the plain text one.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::flags::{EngineArgs, fresh_seed};
use crate::api::Board;
use crate::api::options::{FULL_LEVEL, LEVELS};
use crate::formats::journal::engine::{EngineConfig, TimeControl};
use crate::formats::journal::game::GameSpec;
use crate::formats::{self, Record, Records, Stream};
use crate::play::session::{Seat, Session};
use crate::play::terms::Terms;
use crate::play::thinker::{Conditions, Thinker};
use crate::referee::dialects;
use crate::referee::error::Error;
use crate::referee::halt::{Halt, INTERRUPTED};
use crate::referee::process::system::Supervisor;
use crate::rules::Side;
use crate::rules::random::derive_seed;
use crate::text::{MAX_MILLIS, duration, number};
use crate::tui::plain;
use crate::web::Site;

/// The default level of the bundled engine when it plays a person.
const MODERATE_LEVEL: usize = 4;
/// A time limit so long that a level's own node limit always ends its search first.
const LEVEL_LIMIT: &str = "movetime=10000";

#[derive(Args, Debug)]
pub struct PlayArgs {
    /// The game, such as othello, connect:w=8,h=7, gomoku, renju, quarto or isolation [default: the one that --load names, or othello]
    #[arg(long, value_parser = Board::new)]
    game: Option<Board>,
    /// Play, analyse and review in a browser. Prints the page's address, and opens it
    #[arg(long, conflicts_with = "plain")]
    web: bool,
    /// The port of --web, on 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N", requires = "web")]
    port: Option<u16>,
    /// Only print the address of --web
    #[arg(long, requires = "web")]
    no_open: bool,
    #[command(flatten)]
    engines: EngineArgs,
    /// How many people play: 0 to watch, 1 or 2 [default: 1; 0 with two engines; 2 to review a finished game]
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 0..=2usize))]
    people: Option<usize>,
    /// The engines' strength, from 1 to 10 [default: 4 if a person meets the bundled engine with no settings]
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, LEVELS))]
    level: Option<usize>,
    /// The side of the person who plays an engine [default: x]
    #[arg(long, ignore_case = true)]
    side: Option<Chair>,
    /// Where each game begins: a fen, a move list, or a fen followed by `moves ...`
    #[arg(long, default_value = "startpos", allow_hyphen_values = true)]
    position: String,
    /// Begin at the end of a game in a file, of any format that plyline reads. A game that was saved here goes on with its sides, level and clocks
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
    pub fn run(self) -> Result<ExitCode, Error> {
        let opening = self.opening()?;
        let terms = self.terms(&opening)?;
        let engines = self.engines(&opening, terms)?;
        // The supervisor ends every process that is started after it, so the browser comes first.
        let site = self.web.then(|| Site::bind(self.port.unwrap_or(0))).transpose()?;
        if let Some(site) = &site
            && !self.no_open
        {
            site.open_in_browser();
        }
        let halt = Halt::default();
        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        let session = self.session(&opening, terms, engines, &halt)?;
        match site {
            Some(site) => {
                let begin = |record: &Record, terms| {
                    self.session(record, terms, self.engines(record, terms)?, &halt)
                };
                site.serve(session, &begin, Duration::from_millis(self.delay), &halt)?;
            }
            None => self.show(session, &halt)?,
        }
        Ok(ExitCode::from(if halt.is_interrupted() { INTERRUPTED } else { 0 }))
    }

    /// The game of `--game`, or else the one that a file has `named`.
    fn game(&self, named: Option<Board>) -> Result<Board, Error> {
        self.game.clone().or(named).map_or_else(|| Board::new("othello").map_err(Error::input), Ok)
    }

    fn opening(&self) -> Result<Record, Error> {
        match &self.load {
            Some(path) => self.loaded(path),
            None => formats::position(&self.game(None)?, &self.position)
                .map_err(|cause| Error::Input(format!("--position: {cause}"))),
        }
    }

    fn loaded(&self, path: &Path) -> Result<Record, Error> {
        if path == Path::new("-") {
            return Err(Error::input(
                "--load needs a file, since moves are read from standard input",
            ));
        }
        let mut stream = Stream::open(path).map_err(Error::input)?;
        let game = self.game(stream.named_game().map_err(Error::input)?)?;
        let (name, wanted) = (stream.name().to_owned(), self.record.unwrap_or(1));
        let records = Records::of_stream(stream, &game);
        match (1..=wanted).zip(records).last() {
            Some((count, record)) if count == wanted => record.map_err(Error::input),
            Some((count, _)) => {
                Err(Error::Input(format!("--record {wanted}: {name} ends with game {count}")))
            }
            None => Err(Error::Input(format!("{name} holds no games"))),
        }
    }

    /// The terms that the flags give. An adjourned game's saved terms fill in whatever the flags
    /// leave open. A finished game that was loaded has no engines by default.
    fn terms(&self, opening: &Record) -> Result<Terms, Error> {
        let (given, saved) = (self.engines.count(), Terms::of_adjourned(opening));
        let wants_engine = !self.engines.is_empty() || self.level.is_some();
        let is_review = self.load.is_some() && opening.is_decided() && !wants_engine;
        let saved_people = saved.map(|it| it.engines.iter().filter(|&&it| !it).count());
        let people = self.people.unwrap_or(match saved_people {
            _ if given > 0 => usize::from(given < 2),
            _ if is_review => 2,
            Some(2) if wants_engine || self.side.is_some() => 1,
            Some(people) => people,
            None => 1,
        });
        if given > 0 && given + people != 2 {
            let found = format!("{given} from --engine and {people} from --people");
            return Err(Error::Input(format!("a game has two players, not {found}")));
        }
        let saved = saved.unwrap_or_default();
        let engines = match (people, self.side) {
            (1, Some(Chair::O)) => [true, false],
            (1, None) if saved_people == Some(1) => saved.engines,
            (1, _) => [false, true],
            _ => [people == 0; 2],
        };
        // An engine with settings of its own may have no levels.
        let usual = saved.level.or((people == 1).then_some(MODERATE_LEVEL));
        let level = self.level.or(if self.engines.is_empty() { usual } else { None });
        Ok(Terms { engines, level, clock: self.clock.or(saved.clock) })
    }

    /// The engines that `terms` ask for. If only one was given, it may play both sides.
    fn engines(&self, opening: &Record, terms: Terms) -> Result<Vec<EngineConfig>, Error> {
        let mut flags = self.engines.clone();
        if let Some(level) = terms.level {
            flags.default_to(format!("option.Level={level}"));
        }
        if let Some(tc) = terms.clock {
            flags.default_to(format!("tc={tc}"));
        } else if self.engines.is_empty() && terms.level.is_some_and(|level| level < FULL_LEVEL) {
            flags.default_to(LEVEL_LIMIT.to_owned());
        }
        let count = terms.engines.iter().filter(|&&it| it).count();
        let engines: Vec<_> = flags.configs(count)?.into_iter().cycle().take(count).collect();
        for engine in &engines {
            let game = GameSpec::Known(opening.board.clone());
            dialects::check_support(engine, &game, opening.fen.is_some())?;
        }
        Ok(engines)
    }

    fn session(
        &self,
        opening: &Record,
        terms: Terms,
        engines: Vec<EngineConfig>,
        halt: &Halt,
    ) -> Result<Session, Error> {
        let (seed, mut game) = (self.seed.map_or_else(fresh_seed, Ok)?, opening.board.clone());
        game.reset();
        let mut engines = (0..).zip(engines);
        let mut seat = |side: Side| {
            if terms.engines[side.index()]
                && let Some((place, config)) = engines.next()
            {
                let conditions = Conditions {
                    game: game.clone(),
                    seed: derive_seed(seed, place),
                    margin: Duration::from_millis(self.margin),
                    stall: self.stall,
                };
                return Seat::engine(Thinker::new(config, conditions, halt.sibling())?);
            }
            let name = match &opening.names()[side.index()] {
                _ if terms.engines.contains(&true) => "You".to_owned(),
                Some(name) => name.clone(),
                None => format!("Player {}", side.index() + 1),
            };
            Ok(Seat::person(&name, terms.clock))
        };
        Ok(Session::new(opening, [seat(Side::First)?, seat(Side::Second)?], terms))
    }

    fn show(&self, session: Session, halt: &Halt) -> Result<(), Error> {
        #[cfg(feature = "tui")]
        if !self.plain && crate::tui::screen::is_available() {
            return crate::tui::screen::run(session, Duration::from_millis(self.delay), halt);
        }
        plain::run(session, halt)
    }
}
