//! `regress --plan`: builds both revisions inside the plan's folder, where every machine sees them,
//! and gathers the same evidence as a plain run before any task is given out.

use std::process::ExitCode;

use super::job::{Job, Part, PlannedComparison};
use super::planner::{Planner, begin_part};
use crate::formats::journal::Secrets;
use crate::formats::journal::preflight::{Commits, Preflight};
use crate::formats::journal::settings::Settings;
use crate::referee::error::Error;
use crate::referee::event::runner::Run;
use crate::referee::halt::Halt;
use crate::referee::process::system::Supervisor;
use crate::referee::regress::{Comparison, Matches, Trial};

const BUILDS_FOLDER: &str = "builds";

impl Planner {
    /// Plans the next round of a comparison, and prints how many tasks there are.
    pub fn plan_comparison(
        &self,
        comparison: &Comparison,
        trials: Vec<Trial>,
        run: Run,
    ) -> Result<ExitCode, Error> {
        let halt = Halt::default();
        match self.plan_trials(comparison, trials, run, &halt) {
            Err(_) if halt.is_interrupted() => Ok(halt.exit_code(0)),
            planned => planned.map_err(|it| it.hiding(&Secrets::of([&comparison.recipe.engine]))),
        }
    }

    fn plan_trials(
        &self,
        comparison: &Comparison,
        mut trials: Vec<Trial>,
        mut run: Run,
        halt: &Halt,
    ) -> Result<ExitCode, Error> {
        let recipe = &comparison.recipe;
        let (repository, [new, base]) = comparison.find_revisions(&trials)?;
        let commits = Commits { new: new.commit.clone(), base: base.commit.clone() };
        let stored: Option<Job> = self.plan.job()?;
        let shelves = self.plan.path().join(BUILDS_FOLDER);
        let build = || recipe.build(repository, [new, base], Some(&shelves), run.console, halt);
        let contestants = stored.is_none().then(build).transpose()?;

        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        let mut parts = Vec::new();
        if let Some(mut contestants) = contestants {
            let matches = Matches { recipe, out: None, has_probes: true };
            for trial in &mut trials {
                matches.probe(trial, &mut contestants, (&mut run, halt), |_, _| Ok(false))?;
                parts.push(begin_part(trial.settings.clone(), &trial.openings, &run, halt)?);
            }
        }
        if let Some(first) = stored.as_ref().and_then(|job| job.parts.first()) {
            parts.extend(trials.iter().map(|trial| as_if_built(trial, &commits, &first.settings)));
        }
        let planned = PlannedComparison { names: comparison.names(), recipe: recipe.clone() };
        let openings: Vec<_> = trials.iter().map(|trial| &trial.openings).collect();
        self.plan_job(parts, Some(planned), &openings, &run, halt)
    }
}

/// The part that `trial` would be with the engines of a `stored` one, for comparing their settings.
fn as_if_built(trial: &Trial, commits: &Commits, stored: &Settings) -> Part {
    let preflight = stored.preflight.clone().map(|stored| Preflight {
        commits: commits.clone(),
        audit: trial.is_audited,
        ..stored
    });
    let engines = stored.engines.clone();
    Part { settings: Settings { engines, preflight, ..trial.settings.clone() }, builds: Vec::new() }
}
