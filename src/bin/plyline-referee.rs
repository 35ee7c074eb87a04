//! The referee.

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use plyline::referee_cli::Cli;

fn main() -> ExitCode {
    env_logger::init();
    Cli::parse().run().unwrap_or_else(|error| {
        // Standard error may be closed; the exit code still tells.
        let _ = writeln!(std::io::stderr(), "error: {:#}", anyhow::Error::new(error));
        ExitCode::from(2)
    })
}
