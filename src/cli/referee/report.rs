//! The `report` subcommand.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use super::flags::{GateArgs, OutputArgs};
use crate::formats::journal::read_settings;
use crate::output::Claims;
use crate::referee::error::Error;
use crate::referee::event::merge;
use crate::referee::plan::Reporter;

#[derive(Args, Debug)]
pub struct ReportArgs {
    /// One journal, one for each shard, or the folder of a plan. Their gates apply unless others are given
    #[arg(value_name = "JOURNAL|DIR")]
    journals: Vec<PathBuf>,
    /// Show a plan's progress until it is decided, and then report on it
    #[arg(long)]
    follow: bool,
    /// Write the JSON, JUnit and HTML of each game of a plan to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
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
        if let [folder] = &self.journals[..]
            && folder.is_dir()
        {
            return self.report_on_plan(folder);
        }
        if self.journals.iter().any(|path| path.is_dir()) {
            return Err(Error::input("a plan is reported on by itself; name only its folder"));
        }
        if self.follow || self.out.is_some() {
            return Err(Error::input(
                "--follow and --out need the folder of one plan, which --plan makes",
            ));
        }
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

    fn report_on_plan(&self, folder: &Path) -> Result<ExitCode, Error> {
        let mut claims = Claims::default();
        let outputs = self.outputs.claim(&mut claims)?;
        let (gates, out) = (|planned| self.gates.over(planned), (self.out.as_deref(), &mut claims));
        Reporter::open(folder, gates, self.same_builds, outputs, out)?.report(self.follow)
    }
}
