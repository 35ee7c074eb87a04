//! The `tournament` subcommand.

use std::process::ExitCode;

use clap::Args;

use super::flags::{EventArgs, FaultArgs, Lineup};
use crate::formats::journal::settings::Event;
use crate::referee::error::Error;

#[derive(Args, Debug)]
pub struct TournamentArgs {
    /// Play the first engine against each of the others, not all against all
    #[arg(long)]
    gauntlet: bool,
    /// Leave out the engines that do not start
    #[arg(long)]
    skip_broken: bool,
    #[command(flatten)]
    lineup: Lineup,
    #[command(flatten)]
    faults: FaultArgs,
    #[command(flatten)]
    event: EventArgs,
}

impl TournamentArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let event = if self.gauntlet { Event::Gauntlet } else { Event::RoundRobin };
        let recorded = self.event.recorded(event)?;
        let is_new = recorded.is_none();
        let mut settings = recorded.map_or_else(|| self.event.fresh(event), Ok)?;
        self.lineup.apply(&mut settings, 0)?;
        settings.gates.max_faults = self.faults.max_faults.unwrap_or(settings.gates.max_faults);
        self.event.play(settings, is_new, None, |run, _, _| {
            run.skip_broken = self.skip_broken;
            Ok(())
        })
    }
}
