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

/// Ranks the move to `cell`, which turns `flips` and leads to `child`, by the board alone. After it,
/// the mover is `lacking` this many stable discs to end the proof.
#[inline(always)]
pub fn quick_rank(child: Discs, replies: u64, cell: u32, flips: u64, lacking: i32) -> u32 {
    let count = |cells: u64| cells.count() as i32;
    let (empty, exposed) = (child.empty(), beside(child.empty()));
    // A side that can play in an isolated empty cell has a move to spare.
    let holes = empty & !exposed;
    let rank = BASE_RANK - 56 * count(replies) - 32 * count(replies & CORNERS)
        + 14 * count(holes & !replies)
        - 22 * count(holes & replies)
        - 6 * count(child.theirs & exposed)
        + 7 * count(flips & BORDER)
        + 30 * (count(1 << cell & CORNERS) - count(1 << cell & beside(empty & CORNERS)))
        + 3 * (9 - lacking).max(0).pow(2) / 2;
    rank as u32
}
