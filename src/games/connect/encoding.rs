//! Connect-N for a learning agent: each side's stones, and an action for each column.

use super::Connect;
use crate::games::lines::Stones;
use crate::rules::Move;
use crate::rules::bits::Bits;
use crate::rules::encoding::{Actions, Encoding, Layout, Planes};

impl<B: Bits> Encoding for Connect<B> {
    fn layout(&self) -> Layout {
        let size = self.geometry.size;
        Layout {
            moves: (0..size.width).map(Move::new).collect(),
            actions: Actions::Columns,
            // Stones fall, so only the columns can be mirrored.
            symmetries: vec![0, 1],
            ..size.layout()
        }
    }

    fn observe(&self, position: &Stones<B>, planes: &mut Planes) {
        position.observe(planes);
    }
}
