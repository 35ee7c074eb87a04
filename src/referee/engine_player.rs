//! An engine as a player: started when it is needed, and started afresh after a fault.

use super::process::connection::{Connection, Context, Script};
use super::process::meter::Meter;
use crate::api::Board;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::game::GameSpec;
use crate::formats::journal::record::{Evidence, Reason};
use crate::protocol::native::{Command, Query};
use crate::referee::dialects::{self, Dialect, greeting, queries};
use crate::referee::error::{Error, Failure};
use crate::referee::game::{Answer, MoveList, Player, Position, Status, Swap2Answer, Turn};
use crate::rules::random::derive_seed;

/// What engines answer to a query that they do not know.
const REFUSALS: [&str; 7] = ["none", "unknown", "error", "unsupported", "true", "false", "?"];

/// What an engine is told for one game, beyond its settings.
#[derive(Clone, Debug, Default)]
pub struct Briefing {
    /// If set, this replaces the seed that is derived from the game's index.
    pub seed: Option<u64>,
    /// Options to set before the game, as names and values. Only UGI and UCI can send them.
    pub options: Vec<(String, String)>,
    /// Whether the engine will be asked for the legal moves, because no arbiter lists them.
    pub checks_opponent: bool,
}

pub struct EnginePlayer<'a> {
    config: &'a EngineConfig,
    context: Context<'a>,
    /// Each game's seed is derived from this and the game's index.
    seed: u64,
    dialect: Box<dyn Dialect + 'a>,
    connection: Option<Connection<'a>>,
    /// Whether the engine answers `query moves`; `None` until it has been asked.
    lists_moves: Option<bool>,
    /// The extra settings for the next game.
    pub briefing: Briefing,
    /// The lines of the engine's latest handshake that affect what the referee sends it afterwards.
    pub greeting: Vec<String>,
    /// The index of the current game, for the log.
    game_index: u64,
    /// Why the engine could not begin to ponder. It forfeits only when it is next to move.
    ponder_failure: Option<Failure>,
}

impl<'a> EnginePlayer<'a> {
    pub fn new(config: &'a EngineConfig, game: &Board, seed: u64, context: Context<'a>) -> Self {
        Self::of(config, &GameSpec::Known(game.clone()), seed, context)
    }

    pub fn of(config: &'a EngineConfig, game: &GameSpec, seed: u64, context: Context<'a>) -> Self {
        let dialect = dialects::open(config, game);
        Self {
            config,
            context,
            seed,
            dialect,
            connection: None,
            lists_moves: (!config.proto.has_queries()).then_some(false),
            briefing: Briefing::default(),
            greeting: Vec::new(),
            game_index: 0,
            ponder_failure: None,
        }
    }

    /// Starts the engine before play, and returns warnings about its settings. A failure here is an
    /// error for the user, not a forfeit.
    pub fn try_out(&mut self) -> Result<Vec<String>, Error> {
        self.start().or_else(|failure| self.start_failure(failure))
    }

    /// Checks before play that the engine answers the queries that a generic game needs.
    pub fn try_queries(&mut self) -> Result<(), Error> {
        let start = MoveList::default();
        let tried = self.start_game(0, Position::Opaque(&start)).and_then(|()| {
            let connection = self.connection()?;
            queries::set_position(connection, &start)?;
            for query in [Query::GameOver, Query::P1Turn] {
                if queries::try_query(connection, query)?.is_none() {
                    let detail = format!("does not answer {}", Command::Query(query));
                    return Err(Failure::Fault(Reason::Stall, detail));
                }
            }
            queries::status(connection, &start).map(drop)
        });
        tried.or_else(|failure| self.start_failure(failure).map(drop))
    }

    /// Whether the engine answers `query moves`. The first call tests this at the start position.
    pub fn lists_moves(&mut self) -> Result<bool, Failure> {
        if let Some(known) = self.lists_moves {
            return Ok(known);
        }
        let (dialect, connection) = self.running()?;
        dialect.start_generic_game(connection, 0)?;
        queries::set_position(connection, &MoveList::default())?;
        let listed = match queries::try_query(connection, Query::Moves) {
            // If the query crashes the engine, restart it and never ask again.
            Err(Failure::Fault(..)) => {
                self.forfeit();
                None
            }
            listed => listed?,
        };
        let is_list = |text: String| {
            let first = text.split([' ', ':']).next().unwrap_or_default().to_lowercase();
            !text.is_empty() && !REFUSALS.contains(&first.as_str())
        };
        Ok(*self.lists_moves.insert(listed.is_some_and(is_list)))
    }

    pub fn is_running(&self) -> bool {
        self.connection.is_some()
    }

    /// Converts a failure before play into an error, or into warnings if play can still begin.
    fn start_failure(&mut self, failure: Failure) -> Result<Vec<String>, Error> {
        match failure {
            Failure::Halted => Ok(Vec::new()),
            Failure::Fatal(error) => Err(error),
            // The engine did start. Exceeding its memory limit will forfeit games, so only warn
            // here.
            Failure::Fault(Reason::Memory, detail) => {
                self.forfeit();
                Ok(vec![detail])
            }
            Failure::Fault(_, detail) => {
                let cause = format!("it {detail}{}", self.forfeit());
                Err(Error::Start { name: self.config.name.clone(), cause })
            }
        }
    }

    /// The running engine, which is started if need be.
    pub fn connection(&mut self) -> Result<&mut Connection<'a>, Failure> {
        self.running().map(|(_, connection)| connection)
    }

    /// Tells the engine to quit. Dropping the player then waits briefly for the process to exit.
    pub fn dismiss(&mut self) {
        if let Some(connection) = &mut self.connection {
            connection.quit(&self.dialect.farewell());
        }
    }

    fn start(&mut self) -> Result<Vec<String>, Failure> {
        let connection = self.connection.insert(Connection::open(self.config, self.context)?);
        let warnings = self.dialect.greet(connection);
        self.greeting = greeting::essentials(connection.take_greeting(), self.config);
        warnings
    }

    /// Does the handshake with `script`, which then takes the place of the engine's process.
    pub fn start_stand_in(&mut self, script: Script<'a>) -> Result<(), Failure> {
        self.dialect.greet(self.connection.insert(Connection::StandIn(script))).map(drop)
    }

    fn running(&mut self) -> Result<(&mut (dyn Dialect + 'a), &mut Connection<'a>), Failure> {
        if self.connection.is_none() {
            self.start()?;
        }
        Ok((&mut *self.dialect, self.connection.as_mut().ok_or(Failure::Halted)?))
    }
}

impl Player for EnginePlayer<'_> {
    fn config(&self) -> &EngineConfig {
        self.config
    }

    fn start_game(&mut self, index: u64, opening: Position) -> Result<(), Failure> {
        if std::mem::take(&mut self.briefing.checks_opponent) {
            self.lists_moves()?;
        }
        let Briefing { seed, options, .. } = std::mem::take(&mut self.briefing);
        let seed = seed.unwrap_or_else(|| derive_seed(self.seed, index));
        self.game_index = index;
        if self.dialect.needs_new_process() {
            self.dismiss();
            self.connection = None;
        }
        let (dialect, connection) = self.running()?;
        connection.mark(format_args!("game {index} begins"));
        for (name, value) in &options {
            connection.send(Command::SetOption { name, value: Some(value) })?;
        }
        match opening {
            Position::Known(history) => dialect.start_game(connection, history, seed),
            Position::Opaque(_) => dialect.start_generic_game(connection, seed),
        }
    }

    fn choose(&mut self, turn: &Turn<Position>) -> Result<Answer, Failure> {
        self.ponder_failure.take().map_or(Ok(()), Err)?;
        let (index, ply) = (self.game_index, turn.history.plies() + 1);
        let (dialect, connection) = self.running()?;
        connection.mark(format_args!("game {index}, move {ply}, as {}", turn.side.symbol()));
        match turn.history {
            Position::Known(history) => dialect.choose(connection, &turn.about(history)),
            Position::Opaque(moves) => dialect.choose_generic(connection, &turn.about(moves)),
        }
    }

    fn choose_swap2(&mut self, turn: &Turn) -> Result<Swap2Answer, Failure> {
        let (dialect, connection) = self.running()?;
        dialect.choose_swap2(connection, turn)
    }

    fn ponder(&mut self, turn: &Turn<Position>, reply: &str) {
        let begun =
            self.running().and_then(|(dialect, engine)| dialect.ponder(engine, turn, reply));
        self.ponder_failure = begun.err();
    }

    fn stop_pondering(&mut self) {
        let has_failed = self.ponder_failure.take().is_some();
        if let Some(connection) = &mut self.connection
            && (has_failed || self.dialect.stop_pondering(connection).is_err())
        {
            self.connection = None;
        }
    }

    fn status(&mut self, game: &MoveList) -> Result<Status, Failure> {
        queries::status(self.connection()?, game)
    }

    fn legal_moves(&mut self, game: Option<&MoveList>) -> Result<Option<String>, Failure> {
        if self.lists_moves != Some(true) {
            return Ok(None);
        }
        let connection = self.connection()?;
        game.map_or(Ok(()), |game| queries::set_position(connection, game))?;
        queries::moves(connection).map(Some)
    }

    fn meter(&mut self) -> Option<&mut Meter> {
        self.connection.as_mut()?.meter()
    }

    fn pass_word(&self) -> Option<String> {
        self.dialect.pass_word().map(str::to_owned)
    }

    /// Ends the process, so that its late output cannot affect another game.
    fn forfeit(&mut self) -> Evidence {
        self.connection.take().map(|mut connection| connection.evidence()).unwrap_or_default()
    }
}
