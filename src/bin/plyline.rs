//! The entry point of the engine program.

use std::io::{self, Write};
use std::process::ExitCode;

use plyline::engine::Cli;

fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).init();
    Cli::from_arguments(std::env::args_os().collect()).run().unwrap_or_else(|error| {
        // If standard error is closed, the exit code still reports the failure.
        let _ = writeln!(io::stderr(), "error: {error}");
        ExitCode::from(2)
    })
}
