//! The last few empty cells, where nine nodes in ten are. No table, no sorting, no stopping.
//!
//! Each function proves whether the mover's half margin exceeds `alpha`: it returns a lower bound if so, else an upper bound.

use crate::games::othello::kernel::Kernel;
use crate::games::othello::rules::{CORNERS, Discs, Othello};
use crate::games::othello::stability::stable;
use crate::rules::bits::Bits;

/// Below any value.
pub const NO_MOVE: i32 = -33;

const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

/// The quadrants with an odd number of empty cells. Whoever moves first in one can expect to move last in it.
#[inline(always)]
pub fn odd_quadrants(empty: u64) -> u64 {
    QUADRANTS.iter().fold(0, |odd, &quadrant| {
        odd | quadrant & u64::from((empty & quadrant).count() % 2).wrapping_neg()
    })
}

/// An upper bound at or below `alpha`, if the opponent's stable discs give one.
#[inline(always)]
pub fn stability_bound(discs: Discs, empties: u32, alpha: i32) -> Option<i32> {
    // Few discs are stable while much is empty, so most tries would be wasted.
    if 32 - alpha + empties as i32 > discs.theirs.count() as i32 {
        return None;
    }
    Some(32 - stable(discs.theirs, !discs.empty()).count() as i32).filter(|&upper| upper <= alpha)
}

pub struct LastCells<K> {
    pub game: Othello<K>,
    pub nodes: u64,
}

impl<K: Kernel> LastCells<K> {
    #[inline(always)]
    fn one(&mut self, discs: Discs, cell: u32, alpha: i32) -> i32 {
        self.nodes += 1;
        let lead = discs.own.count() as i32 - 32;
        let flips = self.game.flips(discs, cell);
        if flips != 0 {
            return lead + 1 + flips.count() as i32;
        }
        let if_unplayed = lead + i32::from(lead >= 0);
        if if_unplayed <= alpha {
            return if_unplayed;
        }
        match self.game.flips(discs.passed(), cell) {
            0 => if_unplayed,
            flips => lead - flips.count() as i32,
        }
    }

    /// Tries each of `cells` in turn, with `rest` to solve what follows; then lets the opponent try if the mover had no move.
    #[inline(always)]
    fn choose<const N: usize>(
        &mut self,
        mut discs: Discs,
        mut alpha: i32,
        cells: [u32; N],
        rest: impl Fn(&mut Self, Discs, usize, i32) -> i32,
    ) -> i32 {
        for sign in [1, -1] {
            self.nodes += 1;
            let mut best = NO_MOVE;
            for (place, cell) in cells.into_iter().enumerate() {
                let flips = self.game.flips(discs, cell);
                if flips != 0 {
                    best = best.max(-rest(self, discs.played(cell, flips), place, -alpha - 1));
                    if best > alpha {
                        break;
                    }
                }
            }
            if best != NO_MOVE {
                return sign * best;
            }
            (discs, alpha) = (discs.passed(), -alpha - 1);
        }
        discs.final_margin() / 2
    }

    #[inline(always)]
    fn two(&mut self, discs: Discs, cells: [u32; 2], alpha: i32) -> i32 {
        self.choose(
            discs,
            alpha,
            cells,
            #[inline(always)]
            |last, discs, played, alpha| last.one(discs, cells[1 - played], alpha),
        )
    }

    #[inline(always)]
    fn three(&mut self, discs: Discs, cells @ [a, b, c]: [u32; 3], alpha: i32) -> i32 {
        self.choose(
            discs,
            alpha,
            cells,
            #[inline(always)]
            |last, discs, played, alpha| last.two(discs, [[b, c], [a, c], [a, b]][played], alpha),
        )
    }

    /// Three empty cells, taken with those in odd quadrants first.
    #[inline(always)]
    fn three_by_parity(&mut self, discs: Discs, alpha: i32) -> i32 {
        let empty = discs.empty();
        let first = (empty & odd_quadrants(empty)).first();
        let others = empty ^ 1 << first;
        self.three(discs, [first, others.first(), others.without_first().first()], alpha)
    }

    /// Any number of empty cells from four up. Moves in odd quadrants go first, and corners first among equals.
    pub fn few(&mut self, discs: Discs, empties: u32, alpha: i32) -> i32 {
        self.game.kernel.run(
            #[inline(always)]
            || {
                self.nodes += 1;
                if let Some(upper) = stability_bound(discs, empties, alpha) {
                    return upper;
                }
                let mut placements = match self.game.choices(discs) {
                    (0, true) => return -self.few(discs.passed(), empties, -alpha - 1),
                    (0, false) => return discs.final_margin() / 2,
                    (placements, _) => placements,
                };
                let odd = odd_quadrants(discs.empty());
                let mut best = NO_MOVE;
                while placements != 0 && best <= alpha {
                    let cell = preferring(preferring(placements, odd), CORNERS).first();
                    placements ^= 1 << cell;
                    let child = discs.played(cell, self.game.flips(discs, cell));
                    let value = if empties == 4 {
                        self.three_by_parity(child, -alpha - 1)
                    } else {
                        self.few(child, empties - 1, -alpha - 1)
                    };
                    best = best.max(-value);
                }
                best
            },
        )
    }

    /// Any number of empty cells.
    #[inline(always)]
    pub fn any(&mut self, discs: Discs, empties: u32, alpha: i32) -> i32 {
        if empties >= 4 {
            self.few(discs, empties, alpha)
        } else {
            self.fewer_than_four(discs, alpha)
        }
    }

    #[cold]
    fn fewer_than_four(&mut self, discs: Discs, alpha: i32) -> i32 {
        match discs.empty().cells().collect::<Vec<_>>()[..] {
            [a] => self.one(discs, a, alpha),
            [a, b] => self.two(discs, [a, b], alpha),
            [a, b, c] => self.three(discs, [a, b, c], alpha),
            _ => discs.final_margin() / 2,
        }
    }
}

/// Those of `cells` that are `preferred`, if there are any; else all.
#[inline(always)]
fn preferring(cells: u64, preferred: u64) -> u64 {
    std::hint::select_unpredictable(cells & preferred != 0, cells & preferred, cells)
}
