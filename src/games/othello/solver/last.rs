//! Solves the last few empty cells, which account for nine nodes in ten. It uses no table, sorts no
//! moves and checks no limits.
//!
//! Each function proves whether the mover's half margin exceeds `alpha`: it returns a lower bound
//! if so, else an upper bound.

use std::hint::{cold_path, select_unpredictable};

use super::last_cell;
use crate::games::othello::kernel::Kernel;
use crate::games::othello::rules::{CORNERS, Discs, Othello};
use crate::rules::bits::Bits;

/// The value of having no legal move. It is below any real value.
pub const NO_MOVE: i32 = -33;

const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

#[inline(always)]
fn quadrant(cell: u32) -> u64 {
    QUADRANTS[0] << (cell & 0b100_100)
}

/// The quadrants with an odd number of empty cells. Whoever moves first in one can expect to move last in it.
#[inline(always)]
fn odd_quadrants(empty: u64) -> u64 {
    QUADRANTS.iter().fold(0, |odd, &quadrant| {
        odd | quadrant & u64::from((empty & quadrant).count() % 2).wrapping_neg()
    })
}

pub struct LastCells<K> {
    pub game: Othello<K>,
    pub nodes: u64,
}

impl<K: Kernel> LastCells<K> {
    /// Solves two empty cells, or gives [`NO_MOVE`] if the mover can play on neither. Whether a move
    /// is legal cannot be predicted, so no branch depends on it.
    #[inline(always)]
    fn either(&self, discs: Discs, alpha: i32) -> i32 {
        let [a, b] = [discs.empty().first(), discs.empty().without_first().first()];
        let [flips_a, flips_b] = [self.game.flips(discs, a), self.game.flips(discs, b)];
        if flips_a | flips_b == 0 {
            return NO_MOVE;
        }
        let (cell, flips, last) =
            select_unpredictable(flips_a != 0, (a, flips_a, b), (b, flips_b, a));
        let value = -last_cell::value(discs.played(cell, flips), last);
        if value > alpha {
            return value;
        }
        let after_b = -last_cell::value(discs.played(b, flips_b), a);
        value.max(select_unpredictable(flips_b != 0, after_b, NO_MOVE))
    }

    #[inline(always)]
    fn two(&mut self, mut discs: Discs, mut alpha: i32) -> i32 {
        self.nodes += 2;
        for sign in [1, -1] {
            match self.either(discs, alpha) {
                NO_MOVE => (discs, alpha) = (discs.passed(), -alpha - 1),
                best => return sign * best,
            }
        }
        discs.final_margin() / 2
    }

    /// Tries the moves, those in `odd` quadrants first and otherwise corners first. `rest` solves
    /// each child. It must be an inlined closure: a method that is passed by name is called through
    /// a shim, which is compiled without the kernel's instruction set.
    #[inline(always)]
    fn choose(
        &mut self,
        mut discs: Discs,
        mut placements: u64,
        odd: u64,
        mut alpha: i32,
        rest: impl Fn(&mut Self, Discs, u64, i32) -> i32,
    ) -> i32 {
        self.nodes += 1;
        let mut sign = 1;
        if placements == 0 {
            cold_path();
            placements = self.game.placements(discs.passed());
            if placements == 0 {
                return discs.final_margin() / 2;
            }
            (discs, alpha, sign) = (discs.passed(), -alpha - 1, -1);
        }
        let mut best = NO_MOVE;
        while placements != 0 {
            let cell = preferring(preferring(placements, odd), CORNERS).first();
            let child = discs.played(cell, self.game.flips(discs, cell));
            best = best.max(-rest(self, child, odd ^ quadrant(cell), -alpha - 1));
            placements = select_unpredictable(best > alpha, 0, placements ^ 1 << cell);
        }
        sign * best
    }

    #[inline(always)]
    fn three(&mut self, discs: Discs, odd: u64, alpha: i32) -> i32 {
        self.choose(
            discs,
            self.game.placements(discs),
            odd,
            alpha,
            #[inline(always)]
            |last, child, _, alpha| last.two(child, alpha),
        )
    }

    #[inline(always)]
    fn four(&mut self, discs: Discs, placements: u64, odd: u64, alpha: i32) -> i32 {
        self.choose(
            discs,
            placements,
            odd,
            alpha,
            #[inline(always)]
            |last, child, odd, alpha| last.three(child, odd, alpha),
        )
    }

    /// Solves five empty cells. The parent has already generated the `placements`.
    pub fn solve_five(&mut self, discs: Discs, placements: u64, alpha: i32) -> i32 {
        self.game.kernel.run(
            #[inline(always)]
            || {
                self.choose(
                    discs,
                    placements,
                    odd_quadrants(discs.empty()),
                    alpha,
                    #[inline(always)]
                    |last, child, odd, alpha| {
                        last.four(child, last.game.placements(child), odd, alpha)
                    },
                )
            },
        )
    }

    /// Solves four empty cells. The parent has already generated the `placements`.
    pub fn solve_four(&mut self, discs: Discs, placements: u64, alpha: i32) -> i32 {
        self.game.kernel.run(
            #[inline(always)]
            || self.four(discs, placements, odd_quadrants(discs.empty()), alpha),
        )
    }

    /// Solves up to five empty cells.
    #[inline(always)]
    pub fn any(&mut self, discs: Discs, empties: u32, alpha: i32) -> i32 {
        if empties == 5 {
            self.solve_five(discs, self.game.placements(discs), alpha)
        } else {
            self.at_root(discs, alpha)
        }
    }

    /// Solves up to four empty cells. It is used only when the root has so few.
    #[cold]
    fn at_root(&mut self, discs: Discs, alpha: i32) -> i32 {
        self.choose(discs, self.game.placements(discs), 0, alpha, |last, child, _, alpha| {
            last.at_root(child, alpha)
        })
    }
}

/// Those of `cells` that are `preferred`, if there are any; else all.
#[inline(always)]
fn preferring(cells: u64, preferred: u64) -> u64 {
    select_unpredictable(cells & preferred != 0, cells & preferred, cells)
}
