//! The subcommands of `plyline-referee` that need no person.

mod check;
mod engines;
mod event;
mod gates;
mod tools;

use std::process::ExitCode;

use check::CheckArgs;
use clap::Subcommand;
pub use engines::EngineArgs;
pub use event::{GameArgs, fresh_seed};
use event::{MatchArgs, TournamentArgs};
use tools::{AuditArgs, OpeningsArgs, ReportArgs, StatsArgs};

use super::error::Error;

#[derive(Debug, Subcommand)]
pub enum Command {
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
    /// Solve a journal's games backwards, and list the moves that threw away a win or a draw
    #[command(after_help = "\
Example:
  plyline-referee audit games.jsonl --gate new --json blunders.json")]
    Audit(AuditArgs),
}

impl Command {
    pub fn run(self) -> Result<ExitCode, Error> {
        match self {
            Self::Match(args) => args.run(),
            Self::Tournament(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Stats(args) => args.run(),
            Self::Openings(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Audit(args) => args.run(),
        }
    }
}
