//! An engine and a referee for five board games.
//!
//! The supported interfaces are the two programs, `plyline` and `plyline-referee`.
//! This library exports their entry points and nothing else.

mod agents;
mod api;
mod cli;
mod formats;
mod games;
mod learn;
mod output;
mod platform;
mod protocol;
mod referee;
mod rules;
mod search;
mod server;
mod stats;
mod tui;

#[cfg(fuzzing)]
pub mod fuzzing;

/// The entry point of `plyline`.
pub mod engine {
    pub use crate::cli::engine::{Cli, Error};
}

/// The entry point of `plyline-referee`.
pub mod ui {
    pub use crate::cli::referee::Cli;
}
