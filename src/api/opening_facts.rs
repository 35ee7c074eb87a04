//! Facts about a game and its openings.

use super::Board;
use crate::agents::BestParts;
use crate::games::othello::Othello;
use crate::games::othello::kernel::Portable;
use crate::rules::random::seeded;
use crate::rules::{Move, Notation};

impl Board {
    /// The moves that the opening book may play here. Only Othello has such a book.
    pub(crate) fn book_moves(&self) -> Vec<Move> {
        let game = Othello { kernel: Portable };
        let ("othello", Ok(position)) = (self.name(), game.parse_fen(&self.fen())) else {
            return Vec::new();
        };
        let (book, rng) = (game.opening_book(), &mut seeded(0));
        let is_in_book = |&mv: &Move| book.choose(&game, &position, &[mv], rng).is_some();
        self.moves().into_iter().filter(is_in_book).collect()
    }

    /// The most empty cells at which the solver gives an exact score in a few milliseconds. `None`
    /// if the game's openings never get that close to the end.
    pub(crate) fn quickly_solved_empties(&self) -> Option<usize> {
        (self.name() == "connect").then_some(28)
    }

    /// The length of a winning line, in a game whose stones may be placed on any empty cell.
    pub(crate) fn free_line_length(&self) -> Option<u32> {
        match self.name() {
            "tictactoe" => self.parameter("n"),
            "renju" => Some(5),
            _ => None,
        }
    }
}
