//! Helpers for long jobs: saving and loading their work so far, and showing progress.

use std::io;
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};

use super::failure::Failure;
use crate::output::{Claims, Output, OutputError};

/// Checks that a job may write `path`, before any work is done. The path must not be one of the
/// job's `inputs`.
pub fn claim<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<Output, Failure> {
    Claims::reading(inputs).file(path).map_err(|error| match error {
        OutputError::Io { cause, .. } => unusable(path, cause),
        refusal => refusal.into(),
    })
}

/// Replaces the file in one step, so that an interruption leaves either the old contents or the new.
pub fn save(file: &Output, contents: &[u8]) -> Result<(), Failure> {
    Ok(file.write(|out| out.write_all(contents))?)
}

/// Reads up to `limit` bytes of the file. Returns `None` if it is missing or empty.
pub fn load(path: &Path, limit: usize) -> Result<Option<Vec<u8>>, Failure> {
    match crate::platform::file::read_up_to(path, limit) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unusable(path, error)),
        Ok(contents) => Ok(Some(contents).filter(|contents| !contents.is_empty())),
    }
}

pub fn unusable(path: &Path, cause: impl ToString) -> Failure {
    Failure::Checkpoint { path: path.to_owned(), cause: cause.to_string() }
}

/// A progress bar on standard error, hidden unless that is a terminal.
pub fn progress_bar(steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
    ProgressBar::new(steps).with_style(style.expect("the template is valid"))
}
