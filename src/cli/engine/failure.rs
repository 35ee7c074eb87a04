//! Why a command of `plyline` fails.

use std::io;
use std::path::PathBuf;

use crate::formats::{Cause, LineError, SourceError};
use crate::output::OutputError;
use crate::rules::spec::SpecError;
use crate::server::ServeError;
use crate::tasks::PlanError;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Spec(#[from] SpecError),
    #[error(transparent)]
    Api(#[from] crate::api::Error),
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error("bad position: {0}")]
    Position(#[from] Cause),
    #[error("{0} holds no positions")]
    NoPositions(String),
    #[error("{0}")]
    Usage(&'static str),
    #[error("a search ended without an answer")]
    Unfinished,
    #[error("cannot use {}: {cause}", path.display())]
    Checkpoint { path: PathBuf, cause: String },
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Line(#[from] LineError),
    #[error("{}", with_cause(.0))]
    Plan(#[from] PlanError),
    #[error("the weights grew without bound; try a lower --rate")]
    Diverged,
    #[error(transparent)]
    Io(#[from] io::Error),
}

fn with_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"))
}

impl From<ServeError> for Failure {
    fn from(error: ServeError) -> Self {
        match error {
            ServeError::Spec(error) => error.into(),
            ServeError::Io(error) => error.into(),
        }
    }
}
