//! What Connect-N, tic-tac-toe and gomoku share: stones on a rectangle, where a line of them wins.

mod encoding;
mod geometry;
mod mnk;
pub mod renju;
pub mod runs;
pub mod segments;
mod stones;

pub use geometry::{Geometry, Size};
pub use mnk::{Rule, TicTacToe};
pub use stones::Stones;
