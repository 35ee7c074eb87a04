//! The command line of `plyline`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::thread;

use clap::{Args, CommandFactory, Parser, Subcommand};
use clap_complete::{Generator, Shell};

use super::settings::{DEFAULT_AGENT, DEFAULT_HASH_MIB, HASH_MIB, Settings, THREADS, whole_number};
use super::{bench, book, list, serve, solve, train};
use crate::api::Board;
use crate::formats;
use crate::formats::{Cause, LineError, SourceError};
use crate::output::OutputError;
use crate::rules::spec::SpecError;
use crate::search::budget::STACK_BYTES;

/// Plays Knight's Isolation, Connect-N, Othello, Quarto and tic-tac-toe.
///
/// With no command it speaks UGI, UCI, GTP or NBoard on standard input and output; type `help` there.
#[derive(Debug, Parser)]
#[command(name = "plyline", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Example:\n  plyline --game connect --threads 2 --hash 256")]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: Play,
}

#[derive(Debug, Args)]
struct Play {
    /// The game to start with, such as connect or isolation:w=7,h=7 [default: othello]
    #[arg(long, value_parser = Board::new)]
    game: Option<Board>,
    /// Who chooses the moves
    #[arg(long, default_value = DEFAULT_AGENT)]
    agent: String,
    #[command(flatten)]
    resources: Resources,
    /// Fixes every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

/// What a search may use.
#[derive(Debug, Args)]
pub(super) struct Resources {
    /// Threads that search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = |text: &str| in_range(text, THREADS))]
    pub threads: usize,
    /// Memory for the search's tables
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_HASH_MIB, value_parser = |text: &str| in_range(text, HASH_MIB))]
    pub hash: usize,
}

pub(super) fn in_range(
    text: &str,
    range: std::ops::RangeInclusive<usize>,
) -> Result<usize, String> {
    whole_number(text, range).map_err(|expected| format!("it must be {expected}"))
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Count the move sequences of one length
    #[command(after_help = "Example:\n  plyline perft --game othello --depth 8 --position f5d6")]
    Perft(Perft),
    /// Solve a file of positions exactly, and check any answers in it
    #[command(after_help = "Example:\n  echo 4453 | plyline solve --game connect --weak --json -")]
    Solve(solve::Options),
    /// Search fixed positions of every game, and print the build's signature and speed
    #[command(after_help = "Example:\n  plyline bench")]
    Bench,
    /// Train a model
    #[command(subcommand)]
    #[command(after_help = "Example:\n  plyline train quarto-rl --out policy.json --seed 1")]
    Train(train::Learner),
    /// Compute a table of proven opening moves
    Book(book::Options),
    /// Show the games, agents and evaluators, with their parameters
    #[command(after_help = "Example:\n  plyline list")]
    List,
    /// Print a script that completes this program's commands and flags in a shell
    #[command(after_help = "Example:\n  source <(plyline completions bash)")]
    Completions {
        /// The shell that is to read it
        shell: Shell,
    },
}

#[derive(Debug, Args)]
struct Perft {
    /// The game, such as othello or connect:w=8,h=7
    #[arg(long, value_parser = Board::new)]
    game: Board,
    /// Moves in each sequence; a pass is a move
    #[arg(long, value_name = "D")]
    depth: u32,
    /// A fen, a move list, or a fen followed by `moves ...`
    #[arg(long, default_value = "startpos", allow_hyphen_values = true)]
    position: String,
}

/// Why the program could not do what it was asked.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Failure);

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Spec(#[from] SpecError),
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error("bad position: {0}")]
    Position(#[from] Cause),
    #[error("{0} holds no positions")]
    NoPositions(String),
    #[error("a search ended without an answer")]
    Unfinished,
    #[error("cannot use {}: {cause}", path.display())]
    Checkpoint { path: PathBuf, cause: String },
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Line(#[from] LineError),
    #[error("the weights grew without bound; try a lower --rate")]
    Diverged,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Cli {
    /// Does what the command line asks. A reader that stops reading the output is no error.
    pub fn run(self) -> Result<ExitCode, Error> {
        // A search needs more stack than some systems give the main thread.
        let searcher = thread::Builder::new().name("engine".to_owned()).stack_size(STACK_BYTES);
        let result = match searcher.spawn(|| self.dispatch()) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => Err(error.into()),
        };
        match result {
            Err(Failure::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                Ok(ExitCode::SUCCESS)
            }
            result => result.map_err(Error),
        }
    }

    fn dispatch(self) -> Result<ExitCode, Failure> {
        match self.command {
            None => self.play.run()?,
            Some(Command::Perft(perft)) => perft.run()?,
            Some(Command::Solve(options)) => return solve::run(&options),
            Some(Command::Completions { shell }) => {
                let mut command = Self::command().bin_name("plyline");
                command.build();
                shell.try_generate(&command, &mut io::stdout())?;
            }
            Some(Command::Book(options)) => book::run(&options)?,
            Some(Command::Bench) => bench::run()?,
            Some(Command::Train(learner)) => learner.run()?,
            Some(Command::List) => list::run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Play {
    fn run(self) -> Result<(), Failure> {
        let Self { game, agent, resources: Resources { threads, hash }, seed } = self;
        serve::serve(game, Settings { agent, hash_mib: hash, threads, seed, ..Settings::default() })
    }
}

impl Perft {
    fn run(self) -> Result<(), Failure> {
        let board = formats::position(&self.game, &self.position)?.board;
        // The count is missing only if this flag is raised, and nothing else holds it.
        let count = board.perft(self.depth, &AtomicBool::new(false)).unwrap_or_default();
        Ok(writeln!(io::stdout(), "{count}")?)
    }
}
