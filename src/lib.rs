#![doc = include_str!("../docs/library.md")]
// Much of the library is there for the programs. The default build still finds any dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod agents;
mod api;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod formats;
mod games;
mod learn;
#[cfg(feature = "cli")]
mod output;
#[cfg(feature = "cli")]
mod page;
mod platform;
#[cfg(feature = "cli")]
mod play;
mod protocol;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "cli")]
mod referee;
#[cfg(feature = "cli")]
mod review;
mod rules;
mod search;
#[cfg(feature = "cli")]
mod server;
#[cfg(feature = "cli")]
mod stats;
#[cfg(feature = "cli")]
mod tasks;
mod text;
#[cfg(feature = "cli")]
mod tui;
#[cfg(feature = "cli")]
mod web;

#[cfg(fuzzing)]
pub mod fuzzing;

pub use api::{Analysis, Board, Engine, Error, Options, Solution, Solver, Stop};
pub use rules::{Outcome, Side};
pub use search::proof::root::Goal;
pub use search::{Clock, Limits, Score};

/// The entry point of `plyline`.
#[cfg(feature = "cli")]
pub mod engine {
    pub use crate::cli::engine::{Cli, Error};
}

/// The entry point of `plyline-referee`.
#[cfg(feature = "cli")]
pub mod referee_cli {
    pub use crate::cli::referee::Cli;
}
