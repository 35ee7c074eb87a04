//! Nodes that are too small for the evaluation, for threads, or for a trip to main memory.
//!
//! Each function proves whether the mover's half margin exceeds `alpha`: it returns a lower bound if so, else an upper bound.

use std::hint::cold_path;

use arrayvec::ArrayVec;

use super::cache::{Cache, Slot};
use super::last::{LastCells, NO_MOVE, stability_bound};
use super::ordering::quick_rank;
use crate::games::othello::kernel::Kernel;
use crate::games::othello::rules::Discs;
use crate::rules::bits::Bits;
use crate::search::Stopped;

/// From this many empty cells up, the moves are ranked and the node is cached.
const RANKED_FROM: u32 = 6;
/// An upper bound on the number of moves in any node that this module searches.
const MOST_MOVES: usize = 16;

pub struct Shallow<'a, K> {
    pub last: LastCells<K>,
    pub cache: Cache<'a>,
    /// The search stops once `last` has counted this many nodes.
    pub node_limit: u64,
}

impl<K: Kernel> Shallow<'_, K> {
    #[inline(always)]
    pub fn prove(&mut self, discs: Discs, empties: u32, alpha: i32) -> Result<i32, Stopped> {
        if empties < RANKED_FROM {
            Ok(self.last.any(discs, empties, alpha))
        } else {
            self.ranked(discs, self.last.game.placements(discs), empties, alpha)
        }
    }

    /// The parent has already generated the `placements`, to rank the move that leads here.
    fn ranked(
        &mut self,
        discs: Discs,
        placements: u64,
        empties: u32,
        alpha: i32,
    ) -> Result<i32, Stopped> {
        self.last.game.kernel.run(
            #[inline(always)]
            || {
                if self.last.nodes >= self.node_limit {
                    return Err(Stopped);
                }
                self.last.nodes += 1;
                if let Some(upper) = stability_bound(discs, empties, alpha) {
                    return Ok(upper);
                }
                if placements == 0 {
                    cold_path();
                    return match self.last.game.placements(discs.passed()) {
                        0 => Ok(discs.final_margin() / 2),
                        replies => {
                            Ok(-self.ranked(discs.passed(), replies, empties, -alpha - 1)?)
                        }
                    };
                }
                let slot = Slot::of(discs);
                if let Some(value) =
                    self.cache.probe(slot, discs).and_then(|known| known.answer(alpha))
                {
                    return Ok(value);
                }
                let value = self.best_child(discs, placements, empties, alpha)?;
                self.cache.store(slot, discs, value, alpha);
                Ok(value)
            },
        )
    }

    #[inline(always)]
    fn best_child(
        &mut self,
        discs: Discs,
        placements: u64,
        empties: u32,
        alpha: i32,
    ) -> Result<i32, Stopped> {
        let game = self.last.game;
        // Each rank has the move's index in its low bits, and is 0 once the move is tried.
        let (mut ranks, mut children) = ([0; MOST_MOVES], ArrayVec::<_, MOST_MOVES>::new());
        let mut top = 0;
        for (place, cell) in placements.cells().enumerate() {
            let flips = game.flips(discs, cell);
            let child = discs.played(cell, flips);
            let replies = game.placements(child);
            if empties > RANKED_FROM {
                self.cache.prefetch(Slot::of(child));
            }
            children.push((child, replies));
            let rank = quick_rank(child, replies, cell, flips) * MOST_MOVES as u32 + place as u32;
            ranks[place % MOST_MOVES] = rank;
            top = top.max(rank);
        }
        let mut best = NO_MOVE;
        while top != 0 {
            let place = top as usize % MOST_MOVES;
            ranks[place] = 0;
            let (child, replies) = children[place];
            let value = if empties > RANKED_FROM {
                self.ranked(child, replies, empties - 1, -alpha - 1)?
            } else {
                self.last.five(child, replies, -alpha - 1)
            };
            best = best.max(-value);
            if best > alpha {
                break;
            }
            top = ranks.into_iter().fold(0, u32::max);
        }
        Ok(best)
    }
}
