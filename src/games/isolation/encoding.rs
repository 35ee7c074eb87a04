//! Isolation for a learning agent: each knight, the cells left behind, and an action for each cell.

use super::rules::{Isolation, Knights};
use crate::rules::bits::Bits;
use crate::rules::encoding::{Encoding, Layout, Planes};

impl Encoding for Isolation {
    fn layout(&self) -> Layout {
        Layout::of_cells(self.frame, 3, &|square| self.index(square))
    }

    fn observe(&self, position: &Knights, planes: &mut Planes) {
        // The cell of a knight that is still to be placed lies off the board.
        let [own, theirs] =
            [position.own, position.theirs].map(|cell| u128::cell(cell.into()) & self.board);
        planes.push(own);
        planes.push(theirs);
        planes.push(self.board & !(position.open | own | theirs));
    }
}
