//! Builds both revisions, plays each game's match, and reports on them together.

use std::path::Path;
use std::process::ExitCode;

use super::git::{Repository, Revision};
use super::matches::Matches;
use super::recipe::Recipe;
use super::trial::Trial;
use crate::formats::journal::Secrets;
use crate::formats::journal::preflight::Commits;
use crate::output::Claims;
use crate::referee::console::warn;
use crate::referee::error::Error;
use crate::referee::event::runner::Run;
use crate::referee::halt::Halt;
use crate::referee::report::{Outputs, Overall};
use crate::text::printable;

pub struct Comparison<'a> {
    pub base: &'a str,
    /// `None` stands for `HEAD`.
    pub new: Option<&'a str>,
    pub recipe: Recipe,
    pub out: Option<&'a Path>,
}

impl Comparison<'_> {
    /// `start_clock` is called once the builds are made, and returns the halt flag that ends play.
    pub fn run(
        self,
        trials: Vec<Trial>,
        mut run: Run,
        mut claims: Claims,
        start_clock: impl FnOnce() -> Halt,
    ) -> Result<ExitCode, Error> {
        let mut overall = Overall::take_from(&mut run.outputs, self.names(), trials.len())?;
        if run.journal.is_some() && trials.len() > 1 {
            return Err(Overall::needs_one_match("journal"));
        }
        let errors = self.clear_error_reports(&mut claims)?;
        overall.outputs.mark_unfinished();
        run.outputs.mark_unfinished();
        let (per_match, mut halt) = (run.outputs.clone(), Halt::default());
        let played = self.find_revisions(&trials).and_then(|(repository, [new, base])| {
            overall.commits = Some(Commits { new: new.commit.clone(), base: base.commit.clone() });
            let contestants =
                self.recipe.build(repository, [new, base], None, run.console, &halt)?;
            halt = start_clock();
            let matches = Matches { recipe: &self.recipe, out: self.out, has_probes: true };
            matches.play(trials, contestants, (&run, &mut claims), &halt, &mut overall)
        });
        let secrets = Secrets::of([&self.recipe.engine]);
        let error = played.err().map(|error| error.hiding(&secrets));
        if let (Some(error), true) = (&error, overall.summaries.is_empty()) {
            per_match.write_failure(error);
        }
        error.iter().for_each(|error| errors.write_failure(error));
        let (code, published) = overall.publish(run.console, error);
        match published {
            Err(error) if halt.is_interrupted() => warn(error.with_causes()),
            Err(error) => return Err(Error::Reported(Box::new(error))),
            Ok(()) => {}
        }
        Ok(halt.exit_code(code))
    }

    /// The base and the new revision, as the user wrote them.
    pub fn names(&self) -> [String; 2] {
        [self.base, self.new.unwrap_or("HEAD")].map(printable)
    }

    /// Removes the last run's error reports from `--out`, and returns their outputs. Errors get
    /// separate files because the folder's other reports may be from earlier runs.
    fn clear_error_reports(&self, claims: &mut Claims) -> Result<Outputs, Error> {
        let Some(out) = self.out else { return Ok(Outputs(Vec::new())) };
        let reports = Outputs::of_error(out, claims)?;
        for (_, report) in &reports.0 {
            let _ = std::fs::remove_file(report.path());
        }
        Ok(reports)
    }

    /// Finds the new revision and the base, and makes every check that needs no build.
    pub fn find_revisions(&self, trials: &[Trial]) -> Result<(Repository, [Revision; 2]), Error> {
        self.recipe.check(trials)?;
        let repository = Repository::here()?;
        let base = repository.revision(self.base)?;
        let new = repository.revision(self.new.unwrap_or("HEAD"))?;
        let has_changes = new.name == "HEAD" && repository.has_changes();
        if self.new.is_none() && new.tree == base.tree && has_changes {
            return Err(Error::public(format!(
                "HEAD has the same files as {}, and only commits are built; commit the changes in \
                 the working tree first",
                base.name
            )));
        }
        // Playing a commit against itself is a valid test of the gate, but must be asked for
        // explicitly.
        if self.new.is_none() && new.commit == base.commit && base.name != "HEAD" {
            return Err(Error::public(format!(
                "HEAD is the same commit as {0}, so there is no change to test; name an earlier \
                 base, such as HEAD~1, or play the commit against itself with `regress {0} HEAD`",
                base.name
            )));
        }
        if has_changes {
            warn("only commits are built, so the changes in the working tree are left out");
        }
        Ok((repository, [new, base]))
    }
}
