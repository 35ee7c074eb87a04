//! What people meet: the command line of `plyline-referee`, and the board of its `play`.
//!
//! A `session` is a game in progress, whose engines each have a `thinker` thread. It is shown on a
//! full `screen` or in `plain` lines. Both draw from the game's diagram, and know no game.

mod cli;
mod plain;
mod play;
#[cfg(feature = "tui")]
mod screen;
mod session;
mod thinker;

pub use cli::Cli;
