//! The protocol server: the loop that reads commands, and each dialect's translation onto a session.

mod dialects;
mod inbox;
mod lines;
mod link;
mod serve;
mod session;
pub mod settings;
#[cfg(any(test, fuzzing))]
pub mod unattended;

pub use serve::{ServeError, serve};
