//! What every HTML page shares: its frame, its style, and the board that replays games.

mod document;
pub mod replay;
pub mod review;

pub use document::document;
