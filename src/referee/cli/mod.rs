//! The command line of `plyline-referee`.

mod engines;
mod event;
mod gates;
mod tools;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use event::{MatchArgs, TournamentArgs};
use tools::{CheckArgs, OpeningsArgs, ReportArgs, StatsArgs};

const EXIT_CODES: &str = "\
Exit codes:
  0    finished, and any gate passed
  1    a gate or a check failed
  2    bad usage or input, or an engine that cannot be started
  3    undecided when the games or openings ran out
  4    too many engine faults
  130  interrupted; the journal can be resumed";

/// Plays board game engines against each other, judges every move, and gates on the result
#[derive(Debug, Parser)]
#[command(name = "plyline-referee", version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Play two engines against each other, in pairs of games with swapped colours
    #[command(after_help = "\
Example:
  plyline-referee match --game othello --engine ./new name=new --engine './old --hash 16' name=old \\
      --each movetime=20 --sprt elo0=-10 elo1=0 --journal games.jsonl")]
    Match(MatchArgs),
    /// Play a round robin or a gauntlet, and print a rating table
    #[command(after_help = "\
Example:
  plyline-referee tournament --game connect --engine ./a --engine ./b --engine ./c --each nodes=10000")]
    Tournament(TournamentArgs),
    /// Rebuild the reports from a journal, or merge the journals of all shards
    #[command(after_help = "\
Example:
  plyline-referee report shard-*.jsonl --min-score 0.5 --junit match.xml")]
    Report(ReportArgs),
    /// Compute Elo and the SPRT from counts of pairs
    #[command(after_help = "\
Example:
  plyline-referee stats --pentanomial 100,400,1000,500,130 --sprt elo0=0 elo1=5 --json -")]
    Stats(StatsArgs),
    /// Write a set of openings as fens, for other runners
    #[command(after_help = "\
Example:
  plyline-referee openings --game othello --count 1000 --seed 1 > book.txt")]
    Openings(OpeningsArgs),
    /// Test an engine against the protocol, and say what it gets wrong
    #[command(after_help = "\
Example:
  plyline-referee check --game quarto --engine ./my-engine")]
    Check(CheckArgs),
}

impl Cli {
    /// Does what the command line asks. An error stands for exit code 2.
    pub fn run(self) -> Result<ExitCode, impl std::error::Error + Send + Sync + 'static> {
        match self.command {
            Command::Match(args) => args.run(),
            Command::Tournament(args) => args.run(),
            Command::Report(args) => args.run(),
            Command::Stats(args) => args.run(),
            Command::Openings(args) => args.run(),
            Command::Check(args) => args.run(),
        }
    }
}
