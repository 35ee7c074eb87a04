//! The entry point of the referee program.

use std::io::Write;
use std::process::ExitCode;

use plyline::referee_cli::Cli;

fn main() -> ExitCode {
    env_logger::init();
    Cli::from_arguments(std::env::args_os().collect()).run().unwrap_or_else(|error| {
        // If standard error is closed, the exit code still reports the failure.
        let _ = writeln!(std::io::stderr(), "error: {:#}", anyhow::Error::new(error));
        ExitCode::from(2)
    })
}
