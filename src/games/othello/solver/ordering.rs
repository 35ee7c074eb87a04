//! Which move a small node tries first: one that is good enough and leaves the smallest tree.
//!
//! The weights were fitted to the sizes of solved trees.

use crate::games::othello::rules::{BORDER, CORNERS, Discs};
use crate::rules::bits::Bits;

/// Keeps ranks positive.
const BASE_RANK: i32 = 1 << 20;

/// The cells beside any of `cells`.
#[inline(always)]
pub fn beside(cells: u64) -> u64 {
    let sides = (cells & 0x7f7f_7f7f_7f7f_7f7f) << 1 | (cells & 0xfefe_fefe_fefe_fefe) >> 1;
    sides | (sides | cells) << 8 | (sides | cells) >> 8
}

/// Ranks the move to `cell`, which turns `flips` and leads to `child`, by the board alone.
#[inline(always)]
pub fn quick_rank(child: Discs, replies: u64, cell: u32, flips: u64) -> u32 {
    let count = |cells: u64| cells.count() as i32;
    let (empty, exposed) = (child.empty(), beside(child.empty()));
    // A side that can play in an isolated empty cell has a move to spare.
    let holes = empty & !exposed;
    let rank = BASE_RANK - 56 * count(replies) - 32 * count(replies & CORNERS)
        + 19 * (count(holes & !replies) - count(holes & replies))
        - 10 * count(child.theirs & exposed)
        + 7 * count(flips & BORDER)
        + 23 * (count(1 << cell & CORNERS) - count(1 << cell & beside(empty & CORNERS)));
    rank as u32
}
