//! The `train probcut` command, which measures the margins of Othello's Multi-ProbCut.

use std::io::{self, Write};

use clap::{Args, value_parser};

use crate::cli::engine::failure::Failure;
use crate::games::othello::midgame_noise;

/// Prints, for each phase of the game, how far deep searches stray from shallow ones, in discs.
/// The figures take effect by replacing src/games/othello/data/probcut.json and rebuilding.
#[derive(Debug, Args)]
pub struct Options {
    /// Games of self-play
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// The seed for all random choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub(super) fn run(&Options { games, seed }: &Options) -> Result<(), Failure> {
    Ok(writeln!(io::stdout(), "{:?}", midgame_noise(games, seed)?)?)
}
