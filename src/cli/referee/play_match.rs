//! The `match` subcommand.

use std::process::ExitCode;

use clap::Args;

use super::flags::{EventArgs, GateArgs};
use crate::formats::journal::settings::{Event, Gates};
use crate::referee::error::Error;

#[derive(Args, Debug)]
pub struct MatchArgs {
    #[command(flatten)]
    event: EventArgs,
    #[command(flatten)]
    gates: GateArgs,
}

impl MatchArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        self.event.run(Event::Match, self.gates.over(Gates::default())?)
    }
}
