//! A position in a form that can be drawn, whatever the game.

use std::fmt;

use super::Square;
use super::grid::Grid;
use super::notation::column_letter;

/// Marks a forbidden cell in a board of text.
pub const FORBIDDEN: char = '#';

/// A board with its labels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    pub grid: Grid,
    /// Whether columns are labelled by number, as in Connect-N, instead of by letter.
    pub numbered_columns: bool,
    /// The pieces that are not yet on the board. Only Quarto has them.
    pub reserve: Option<Reserve>,
    /// The cells of the lines that won the game, in reading order.
    pub winning: Vec<Square>,
    /// The empty cells that renju forbids to the side to move, in reading order.
    pub forbidden: Vec<Square>,
    /// The scores of `x` and `o` in a game that is won on points, such as Othello's disc counts.
    pub points: Option<[u32; 2]>,
}

/// The pieces still to be placed, each as its character in a fen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reserve {
    pub in_hand: Option<char>,
    pub unused: Vec<char>,
}

impl Diagram {
    pub fn plain(grid: Grid) -> Self {
        Self {
            grid,
            numbered_columns: false,
            reserve: None,
            winning: Vec::new(),
            forbidden: Vec::new(),
            points: None,
        }
    }

    pub fn column_label(&self, column: u32) -> String {
        if self.numbered_columns {
            (column + 1).to_string()
        } else {
            column_letter(column).to_string()
        }
    }
}

/// Draws the board as lines of text, with no line break after the last.
impl fmt::Display for Diagram {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let frame = self.grid.frame;
        let pitch = 1 + self.column_label(frame.width - 1).len();
        for (line, cells) in (0..).zip(self.grid.rows()) {
            write!(out, "{:>2}", frame.row_on(line) + 1)?;
            for (column, &cell) in (0..).zip(cells) {
                let is_forbidden =
                    self.forbidden.contains(&Square { column, row: frame.row_on(line) });
                write!(out, "{:>pitch$}", if is_forbidden { FORBIDDEN } else { cell })?;
            }
            writeln!(out)?;
        }
        write!(out, "  ")?;
        (0..frame.width)
            .try_for_each(|column| write!(out, "{:>pitch$}", self.column_label(column)))?;
        if let Some(Reserve { in_hand, unused }) = &self.reserve {
            write!(out, "\nin hand: {}\nunused:", in_hand.unwrap_or('-'))?;
            unused.iter().try_for_each(|piece| write!(out, " {piece}"))?;
        }
        Ok(())
    }
}
