#![doc = include_str!("../docs/library.md")]

mod agents;
mod api;
mod cli;
mod formats;
mod games;
mod learn;
mod output;
mod page;
mod platform;
mod protocol;
#[cfg(feature = "python")]
mod python;
mod referee;
mod rules;
mod search;
mod server;
mod stats;
mod text;
mod tui;

#[cfg(fuzzing)]
pub mod fuzzing;

pub use api::{Analysis, Board, Engine, Error, Options, Solution, Solver, Stop};
pub use rules::{Outcome, Side};
pub use search::proof::root::Goal;
pub use search::{Clock, Limits, Score};

/// The entry point of `plyline`.
pub mod engine {
    pub use crate::cli::engine::{Cli, Error};
}

/// The entry point of `plyline-referee`.
pub mod referee_cli {
    pub use crate::cli::referee::Cli;
}
