//! The `tournament` subcommand.

use std::process::ExitCode;

use clap::Args;

use super::flags::{EventArgs, FaultArgs};
use crate::formats::journal::settings::{Event, Gates};
use crate::referee::error::Error;

#[derive(Args, Debug)]
pub struct TournamentArgs {
    /// Play the first engine against each of the others, not all against all
    #[arg(long)]
    gauntlet: bool,
    #[command(flatten)]
    faults: FaultArgs,
    #[command(flatten)]
    event: EventArgs,
}

impl TournamentArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let gates = Gates { max_faults: self.faults.max_faults.unwrap_or(0), ..Gates::default() };
        self.event.run(if self.gauntlet { Event::Gauntlet } else { Event::RoundRobin }, gates)
    }
}
