//! The `ratings` subcommand.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::flags::OutputArgs;
use crate::output::Claims;
use crate::referee::error::Error;
use crate::referee::event::{pgn_ratings, rating_list};
use crate::referee::report::Anchor;

#[derive(Args, Debug)]
pub struct RatingsArgs {
    /// Journals of matches, tournaments or shards of one game. Engines are known by name and build. Or PGN files of any game
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,
    /// Fix this engine's rating, at 0 unless given [default: the average is 0]
    #[arg(long, value_name = "NAME[=ELO]")]
    anchor: Option<Anchor>,
    /// Leave out this engine and its games
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
    /// Rate the builds of one name, or of one commit, as one engine though their checksums differ
    #[arg(long)]
    same_builds: bool,
    #[command(flatten)]
    outputs: OutputArgs,
}

impl RatingsArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let Self { journals, anchor, without, same_builds, outputs } = self;
        outputs.guard(|| {
            let outputs = outputs.claim(&mut Claims::reading(&journals))?;
            if journals.iter().any(|path| pgn_ratings::is_pgn(path)) {
                pgn_ratings::rate(&journals, anchor, &without, &outputs)?;
            } else {
                rating_list::rate(&journals, anchor, &without, same_builds, &outputs)?;
            }
            Ok(ExitCode::SUCCESS)
        })
    }
}
