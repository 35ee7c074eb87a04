//! `plyline train fit`.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clap::{Args, value_parser};

use super::network_file::NetworkFile;
use super::pipeline::{Abort, PipelineArgs, print, warn};
use crate::cli::engine::checkpoint;
use crate::cli::engine::failure::Failure;
use crate::learn::model;
use crate::learn::network::{Network, Provenance};
use crate::learn::training::{Dataset, Fitter, Selection, Stage, Trainer, held_out_error};
use crate::rules::random::seeded;

/// The games in a batch. The least gives one or two thousand positions, enough work to share among
/// threads. A large dataset gets larger batches, which are cheaper for each position.
const BATCH_GAMES: RangeInclusive<u64> = 256..=1024;
/// A batch grows only while a pass over the data still has this many.
const BATCHES_IN_A_PASS: u64 = 1000;

/// The data may be larger than memory. The network is saved after each epoch and on Ctrl-C, and its
/// error on games that were held out is printed. Play with it by `--agent best:model=FILE`.
#[derive(Debug, Args)]
pub struct Options {
    #[command(flatten)]
    pipeline: PipelineArgs,
    /// Where the network goes. Only an earlier fit for the same game is replaced
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Start from this network; renju may start from gomoku's [default: from random weights]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// How many times each position is learned from
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=100_000))]
    epochs: u32,
    /// The evaluation's learning rate, in percent of the usual. A lower rate keeps more of what the network of --from has learned
    #[arg(long, value_name = "PERCENT", default_value_t = 100, value_parser = value_parser!(u16).range(1..=1000))]
    rate: u16,
    /// Fixes the random weights and the order of the games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Files of `train games`
    #[arg(value_name = "DATA", required = true)]
    data: Vec<PathBuf>,
}

pub(super) fn run(options: &Options) -> Result<ExitCode, Failure> {
    options.pipeline.run(|trainer, stop| fit(options, trainer, stop))
}

fn fit(options: &Options, trainer: &dyn Trainer, stop: &AtomicBool) -> Result<(), Abort> {
    let Options { ref out, ref from, ref data, epochs, rate, seed, .. } = *options;
    let (architecture, provenance) = (trainer.architecture(), Provenance { generations: 0, seed });
    let inputs = || data.iter().chain(from).map(PathBuf::as_path);
    let (file, earlier) = NetworkFile::claim(out, &architecture, inputs())?;
    if earlier.as_ref().is_some_and(|network| network.provenance().generations > 0) {
        let cause = "it holds a network of `plyline train network`, which this command would \
                     overwrite; give it to --from, and another name to --out";
        return Err(checkpoint::unusable(out, cause).into());
    }
    // An unfinished fit must not replace an existing network that may be better, so save it to a
    // separate file.
    let draft_path = earlier.map(|_| file.sibling("unfinished"));
    let draft = match &draft_path {
        Some(path) => match NetworkFile::claim(path, &architecture, inputs())? {
            (draft, None) => Some(draft),
            (_, Some(_)) => {
                let cause = "it holds an unfinished fit; remove it, or give it to --from and \
                             another name to --out";
                return Err(checkpoint::unusable(path, cause).into());
            }
        },
        None => None,
    };
    let start = match from {
        Some(path) => model::load_with(path, |file| {
            Network::read_or_adopt(&architecture, trainer.relative(), file)
        })
        .map_err(Failure::from)?,
        None => Network::blank(&architecture, provenance),
    };
    let dataset = open_dataset(trainer, data, stop)?;
    let measure = |network: &Network| held_out_error(&dataset, Selection::HeldOut, network, stop);
    if from.is_some() {
        print(format_args!("start: {}", measure(&start)?));
    }

    let (mut fitter, rng) = (Fitter::new(trainer, &start), &mut seeded(seed));
    drop(start);
    fitter.calibrate(&dataset, rng)?;
    let games = dataset.games() - dataset.held_out_games();
    let bar = checkpoint::progress_bar(games * u64::from(epochs)).with_message("games");
    let rate_after =
        |done: u32| trainer.method().learning_rate * (1.0 - done as f32 / epochs as f32);
    for epoch in 0..epochs {
        let has_learned = AtomicBool::new(false);
        let stage = Stage {
            selection: Selection::Training,
            games,
            batch_games: (games / BATCHES_IN_A_PASS)
                .clamp(*BATCH_GAMES.start(), *BATCH_GAMES.end()),
            rates: rate_after(epoch)..rate_after(epoch + 1),
            value_rate_scale: f32::from(rate) / 100.0,
            stop,
            on_progress: &|share| {
                has_learned.store(true, Relaxed);
                bar.set_position(((f64::from(epoch) + share) * games as f64) as u64);
            },
        };
        let result = fitter.train(&dataset, &stage, rng);
        let is_finished = result.is_ok() && epoch + 1 == epochs;
        if is_finished {
            fitter.round_rare_rows();
        }
        let network = fitter.network(provenance);
        let (target, path) = match draft.as_ref().zip(draft_path.as_ref()) {
            Some(draft) if !is_finished => draft,
            _ => (&file, out),
        };
        if has_learned.load(Relaxed) {
            target.save(&network)?;
        }
        let error = result.and_then(|()| measure(&network)).inspect_err(|_| {
            bar.finish_and_clear();
            if epoch > 0 || has_learned.load(Relaxed) {
                print(format_args!("{} holds the unfinished fit", path.display()));
            }
        })?;
        bar.suspend(|| print(format_args!("epoch {}: {error}", epoch + 1)));
    }
    bar.finish_and_clear();
    if let Some(path) = draft_path {
        // Ignore a missing file: a one-epoch fit never writes an unfinished network.
        let _ = std::fs::remove_file(path);
    }
    print(format_args!("wrote {}", out.display()));
    Ok(())
}

/// Checks the data files, and says what they hold.
fn open_dataset<'a>(
    trainer: &'a dyn Trainer,
    paths: &[PathBuf],
    stop: &AtomicBool,
) -> Result<Dataset<'a>, Abort> {
    let mut dataset = Dataset::new(trainer);
    dataset.add(paths, stop)?;
    for file in dataset.files().iter().filter(|file| file.is_cut_short) {
        let (name, games) = (file.path.display(), file.games);
        warn(format_args!("{name} is cut short; using its {games} whole games"));
    }
    if let Some([earlier, later]) = dataset.first_repeat() {
        let (earlier, later) = (earlier.display(), later.display());
        warn(format_args!("{later} repeats games of {earlier}; give each run its own --seed"));
    }
    let (games, held_out, positions) =
        (dataset.games(), dataset.held_out_games(), dataset.positions());
    if games == held_out {
        let advice =
            "there are no games to fit to: the first game of each run is held out, so play more";
        return Err(Failure::Usage(advice).into());
    }
    print(format_args!(
        "{games} games, {positions} positions; {held_out} of the games are held out"
    ));
    Ok(dataset)
}
