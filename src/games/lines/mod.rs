//! What Connect-N and tic-tac-toe share: stones on a rectangle, where a line of them wins.

mod geometry;
pub mod runs;
mod stones;
pub mod windows;

pub use geometry::{Geometry, Size};
pub use stones::Stones;
