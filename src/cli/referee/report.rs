//! The `report` subcommand.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use super::flags::{GateArgs, OutputArgs};
use crate::formats::journal::read_settings;
use crate::output::Claims;
use crate::referee::error::Error;
use crate::referee::event::merge;

#[derive(Args, Debug)]
pub struct ReportArgs {
    /// One journal, or one for each shard. Their gates apply unless others are given
    #[arg(value_name = "JOURNAL")]
    journals: Vec<PathBuf>,
    /// Merge shards though an engine's checksums differ: it is one program, compiled more than once
    #[arg(long)]
    same_builds: bool,
    #[command(flatten)]
    gates: GateArgs,
    #[command(flatten)]
    outputs: OutputArgs,
}

impl ReportArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        self.outputs.clone().guard(|| self.report())
    }

    fn report(mut self) -> Result<ExitCode, Error> {
        // `--sprt` consumes every word after it, including journal paths.
        let is_journal = |word: &mut String| Path::new(word).exists();
        self.journals.extend(self.gates.sprt.words.extract_if(.., is_journal).map(PathBuf::from));
        // Only regular files are read here, since a pipe can be read only once. Errors are reported
        // later.
        let settings = self
            .journals
            .iter()
            .filter(|path| path.is_file())
            .filter_map(|path| read_settings(path).ok()?);
        let openings =
            settings.filter_map(|settings| Some(PathBuf::from(settings.opening_file?.path)));
        let outputs = self
            .outputs
            .claim(&mut Claims::reading(self.journals.iter().cloned().chain(openings)))?;
        merge::report(
            &self.journals,
            |recorded| self.gates.over(recorded),
            self.same_builds,
            &outputs,
        )
    }
}
