//! Any game with its type erased: the registry, and the board, engine and solver that it opens.

mod agents;
pub mod appraisal;
mod appraiser;
#[cfg(feature = "python")]
pub mod batch;
mod board;
pub mod duel;
#[cfg(feature = "python")]
mod encoder;
mod engine;
mod erased;
mod erased_solver;
mod error;
mod five_in_a_row;
pub mod genetic_tuning;
#[cfg(feature = "python")]
pub mod labelled_games;
mod opening_facts;
pub mod options;
mod proving;
mod registry;
mod setup;
mod solver;
mod uci;
mod valuation;

#[cfg(test)]
mod conformance;

pub use agents::AGENTS;
pub use board::{Board, MoveError};
pub use engine::{Analysis, Engine, fits_some_game};
pub use erased_solver::Narrowed;
pub use error::Error;
pub use five_in_a_row::five_in_a_row_spec;
pub use options::{Options, Stop};
pub use proving::{Answer, Attempt, Question};
pub use registry::{DEFAULT_GAME, GAMES};
pub use setup::{Setup, SetupError};
pub use solver::{Solution, Solver};
pub use valuation::{Valuation, Verdict};
