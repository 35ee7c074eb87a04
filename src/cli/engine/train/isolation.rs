//! The `train isolation` command, which tunes Isolation's evaluation weights by self-play.

use std::io::{self, Write};

use clap::{Args, value_parser};

use super::classic::{ModelArgs, progress};
use crate::api::duel::Results;
use crate::cli::engine::failure::Failure;
use crate::games::isolation::Weights;
use crate::games::isolation::tuning::Tuning;
use crate::learn::spsa::CONTESTS;

const TRIAL_PAIRS: u32 = 500;

/// To play with the trained model, use `--agent best:model=FILE`. Training uses every core unless
/// RAYON_NUM_THREADS is set.
#[derive(Debug, Args)]
pub struct Options {
    #[command(flatten)]
    output: ModelArgs,
    /// Games of self-play, rounded up to a multiple of 200
    #[arg(long, value_name = "N", default_value_t = 120_000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// The nodes that a player searches for each move
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = value_parser!(u32).range(1..))]
    nodes: u32,
}

pub(super) fn run(Options { output, games, nodes }: &Options) -> Result<(), Failure> {
    let output = output.claim::<Weights>(None)?;
    let tuning = Tuning { nodes: (*nodes).into(), seed: output.seed };
    let steps = u64::from(*games).div_ceil(2 * CONTESTS);
    let mut step = progress(steps, "steps");
    let train = |keep: &dyn Fn(&Weights)| {
        Ok(tuning.run(steps, |weights| {
            keep(weights);
            step();
        })?)
    };
    output.train_and_save(&format!("--games {games} --nodes {nodes}"), train, |weights| {
        let wins = tuning.against_plain(weights, TRIAL_PAIRS)?;
        let results = Results { wins, draws: 0, losses: 2 * TRIAL_PAIRS - wins };
        Ok(writeln!(io::stdout(), "against a plain count of cells: {results}")?)
    })
}
