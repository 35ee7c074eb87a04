//! The `work` subcommand.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::flags::MAX_CONCURRENCY;
use crate::referee::error::Error;
use crate::referee::plan::Worker;
use crate::text::number;

#[derive(Args, Debug)]
pub struct WorkArgs {
    /// The folder that --plan was given
    #[arg(value_name = "DIR")]
    plan: PathBuf,
    /// The task's number in the current round, from 1
    task: usize,
    /// Games at once, up to 256 [default: as given with --plan]
    #[arg(long, visible_alias = "threads", value_name = "N", value_parser = |text: &str| number(text, 1..=MAX_CONCURRENCY))]
    concurrency: Option<usize>,
    /// Pin each running game to CPUs of its own
    #[arg(long)]
    pin: bool,
    /// Play though an engine's checksum is not the plan's: it is the same program, compiled again
    #[arg(long)]
    same_builds: bool,
    /// This machine's name in the results by machine [default: its host name]
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// Keep every line to and from the engines
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl WorkArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let Self { concurrency, pin, same_builds, .. } = self;
        let (machine, log) = (self.machine.as_deref(), self.log.as_deref());
        Worker { concurrency, pin, same_builds, machine, log }.work(&self.plan, self.task)
    }
}
