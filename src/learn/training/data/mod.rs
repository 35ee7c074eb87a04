//! Data files of labelled games. `docs/training.md` gives their layout.
//!
//! They hold moves and scores rather than features, so they stay usable when a network changes shape.

mod appender;
mod dataset;
mod format;
mod record;
#[cfg(test)]
mod tests;

use std::io;

pub use appender::Appender;
pub use dataset::{Dataset, Selection};
pub use format::Run;
pub use record::{BoardSize, GameRecord, Ply};
#[cfg(feature = "python")]
pub use {dataset::size_of_file, format::Item, format::Reader};

use crate::rules::notation::quoted;

/// Why a data file cannot be read or added to.
#[derive(Debug, thiserror::Error)]
pub enum DataError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is empty")]
    Empty,
    #[error("it is not a data file of `plyline train games`")]
    Foreign,
    #[error("it has format {0}, and this plyline reads only up to {max}", max = format::VERSION)]
    Newer(u16),
    #[error("it holds games of {}, not of {expected:?}", quoted(.found))]
    OtherGame { found: String, expected: &'static str },
    #[error("it is damaged at byte {offset}: {cause}")]
    Damaged { offset: u64, cause: &'static str },
    #[error("another run is writing to it")]
    InUse,
}
