//! Agents: ways of choosing a move, each written once for all games.

mod best;
mod claims;
mod mcts;
mod minimax;
mod random;
mod swindle;
mod textbook;

pub use best::{Best, Expertise};
pub use mcts::Mcts;
pub use minimax::Minimax;
pub use random::Random;
pub use textbook::{Built, Listing, Repertoire, Textbook};

use crate::rules::Game;
use crate::search::{Choice, Task};

/// Chooses moves in one game.
pub trait Agent<G: Game>: Send {
    /// Forgets every earlier search, and does whatever slow work the next one should not have to.
    fn new_game(&mut self) {}

    /// Chooses one of the task's root moves, however little the limits allow. The game must not be over.
    fn choose(&mut self, game: &G, position: &G::Position, task: &Task) -> Choice;
}
