//! The two programs, as the wheel's scripts run them.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use std::{panic, process};

use pyo3::prelude::*;

use crate::platform::program::SCRIPT;

/// Runs `plyline` on a whole command line, and returns its exit code.
#[pyfunction]
pub fn run_engine(py: Python, arguments: Vec<OsString>) -> u8 {
    begin(&arguments, "warn");
    end(py.detach(|| Ok(crate::engine::Cli::from_arguments(arguments).run()?)))
}

/// Runs `plyline-referee` on a whole command line, and returns its exit code.
#[pyfunction]
pub fn run_referee(py: Python, arguments: Vec<OsString>) -> u8 {
    begin(&arguments, "error");
    end(py.detach(|| Ok(crate::referee_cli::Cli::from_arguments(arguments).run()?)))
}

/// Sets up logging and makes a panic on any thread abort the process, as in the standalone
/// programs.
fn begin(arguments: &[OsString], log_level: &str) {
    SCRIPT.get_or_init(|| arguments.first().cloned().unwrap_or_default().into());
    let _ = env_logger::try_init_from_env(env_logger::Env::default().default_filter_or(log_level));
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |cause| {
        report(cause);
        process::abort();
    }));
}

fn end(result: anyhow::Result<ExitCode>) -> u8 {
    // If a stream is closed, the exit code still reports the result.
    let _ = io::stdout().flush();
    let code = result.map_err(|error| writeln!(io::stderr(), "error: {error:#}")).ok();
    // `ExitCode` has no accessor for its number, so find the number by comparison.
    (0..=u8::MAX).find(|&number| code == Some(number.into())).unwrap_or(2)
}
