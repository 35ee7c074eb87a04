//! The command line of `plyline`.

mod analyze;
mod bench;
mod book;
mod checkpoint;
mod failure;
mod interrupt;
mod list;
mod perft;
mod resources;
mod solve;
mod status;
mod train;

use std::io;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use clap_complete::{Generator, Shell};
use failure::Failure;
use perft::Perft;
use resources::Resources;

use crate::api::Board;
use crate::search::parallel::stack::on_search_stack;
use crate::server::serve;
use crate::server::settings::{DEFAULT_AGENT, FULL_LEVEL, LEVELS, Settings};
use crate::text::number;

/// Plays Knight's Isolation, Connect-N, Othello, Quarto, tic-tac-toe, gomoku and renju.
///
/// With no command it speaks UGI, UCI, GTP, NBoard or Gomocup on standard input and output; type `help` there.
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
    /// The algorithm that chooses the moves; `plyline list` shows them all
    #[arg(long, default_value = DEFAULT_AGENT)]
    agent: String,
    /// The playing strength of the agent `best`, from 1 to 10
    #[arg(long, value_name = "N", default_value_t = FULL_LEVEL, value_parser = |text: &str| number(text, LEVELS))]
    level: usize,
    #[command(flatten)]
    resources: Resources,
    /// The seed for all random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Count the move sequences of one length
    #[command(after_help = "Example:\n  plyline perft --game othello --depth 8 --position f5d6")]
    Perft(Perft),
    /// Solve a file of positions exactly, and check any answers in it
    #[command(after_help = "Example:\n  echo 4453 | plyline solve --game connect --weak --json -")]
    Solve(solve::Options),
    /// Do one task of a solve that `solve --plan` has divided
    #[command(after_help = "Example:\n  plyline work proof 1 --threads 8 --hash 4096")]
    Work(solve::cluster::Work),
    /// Show what the tasks of `solve --plan` have proven
    #[command(after_help = "Example:\n  plyline report proof --follow")]
    Report(solve::cluster::Report),
    /// Review games, or score positions, with a limited search
    #[command(
        after_help = "Example:\n  echo f5d6c3d3c4 | plyline analyze --game othello --every-move -"
    )]
    Analyze(analyze::Options),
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
        /// The shell to generate the script for
        shell: Shell,
    },
}

/// Why the program could not do what it was asked.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Failure);

impl Cli {
    /// Parses a whole command line. On an error, prints it and exits with code 2.
    pub fn from_arguments(arguments: Vec<std::ffi::OsString>) -> Self {
        super::arguments::parse(arguments).unwrap_or_else(|error| error.exit())
    }

    /// Runs the command. A closed output pipe, as with `| head`, is not an error.
    pub fn run(self) -> Result<ExitCode, Error> {
        let result = on_search_stack(|| self.dispatch()).unwrap_or_else(|error| Err(error.into()));
        match result {
            Err(Failure::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                Ok(ExitCode::SUCCESS)
            }
            result => result.map_err(Error),
        }
    }

    fn dispatch(self) -> Result<ExitCode, Failure> {
        if cfg!(five_in_a_row_only) {
            return match self.command {
                None => self.play.run().map(|()| ExitCode::SUCCESS),
                Some(_) => Err(Failure::Usage("this build only plays five in a row")),
            };
        }
        match self.command {
            None => self.play.run()?,
            Some(Command::Perft(perft)) => perft.run()?,
            Some(Command::Solve(options)) => return solve::run(&options),
            Some(Command::Work(work)) => return work.run(),
            Some(Command::Report(report)) => return report.run(),
            Some(Command::Analyze(options)) => return analyze::run(&options),
            Some(Command::Completions { shell }) => {
                let mut command = Self::command().bin_name("plyline");
                command.build();
                shell.try_generate(&command, &mut io::stdout())?;
            }
            Some(Command::Book(options)) => book::run(&options)?,
            Some(Command::Bench) => bench::run()?,
            Some(Command::Train(learner)) => return learner.run(),
            Some(Command::List) => list::run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Play {
    fn run(self) -> Result<(), Failure> {
        let Self { game, agent, level, resources: Resources { threads, hash }, seed } = self;
        let settings =
            Settings { agent, level, hash_mib: hash, threads, seed, ..Settings::default() };
        Ok(serve(game, settings, None, io::stdout())?)
    }
}
