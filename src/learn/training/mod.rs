//! Training of the networks: self-play writes labelled games to data files, and a fit streams them back.
//!
//! Results depend only on the inputs and the seed, not on the CPU or the number of threads.
//! The parallel parts run on the current rayon pool.

mod adam;
mod curriculum;
mod data;
mod fit;
mod float_activation;
mod float_convolution;
mod float_network;
mod float_policy;
mod generations;
mod held_out;
mod input;
mod labels;
mod make_games;
mod self_play;
mod trainer;

use std::io;
use std::path::{Path, PathBuf};

#[cfg(test)]
pub use curriculum::random_opening;
pub use curriculum::{Curriculum, Method, Plan, random_moves};
pub use data::{Appender, BoardSize, DataError, Dataset, Run, Selection};
#[cfg(feature = "python")]
pub use data::{GameRecord, Item, Reader, size_of_file};
pub use fit::{Fitter, Stage};
pub use generations::{Generation, Generations};
pub use held_out::{HeldOutError, held_out_error};
pub use input::Input;
pub use make_games::make_games;
pub use trainer::Trainer;

#[derive(Debug, thiserror::Error)]
pub enum TrainingError {
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: DataError },
    /// The caller raised the stop flag.
    #[error("the training was stopped")]
    Stopped,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl TrainingError {
    fn in_file(path: &Path, cause: impl Into<DataError>) -> Self {
        Self::File { path: path.to_owned(), cause: cause.into() }
    }
}
