//! The classic evaluators of Othello.

use rand::RngExt;

use super::kernel::Kernel;
use super::rules::{CORNERS, Discs, Othello, Position};
use super::stability::stable;
use crate::agents::{Catalogue, ClassicParts, Listing};
use crate::rules::bits::Bits;
use crate::rules::random::Rng;
use crate::rules::spec::{Spec, SpecError};
use crate::rules::{Game, Move, Side};
use crate::search::mcts::Playouts;

/// The weights of the squares in rows 1 to 4. Rows 5 to 8 mirror them.
const SQUARE_WEIGHTS: [[i32; 8]; 4] = [
    [4, -3, 2, 2, 2, 2, -3, 4],
    [-3, -4, -1, -1, -1, -1, -4, -3],
    [2, -1, 1, 0, 0, 1, -1, 2],
    [2, -1, 0, 1, 1, 0, -1, 2],
];

#[derive(Clone, Copy)]
pub enum ClassicEvaluator {
    Parity,
    Mobility,
    Corner,
    Stability,
    Hybrid,
    Static,
}

impl<K: Kernel> ClassicParts for Othello<K> {
    type ClassicEvaluator = ClassicEvaluator;

    const CATALOGUE: Catalogue = Catalogue {
        evaluators: &[
            Listing::new("parity", "", "Discs"),
            Listing::new("mobility", "", "Moves now and in prospect"),
            Listing::new("corner", "", "Corners held and playable"),
            Listing::new("stability", "", "Stable discs, and discs that can be turned at once"),
            Listing::new("hybrid", "", "A blend of those four"),
            Listing::new("static", "", "A weight for each square"),
        ],
        for_greedy: "static",
        for_minimax: "hybrid",
        agents: &[],
    };

    fn evaluator(&self, name: &str, _: &mut Spec) -> Result<Option<ClassicEvaluator>, SpecError> {
        Ok(Some(match name {
            "parity" => ClassicEvaluator::Parity,
            "mobility" => ClassicEvaluator::Mobility,
            "corner" => ClassicEvaluator::Corner,
            "stability" => ClassicEvaluator::Stability,
            "hybrid" => ClassicEvaluator::Hybrid,
            "static" => ClassicEvaluator::Static,
            _ => return Ok(None),
        }))
    }

    #[inline(always)]
    fn estimate(&self, evaluator: &ClassicEvaluator, position: &Position, searcher: Side) -> f64 {
        let discs =
            if position.side == searcher { position.discs } else { position.discs.passed() };
        let moves = [self.placements(discs), self.placements(discs.passed())];
        match evaluator {
            ClassicEvaluator::Parity => parity(discs),
            ClassicEvaluator::Mobility => mobility(discs, moves),
            ClassicEvaluator::Corner => corner(discs, moves),
            ClassicEvaluator::Stability => self.stability(discs, moves),
            ClassicEvaluator::Hybrid => {
                let fill = 1.0 + f64::from((!discs.empty()).count()) / 64.0;
                let weight = (fill * fill * fill) * (fill * fill * fill);
                let sum = weight * parity(discs)
                    + 20.0 * mobility(discs, moves)
                    + 50.0 * corner(discs, moves)
                    + 40.0 * self.stability(discs, moves);
                sum / (weight + 110.0)
            }
            ClassicEvaluator::Static => {
                let sum = |discs: u64| discs.cells().map(square_weight).sum::<i32>();
                (sum(discs.own) - sum(discs.theirs)).into()
            }
        }
    }
}

/// The balance of two counts, from -100 when `own` is 0 to 100 when `theirs` is 0.
#[inline(always)]
fn ratio(own: u32, theirs: u32) -> f64 {
    100.0 * (f64::from(own) - f64::from(theirs)) / f64::from((own + theirs).max(1))
}

#[inline(always)]
fn parity(discs: Discs) -> f64 {
    ratio(discs.own.count(), discs.theirs.count())
}

#[inline(always)]
fn mobility(discs: Discs, [own, theirs]: [u64; 2]) -> f64 {
    let empties_beside = |cells: u64| {
        let row = cells | (cells & 0x7f7f_7f7f_7f7f_7f7f) << 1 | cells >> 1 & 0x7f7f_7f7f_7f7f_7f7f;
        ((row | row << 8 | row >> 8) & discs.empty()).count()
    };
    let potential = ratio(empties_beside(discs.theirs), empties_beside(discs.own));
    (ratio(own.count(), theirs.count()) + potential) / 2.0
}

#[inline(always)]
fn corner(discs: Discs, [own, theirs]: [u64; 2]) -> f64 {
    let points = |held: u64, moves: u64| 2 * (held & CORNERS).count() + (moves & CORNERS).count();
    ratio(points(discs.own, own), points(discs.theirs, theirs))
}

#[inline(always)]
fn square_weight(cell: u32) -> i32 {
    let row = cell as usize / 8;
    SQUARE_WEIGHTS[row.min(7 - row)][cell as usize % 8]
}

impl<K: Kernel> Othello<K> {
    #[inline(always)]
    fn stability(&self, discs: Discs, [own, theirs]: [u64; 2]) -> f64 {
        let taken = !discs.empty();
        let safe =
            ratio(stable(discs.own, taken, 0).count(), stable(discs.theirs, taken, 0).count());
        let exposed = ratio(self.flippable(discs, own), self.flippable(discs.passed(), theirs));
        (2.0 * safe + exposed) / 3.0
    }

    /// The number of discs that at least one of `moves` flips.
    #[inline(always)]
    fn flippable(&self, discs: Discs, moves: u64) -> u32 {
        let mut flips = 0;
        for cell in moves.cells() {
            flips |= self.flips(discs, cell);
        }
        flips.count()
    }
}

impl<K: Kernel> Playouts for Othello<K> {
    /// Ranks each move by the weight of its square.
    #[inline(always)]
    fn rank(&self, position: &Position, mut visit: impl FnMut(Move, u32)) {
        for mv in self.moves(position) {
            visit(mv, (square_weight(mv.index() % 64) + 4) as u32);
        }
    }

    #[inline(always)]
    fn random_step(&self, position: &Position, rng: &mut Rng) -> Option<Position> {
        let discs = position.discs;
        let discs = match self.choices(discs) {
            (0, false) => return None,
            (0, true) => discs.passed(),
            (placements, _) => {
                let place = (u64::from(rng.random::<u32>()) * u64::from(placements.count())) >> 32;
                let cell = self.kernel.nth_cell(placements, place as u32);
                discs.played(cell, self.flips(discs, cell))
            }
        };
        Some(Position { discs, side: position.side.opponent() })
    }
}
