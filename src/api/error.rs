//! What can go wrong in the public API.

use super::{MoveError, SetupError};

/// Why a call failed. A failed call changes nothing. The error's text is what the command line
/// would print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The spec names no game, or the board's game differs from the engine's or solver's.
    #[error("{0}")]
    Game(String),
    /// The text is not a position of the game.
    #[error("{0}")]
    Position(String),
    /// The text is not a legal move.
    #[error("{0}")]
    Move(String),
    /// An option is out of range, or names an agent or a model that is not available.
    #[error("{0}")]
    Options(String),
    /// A finished game has no move to search for.
    #[error("the game is over")]
    GameOver,
    /// A limit or a [`Stop`](super::Stop) ended a solve before it had an answer.
    #[error("the search ended without an answer")]
    Stopped,
    /// The operating system could not start a thread.
    #[error("cannot start a thread: {0}")]
    System(String),
}

impl Error {
    pub(super) fn position(error: SetupError) -> Self {
        Self::Position(error.to_string())
    }

    pub(super) fn illegal(error: MoveError) -> Self {
        Self::Move(error.to_string())
    }

    pub(super) fn options(error: impl ToString) -> Self {
        Self::Options(error.to_string())
    }

    /// Fails unless the board's game, `found`, is the `expected` one.
    pub(super) fn unless_same_game(found: &str, expected: &str) -> Result<(), Self> {
        let differ = || Self::Game(format!("the board is of {found}, not of {expected}"));
        (found == expected).then_some(()).ok_or_else(differ)
    }
}
