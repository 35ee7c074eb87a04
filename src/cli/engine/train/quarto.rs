//! The `train quarto-rl` command, which learns where to place Quarto pieces by reinforcement
//! learning.

use clap::{Args, value_parser};

use super::classic::{ModelArgs, progress};
use crate::api::Board;
use crate::cli::engine::failure::Failure;
use crate::games::quarto::PlacementValues;

/// To play with the trained model, use `--agent policy:place=rl,model=FILE`.
#[derive(Debug, Args)]
pub struct Options {
    #[command(flatten)]
    output: ModelArgs,
    /// Games against `random` to learn from
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
}

pub(super) fn run(Options { output, games }: &Options) -> Result<(), Failure> {
    let output = output.claim::<PlacementValues>(None)?;
    let games = u64::from(*games);
    let values = PlacementValues::learn(games, output.seed, progress(games, "games"));
    output.save(&values, format_args!("--games {games}"))?;
    let game = Board::new("quarto")?;
    output.report(&game, "policy:place=rl,give=random")?;
    output.report(&game, "policy:place=rl,give=greedy")
}
