//! The two ways things go wrong: the run cannot go on, or one engine forfeits one game.

use std::io;
use std::path::{Path, PathBuf};

use crate::formats::journal::record::Reason;
use crate::formats::journal::{JournalError, Secrets};
use crate::output::OutputError;
use crate::rules::spec::SpecError;
use crate::tasks::PlanError;

/// Why a run cannot start or go on. The exit code is 2.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Input(String),
    /// An error whose `headline` may be published. Its `details` may hold paths and commands.
    #[error("{headline}{details}")]
    Explained { headline: String, details: String },
    /// An error that the run's reports already hold.
    #[error(transparent)]
    Reported(Box<Self>),
    #[error("cannot {action} {}", path.display())]
    File { action: &'static str, path: PathBuf, source: io::Error },
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error(transparent)]
    Plan(#[from] PlanError),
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

    /// An error whose whole message may be published.
    pub fn public(headline: String) -> Self {
        Self::Explained { headline, details: String::new() }
    }

    /// A version that is safe to publish: without paths, command lines, or program output.
    pub fn headline(&self) -> String {
        const SEE_CONSOLE: &str = "The console and the JSON report have the details.";
        let what = match self {
            Self::Reported(error) => return error.headline(),
            Self::Explained { headline, details } if details.is_empty() => return headline.clone(),
            Self::Explained { headline, .. } => headline.clone(),
            Self::Start { name, .. } => format!("engine {name} cannot be started"),
            Self::File { .. } | Self::Output(_) => "a file cannot be read or written".to_owned(),
            Self::Journal(_) => "the journal cannot be read or written".to_owned(),
            Self::Plan(_) => "the plan cannot be used".to_owned(),
            Self::Game(_) | Self::Input(_) | Self::System(_) => "the run cannot go on".to_owned(),
        };
        format!("{what}. {SEE_CONSOLE}")
    }

    /// The same error, without the option values that an engine may have echoed.
    pub fn hiding(self, secrets: &Secrets) -> Self {
        match self {
            Self::Input(text) => Self::Input(secrets.hide(&text)),
            Self::Start { name, cause } => Self::Start { name, cause: secrets.hide(&cause) },
            other => other,
        }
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
    /// The player forfeits. The text says what it did; reports put the player's name before it.
    Fault(Reason, String),
    /// The match is being stopped, and nobody is to blame.
    Halted,
    Fatal(Error),
}

impl Failure {
    /// Converts the failure to an error, for use outside a game. Returns `None` if the run was
    /// halted.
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
