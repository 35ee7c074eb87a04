//! Trains a network from nothing, by alternating self-play and fitting.
//!
//! Each generation's games go to a data file of their own in a working folder, so a resumed run still has them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{
    Appender, Dataset, Fitter, HeldOutError, Plan, Run, Selection, Stage, Trainer, TrainingError,
    held_out_error, make_games,
};
use crate::learn::network::{Network, Provenance};
use crate::rules::random::{derive_seed, seeded};

const EXTENSION: &str = "games";

/// The result of one generation.
pub struct Generation {
    pub network: Arc<Network>,
    pub positions: u64,
    /// The previous network's error on this generation's games.
    pub error: HeldOutError,
}

/// A run in progress.
pub struct Generations<'a> {
    plan: Plan,
    folder: &'a Path,
    stop: &'a AtomicBool,
    network: Arc<Network>,
    fitter: Fitter,
    /// The latest games, which the fit learns from.
    window: Dataset<'a>,
    positions_played: u64,
}

impl<'a> Generations<'a> {
    /// Resumes from `network`, reusing any games of its run that are still in `folder`.
    pub fn resume(
        trainer: &'a dyn Trainer,
        network: Arc<Network>,
        plan: Plan,
        folder: &'a Path,
        stop: &'a AtomicBool,
    ) -> Result<Self, TrainingError> {
        let done = network.provenance().generations;
        let mut earlier = Vec::new();
        for (generation, path) in data_files(folder)? {
            if generation < done {
                earlier.push(path);
            } else if generation > done {
                // The file is left over from a run whose network was deleted.
                remove(&path)?;
            }
        }
        let mut window = Dataset::new(trainer);
        window.add(&earlier, stop)?;
        let (fitter, positions_played) = (Fitter::new(trainer, &network), 2 * window.positions());
        Ok(Self { plan, folder, stop, network, fitter, window, positions_played })
    }

    /// Plays and fits the next generation, and calls `after_game` for each game. The caller saves the network.
    pub fn advance(&mut self, after_game: &(dyn Fn() + Sync)) -> Result<Generation, TrainingError> {
        let Self { plan, stop, .. } = *self;
        let (trainer, provenance) = (self.window.trainer, self.network.provenance());
        let (generation, method) = (provenance.generations, trainer.method());
        let seed = derive_seed(provenance.seed, generation.into());

        let path = [self.play(generation, seed, after_game)?];
        let mut fresh = Dataset::new(trainer);
        fresh.add(&path, stop)?;
        let error = held_out_error(&fresh, Selection::All, &self.network, stop)?;
        let rng = &mut seeded(seed);
        self.fitter.calibrate(&fresh, rng)?;

        // The oldest labels are the worst, so early in a run only the later half of the games is kept.
        self.positions_played += fresh.positions();
        let wanted = (self.positions_played / 2).clamp(1, method.window);
        self.window.add(&path, stop)?;
        while self.window.positions() - self.window.files()[0].positions >= wanted {
            remove(&self.window.remove_oldest().path)?;
        }

        let rate = method.learning_rate * (1.0 - generation as f32 / plan.generations as f32);
        let stage = Stage {
            selection: Selection::All,
            games: method.passes * fresh.games(),
            batch_games: method.batch_games,
            rates: rate..rate,
            value_rate_scale: 1.0,
            stop,
            on_progress: &|_| (),
        };
        self.fitter.train(&self.window, &stage, rng)?;
        self.network =
            self.fitter.network(Provenance { generations: generation + 1, ..provenance });
        Ok(Generation { network: Arc::clone(&self.network), positions: fresh.positions(), error })
    }

    /// Fills a generation's data file, and returns its path.
    fn play(
        &self,
        generation: u32,
        seed: u64,
        after_game: &(dyn Fn() + Sync),
    ) -> Result<PathBuf, TrainingError> {
        let Plan { games, nodes, .. } = self.plan.of_generation(generation);
        let (trainer, path) =
            (self.window.trainer, self.folder.join(format!("{generation}.{EXTENSION}")));
        let run = Run { seed, nodes, network: self.network.checksum() };
        let open = || Appender::open(&path, trainer.architecture().game, run);
        let mut file = open()?;
        if file.other_games() > 0 || file.games() > games.into() {
            // The generation was begun with other settings, so it starts again.
            drop(file);
            remove(&path)?;
            file = open()?;
        }
        (0..file.games()).for_each(|_| after_game());
        make_games(trainer, &self.network, &mut file, games, self.stop, after_game)?;
        Ok(path)
    }

    /// Removes the data files of a finished run, and the folder unless it holds anything else.
    pub fn remove_games(folder: &Path) -> Result<(), TrainingError> {
        for (_, path) in data_files(folder)? {
            remove(&path)?;
        }
        match fs::remove_dir(folder) {
            Err(error) if error.kind() != io::ErrorKind::DirectoryNotEmpty => {
                Err(TrainingError::in_file(folder, error))
            }
            _ => Ok(()),
        }
    }
}

/// The generations that have a data file in `folder`, in order.
fn data_files(folder: &Path) -> Result<Vec<(u32, PathBuf)>, TrainingError> {
    let failure = |error: io::Error| TrainingError::in_file(folder, error);
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(failure)? {
        let path = entry.map_err(failure)?.path();
        let generation = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
        if let Some(generation) = generation
            && path.extension().is_some_and(|extension| extension == EXTENSION)
        {
            files.push((generation, path));
        }
    }
    files.sort();
    Ok(files)
}

fn remove(path: &Path) -> Result<(), TrainingError> {
    fs::remove_file(path).map_err(|error| TrainingError::in_file(path, error))
}
