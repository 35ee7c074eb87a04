//! Any game with its type erased: the registry, and the board, engine and solver that it opens.

mod agents;
mod board;
pub mod duel;
pub mod genetic_tuning;
mod player;
mod prover;
mod registry;
mod setup;
mod uci;

#[cfg(test)]
mod conformance;

pub use agents::AGENTS;
pub use board::{Board, MoveError};
pub use player::Player;
pub use prover::{Prover, Question, Solution, Verdict};
pub use registry::GAMES;
pub use setup::{Setup, SetupError};
