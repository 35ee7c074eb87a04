//! The games of lines for a learning agent: each side's stones, and an action for each cell.

use super::{Size, Stones, TicTacToe};
use crate::rules::bits::Bits;
use crate::rules::encoding::{Encoding, Layout, Planes};

impl Size {
    /// The layout that goes with [`Stones::observe`].
    pub fn layout(self) -> Layout {
        Layout::of_cells(self.frame(), 2, &|square| self.index(square))
    }
}

impl<B: Bits> Stones<B> {
    pub fn observe(&self, planes: &mut Planes) {
        planes.push(self.own);
        planes.push(self.theirs());
    }
}

impl<B: Bits> Encoding for TicTacToe<B> {
    fn layout(&self) -> Layout {
        self.geometry.size.layout()
    }

    fn observe(&self, position: &Stones<B>, planes: &mut Planes) {
        position.observe(planes);
    }
}
