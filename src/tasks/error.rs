use std::io;
use std::path::{Path, PathBuf};

/// Why a plan's folder cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error("cannot {action} {}", path.display())]
    File { action: &'static str, path: PathBuf, source: io::Error },
    #[error("{} holds other files, so it is kept; give --plan a new or empty folder", .0.display())]
    NotOurs(PathBuf),
    #[error("{} holds no plan; make one by adding --plan to a command", .0.display())]
    NoPlan(PathBuf),
    #[error("{} is a plan of {owner}; use that program on it", path.display())]
    OtherProgram { path: PathBuf, owner: String },
    #[error("{} is a plan of version {found}, and this release reads version {known}", path.display())]
    OtherVersion { path: PathBuf, found: u64, known: u64 },
    #[error("{} was planned with different settings: its {difference}; name another folder", path.display())]
    OtherSettings { path: PathBuf, difference: String },
    #[error("{} has no task {number}; its tasks are numbered from 1 to {count}", path.display())]
    NoSuchTask { path: PathBuf, number: usize, count: usize },
    #[error("{} is damaged: {cause}", path.display())]
    Damaged { path: PathBuf, cause: String },
}

impl PlanError {
    /// For `map_err`; `action` completes "cannot ... PATH".
    pub(super) fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { action, path: path.to_owned(), source }
    }

    pub fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), cause: crate::text::printable(&cause.to_string()) }
    }
}
