//! The reports that cover all the matches of `regress`, and are written after the last of them.

use super::regression::Regression;
use super::summary::Summary;
use super::{Outputs, first_of};
use crate::formats::journal::preflight::Commits;
use crate::referee::console::Console;
use crate::referee::error::Error;

#[derive(Clone)]
pub struct Overall {
    pub outputs: Outputs,
    /// The base and the new revision, as the user wrote them.
    pub names: [String; 2],
    /// `None` until the revisions have been found.
    pub commits: Option<Commits>,
    /// How many matches there are to be.
    pub planned: usize,
    pub summaries: Vec<Summary>,
}

impl Overall {
    /// Takes the reports that can hold several matches out of `outputs`. Fails if others remain and
    /// there are several.
    pub fn take_from(
        outputs: &mut Outputs,
        names: [String; 2],
        planned: usize,
    ) -> Result<Self, Error> {
        let taken = outputs.0.extract_if(.., |(kind, _)| kind.write_regression.is_some());
        let taken = Outputs(taken.collect());
        if let (Some((kind, _)), 2..) = (outputs.0.first(), planned) {
            return Err(Self::needs_one_match(kind.flag));
        }
        Ok(Self { outputs: taken, names, commits: None, planned, summaries: Vec::new() })
    }

    pub fn needs_one_match(flag: &str) -> Error {
        Error::Input(format!("--{flag} holds one game's match; for several, use --out DIR"))
    }

    /// Rewrites the reports that are watched during a run. `current` is the match in play.
    pub fn preview(&self, current: Option<Summary>) {
        let games = self.summaries.iter().cloned().chain(current).collect();
        let (names, commits) = (self.names.clone(), self.commits.clone());
        let regression = Regression::new(names, commits, games, self.planned, None);
        for (kind, output) in self.outputs.0.iter().filter(|(kind, it)| kind.is_previewed_in(it)) {
            // If the error persists, it is reported when the final report is written.
            let _ = kind.write_regression.map(|write| output.write(|out| write(out, &regression)));
        }
    }

    /// Prints the results, writes every file that can be written, and returns the exit code.
    pub fn publish(self, console: Console, error: Option<Error>) -> (u8, Result<(), Error>) {
        let Self { outputs, names, commits, planned, summaries } = self;
        let regression = Regression::new(names, commits, summaries, planned, error.as_ref());
        if !regression.games.is_empty() {
            console.say(&regression);
        }
        let failures = outputs.0.iter().filter_map(|(kind, output)| {
            let write = kind.write_regression?;
            output.write(|out| write(out, &regression)).err()
        });
        (regression.exit_code(), first_of(error.into_iter().chain(failures.map(Error::from))))
    }
}
