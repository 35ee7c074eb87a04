//! The review of a game: how good each move was, and where the game was lost.
//!
//! `plyline analyze --every-move` and the board in a browser both review games through this module.

mod judgement;
mod summary;
pub mod table;
#[cfg(test)]
mod tests;
mod words;

pub use judgement::{Grade, Judgement, expected_result};
pub use summary::{Totals, turning_point};
pub use words::{move_in_words, side_name, value_in_words};
