//! Which move the solver tries first: one that is good enough and leaves the smallest tree.
//!
//! The weights were fitted to the sizes of solved trees.

use crate::games::othello::kernel::Kernel;
use crate::games::othello::lookahead::{BEYOND, Lookahead};
use crate::games::othello::patterns::Indices;
use crate::games::othello::rules::{BORDER, CORNERS, Discs};
use crate::games::othello::weights::UNIT;
use crate::rules::bits::Bits;

/// Keeps ranks positive.
const BASE_RANK: i32 = 1 << 20;
/// What leaving the opponent each number of replies costs. The first few count most.
const REPLY_COSTS: [u16; 16] =
    [0, 75, 127, 172, 211, 245, 271, 279, 287, 295, 303, 311, 319, 327, 335, 343];
/// What each empty cell beside the mover's discs costs, as a reply for later.
const FRONTIER_COST: i32 = 12;

/// The cells beside any of `cells`, and those themselves.
#[inline(always)]
fn around(cells: u64) -> u64 {
    let row = cells | (cells & 0x7f7f_7f7f_7f7f_7f7f) << 1 | (cells & 0xfefe_fefe_fefe_fefe) >> 1;
    row | row << 8 | row >> 8
}

/// How much choice the mover of `child` has, now and later.
#[inline(always)]
fn freedom(child: Discs, replies: u64, corner_cost: i32) -> i32 {
    let frontier = around(child.theirs) & child.empty();
    i32::from(REPLY_COSTS[replies.count().min(15) as usize])
        + corner_cost * (replies & CORNERS).count() as i32
        + FRONTIER_COST * frontier.count() as i32
}

/// Ranks the move to `cell`, which turns `flips` and leads to `child`, by the board alone.
#[inline(always)]
pub fn quick_rank(child: Discs, replies: u64, cell: u32, flips: u64) -> u32 {
    let is_hole = around(1 << cell) & child.empty() == 0;
    let rank = BASE_RANK - freedom(child, replies, 28)
        + 40 * i32::from(is_hole)
        + 15 * (flips & BORDER).count() as i32;
    rank as u32
}

/// Ranks the move to `child` by the evaluation too, with a search that is deeper the more is empty.
#[inline(always)]
pub fn searched_rank<K: Kernel>(
    lookahead: &mut Lookahead<K>,
    child: Discs,
    indices: &Indices,
    empties: u32,
    alpha: i32,
) -> u32 {
    let depth = (empties.saturating_sub(14) * 11 / 16).min(8);
    let (target, close) = ((2 * alpha + 1) * UNIT, 8 * UNIT);
    let (floor, ceiling) = ((target - close).max(-BEYOND), (target + 12 * UNIT).min(BEYOND));
    let lead = -lookahead.value(child, indices, depth, -ceiling, -floor) - target;
    // What counts is whether the move is good enough, far more than by how much.
    let trust = if depth == 0 { 16 } else { 25 };
    let promise = (6 * lead + 4 * lead.min(0) + trust * lead.clamp(-close, close)) / UNIT;
    (BASE_RANK + promise - freedom(child, lookahead.game.placements(child), 6)) as u32
}
