//! The command line of `plyline-referee`.

mod audit;
mod bisect;
mod check;
mod flags;
mod history;
mod openings;
mod play;
mod play_match;
mod ratings;
mod regress;
mod replay;
mod report;
mod runners;
mod stats;
mod suite;
mod tournament;
mod tune;
mod usage_error;
mod work;

use std::process::ExitCode;

use audit::AuditArgs;
use bisect::BisectArgs;
use check::CheckArgs;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::{Generator, Shell};
use flags::Configured;
use history::HistoryArgs;
use openings::OpeningsArgs;
use play::PlayArgs;
use play_match::MatchArgs;
use ratings::RatingsArgs;
use regress::RegressArgs;
use replay::ReplayArgs;
use report::ReportArgs;
use stats::StatsArgs;
use suite::SuiteArgs;
use tournament::TournamentArgs;
use tune::TuneArgs;
use work::WorkArgs;

use crate::output::Output;
use crate::referee::error::Error;
use crate::text::printable;

const EXIT_CODES: &str = "\
Each command's --help has an example. A command line of fastchess or cutechess-cli is also
accepted, as in: plyline-referee -engine cmd=./a -engine cmd=./b -each tc=1+0.01 -variant cfour

Exit codes:
  0    finished, and any gate passed
  1    a gate or a check failed
  2    bad usage or input, or an engine that cannot be started
  3    undecided: the games ran out, or evidence that a gate needs is missing
  4    too many engine faults
  130  interrupted; the journal can be resumed";

/// Plays board game engines against each other, checks every move, and reports the result as an
/// exit code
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
    Match(Configured<MatchArgs>),
    /// Play a round robin or a gauntlet, and print a rating table
    #[command(after_help = "\
Example:
  plyline-referee tournament --game connect --engine ./a --engine ./b --engine ./c --each nodes=10000")]
    Tournament(Configured<TournamentArgs>),
    /// Build two revisions of a git repository, and fail if the new one is weaker
    #[command(after_help = "\
The gate is --sprt elo0=-10 elo1=0 unless another is given. Identical play passes, unless the
gate asks for a gain. Alpha and beta are divided by the number of --game flags.

Example:
  plyline-referee regress main --build make --run ./engine --game connect --markdown summary.md")]
    Regress(Configured<RegressArgs>),
    /// Rate each commit of a git repository, and plot the ratings
    #[command(after_help = "\
Each commit plays the first one. Games are kept, so running it again plays only the new commits.

Example:
  plyline-referee history v1.0..HEAD --build make --run ./engine --game connect --html history.html")]
    History(Configured<HistoryArgs>),
    /// Find the first commit that is weaker than a good one
    #[command(after_help = "\
Each test is a `regress` against GOOD, and alpha and beta are divided among the tests. Commits that
do not build are skipped. It exits 0 if it names one commit, and 3 if not.

Example:
  plyline-referee bisect v1.0 HEAD --build make --run ./engine --game connect --sprt elo0=-30 elo1=0")]
    Bisect(Configured<BisectArgs>),
    /// Tune an engine's options by SPSA
    #[command(after_help = "\
Example:
  plyline-referee tune --game connect --engine ./engine nodes=2000 --param Centre=10,0,100 \\
      --games 20000 --journal tune.jsonl --resume --html tune.html")]
    Tune(Configured<TuneArgs>),
    /// Play one task of a command that was divided by --plan
    #[command(after_help = "\
It may be killed, repeated or run twice at once. It exits 0 at once if the task is done or the job
is decided.

Example:
  plyline-referee work my-plan 17 --concurrency 4")]
    Work(WorkArgs),
    /// Count how often an engine finds the right move in a file of positions
    #[command(after_help = "\
Example:
  plyline-referee suite --game othello --engine ./engine movetime=100 --min-score 0.9 endings.obf")]
    Suite(SuiteArgs),
    /// Make one rating list from several journals of the same game, or from PGN files
    #[command(after_help = "\
Example:
  plyline-referee ratings class.jsonl late.jsonl --anchor random=1000 --html ratings.html")]
    Ratings(RatingsArgs),
    /// Rebuild the reports from a journal, merge the journals of all shards, or report on a plan
    #[command(after_help = "\
Examples:
  plyline-referee report shard-*.jsonl --min-score 0.5 --junit match.xml
  plyline-referee report my-plan --follow --html match.html")]
    Report(ReportArgs),
    /// Print the lines that an engine was sent in one game, as input for it under a debugger
    #[command(after_help = "\
Example:
  plyline-referee replay games.jsonl --index 17 --name new > input.txt")]
    Replay(ReplayArgs),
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
    /// Play on a board in a browser or the terminal, by mouse or keyboard, or watch two engines
    #[command(after_help = "\
Examples:
  plyline-referee play --web
  plyline-referee play --game connect
  plyline-referee play --game othello --side o --engine ./my-engine movetime=1000
  plyline-referee play --game quarto --people 2 --clock 300+2
  plyline-referee play --game isolation --engine ./new --engine ./old")]
    Play(PlayArgs),
    /// Print a script that completes this program's commands and flags in a shell
    #[command(after_help = "\
Example:
  source <(plyline-referee completions bash)")]
    Completions {
        /// The shell to generate the script for
        shell: Shell,
    },
}

impl Cli {
    /// Parses a whole command line. On an error, prints it and exits with code 2.
    pub fn from_arguments(arguments: Vec<std::ffi::OsString>) -> Self {
        let translated = runners::translate(arguments.clone()).map_err(|message| {
            clap::Error::raw(ErrorKind::InvalidValue, printable(&message) + "\n")
        });
        translated.and_then(super::arguments::parse).unwrap_or_else(|error| {
            if error.use_stderr() {
                usage_error::write_to_reports(&arguments);
            }
            error.exit()
        })
    }

    /// Runs the subcommand. The caller should print an error and exit with code 2.
    pub fn run(self) -> Result<ExitCode, impl std::error::Error + Send + Sync + 'static> {
        match self.command {
            Command::Match(args) => args.run(MatchArgs::run),
            Command::Tournament(args) => args.run(TournamentArgs::run),
            Command::Regress(args) => args.run(RegressArgs::run),
            Command::History(args) => args.run(HistoryArgs::run),
            Command::Bisect(args) => args.run(BisectArgs::run),
            Command::Tune(args) => args.run(TuneArgs::run),
            Command::Work(args) => args.run(),
            Command::Suite(args) => args.run(),
            Command::Ratings(args) => args.run(),
            Command::Report(args) => args.run(),
            Command::Replay(args) => args.run(),
            Command::Stats(args) => args.run(),
            Command::Openings(args) => args.run(),
            Command::Check(args) => args.run(),
            Command::Audit(args) => args.run(),
            Command::Play(args) => args.run(),
            Command::Completions { shell } => print_completions(shell),
        }
    }
}

fn print_completions(shell: Shell) -> Result<ExitCode, Error> {
    let mut command = Cli::command().bin_name("plyline-referee");
    command.build();
    Output::stdout().write(|out| shell.try_generate(&command, out))?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_subcommand_has_an_example_that_parses() {
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().unwrap().to_string().replace("\\\n", "");
            let examples: Vec<&str> =
                help.lines().skip_while(|line| !line.starts_with("Example")).skip(1).collect();
            assert!(!examples.is_empty(), "{command}");
            for example in examples {
                let call = &example[example.find("plyline-referee").unwrap()..];
                let words = shlex::split(call.split(['>', ')']).next().unwrap()).unwrap();
                assert_eq!(words[1], command.get_name());
                Cli::try_parse_from(words).unwrap();
            }
        }
    }
}
