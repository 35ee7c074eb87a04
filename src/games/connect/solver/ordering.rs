//! The solver's move ordering.
//!
//! It uses few features on purpose: sibling lines that order their moves alike transpose more
//! often.

use super::node::{Layout, Node};
use crate::rules::bits::Bits;

/// Keeps ranks positive.
const BASE_RANK: i32 = 10_000;

impl<B: Bits> Layout<B> {
    /// How promising the move to `cell`, which leads from `node` to `child`, is.
    #[inline(always)]
    pub(super) fn rank(&self, node: &Node<B>, child: &Node<B>, cell: u32) -> u32 {
        let (size, landings) = (self.geometry.size, self.landings(child.taken));
        // Ignore a threat directly above one of the opponent's, since play never reaches it.
        let threats = child.their_threats & !child.own_threats.up(1) & !landings;
        let follows = child.empty_cells.is_multiple_of(2);
        let own_rows = if follows { self.followers_rows } else { !self.followers_rows };
        let off_centre = (2 * size.square(cell).column + 1).abs_diff(size.width);
        let rank = BASE_RANK
            + 42 * threats.count() as i32
            + 20 * (threats & own_rows).count() as i32
            + 60 * i32::from((threats & threats.up(1)).any())
            + 100 * i32::from((child.their_threats & landings).any())
            - 150 * i32::from(node.own_threats.down(1).has(cell))
            + 15 * i32::from(node.own_threats.down(2).has(cell))
            + 8 * i32::from(follows && own_rows.has(cell))
            - 5 * off_centre as i32;
        rank as u32
    }
}
