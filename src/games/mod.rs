//! The five games, and [`Board`], through which the rest of the program plays any of them.

mod agents;
mod board;
pub mod connect;
pub mod duel;
pub mod isolation;
mod lines;
pub mod othello;
mod player;
mod prover;
pub mod quarto;
mod registry;
mod setup;
mod tictactoe;
mod uci;

#[cfg(test)]
mod conformance;

pub use agents::AGENTS;
pub use board::{Board, MoveError};
#[cfg(any(test, fuzzing))]
pub use lines::runs::RunWeights;
pub use lines::tuning::Tuning;
pub use player::Player;
pub use prover::{Prover, Question, Solution, Verdict};
pub use quarto::PlacementValues;
pub use registry::GAMES;
pub use setup::{Setup, SetupError};
pub use tictactoe::LineWeights;
