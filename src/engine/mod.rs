//! The `plyline` program: the protocol loop and its subcommands.

mod bench;
mod book;
mod checkpoint;
mod cli;
mod dialects;
mod facade;
mod inbox;
mod lines;
mod link;
mod list;
mod serve;
mod settings;
mod solve;
mod train;
#[cfg(any(test, fuzzing))]
pub(crate) mod unattended;

pub use cli::{Cli, Error};

/// A count as a rate.
fn per_second(count: u64, elapsed: std::time::Duration) -> u64 {
    (u128::from(count) * 1_000_000 / elapsed.as_micros().max(1)) as u64
}
