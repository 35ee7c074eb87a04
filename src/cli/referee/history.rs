//! The `history` subcommand.

use std::process::ExitCode;

use clap::Args;

use super::flags::RevisionArgs;
use crate::referee::error::Error;
use crate::referee::regress::history;
use crate::text::number;

#[derive(Args, Debug)]
pub struct HistoryArgs {
    /// The commits to rate, or a range of them along first parents, FROM included
    #[arg(value_name = "REVISION|FROM..TO", required = true)]
    revisions: Vec<String>,
    /// Rate only every Nth commit of a range, and its last
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = |text: &str| number(text, 1..=1_000_000usize))]
    every: usize,
    #[command(flatten)]
    flags: RevisionArgs,
}

impl HistoryArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let Self { revisions, every, flags } = &self;
        let series = flags.series("history", flags.recipe()?, &[flags.rating_trial()?])?;
        history(series, revisions, *every, flags.out.as_deref(), || flags.rating_trial())
    }
}
