//! The engine.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use plyline::engine::Cli;

fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).init();
    Cli::parse().run().unwrap_or_else(|error| {
        // With standard error closed too, the exit code is all that can be said.
        let _ = writeln!(io::stderr(), "error: {error}");
        ExitCode::from(2)
    })
}
