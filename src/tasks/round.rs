//! A round: tasks that do not depend on each other, and so can all run at once.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::error::PlanError;
use super::files;
use super::task::Task;

const INDEX_FILE: &str = "round.json";
pub(super) const INPUTS_FILE: &str = "inputs";

#[derive(Serialize, Deserialize)]
struct Index<Outline> {
    /// Where each task's line begins in the file of inputs, so that a task reads only its own.
    offsets: Vec<u64>,
    outline: Outline,
}

#[derive(Debug)]
pub struct Round {
    /// Counted from 1.
    pub number: usize,
    folder: PathBuf,
    offsets: Vec<u64>,
}

impl Round {
    pub(super) fn write(
        folder: &Path,
        outline: &impl Serialize,
        inputs: impl IntoIterator<Item = impl Serialize>,
    ) -> io::Result<()> {
        let mut file = BufWriter::new(File::create(folder.join(INPUTS_FILE))?);
        let (mut offsets, mut length) = (Vec::new(), 0);
        for input in inputs {
            let line = files::as_line(&input)?;
            file.write_all(&line)?;
            offsets.push(length);
            length += line.len() as u64;
        }
        file.into_inner()?.sync_all()?;
        let mut file = File::create(folder.join(INDEX_FILE))?;
        file.write_all(&files::as_line(&Index { offsets, outline })?)?;
        file.sync_all()
    }

    pub(super) fn open(folder: PathBuf, number: usize) -> Result<Self, PlanError> {
        let Index { offsets, outline: serde::de::IgnoredAny } = read_index(&folder)?;
        Ok(Self { number, folder, offsets })
    }

    /// What the round's planner wrote about all its tasks.
    pub fn outline<Outline: DeserializeOwned>(&self) -> Result<Outline, PlanError> {
        read_index(&self.folder).map(|index| index.outline)
    }

    pub fn task_count(&self) -> usize {
        self.offsets.len()
    }

    pub fn tasks(&self) -> impl Iterator<Item = Task> {
        (1..=self.task_count()).map(|number| self.task(number))
    }

    pub(super) fn task(&self, number: usize) -> Task {
        Task::new(self.folder.clone(), number, self.offsets[number - 1])
    }
}

fn read_index<Outline: DeserializeOwned>(folder: &Path) -> Result<Index<Outline>, PlanError> {
    let missing = || PlanError::damaged(folder, format_args!("it has no {INDEX_FILE}"));
    files::read(&folder.join(INDEX_FILE))?.ok_or_else(missing)
}
