//! The `Rules` trait, by which the referee follows a game, and its implementation for our games.

use super::history::History;
use super::player::{Player, illegal};
use super::position::{MoveList, Position, Status};
use crate::api::Board;
use crate::referee::error::{Error, Failure};
use crate::rules::Side;

pub type Players<'a> = [&'a mut dyn Player; 2];

/// A failure, with the side that forfeits if the failure is a fault.
pub type SideFailure = (Side, Failure);

/// Where a line of moves leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnd {
    /// All its moves are legal, and the game goes on.
    Open,
    /// It reaches the end of the game. Any moves after that are not judged.
    Over,
    /// The move with this index is illegal.
    Illegal(usize),
    /// These rules cannot say.
    Unknown,
}

/// A game's rules, together with the current state of one game.
pub trait Rules {
    fn set_up(&mut self, opening: &MoveList) -> Result<(), Failure>;

    fn position(&self) -> Position<'_>;

    /// Who is to move, or how the game ended. A generic game with no arbiter asks the `players`.
    fn status(&mut self, players: &mut Players) -> Result<Status, SideFailure>;

    /// Plays the mover's move, or returns a fault if it is illegal. Call `status` first.
    fn play(&mut self, word: &str) -> Result<(), Failure>;

    /// Tries `line` from the current position, which it leaves as it is.
    fn follow(&mut self, _line: &[String]) -> Result<LineEnd, Failure> {
        Ok(LineEnd::Unknown)
    }

    /// The legal move that differs from `word` only in letter case, if these rules heed case and
    /// list such a move. Call `status` first.
    fn respell(&mut self, _word: &str) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    /// Whether each player has to check the other's moves, because these rules cannot.
    fn needs_players_lists(&self) -> bool {
        false
    }

    /// In a generic game, whether each side's moves have been checked for legality.
    fn checked(&self) -> Option<[bool; 2]> {
        None
    }

    /// Ends the game, and returns its moves in standard notation.
    fn take_moves(&mut self) -> Vec<String>;
}

pub struct BuiltIn {
    start: Board,
    history: History,
}

impl BuiltIn {
    pub fn new(start: &Board) -> Self {
        Self { start: start.clone(), history: History::new(start.clone(), None) }
    }
}

impl Rules for BuiltIn {
    fn set_up(&mut self, opening: &MoveList) -> Result<(), Failure> {
        self.history = opening.replay(&self.start).map_err(Error::Input)?;
        Ok(())
    }

    fn position(&self) -> Position<'_> {
        Position::Known(&self.history)
    }

    fn status(&mut self, _: &mut Players) -> Result<Status, SideFailure> {
        let board = self.history.board();
        Ok(board.outcome().map_or_else(|| Status::ToMove(board.side()), Status::Over))
    }

    fn play(&mut self, word: &str) -> Result<(), Failure> {
        self.history.play_word(word).map_err(illegal)
    }

    fn follow(&mut self, line: &[String]) -> Result<LineEnd, Failure> {
        let mut board = self.history.board().clone();
        for (place, word) in line.iter().enumerate() {
            if board.outcome().is_some() {
                break;
            }
            // Many Othello programs leave the passes out of their lines.
            if let (Some(pass), Err(_), 1..) = (board.forced_pass(), board.parse_move(word), place)
            {
                board.make(pass);
            }
            match board.parse_move(word) {
                Ok(mv) => board.make(mv),
                Err(_) => return Ok(LineEnd::Illegal(place)),
            }
        }
        Ok(if board.outcome().is_some() { LineEnd::Over } else { LineEnd::Open })
    }

    fn take_moves(&mut self) -> Vec<String> {
        std::mem::replace(&mut self.history, History::new(self.start.clone(), None)).into_moves()
    }
}
