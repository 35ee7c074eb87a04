//! Agents: ways of choosing a move, each written once for all games.

mod best;
mod classic;
pub mod level;
mod mcts;
mod minimax;
mod random;

pub use best::{Best, BestParts};
pub use classic::{Built, Catalogue, ClassicParts, Listing};
pub use mcts::Mcts;
pub use minimax::Minimax;
pub use random::Random;

use crate::rules::Game;
use crate::search::{Choice, Task};

/// Chooses moves in one game.
pub trait Agent<G: Game>: Send {
    /// Forgets every earlier search, and does any slow set-up now rather than in the next search.
    fn new_game(&mut self, _threads: usize) {}

    /// Chooses one of the task's root moves, however tight the limits. The game must not be over.
    fn choose(&mut self, game: &G, position: &G::Position, task: &Task) -> Choice;
}
