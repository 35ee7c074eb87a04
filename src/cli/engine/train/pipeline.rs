//! What `train games`, `train fit` and `train network` share.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{Args, ValueEnum};
use rayon::ThreadPoolBuilder;

use crate::cli::engine::checkpoint;
use crate::cli::engine::failure::Failure;
use crate::cli::engine::interrupt;
use crate::games::connect::ConnectCurriculum;
use crate::games::gomoku::{GomokuCurriculum, RenjuCurriculum};
use crate::games::isolation::IsolationCurriculum;
use crate::games::othello;
use crate::learn::model;
use crate::learn::network::Network;
use crate::learn::training::{Trainer, TrainingError};
use crate::search::parallel::stack::STACK_BYTES;
use crate::server::settings::THREADS;
use crate::text::number;

#[derive(Debug, Args)]
pub struct PipelineArgs {
    /// The game. One network serves all its board sizes; in gomoku, those from 9x9 up
    #[arg(long, ignore_case = true)]
    game: NetworkGame,
    /// Threads to use; the result is the same for any number [default: one for each core, or RAYON_NUM_THREADS]
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, THREADS))]
    threads: Option<usize>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum NetworkGame {
    #[value(aliases = ["connect4", "cfour", "connect-n"])]
    Connect,
    Gomoku,
    Isolation,
    #[value(alias = "reversi")]
    Othello,
    Renju,
}

/// Why a job ended early.
pub enum Abort {
    Interrupted,
    Failed(Failure),
}

impl From<Failure> for Abort {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<TrainingError> for Abort {
    fn from(error: TrainingError) -> Self {
        match error {
            TrainingError::Stopped => Self::Interrupted,
            TrainingError::File { path, cause } => checkpoint::unusable(&path, cause).into(),
            TrainingError::Io(error) => Self::Failed(error.into()),
        }
    }
}

impl PipelineArgs {
    /// Runs `job` on a thread pool, passing it the game's trainer and a flag that Ctrl-C sets.
    pub fn run(
        &self,
        job: impl FnOnce(&dyn Trainer, &AtomicBool) -> Result<(), Abort> + Send,
    ) -> Result<ExitCode, Failure> {
        let trainer: Box<dyn Trainer> = match self.game {
            NetworkGame::Connect => Box::new(ConnectCurriculum),
            NetworkGame::Gomoku => Box::new(GomokuCurriculum::default()),
            NetworkGame::Renju => Box::new(RenjuCurriculum::default()),
            NetworkGame::Isolation => Box::new(IsolationCurriculum),
            NetworkGame::Othello => othello::trainer(),
        };
        let builder = ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0));
        let pool = builder.stack_size(STACK_BYTES).build().map_err(io::Error::other)?;
        let (trainer, stop) = (trainer.as_ref(), AtomicBool::new(false));
        let request_stop = || stop.store(true, Ordering::Relaxed);
        match interrupt::on_signal(request_stop, || pool.install(|| job(trainer, &stop)))? {
            Ok(()) => Ok(ExitCode::SUCCESS),
            Err(Abort::Interrupted) => Ok(ExitCode::from(interrupt::EXIT_CODE)),
            Err(Abort::Failed(failure)) => Err(failure),
        }
    }
}

pub fn load_network(trainer: &dyn Trainer, path: &Path) -> Result<Arc<Network>, Failure> {
    Ok(model::load_with(path, |file| Network::read(&trainer.architecture(), file))?)
}

/// A number with its `noun`, which is given in the singular: "1 game", "2 games".
pub fn counted(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Prints a line on standard output. Write errors are ignored, because the job's real output is a
/// file.
pub fn print(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

pub fn warn(line: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {line}");
}
