//! The terminal board of `plyline-referee play`.
//!
//! `screen` is the full-screen interface, and `plain` is the line-by-line one. Both draw the game's
//! `Diagram`, so neither depends on a particular game.

pub mod plain;
#[cfg(feature = "tui")]
pub mod screen;
