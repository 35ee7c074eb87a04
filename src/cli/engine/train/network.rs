//! `plyline train network`.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;

use clap::{Args, value_parser};

use super::network_file::NetworkFile;
use super::pipeline::{Abort, PipelineArgs, counted, print};
use crate::cli::engine::checkpoint;
use crate::cli::engine::failure::Failure;
use crate::learn::network::{Network, Provenance};
use crate::learn::training::{Generation, Generations, Plan, Trainer};

/// It saves after each generation, and goes on from FILE if that exists. Until the run is finished,
/// its games are kept in the folder FILE.generations. Play with the result by `--agent best:model=FILE`.
#[derive(Debug, Args)]
pub struct Options {
    #[command(flatten)]
    pipeline: PipelineArgs,
    /// Where the network goes
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Fixes every game
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Rounds of playing and fitting [default: the game's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    generations: Option<u32>,
    /// Games in each generation [default: the game's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    games: Option<u32>,
    /// A search starts no new iteration after this many nodes [default: the game's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    nodes: Option<u32>,
}

pub(super) fn run(options: &Options) -> Result<ExitCode, Failure> {
    options.pipeline.run(|trainer, stop| train(options, trainer, stop))
}

fn train(options: &Options, trainer: &dyn Trainer, stop: &AtomicBool) -> Result<(), Abort> {
    let Options { ref out, seed, generations, games, nodes, .. } = *options;
    let (architecture, usual) = (trainer.architecture(), trainer.method().plan);
    let plan = Plan {
        generations: generations.unwrap_or(usual.generations),
        games: games.unwrap_or(usual.games),
        nodes: nodes.unwrap_or(usual.nodes),
    };
    let (file, saved) = NetworkFile::claim(out, &architecture, [])?;
    if let Some(saved) = &saved {
        check_resumable(saved.provenance(), seed)
            .map_err(|cause| checkpoint::unusable(out, cause))?;
    }
    let network = saved.unwrap_or_else(|| {
        let provenance = Provenance { generations: 0, seed };
        Network::blank(&architecture, provenance)
    });
    let done = network.provenance().generations;
    if done < plan.generations {
        let (folder, _temporary) = games_folder(&file)?;
        let mut run = Generations::resume(trainer, network, plan, &folder, stop)?;
        let games_left =
            (done..plan.generations).map(|number| u64::from(plan.of_generation(number).games));
        let bar = checkpoint::progress_bar(games_left.sum()).with_message("games");
        for number in done + 1..=plan.generations {
            let generation = run.advance(&|| bar.inc(1)).inspect_err(|_| {
                bar.finish_and_clear();
                print(format_args!("stopped in generation {number}; repeat the command to go on"));
            });
            let Generation { network, positions, error } = generation?;
            file.save(&network)?;
            bar.suspend(|| {
                print(format_args!("generation {number}: {positions} positions, {error}"))
            });
        }
        bar.finish_and_clear();
        Generations::remove_games(&folder)?;
    }
    let generations = counted(plan.generations.max(done).into(), "generation");
    print(format_args!("{} holds {generations}", out.display()));
    Ok(())
}

fn check_resumable(saved: Provenance, seed: u64) -> Result<(), String> {
    if saved.generations == 0 {
        Err("it holds a network of `plyline train fit`, which this command would overwrite"
            .to_owned())
    } else if saved.seed != seed {
        Err(format!("it was trained from seed {}, not {seed}", saved.seed))
    } else {
        Ok(())
    }
}

/// The folder for the run's games. If it cannot be created beside the network, this uses a
/// temporary folder, and the caller must keep the returned `TempDir` alive.
fn games_folder(file: &NetworkFile) -> Result<(PathBuf, Option<tempfile::TempDir>), Failure> {
    let folder = file.sibling("generations");
    match fs::create_dir_all(&folder).map_err(|error| (error.kind(), error)) {
        Ok(()) => Ok((folder, None)),
        Err((io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem, _)) => {
            let temporary = tempfile::tempdir()?;
            Ok((temporary.path().to_owned(), Some(temporary)))
        }
        Err((_, error)) => Err(checkpoint::unusable(&folder, error)),
    }
}
