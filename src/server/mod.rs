//! The protocol server: the loop that reads commands, and each dialect's translation onto a session.

pub mod bot;
mod dialects;
mod inbox;
mod lines;
mod link;
mod serve;
pub mod settings;
mod state;
#[cfg(feature = "tuning")]
mod tuning;
#[cfg(any(test, fuzzing))]
pub mod unattended;

pub use serve::{ServeError, serve};
