//! The learned evaluation, and a small, selective alpha-beta search on it with no table.
//!
//! The solver predicts results with it.

use arrayvec::ArrayVec;

use super::kernel::Kernel;
use super::model::Model;
use super::patterns::Indices;
use super::rules::{CORNERS, Discs, MAX_PLACEMENTS, Othello};
use super::weights::{Features, UNIT};
use crate::rules::bits::Bits;
use crate::search::{Stopped, Worker};

/// Greater than any margin, in 128ths of a disc.
pub const BEYOND: i32 = 65 * UNIT;

/// A move is skipped if its evaluation misses the window by this many discs, plus one for each ply
/// of depth left.
const LEAST_SURPRISE: i32 = 2;

/// Values are the mover's final margin, in 128ths of a disc.
pub struct Lookahead<'a, K> {
    pub game: Othello<K>,
    pub model: &'a Model,
    nodes: u64,
    /// Past this many nodes the search gives up, and its values mean nothing.
    node_limit: u64,
}

#[inline(always)]
fn margin(model: &Model, discs: Discs, features: &Features) -> i32 {
    if features.placements == [0; 2] { UNIT * discs.final_margin() } else { model.margin(features) }
}

impl<K: Kernel> Othello<K> {
    #[inline(always)]
    pub fn features<'a>(&self, discs: Discs, indices: &'a Indices) -> Features<'a> {
        Features {
            indices,
            placements: [self.placements(discs), self.placements(discs.passed())],
            empty: discs.empty(),
        }
    }

    /// The mover's expected final margin, in 128ths of a disc; the true one if the game is over.
    #[inline(always)]
    pub fn evaluate(&self, model: &Model, discs: Discs, indices: &Indices) -> i32 {
        margin(model, discs, &self.features(discs, indices))
    }

    /// The mover's moves, with corners counting double.
    #[inline(always)]
    pub fn mobility(&self, discs: Discs) -> u32 {
        let placements = self.placements(discs);
        placements.count() + (placements & CORNERS).count()
    }
}

impl<'a, K: Kernel> Lookahead<'a, K> {
    #[cfg(test)]
    pub fn unlimited(game: Othello<K>, model: &'a Model) -> Self {
        Self { game, model, nodes: 0, node_limit: u64::MAX }
    }

    /// Runs `work`, and charges its nodes to `worker`.
    #[inline(always)]
    pub fn charged<R>(
        game: Othello<K>,
        model: &'a Model,
        worker: &mut Worker,
        work: impl FnOnce(&mut Self) -> R,
    ) -> Result<R, Stopped> {
        let mut lookahead = Self { game, model, nodes: 0, node_limit: worker.nodes_left() };
        let result = work(&mut lookahead);
        worker.count(lookahead.nodes.saturating_sub(1));
        worker.tick()?;
        if lookahead.is_spent() { Err(Stopped) } else { Ok(result) }
    }

    /// Whether the node limit is reached.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.nodes >= self.node_limit
    }

    /// The evaluation, with the legal moves of the mover and of the opponent as bitboards.
    #[inline(always)]
    pub fn assess(&mut self, discs: Discs, indices: &Indices) -> (i32, [u64; 2]) {
        self.nodes += 1;
        let features = self.game.features(discs, indices);
        (margin(self.model, discs, &features), features.placements)
    }

    /// The value at `depth` if it lies between `alpha` and `beta`; otherwise a bound on the side where it fell out.
    #[inline(always)]
    pub fn value(
        &mut self,
        discs: Discs,
        indices: &Indices,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        if depth == 0 {
            self.assess(discs, indices).0
        } else {
            self.search(discs, indices, depth, alpha, beta).0
        }
    }

    /// As [`Lookahead::value`] for a `depth` above 0, with the position after the best move.
    pub fn search(
        &mut self,
        discs: Discs,
        indices: &Indices,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> (i32, Discs) {
        self.game.kernel.run(
            #[inline(always)]
            || {
                self.nodes += 1;
                match self.game.choices(discs) {
                    _ if self.is_spent() => (BEYOND - 1, discs),
                    (0, false) => (UNIT * discs.final_margin(), discs),
                    (0, true) => {
                        let indices = indices.advanced(discs, discs.passed());
                        (
                            -self.search(discs.passed(), &indices, depth, -beta, -alpha).0,
                            discs.passed(),
                        )
                    }
                    (placements, _) if depth == 1 => {
                        self.best_leaf(discs, indices, placements, beta)
                    }
                    (placements, _) => {
                        self.best_child(discs, indices, placements, depth, (alpha, beta))
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn best_leaf(
        &mut self,
        discs: Discs,
        indices: &Indices,
        placements: u64,
        beta: i32,
    ) -> (i32, Discs) {
        let mut best = (-BEYOND, discs);
        for cell in placements.cells() {
            let child = discs.played(cell, self.game.flips(discs, cell));
            let value = -self.value(child, &indices.advanced(discs, child), 0, 0, 0);
            if value > best.0 {
                best = (value, child);
                if value >= beta {
                    break;
                }
            }
        }
        best
    }

    #[inline(always)]
    fn best_child(
        &mut self,
        discs: Discs,
        indices: &Indices,
        placements: u64,
        depth: u32,
        window: (i32, i32),
    ) -> (i32, Discs) {
        let mut children = ArrayVec::<(i32, Discs), MAX_PLACEMENTS>::new();
        for cell in placements.cells() {
            let child = discs.played(cell, self.game.flips(discs, cell));
            children.push((self.value(child, &indices.advanced(discs, child), 0, 0, 0), child));
        }
        let (alpha, beta) = window;
        let surprise = (LEAST_SURPRISE + depth as i32) * UNIT;
        let mut best = (-BEYOND, discs);
        while best.0 < beta
            && let Some(place) = (0..children.len()).min_by_key(|&place| children[place].0)
        {
            let (estimate, child) = children.swap_remove(place);
            let floor = alpha.max(best.0);
            if -estimate + surprise <= floor || -estimate - surprise >= beta {
                return if -estimate > best.0 { (-estimate, child) } else { best };
            }
            let indices = indices.advanced(discs, child);
            let value = -self.search(child, &indices, depth - 1, -beta, -floor).0;
            if value > best.0 {
                best = (value, child);
            }
        }
        best
    }
}
