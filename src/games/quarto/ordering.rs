//! Which cell and which piece the solver tries first. The weights were fitted to the sizes of solved trees.

use super::chances::{Chances, Incidence, group_count, trait_count, winners};
use super::rules::{Pieces, Turn, members};
use crate::search::ordering::MoveQueue;

/// Keeps ranks positive.
const BASE_RANK: i32 = 10_000;

/// Ranks a placement by the `chances` that it leaves and the pieces that remain `safe` to give.
///
/// Threats shrink the tree whether the mover wants a win or only a draw. For a draw, the mover also
/// wants to give the last safe piece.
#[inline(always)]
pub fn placement_rank<const WORDS: usize>(
    chances: &Chances<WORDS>,
    safe: u16,
    wants_win: bool,
) -> u32 {
    let (pairs, triples) = (chances.shared_by(2), chances.shared_by(3));
    let gifts = safe.count_ones() as i32;
    let threats = 20 * trait_count(pairs) + 24 * trait_count(triples) + 34 * group_count(triples);
    let tempo = if wants_win {
        4 * trait_count(chances.shared_by(1)) as i32 - 5 * gifts
    } else {
        43 * (gifts % 2) + 33 * i32::from(gifts == 1)
            - 11 * gifts
            - 7 * (safe & winners(pairs)).count_ones() as i32
    };
    (BASE_RANK + threats as i32 + tempo) as u32
}

/// Ranks giving `piece`, one of the `safe` ones, by the threats that it lets the opponent make.
#[inline(always)]
pub fn gift_rank<const WORDS: usize>(
    chances: &Chances<WORDS>,
    piece: u32,
    safe: u16,
    wants_win: bool,
) -> u32 {
    let pairs = chances.matching(piece).shared_by(2);
    let still_safe = ((safe ^ 1 << piece) & !winners(pairs)).count_ones() as i32;
    let rank = if wants_win {
        -47 * still_safe - 20 * trait_count(pairs) as i32
    } else {
        17 * trait_count(chances.matching(piece).shared_by(1)) as i32
            + 34 * trait_count(pairs) as i32
            - 17 * still_safe
            - 10 * (still_safe % 2)
    };
    (BASE_RANK + rank + 44 * i32::from(still_safe == 0)) as u32
}

/// Queues the moves that give a piece which cannot win at once.
#[inline(always)]
pub fn rank_safe_moves(incidence: &Incidence<3>, position: &Pieces, queue: &mut MoveQueue) {
    let before = Chances::of(incidence, position);
    let placements = members(!position.taken).filter_map(|cell| {
        position.hand.map(|piece| (Some(cell), before.with(incidence, cell, piece.into())))
    });
    for (cell, chances) in placements.chain(position.hand.is_none().then_some((None, before))) {
        let safe = position.unused & !chances.winners();
        for piece in members(safe) {
            let rank =
                4 * placement_rank(&chances, safe, false) + gift_rank(&chances, piece, safe, false);
            queue.push(Turn { cell, gift: Some(piece) }.to_move(), rank);
        }
    }
}
