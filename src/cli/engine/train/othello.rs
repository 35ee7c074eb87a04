//! `plyline train othello`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, value_parser};

use crate::cli::engine::checkpoint;
use crate::cli::engine::failure::Failure;
use crate::games::othello::training::{self, Plan};
use crate::games::othello::weights::{FILE_BYTES, Weights};

/// It saves after each generation, and goes on from FILE if that exists. Play with the result by
/// `--agent best:model=FILE`. It uses every core, or RAYON_NUM_THREADS of them.
#[derive(Debug, Args)]
pub struct Options {
    /// Where the weights go
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Fixes every game
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Rounds of playing and fitting, each larger than the last
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u16).range(1..=1000))]
    generations: u16,
}

pub(super) fn run(Options { out, seed, generations }: &Options) -> Result<(), Failure> {
    let output = checkpoint::claim(out, [])?;
    let mut weights = match checkpoint::load(out, FILE_BYTES + 1)? {
        Some(file) => Weights::read(file).map_err(|error| checkpoint::unusable(out, error))?,
        None => Weights::untrained(*seed),
    };
    if weights.seed() != *seed {
        let cause = format!("it was trained from seed {}, not {seed}", weights.seed());
        return Err(checkpoint::unusable(out, cause));
    }
    let to_do = weights.generations()..*generations;
    let bar = checkpoint::progress_bar(to_do.clone().map(|it| u64::from(Plan::of(it).games)).sum());
    bar.set_message("games");
    for generation in to_do {
        let Plan { games, nodes, .. } = Plan::of(generation);
        let error = training::advance(&mut weights, &|| bar.inc(1))?;
        checkpoint::save(&output, weights.file())?;
        let number = weights.generations();
        let news = format!("{games} games at {nodes} nodes, held-out error {error:.3} discs");
        bar.suspend(|| writeln!(io::stdout(), "generation {number}: {news}"))?;
    }
    bar.finish_and_clear();
    Ok(writeln!(io::stdout(), "{} holds {} generations", out.display(), weights.generations())?)
}
