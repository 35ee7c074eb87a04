//! The flags that ask for reports: one for each of [`KINDS`].

use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, value_parser};

use crate::output::{Claims, OutputError};
use crate::referee::error::Error;
use crate::referee::report::{KINDS, Kind, Outputs};

#[derive(Clone, Debug, Default)]
pub struct OutputArgs(Vec<(&'static Kind, PathBuf)>);

impl OutputArgs {
    pub fn claim(&self, claims: &mut Claims) -> Result<Outputs, OutputError> {
        let claimed =
            self.0.iter().map(|(kind, path)| Ok((*kind, claims.output(path, kind.contents)?)));
        claimed.collect::<Result<_, _>>().map(Outputs)
    }

    /// The report that `--flag path` asks for. There is none if the flag is not a report's.
    pub fn of_flag(flag: &str, path: Option<&Path>) -> Self {
        let kind = KINDS.iter().find(|kind| kind.flag == flag);
        Self(kind.zip(path.map(Path::to_owned)).into_iter().collect())
    }

    pub fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|(kind, _)| kind.flag == flag)
    }

    /// The reports of a subcommand that writes only JSON.
    pub fn json(path: Option<&Path>) -> Self {
        Self::of_flag("json", path)
    }

    /// Runs `work`. If it fails before writing these reports, its error is written to them, so that
    /// no verdict from an earlier run remains.
    pub fn guard<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        work().inspect_err(|error| {
            if !matches!(error, Error::Reported(_)) {
                self.write_failure(error);
            }
        })
    }

    /// Writes `error` to each of these reports that may be written.
    pub fn write_failure(&self, error: &Error) {
        // A refused output path may be meant for something else, so do not create a file there.
        let may_create = !matches!(error, Error::Output(_));
        let mut claims = Claims::default();
        let wanted = self.0.iter().filter(|(_, path)| may_create || path.is_file());
        let claimed = wanted
            .filter_map(|(kind, path)| Some((*kind, claims.output(path, kind.contents).ok()?)));
        Outputs(claimed.collect()).write_failure(error);
    }
}

impl Args for OutputArgs {
    fn augment_args(command: Command) -> Command {
        command.next_help_heading("Reports").args(KINDS.iter().map(|kind| {
            let flag = Arg::new(kind.flag).long(kind.flag).help(kind.help);
            flag.value_name("FILE|-").value_parser(value_parser!(PathBuf))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for OutputArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let asked = |kind: &'static Kind| Some((kind, matches.get_one(kind.flag).cloned()?));
        Ok(Self(KINDS.iter().filter_map(asked).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}
