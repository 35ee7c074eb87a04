//! Quarto for a learning agent: the attributes of the placed pieces and of the piece in hand, and an
//! action for each pair of a cell and a piece to give.

use super::FRAME;
use super::notation::index;
use super::rules::{Pieces, Quarto, Turn};
use crate::rules::encoding::{Actions, Encoding, Layout, Planes};

impl Encoding for Quarto {
    fn layout(&self) -> Layout {
        let cells = FRAME.squares().map(|square| Some(index(square))).chain([None]);
        let gifts = || (0..16).map(Some).chain([None]);
        let turns = cells.flat_map(|cell| gifts().map(move |gift| Turn { cell, gift }));
        let turns = turns.filter(|turn| turn.cell.is_some() || turn.gift.is_some());
        Layout {
            moves: turns.map(Turn::to_move).collect(),
            actions: Actions::PerCell(gifts().count()),
            ..Layout::of_cells(FRAME, 16, &index)
        }
    }

    fn observe(&self, position: &Pieces, planes: &mut Planes) {
        for cells in position.planes {
            planes.push(u64::from(cells));
        }
        for cells in position.planes {
            planes.push(u64::from(position.taken & !cells));
        }
        for bit in [1, 0] {
            for attribute in 0..4 {
                planes.push_flag(position.hand.is_some_and(|piece| piece >> attribute & 1 == bit));
            }
        }
    }
}
