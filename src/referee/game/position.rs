//! A game so far: as text alone, or with its board if we know the rules.

use std::fmt;

use super::history::History;
use crate::api::Board;
use crate::formats::journal::record::GameResult;
use crate::rules::{Outcome, Side};

/// A game as text, in the form that the `position` command takes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MoveList {
    /// Where the moves begin; `None` is the start.
    pub fen: Option<String>,
    pub moves: Vec<String>,
}

/// The game so far, as it is given to a player.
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
    /// Replays these moves on a board. `start` is the game's start position.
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
    /// How many moves have been made, those of the opening included.
    pub fn plies(self) -> usize {
        match self {
            Self::Known(history) => history.plies().len(),
            Self::Opaque(game) => game.moves.len(),
        }
    }

    /// The position's fen, or the list of moves in a generic game.
    pub fn describe(self) -> String {
        match self {
            Self::Known(history) => history.board().fen(),
            Self::Opaque(moves) => moves.to_string(),
        }
    }
}

/// Writes `startpos` or a fen, and then `moves ...` if there are any.
impl fmt::Display for MoveList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.fen.as_deref().unwrap_or("startpos"))?;
        if self.moves.is_empty() { Ok(()) } else { write!(f, " moves {}", self.moves.join(" ")) }
    }
}

/// Writes the answers that UGI's queries would give.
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
