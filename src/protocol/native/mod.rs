//! The native dialect, a superset of UGI. UCI shares its grammar and differs in a few words.
//!
//! `Display` prints a message without its line end, and `parse` reads back what it prints.

mod command;
mod go;
mod info;
mod reply;
#[cfg(test)]
mod tests;

pub use command::{Command, Position, Query};
pub use go::Go;
pub use info::{Bound, Info, Score};
pub use reply::{OptionKind, OptionLine, Reply};

/// Whether a message uses UGI's keywords or UCI's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flavor {
    /// `ugi`, `ugiok`, `uginewgame`, `p1time`.
    #[default]
    Ugi,
    /// `uci`, `uciok`, `ucinewgame`, `wtime`.
    Uci,
}

impl Flavor {
    fn name(self) -> &'static str {
        match self {
            Self::Ugi => "ugi",
            Self::Uci => "uci",
        }
    }
}

/// Why a line is not a valid command. The variants are separate because the engine must react
/// differently to each.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandError {
    /// The first word is not a known command.
    #[error("unknown command {0} (try help)")]
    Unknown(String),
    /// A malformed `go`. The engine must still answer with `bestmove`.
    #[error("go: {0}")]
    Go(#[from] go::GoError),
    /// A malformed `position`. The engine must refuse to search until it gets a valid one.
    #[error("expected: position startpos|fen FEN [moves ...]")]
    Position,
    /// A known command with the wrong arguments. Holds the correct syntax.
    #[error("expected: {0}")]
    Usage(&'static str),
}
