//! An agent for the game on a [`Board`], with its type erased.

use super::Board;
use super::agents::Playable;
use crate::agents::Agent;
use crate::platform::memory::MIB;
use crate::rules::spec::{Spec, SpecError};
use crate::search::{Choice, Task};

/// An agent and its tables. It needs a thread with a stack of [`crate::search::budget::STACK_BYTES`].
pub struct Engine {
    game: String,
    agent: Box<dyn AnyAgent>,
    has_own_limit: bool,
}

impl Board {
    /// The agent that `spec` names, for this game. Its tables are reserved, but cost nothing until they are used.
    pub fn engine(&self, spec: &str, hash_mib: usize) -> Result<Engine, SpecError> {
        self.engine_of(spec.parse()?, hash_mib)
    }

    /// [`Board::engine`], for a spec that has been parsed.
    pub fn engine_of(&self, spec: Spec, hash_mib: usize) -> Result<Engine, SpecError> {
        let has_own_limit =
            ["depth", "iterations"].iter().any(|key| spec.clone().text(key).is_some());
        let agent = self.position().agent(spec, hash_mib.saturating_mul(MIB))?;
        Ok(Engine { game: self.spec().to_owned(), agent, has_own_limit })
    }
}

impl Engine {
    /// Whether its spec bounds every search, as a limit of `go` would.
    pub fn has_own_limit(&self) -> bool {
        self.has_own_limit
    }

    /// Forgets every earlier search. The first call also takes the tables' memory, so that no search waits for it.
    pub fn new_game(&mut self) {
        self.agent.new_game();
    }

    /// Chooses a legal move; `None` if the game is over, or is not the one that this engine was made for.
    pub fn choose(&mut self, board: &Board, task: &Task) -> Option<Choice> {
        (board.spec() == self.game && board.outcome().is_none())
            .then(|| self.agent.choose(board, task))?
    }
}

pub(super) trait AnyAgent: Send {
    fn new_game(&mut self);
    fn choose(&mut self, board: &Board, task: &Task) -> Option<Choice>;
}

pub(super) fn erase<G: Playable>(agent: Box<dyn Agent<G>>) -> Box<dyn AnyAgent> {
    Box::new(agent)
}

impl<G: Playable> AnyAgent for Box<dyn Agent<G>> {
    fn new_game(&mut self) {
        (**self).new_game();
    }

    fn choose(&mut self, board: &Board, task: &Task) -> Option<Choice> {
        let (game, position) = board.typed::<G>()?;
        Some((**self).choose(game, position, task))
    }
}
