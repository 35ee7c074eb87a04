//! The engine's protocol server: it reads commands in any supported protocol and executes them.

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
