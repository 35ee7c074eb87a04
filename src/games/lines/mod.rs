//! What Connect-N and tic-tac-toe share: stones on a rectangle, where a line of them wins.

mod geometry;
pub mod runs;
pub mod segments;
mod stones;

pub use geometry::{Geometry, Size};
pub use stones::Stones;
