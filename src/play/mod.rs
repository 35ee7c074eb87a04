//! The game behind `plyline-referee play`, whether a terminal or a browser shows it.
//!
//! `session` holds the game in progress, and `thinker` runs each engine on a thread.

pub mod advice;
pub mod inquiry;
pub mod save;
pub mod session;
pub mod terms;
pub mod thinker;
mod timeline;
