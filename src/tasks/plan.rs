//! The folder of a planned job.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::error::PlanError;
use super::files::{self, DRAFT_PREFIX};
use super::round::Round;
use super::task::Task;
use crate::text::printable;

/// The version of the folder's layout, and of what the programs store in it.
const VERSION: u64 = 1;
const LABEL_FILE: &str = "plan.json";
const JOB_FILE: &str = "job.json";
const ROUND_PREFIX: &str = "round-";
const DECIDED_FILE: &str = "decided";

/// What marks a folder as a plan.
#[derive(Serialize, Deserialize)]
struct Label {
    plyline_plan: u64,
    program: String,
}

#[derive(Debug)]
pub struct Plan {
    folder: PathBuf,
}

impl Plan {
    /// Opens a plan of `program`, or starts one if `path` is an empty folder or does not exist.
    pub fn create(path: &Path, program: &str) -> Result<Self, PlanError> {
        fs::create_dir_all(path).map_err(PlanError::file("make the folder", path))?;
        let is_incidental = |name: &String| name.starts_with(DRAFT_PREFIX) || name == "lost+found";
        if files::names_in(path)?.iter().all(is_incidental) {
            let label = Label { plyline_plan: VERSION, program: program.to_owned() };
            files::write_once(&path.join(LABEL_FILE), &label)?;
        }
        Self::open(path, program).map_err(|error| match error {
            PlanError::NoPlan(path) => PlanError::NotOurs(path),
            other => other,
        })
    }

    /// Opens a plan of `program`, which is `plyline` or `plyline-referee`.
    pub fn open(path: &Path, program: &str) -> Result<Self, PlanError> {
        let path = path.to_owned();
        match files::read(&path.join(LABEL_FILE)) {
            Ok(None) | Err(PlanError::Damaged { .. }) => Err(PlanError::NoPlan(path)),
            Err(error) => Err(error),
            Ok(Some(Label { plyline_plan: found, .. })) if found != VERSION => {
                Err(PlanError::OtherVersion { path, found, known: VERSION })
            }
            Ok(Some(Label { program: owner, .. })) if owner != program => {
                Err(PlanError::OtherProgram { path, owner: printable(&owner) })
            }
            Ok(Some(_)) => {
                Ok(Self { folder: path.canonicalize().map_err(PlanError::file("find", &path))? })
            }
        }
    }

    /// The folder's absolute path.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// The job's settings. `None` until [`Self::settle_job`] has stored them.
    pub fn job<Job: DeserializeOwned>(&self) -> Result<Option<Job>, PlanError> {
        files::read(&self.folder.join(JOB_FILE))
    }

    pub fn required_job<Job: DeserializeOwned>(&self) -> Result<Job, PlanError> {
        self.job()?.ok_or_else(|| PlanError::NoPlan(self.folder.clone()))
    }

    /// Stores `wanted` unless the plan has a job already, and returns the job that it then has.
    ///
    /// `difference` is given the stored job and `wanted`. If it describes a difference, in words
    /// such as `seed is 1, not 2`, the job is refused.
    pub fn settle_job<Job: Serialize + DeserializeOwned>(
        &self,
        wanted: &Job,
        difference: impl FnOnce(&Job, &Job) -> Option<String>,
    ) -> Result<Job, PlanError> {
        let path = self.folder.join(JOB_FILE);
        if !path.exists() {
            files::write_once(&path, wanted)?;
        }
        let stored = self.required_job()?;
        match difference(&stored, wanted) {
            Some(difference) => {
                Err(PlanError::OtherSettings { path: self.folder.clone(), difference })
            }
            None => Ok(stored),
        }
    }

    /// All the rounds so far, the current one last.
    pub fn rounds(&self) -> Result<Vec<Round>, PlanError> {
        (1..=self.round_count()?).map(|number| self.round(number)).collect()
    }

    fn round(&self, number: usize) -> Result<Round, PlanError> {
        Round::open(self.round_folder(number), number)
    }

    fn round_folder(&self, number: usize) -> PathBuf {
        self.folder.join(format!("{ROUND_PREFIX}{number}"))
    }

    fn round_count(&self) -> Result<usize, PlanError> {
        let names = files::names_in(&self.folder)?;
        let numbers = names.iter().filter_map(|it| it.strip_prefix(ROUND_PREFIX)?.parse().ok());
        Ok(numbers.max().unwrap_or(0))
    }

    /// Adds round `number`, which follows the rounds that the caller has read. If another process
    /// has added that round in the meantime, it is kept and returned instead.
    ///
    /// The `outline` is for whoever needs to know about all the tasks, and each of `inputs` is read
    /// only by its own task.
    pub fn add_round(
        &self,
        number: usize,
        outline: &impl Serialize,
        inputs: impl IntoIterator<Item = impl Serialize>,
    ) -> Result<Round, PlanError> {
        let folder = self.round_folder(number);
        let write = || {
            let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(&self.folder)?;
            Round::write(draft.path(), outline, inputs)?;
            // A rename never replaces a folder that holds files.
            let renamed = fs::rename(draft.path(), &folder);
            if folder.is_dir() { Ok(()) } else { renamed }
        };
        write().map_err(PlanError::file("write", &folder))?;
        self.round(number)
    }

    /// Task `number` of the current round. `None` if the task is done, if the job is decided, or if
    /// only an earlier round has a task with that number.
    pub fn task_to_do(&self, number: usize) -> Result<Option<Task>, PlanError> {
        let current = match self.round_count()? {
            0 if self.is_decided() => return Ok(None),
            0 => return Err(PlanError::NoPlan(self.folder.clone())),
            count => self.round(count)?,
        };
        if (1..=current.task_count()).contains(&number) {
            let task = current.task(number);
            return Ok((!task.is_done() && !self.is_decided()).then_some(task));
        }
        let count = self.rounds()?.iter().map(Round::task_count).max().unwrap_or(0);
        if (1..=count).contains(&number) {
            return Ok(None);
        }
        Err(PlanError::NoSuchTask { path: self.folder.clone(), number, count })
    }

    /// The unfinished tasks that have this `number`, in any round, the earliest first. An earlier
    /// round has one if that task was not needed, or if its result has been removed.
    pub fn unfinished_tasks(&self, number: usize) -> Result<Vec<Task>, PlanError> {
        let rounds = self.rounds()?;
        let long_enough = rounds.iter().filter(|round| (1..=round.task_count()).contains(&number));
        Ok(long_enough.map(|round| round.task(number)).filter(|task| !task.is_done()).collect())
    }

    pub fn is_decided(&self) -> bool {
        self.folder.join(DECIDED_FILE).exists()
    }

    /// Tells the tasks, and any script that runs them, that no more results are needed.
    pub fn mark_decided(&self) -> Result<(), PlanError> {
        self.mark(DECIDED_FILE)
    }

    /// Like [`Self::is_decided`], for one of the independent parts of a job.
    pub fn is_part_decided(&self, part: usize) -> bool {
        self.folder.join(format!("{DECIDED_FILE}-{part}")).exists()
    }

    pub fn mark_part_decided(&self, part: usize) -> Result<(), PlanError> {
        self.mark(&format!("{DECIDED_FILE}-{part}"))
    }

    /// Removes the marks of a job that needs more work after all, because a result was removed.
    pub fn unmark(&self) -> Result<(), PlanError> {
        let names = files::names_in(&self.folder)?;
        for name in names.iter().filter(|name| name.starts_with(DECIDED_FILE)) {
            let path = self.folder.join(name);
            fs::remove_file(&path).map_err(PlanError::file("remove", &path))?;
        }
        Ok(())
    }

    fn mark(&self, name: &str) -> Result<(), PlanError> {
        let path = self.folder.join(name);
        if path.exists() {
            return Ok(());
        }
        File::create(&path).map(drop).map_err(PlanError::file("write", &path))
    }
}
