//! What a plan stores about its job: the settings and the builds of each event.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::formats::journal::settings::{Block, Settings};
use crate::referee::error::Error;
use crate::referee::event::identity::{Identity, SAME_BUILDS_ADVICE};
use crate::referee::regress::Recipe;
use crate::tasks::{Plan, PlanError};

#[derive(Serialize, Deserialize)]
pub struct Job {
    /// The format of the journals. It also marks the file as one that no report may replace.
    pub format: u64,
    /// One event, or a match for each game of `regress`.
    pub parts: Vec<Part>,
    pub comparison: Option<PlannedComparison>,
    /// This field and the next two keep the `--concurrency`, `--pin` and `--same-builds` of the
    /// first `--plan`. Later commands on the job use them as defaults.
    pub concurrency: usize,
    pub pin: bool,
    pub same_builds: bool,
    /// The plan's path on the machine that made it.
    pub planned_in: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub struct Part {
    pub settings: Settings,
    /// The checksum of each program's code when the plan was made.
    pub builds: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct PlannedComparison {
    /// The base and the new revision, as the user wrote them.
    pub names: [String; 2],
    pub recipe: Recipe,
}

impl Job {
    /// Reads the job, and finds its engines from wherever this process runs.
    pub fn load(plan: &Plan) -> Result<Self, Error> {
        let mut job: Self = plan.required_job()?;
        let damaged = |cause: String| PlanError::damaged(plan.path(), cause);
        if job.parts.is_empty() || job.concurrency == 0 {
            return Err(damaged("its job is empty".to_owned()).into());
        }
        for Part { settings, .. } in &mut job.parts {
            settings.validate().map_err(damaged)?;
            settings.preflight.iter_mut().for_each(|preflight| preflight.make_printable());
            let home = settings.folder.as_ref().map(Path::new);
            let home = home.map(|home| relocate(home, &job.planned_in, plan.path()));
            for engine in settings.engines.iter_mut().chain(&mut settings.arbiter) {
                engine.home.clone_from(&home);
            }
        }
        Ok(job)
    }

    /// Describes the first setting that differs, in words such as `seed is 1, not 2`.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let recipes = match (&self.comparison, &other.comparison) {
            (Some(own), Some(other)) => own.recipe.difference(&other.recipe),
            (None, None) => None,
            (Some(_), None) => Some("command is regress".to_owned()),
            (None, Some(_)) => Some("command is not regress".to_owned()),
        };
        let (count, other_count) = (self.parts.len(), other.parts.len());
        let counts = (count != other_count)
            .then(|| format!("number of --game flags is {count}, not {other_count}"));
        let of_part = |(own, other): (&Part, &Part)| {
            let is_audited = |it: &Part| it.settings.preflight.as_ref().is_some_and(|it| it.audit);
            let flags = [
                ("--audit", is_audited(own) != is_audited(other)),
                ("--record-pv", own.settings.record_pv != other.settings.record_pv),
            ];
            let flag = flags.iter().find(|it| it.1).map(|(flag, _)| format!("{flag} is different"));
            own.settings.difference(&other.settings).or(flag)
        };
        recipes.or(counts).or_else(|| self.parts.iter().zip(&other.parts).find_map(of_part))
    }

    /// Tells the tasks of part `number` that they are not needed, and all tasks if it was the last.
    pub fn mark_over(&self, plan: &Plan, number: usize) -> Result<(), PlanError> {
        plan.mark_part_decided(number)?;
        let is_last = (0..self.parts.len()).all(|part| plan.is_part_decided(part));
        if is_last { plan.mark_decided() } else { Ok(()) }
    }
}

impl Part {
    /// The settings in the journal of the task that plays `block`.
    pub fn settings_of(&self, block: Block) -> Settings {
        Settings { block: Some(block), ..self.settings.clone() }
    }

    pub fn identity(&self) -> Identity {
        Identity { code: self.builds.clone(), data: self.settings.data_files.clone() }
    }

    /// Fails if a file of an engine is not where it was when the plan was made.
    pub fn require_files(&self) -> Result<(), Error> {
        let Some(missing) = self.identity().missing(&self.settings) else { return Ok(()) };
        Err(Error::Input(format!(
            "{missing}; every machine must find the engines where they were when the plan was \
             made, and those of `regress` are in the plan's own folder, so it cannot be moved"
        )))
    }

    /// Returns whether `builds` differ from the planned ones. That is an error unless `same_builds`
    /// is set.
    pub fn admit(&self, builds: &Identity, same_builds: bool) -> Result<bool, String> {
        match self.identity().difference(builds, &self.settings) {
            Some(change) if !same_builds => Err(format!(
                "{change} since the plan was made, and games of different builds share no result; \
                 put the old one back, make a new plan or, {SAME_BUILDS_ADVICE}"
            )),
            change => Ok(change.is_some()),
        }
    }
}

/// Finds `folder` on a machine that may have mounted the shared storage somewhere else, so that the
/// plan which was made at `old_plan` is now at `new_plan`.
fn relocate(folder: &Path, old_plan: &Path, new_plan: &Path) -> PathBuf {
    let mut ancestors = old_plan.ancestors().zip(new_plan.ancestors());
    let moved = ancestors.find_map(|(old, new)| Some(new.join(folder.strip_prefix(old).ok()?)));
    match moved {
        Some(moved) if !folder.is_dir() => moved,
        _ => folder.to_owned(),
    }
}
