//! The `match` subcommand.

use std::process::ExitCode;

use clap::Args;

use super::flags::{EventArgs, GateArgs, Lineup};
use crate::formats::journal::settings::Event;
use crate::referee::error::Error;

#[derive(Args, Debug)]
pub struct MatchArgs {
    #[command(flatten)]
    lineup: Lineup,
    #[command(flatten)]
    event: EventArgs,
    #[command(flatten)]
    gates: GateArgs,
}

impl MatchArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let recorded = self.event.recorded(Event::Match)?;
        let is_new = recorded.is_none();
        if let (true, true, Some(path)) = (is_new, self.event.resume, &self.event.journal)
            && self.lineup.is_empty()
            && self.event.games.is_none()
        {
            let path = path.display();
            return Err(Error::Input(format!(
                "there is no journal {path} to resume, and no match is described"
            )));
        }
        let mut settings = recorded.map_or_else(|| self.event.fresh(Event::Match), Ok)?;
        self.lineup.apply(&mut settings, 2)?;
        settings.gates = self.gates.over(settings.gates)?;
        settings.paired_seeds |= settings.gates.pass_identical;
        self.event.play(settings, is_new, None, |_, _, _| Ok(()))
    }
}
