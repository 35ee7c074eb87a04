//! Which move the solver tries first: one that is good enough and leaves the smallest tree.

use crate::games::othello::kernel::Kernel;
use crate::games::othello::lookahead::{BEYOND, Lookahead};
use crate::games::othello::patterns::Indices;
use crate::games::othello::rules::{CORNERS, Discs, Othello};
use crate::games::othello::weights::UNIT;
use crate::rules::bits::Bits;

/// Keeps ranks positive.
const BASE_RANK: i32 = 1 << 20;
/// The cells diagonally beside a corner, which tend to give it away.
const X_CELLS: u64 = 0x0042_0000_0000_4200;

/// The empty cells beside the opponent's discs, where the mover may come to have moves.
#[inline(always)]
fn frontier(discs: Discs) -> u64 {
    let inner = discs.theirs & 0x7e7e_7e7e_7e7e_7e7e;
    let beside = inner << 1 | inner >> 1;
    let row = beside | discs.theirs;
    (beside | row << 8 | row >> 8) & discs.empty()
}

/// Ranks the move to `cell` by how few replies it leaves in `child`.
#[inline(always)]
pub fn quick_rank<K: Kernel>(
    game: &Othello<K>,
    child: Discs,
    cell: u32,
    odd_quadrants: u64,
) -> u32 {
    let is = |cells: u64| i32::from(cells.has(cell));
    let rank = BASE_RANK - 32 * game.mobility(child) as i32 - 4 * frontier(child).count() as i32
        + 12 * is(odd_quadrants)
        + 24 * is(CORNERS)
        - 12 * is(X_CELLS);
    rank as u32
}

/// Ranks the move to `child` by a shallow search too. Beyond what is needed to beat `alpha`, fewer replies count for more.
#[inline(always)]
pub fn searched_rank<K: Kernel>(
    lookahead: &mut Lookahead<K>,
    child: Discs,
    indices: &Indices,
    empties: u32,
    alpha: i32,
) -> u32 {
    let depth = ((empties as i32 - 15).max(0) * 5 / 16).min(6) as u32;
    let target = (2 * alpha + 1) * UNIT;
    let (floor, ceiling) = ((target - 12 * UNIT).max(-BEYOND), (target + 16 * UNIT).min(BEYOND));
    let value = (-lookahead.value(child, indices, depth, -ceiling, -floor)).min(ceiling);
    (BASE_RANK + value
        - 200 * lookahead.game.mobility(child) as i32
        - 20 * frontier(child).count() as i32) as u32
}
