//! How a manager's cells lie on the board.

use crate::protocol::gomocup::Cell;
use crate::rules::Square;
use crate::rules::grid::Frame;

#[derive(Clone, Copy)]
pub struct Axes {
    pub frame: Frame,
    /// Whether a cell's row comes before its column, as Yixin-Board writes it.
    pub is_row_first: bool,
}

impl Axes {
    fn oriented(self, cell @ Cell { x, y }: Cell) -> Cell {
        if self.is_row_first { Cell { x: y, y: x } } else { cell }
    }

    pub fn cell(self, square: Square) -> Cell {
        self.oriented(Cell::of(square, self.frame))
    }

    /// `None` if the cell is off the board.
    pub fn square(self, cell: Cell) -> Option<Square> {
        self.oriented(cell).square(self.frame)
    }
}
