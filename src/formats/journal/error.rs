use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("cannot read {}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write the journal {}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("{}:{line}: {cause}", path.display())]
    Content { path: PathBuf, line: u64, cause: String },
    #[error("{} is a folder; name the journals in it, which in a plan are round-*/task-*.jsonl", .0.display())]
    Folder(PathBuf),
    #[error("{} is in use by another match", .0.display())]
    InUse(PathBuf),
}

impl JournalError {
    pub(super) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Read { path: path.to_owned(), source }
    }

    pub(super) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write { path: path.to_owned(), source }
    }
}

/// serde's message without its line number, which is always 1 here and would mislead.
pub(super) fn describe_damage(error: &serde_json::Error) -> String {
    error.to_string().replace(" at line 1 column", " at column")
}
