//! Any game with its type erased: the registry, and the board, engine and solver that it opens.

mod agents;
mod board;
pub mod duel;
mod engine;
pub mod genetic_tuning;
mod registry;
mod setup;
mod solver;
mod uci;

#[cfg(test)]
mod conformance;

pub use agents::AGENTS;
pub use board::{Board, MoveError};
pub use engine::Engine;
pub use registry::GAMES;
pub use setup::{Setup, SetupError};
pub use solver::{Question, Solution, Solver, Verdict};
