//! The `train quarto-rl` command, which learns where to place Quarto pieces by reinforcement
//! learning.

use clap::{Args, value_parser};

use super::classic::{ModelArgs, progress};
use crate::api::Board;
use crate::cli::engine::failure::Failure;
use crate::games::quarto::PlacementValues;

/// How often the table is copied for Ctrl-C to save. A copy takes longer than a game.
const GAMES_PER_SNAPSHOT: u64 = 1000;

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
    let (mut step, mut played) = (progress(games, "games"), 0);
    let train = |keep: &dyn Fn(&PlacementValues)| {
        Ok(PlacementValues::learn(games, output.seed, |snapshot| {
            if played % GAMES_PER_SNAPSHOT == 0 {
                keep(&snapshot());
            }
            played += 1;
            step();
        }))
    };
    output.train_and_save(&format!("--games {games}"), train, |_| {
        let game = Board::new("quarto")?;
        output.report(&game, "policy:place=rl,give=random")?;
        output.report(&game, "policy:place=rl,give=greedy")
    })
}
