//! Facts about a game that let the referee choose its openings quickly.

use super::Board;

impl Board {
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
