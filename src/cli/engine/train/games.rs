//! `plyline train games`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, value_parser};

use super::pipeline::{PipelineArgs, counted, load_network, print, warn};
use crate::cli::engine::checkpoint;
use crate::cli::engine::failure::Failure;
use crate::learn::training::{Appender, Run, make_games};

/// Each game is saved as it ends, and the same command goes on from where a killed run stopped.
/// Runs with different seeds are independent. `train fit` reads the files.
#[derive(Debug, Args)]
pub struct Options {
    #[command(flatten)]
    pipeline: PipelineArgs,
    /// The data file that the games are appended to
    #[arg(long, value_name = "DATA")]
    out: PathBuf,
    /// The network that plays [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Stop when DATA holds this many games of this seed, node count and network
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// A search starts no new iteration after this many nodes [default: as for `train network`]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    nodes: Option<u32>,
    /// Fixes every game
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub(super) fn run(options: &Options) -> Result<ExitCode, Failure> {
    let Options { ref pipeline, ref out, ref model, games, nodes, seed } = *options;
    pipeline.run(|trainer, stop| {
        let network = match model {
            Some(path) => load_network(trainer, path)?,
            None => trainer.built_in_network(),
        };
        let nodes = nodes.unwrap_or(trainer.method().plan.nodes);
        let run = Run { seed, nodes, network: network.checksum() };
        checkpoint::claim(out, model.as_deref())?;
        let mut file = Appender::open(out, trainer.architecture().game, run)?;
        let (name, others) = (out.display(), file.other_games());
        if others > 0 {
            warn(format_args!(
                "{name} holds {others} games of another seed, node count or network; \
                 they are kept, and do not count towards --games"
            ));
        }
        let bar = checkpoint::progress_bar(u64::from(games).saturating_sub(file.games()));
        bar.set_message("games");
        let result = make_games(trainer, &network, &mut file, games, stop, &|| bar.inc(1));
        bar.finish_and_clear();
        print(format_args!("{name} holds {}", counted(file.games() + others, "game")));
        Ok(result?)
    })
}
