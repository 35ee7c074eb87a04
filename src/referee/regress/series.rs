//! Compares many commits, one after another, and goes on past those that do not build.

use std::path::Path;

use super::git::{Repository, Revision};
use super::matches::Matches;
use super::recipe::Recipe;
use super::trial::Trial;
use crate::formats::journal::Secrets;
use crate::output::Claims;
use crate::referee::console::Console;
use crate::referee::error::Error;
use crate::referee::event::runner::Run;
use crate::referee::halt::Halt;
use crate::referee::process::system::Supervisor;
use crate::referee::report::{Outputs, Overall, Summary};

pub struct Series {
    pub(super) recipe: Recipe,
    pub(super) repository: Repository,
    /// The reports on the whole series. A single match writes none of them.
    pub(super) outputs: Outputs,
    pub(super) halt: Halt,
    run: Run,
    claims: Claims,
}

/// The inner error says why a commit cannot be built or run. The outer one ends the series.
pub(super) type Tried<T> = Result<Result<T, Error>, Error>;

impl Series {
    /// `trials` are like those that the series will play, and are checked here.
    pub fn new(
        recipe: Recipe,
        trials: &[Trial],
        (mut run, claims): (Run, Claims),
        halt: Halt,
    ) -> Result<Self, Error> {
        recipe.check(trials)?;
        let outputs = std::mem::replace(&mut run.outputs, Outputs(Vec::new()));
        outputs.mark_unfinished();
        Ok(Self { recipe, repository: Repository::here()?, outputs, halt, run, claims })
    }

    pub(super) fn console(&self) -> Console {
        self.run.console
    }

    /// Builds and starts one commit on its own. Once the base has passed this check, a failure in a
    /// comparison can be blamed on the other commit.
    pub(super) fn try_out(&mut self, revision: &Revision, mut trial: Trial) -> Tried<()> {
        let Self { recipe, repository, halt, run, .. } = self;
        let revisions = [revision.clone(), revision.clone()];
        let built = recipe.build(repository.clone(), revisions, None, run.console, halt);
        let tried = built.and_then(|mut contestants| {
            let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
            let matches = Matches { recipe, out: None, has_probes: false };
            matches.probe(&mut trial, &mut contestants, (run, halt), |_, _| Ok(false))
        });
        self.assign_blame(tried)
    }

    /// Plays the `trials` between a new commit and a base. Their journals are kept in `out`.
    pub(super) fn compare(
        &mut self,
        [new, base]: [&Revision; 2],
        trials: Vec<Trial>,
        out: Option<&Path>,
        has_probes: bool,
    ) -> Tried<Vec<Summary>> {
        let Self { recipe, repository, halt, run, claims, .. } = self;
        run.console
            .say(format_args!("\n{} ({}) against {}", new.name, new.commit.subject, base.name));
        let names = [base.name.clone(), new.name.clone()];
        let mut overall = Overall::take_from(&mut run.outputs, names, trials.len())?;
        let revisions = [new.clone(), base.clone()];
        let built = recipe.build(repository.clone(), revisions, None, run.console, halt);
        let played = built.and_then(|contestants| {
            if let Some(out) = out {
                std::fs::create_dir_all(out).map_err(Error::file("make the folder", out))?;
            }
            let matches = Matches { recipe, out, has_probes };
            matches.play(trials, contestants, (run, claims), halt, &mut overall)
        });
        self.assign_blame(played.map(|()| overall.summaries))
    }

    fn assign_blame<T>(&self, result: Result<T, Error>) -> Tried<T> {
        match result.map_err(|error| error.hiding(&Secrets::of([&self.recipe.engine]))) {
            Err(error @ (Error::Explained { .. } | Error::Input(_) | Error::Start { .. })) => {
                self.console().say(format_args!("Skipped: {}", error.with_causes()));
                Ok(Err(error))
            }
            other => other.map(Ok),
        }
    }
}

/// The name of the folder for the matches between these commits.
pub(super) fn folder_name([new, base]: [&Revision; 2]) -> String {
    format!("{}-against-{}", new.commit.short_id(), base.commit.short_id())
}
