//! The `replay` subcommand.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use crate::output::Output;
use crate::referee::error::Error;
use crate::referee::plan;
use crate::referee::replay::RecordedGame;

#[derive(Args, Debug)]
pub struct ReplayArgs {
    /// The journal that holds the game, or the folder of a plan
    journal: PathBuf,
    /// The game's index, as the journal and the reports of faults give it
    #[arg(long, value_name = "N")]
    index: u64,
    /// The engine whose input is printed
    #[arg(long, value_name = "ENGINE")]
    name: String,
}

impl ReplayArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let game = match self.journal.is_dir() {
            true => plan::find_game(&self.journal, self.index)?,
            false => RecordedGame::find(&self.journal, self.index, None)?,
        };
        let lines = game.lines_sent_to(&self.name)?;
        Output::stdout().write(|out| lines.iter().try_for_each(|line| writeln!(out, "{line}")))?;
        Ok(ExitCode::SUCCESS)
    }
}
