//! The `check` subcommand.

use std::process::ExitCode;
use std::time::Duration;

use clap::Args;

use super::flags::{EngineArgs, GameArgs};
use crate::referee::check;
use crate::referee::error::Error;
use crate::text::{MAX_MILLIS, duration, number};

#[derive(Args, Debug)]
pub struct CheckArgs {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    engines: EngineArgs,
    /// Extra milliseconds that an engine may take past its time limit
    #[arg(long, value_name = "MS", default_value_t = 250, value_parser = |text: &str| number(text, 0..=MAX_MILLIS))]
    margin: u64,
    /// Longest wait for any answer that has no time limit of its own
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = duration)]
    stall: Duration,
    /// Test only the rules that a match depends on
    #[arg(long)]
    required: bool,
}

impl CheckArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let (engine, margin) = (self.engines.single("check")?, Duration::from_millis(self.margin));
        check::run(&engine, &self.game.start, margin, self.stall, self.required)
    }
}
