//! The `openings` subcommand.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;

use super::flags::{GameArgs, fresh_seed};
use crate::formats::journal::settings::MAX_GAMES;
use crate::output::Claims;
use crate::referee::console::{Console, warn};
use crate::referee::error::Error;
use crate::referee::openings::OpeningChoice;
use crate::text::number;

#[derive(Args, Debug)]
pub struct OpeningsArgs {
    #[command(flatten)]
    game: GameArgs,
    /// Most openings to write
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = |text: &str| number(text, 1..=MAX_GAMES as usize))]
    count: usize,
    /// Which openings [default: those that `match` plays with the same seed]
    #[arg(long, value_name = "FILE|random:PLIES")]
    openings: Option<OpeningChoice>,
    /// Fixes random openings [default: random, and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write move lists, which any notation of positions can follow, and not fens
    #[arg(long)]
    moves: bool,
    /// Where to write them
    #[arg(long, value_name = "FILE|-", default_value = "-")]
    out: PathBuf,
}

impl OpeningsArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let choice = self.openings.unwrap_or_default();
        let out = Claims::reading(choice.file()).output(&self.out)?;
        let seed = self.seed.map_or_else(fresh_seed, Ok)?;
        let openings = choice.open(&self.game.start, seed, &Arc::default())?.sequence;
        if self.seed.is_none()
            && matches!(choice, OpeningChoice::Default | OpeningChoice::Random(_))
        {
            Console::Stderr.say(format_args!("seed {seed}"));
        }
        let mut written = 0;
        out.write(|out| {
            openings.take(self.count).try_for_each(|opening| {
                written += 1;
                writeln!(
                    out,
                    "{}",
                    if self.moves { opening.to_string() } else { opening.board().fen() }
                )
            })
        })?;
        if written < self.count {
            warn(format_args!("the openings ran out after {written}"));
        }
        Ok(ExitCode::SUCCESS)
    }
}
