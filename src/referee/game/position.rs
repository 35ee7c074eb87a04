//! A game so far: as text alone, or with its board if we know the rules.

use std::fmt;

use super::history::History;
use crate::api::Board;
use crate::formats::journal::record::GameResult;
use crate::rules::{Outcome, Side};

/// A game as the words of `position`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MoveList {
    /// Where the moves begin; `None` is the start.
    pub fen: Option<String>,
    pub moves: Vec<String>,
}

/// What a player is shown.
#[derive(Clone, Copy)]
pub enum Position<'a> {
    Known(&'a History),
    Opaque(&'a MoveList),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    ToMove(Side),
    Over(Outcome),
}

impl MoveList {
    /// The same game on a board, of which `start` is the start position.
    pub fn replay(&self, start: &Board) -> Result<History, String> {
        let history = History::replay(start, self.fen.clone(), &[]);
        let mut history = history.map_err(|cause| cause.to_string())?;
        self.moves
            .iter()
            .try_for_each(|word| history.play_word(word))
            .map_err(|it| it.to_string())?;
        Ok(history)
    }
}

impl From<&History> for MoveList {
    fn from(history: &History) -> Self {
        let moves = history.plies().iter().map(|ply| ply.text.clone()).collect();
        Self { fen: history.fen().map(str::to_owned), moves }
    }
}

impl Position<'_> {
    /// The fen, or the moves where there is none.
    pub fn describe(self) -> String {
        match self {
            Self::Known(history) => history.board().fen(),
            Self::Opaque(moves) => moves.to_string(),
        }
    }
}

/// As position files have it: `startpos` or a fen, then any `moves ...`.
impl fmt::Display for MoveList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.fen.as_deref().unwrap_or("startpos"))?;
        if self.moves.is_empty() { Ok(()) } else { write!(f, " moves {}", self.moves.join(" ")) }
    }
}

/// As the answers to UGI's queries.
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ToMove(side) => write!(f, "gameover false, p1turn {}", side == Side::First),
            Self::Over(outcome) => {
                let result = GameResult::from(outcome);
                write!(f, "gameover true, result {result}")
            }
        }
    }
}
