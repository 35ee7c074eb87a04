//! One task: its input, the attempts at it, and its result.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use tempfile::TempPath;

use super::error::PlanError;
use super::files;
use super::round::INPUTS_FILE;

#[derive(Clone, Debug)]
pub struct Task {
    /// Counted from 1 in each round.
    pub number: usize,
    round_folder: PathBuf,
    input_offset: u64,
}

impl Task {
    pub(super) fn new(round_folder: PathBuf, number: usize, offset: u64) -> Self {
        Self { number, round_folder, input_offset: offset }
    }

    pub fn input<Input: DeserializeOwned>(&self) -> Result<Input, PlanError> {
        let (path, mut line) = (self.round_folder.join(INPUTS_FILE), Vec::new());
        let read = File::open(&path).and_then(|mut file| {
            file.seek(SeekFrom::Start(self.input_offset))?;
            BufReader::new(file).read_until(b'\n', &mut line)
        });
        read.map_err(PlanError::file("read", &path))?;
        serde_json::from_slice(&line).map_err(|cause| PlanError::damaged(&path, cause))
    }

    /// The file of the result. It is complete once it exists, and never changes.
    pub fn result(&self) -> PathBuf {
        self.round_folder.join(format!("task-{}.jsonl", self.number))
    }

    pub fn is_done(&self) -> bool {
        self.result().is_file()
    }

    fn attempts_folder(&self) -> PathBuf {
        self.round_folder.join(format!("attempts-{}", self.number))
    }

    /// The files of the runs that were killed or are still going, the oldest first. Any of them may
    /// end in the middle of a line, or be removed because the task has been finished.
    pub fn attempts(&self) -> Result<Vec<PathBuf>, PlanError> {
        let folder = self.attempts_folder();
        let mut names = files::names_in(&folder)?;
        names.retain(|name| !name.starts_with('.'));
        names.sort_unstable();
        Ok(names.into_iter().map(|name| folder.join(name)).collect())
    }

    /// Makes an empty file that only this run writes. If the run is killed, the file stays, so that
    /// the next run can use the work in it.
    pub fn begin_attempt(&self) -> Result<PathBuf, PlanError> {
        let (folder, earlier) = (self.attempts_folder(), self.attempts()?.len());
        let create = || {
            fs::create_dir_all(&folder)?;
            let file = files::create_unique(&folder, &format!("{:06}-", earlier + 1))?;
            Ok(file.keep()?.1)
        };
        create().map_err(PlanError::file("write in", &folder))
    }

    /// Makes the file of an `attempt` the task's result, unless another run has finished first.
    /// Then removes all the attempts, so a run that fails to write its own should ask
    /// [`Self::is_done`] before it reports an error.
    pub fn publish(&self, attempt: &Path) -> Result<(), PlanError> {
        let result = self.result();
        let moved = TempPath::try_from_path(attempt).and_then(|mut attempt| {
            // If the move fails, as on a full disk, the attempt is still worth keeping.
            attempt.disable_cleanup(true);
            files::move_into_place(attempt, &result)
        });
        moved.map_err(PlanError::file("write", &result))?;
        // An attempt that cannot be removed does no harm.
        let _ = fs::remove_dir_all(self.attempts_folder());
        Ok(())
    }
}
