//! An engine as a player: started when it is needed, and started afresh after a fault.

use super::process::connection::{Connection, Context};
use crate::api::Board;
use crate::formats::journal::engine::{EngineConfig, Limits};
use crate::formats::journal::record::Evidence;
use crate::referee::dialects;
use crate::referee::dialects::Dialect;
use crate::referee::error::{Error, Failure};
use crate::referee::game::history::History;
use crate::referee::game::{Answer, Player, Turn};
use crate::rules::random::derive_seed;

pub struct EnginePlayer<'a> {
    config: &'a EngineConfig,
    context: Context<'a>,
    /// The source of this engine's seed for each game.
    seed: u64,
    dialect: Box<dyn Dialect + 'a>,
    connection: Option<Connection<'a>>,
}

impl<'a> EnginePlayer<'a> {
    pub fn new(config: &'a EngineConfig, game: &Board, seed: u64, context: Context<'a>) -> Self {
        Self { config, context, seed, dialect: dialects::open(config, game), connection: None }
    }

    /// Starts the engine before any game, when failing to is the user's error and no forfeit.
    /// Returns warnings about its settings.
    pub fn try_out(&mut self) -> Result<Vec<String>, Error> {
        match self.start() {
            Ok(warnings) => Ok(warnings),
            Err(Failure::Halted) => Ok(Vec::new()),
            Err(Failure::Fatal(error)) => Err(error),
            Err(Failure::Fault(_, detail)) => {
                let cause = format!("it {detail}{}", self.forfeit());
                Err(Error::Start { name: self.config.name.clone(), cause })
            }
        }
    }

    /// Tells the engine to quit. Dropping the player then waits for that, briefly.
    pub fn dismiss(&mut self) {
        if let Some(connection) = &mut self.connection {
            connection.quit(&self.dialect.farewell());
        }
    }

    fn start(&mut self) -> Result<Vec<String>, Failure> {
        let connection = self.connection.insert(Connection::open(self.config, self.context)?);
        self.dialect.greet(connection)
    }

    fn running(&mut self) -> Result<(&mut (dyn Dialect + 'a), &mut Connection<'a>), Failure> {
        if self.connection.is_none() {
            self.start()?;
        }
        Ok((&mut *self.dialect, self.connection.as_mut().ok_or(Failure::Halted)?))
    }
}

impl Player for EnginePlayer<'_> {
    fn name(&self) -> &str {
        &self.config.name
    }

    fn limits(&self) -> Limits {
        self.config.limits
    }

    fn start_game(&mut self, index: u64, opening: &History) -> Result<(), Failure> {
        let seed = derive_seed(self.seed, index);
        let (dialect, connection) = self.running()?;
        dialect.start_game(connection, opening, seed)
    }

    fn choose(&mut self, turn: &Turn) -> Result<Answer, Failure> {
        let (dialect, connection) = self.running()?;
        dialect.choose(connection, turn)
    }

    /// Ends the process, so that nothing it says late can reach another game.
    fn forfeit(&mut self) -> Evidence {
        self.connection.take().map(|mut connection| connection.evidence()).unwrap_or_default()
    }
}
