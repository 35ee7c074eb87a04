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

/// A game's rules, together with the current state of one game.
pub trait Rules {
    fn set_up(&mut self, opening: &MoveList) -> Result<(), Failure>;

    fn position(&self) -> Position<'_>;

    /// Who is to move, or how the game ended. A generic game with no arbiter asks the `players`.
    fn status(&mut self, players: &mut Players) -> Result<Status, SideFailure>;

    /// Plays the mover's move, or returns a fault if it is illegal. Call `status` first.
    fn play(&mut self, word: &str) -> Result<(), Failure>;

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

    fn take_moves(&mut self) -> Vec<String> {
        std::mem::replace(&mut self.history, History::new(self.start.clone(), None)).into_moves()
    }
}
