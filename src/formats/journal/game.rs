//! The game that an event plays: one of ours, or a generic one whose rules we do not know.

use std::fmt;
use std::str::FromStr;

use crate::api::Board;
use crate::rules::spec::SpecError;

const GENERIC: &str = "generic";

/// The value of `--game`.
#[derive(Clone, Debug)]
pub enum GameSpec {
    /// One of our games, as its start position.
    Known(Board),
    /// A generic game. Its name, if it has one, is sent to engines as their `Game` option.
    Generic(Option<String>),
}

impl GameSpec {
    pub fn board(&self) -> Option<&Board> {
        if let Self::Known(board) = self { Some(board) } else { None }
    }

    /// The start position. For a generic game, an error saying that `purpose` needs known rules.
    pub fn required_board(&self, purpose: &str) -> Result<&Board, String> {
        self.board().ok_or_else(|| format!("{purpose} needs a game that we know, not {self}"))
    }
}

impl FromStr for GameSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let (head, name) = text.split_once(':').unwrap_or((text, ""));
        if head.trim().eq_ignore_ascii_case(GENERIC) {
            return Ok(Self::Generic(Some(name.trim().to_owned()).filter(|it| !it.is_empty())));
        }
        Board::open(text).map(Self::Known)
    }
}

impl fmt::Display for GameSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known(board) => f.write_str(board.spec()),
            Self::Generic(None) => f.write_str(GENERIC),
            Self::Generic(Some(name)) => write!(f, "{GENERIC}:{name}"),
        }
    }
}
