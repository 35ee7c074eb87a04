//! The two ways things go wrong: the run cannot go on, or one engine forfeits one game.

use std::io;
use std::path::{Path, PathBuf};

use crate::formats::journal::JournalError;
use crate::formats::journal::record::Reason;
use crate::output::OutputError;
use crate::rules::spec::SpecError;

/// Why a run cannot start or go on. The exit code is 2.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Input(String),
    #[error("cannot {action} {}", path.display())]
    File { action: &'static str, path: PathBuf, source: io::Error },
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error(transparent)]
    Game(#[from] SpecError),
    #[error("engine {name} cannot be started: {cause}")]
    Start { name: String, cause: String },
    #[error("cannot supervise engines")]
    System(#[source] io::Error),
}

impl Error {
    pub fn input(cause: impl ToString) -> Self {
        Self::Input(cause.to_string())
    }

    /// The message, followed by those of its causes.
    pub fn with_causes(&self) -> String {
        anyhow::Chain::new(self).map(ToString::to_string).collect::<Vec<_>>().join(": ")
    }

    /// For `map_err`; `action` completes "cannot ... PATH".
    pub fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { action, path: path.to_owned(), source }
    }
}

/// Why a player gave no answer.
#[derive(Debug)]
pub enum Failure {
    /// The player forfeits. The text completes a sentence that begins with its name.
    Fault(Reason, String),
    /// The match is being stopped, and nobody is to blame.
    Halted,
    Fatal(Error),
}

impl Failure {
    /// What it comes to where nobody can forfeit: `None` if the run was halted.
    pub fn into_error(self) -> Option<Error> {
        match self {
            Self::Fault(_, detail) => Some(Error::Input(detail)),
            Self::Halted => None,
            Self::Fatal(error) => Some(error),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}
