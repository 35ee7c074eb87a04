//! Othello for a learning agent: each side's discs, an action for each cell, and one for the pass.

use super::kernel::Kernel;
use super::notation::{FRAME, index};
use super::rules::{Othello, PASS, Position};
use crate::rules::encoding::{Encoding, Layout, Planes};

impl<K: Kernel> Encoding for Othello<K> {
    fn layout(&self) -> Layout {
        let mut layout = Layout::of_cells(FRAME, 2, &index);
        layout.moves.push(PASS);
        layout
    }

    fn observe(&self, position: &Position, planes: &mut Planes) {
        planes.push(position.discs.own);
        planes.push(position.discs.theirs);
    }
}
