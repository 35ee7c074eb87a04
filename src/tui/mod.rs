//! The terminal board of `plyline-referee play`.
//!
//! `session` holds the game in progress, and `thinker` runs each engine on a thread. `screen` is
//! the full-screen interface, and `plain` is the line-by-line one. Both draw the game's `Diagram`,
//! so neither depends on a particular game.

mod advice;
pub mod plain;
mod save;
#[cfg(feature = "tui")]
pub mod screen;
pub mod session;
pub mod thinker;
mod timeline;
