//! The traits and types that every game shares: positions, moves, notation and specs.

pub mod bits;
pub mod diagram;
#[cfg_attr(not(feature = "python"), allow(dead_code))]
pub mod encoding;
mod game;
pub mod grid;
pub mod notation;
pub mod perft;
pub mod random;
pub mod spec;

pub use game::{Game, MAX_MOVES, Move, Outcome, Side};
pub use notation::{FenError, Illegal, Notation, Square};
