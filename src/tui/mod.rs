//! The terminal board.
//!
//! A `session` is a game in progress, whose engines each have a `thinker` thread. It is shown on a
//! full `screen` or in `plain` lines. Both draw from the game's diagram, and know no game.

mod advice;
pub mod plain;
mod save;
#[cfg(feature = "tui")]
pub mod screen;
pub mod session;
pub mod thinker;
mod timeline;
