//! Counts that tell how much lasting room a knight has: the well-linked part of its territory, and
//! the cells three and four moves away.

use super::colours::{Halves, linked, spread};
use super::territory::Claim;

/// The number of counts for each knight.
pub const ROOM_COUNTS: usize = 14;

/// One knight, and the open cells near it, whoever reaches them first.
pub struct Surroundings {
    pub colour: usize,
    pub targets: u64,
    pub in_two: u64,
}

/// `links` has, for each colour, the cells that are one move from at least 1, 2, ... 5 open cells.
/// `exposed` are the cells that are one move from the opponent's territory.
#[inline(always)]
pub fn room(
    open: Halves,
    links: &[[u64; 5]; 2],
    claim: &Claim,
    exposed: Halves,
    &Surroundings { colour, targets, in_two }: &Surroundings,
) -> [i16; ROOM_COUNTS] {
    let other = 1 - colour;
    let (near, far) = (&links[other], &links[colour]);
    let core = without_dead_ends(without_dead_ends(claim.cells));
    // The cells three moves away, by at least one, two and three routes.
    let in_three: [u64; 3] = linked(in_two, colour);
    let further = open[other] & !targets;
    let in_four = spread(in_three[0] & further, other) & open[colour] & !in_two;
    // A hub is an open cell with at least four open cells one move away.
    let beside_far_hubs: [u64; 3] = linked(open[colour] & far[3], colour);
    let beside_near_hubs: [u64; 3] = linked(open[other] & near[3], other);
    let sets = [
        core[other],
        core[colour],
        claim.cells[other] & !exposed[other],
        claim.cells[colour] & !exposed[colour],
        further & in_three[0],
        further & in_three[1],
        further & in_three[2],
        further & in_three[0] & near[3],
        in_four,
        targets & beside_far_hubs[1],
        targets & beside_far_hubs[2],
        in_two & beside_near_hubs[2],
        claim.rings[1] & far[2],
        claim.rings[2] & near[2],
    ];
    let mut counts = [0; _];
    for (count, cells) in counts.iter_mut().zip(sets) {
        *count = cells.count_ones() as i16;
    }
    counts
}

/// Those of `cells` that a walk among them can both enter and leave.
#[inline(always)]
fn without_dead_ends(cells: Halves) -> Halves {
    [cells[0] & linked::<2>(cells[1], 1)[1], cells[1] & linked::<2>(cells[0], 0)[1]]
}
