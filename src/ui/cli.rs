//! The command line of `plyline-referee`.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::{Generator, Shell};

use super::play::PlayArgs;
use crate::output::Output;
use crate::referee::cli::Command as RefereeCommand;
use crate::referee::error::Error;

const EXIT_CODES: &str = "\
Each command's --help has an example.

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
    #[command(flatten)]
    Referee(Box<RefereeCommand>),
    /// Play on a board in the terminal, by mouse or keyboard, or watch two engines
    #[command(after_help = "\
Examples:
  plyline-referee play --game connect
  plyline-referee play --game othello --side o --engine ./my-engine movetime=1000
  plyline-referee play --game quarto --people 2 --clock 300+2
  plyline-referee play --game isolation --engine ./new --engine ./old")]
    Play(Box<PlayArgs>),
    /// Print a script that completes this program's commands and flags in a shell
    #[command(after_help = "\
Example:
  source <(plyline-referee completions bash)")]
    Completions {
        /// The shell that is to read it
        shell: Shell,
    },
}

impl Cli {
    /// Does what the command line asks. An error stands for exit code 2.
    pub fn run(self) -> Result<ExitCode, impl std::error::Error + Send + Sync + 'static> {
        match self.command {
            Command::Referee(command) => command.run(),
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
            let examples: Vec<&str> = help.lines().skip(1).collect();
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
