//! Nodes that are too small for the evaluation, for threads, or for a trip to main memory.
//!
//! Each function proves whether the mover's half margin exceeds `alpha`: it returns a lower bound if so, else an upper bound.

use std::hint::cold_path;

use arrayvec::ArrayVec;

use super::cache::{Cache, Slot};
use super::last::{LastCells, NO_MOVE};
use super::ordering::quick_rank;
use crate::games::othello::kernel::Kernel;
use crate::games::othello::rules::{Discs, Othello};
use crate::rules::bits::Bits;
use crate::search::{Stopped, Worker};

/// From this many empty cells up, the moves are always ranked, and the node is cached.
const RANKED_FROM: u32 = 6;
/// An upper bound on the number of moves in any node that this module searches.
const MOST_MOVES: usize = 16;

/// One move seldom makes more of the mover's discs stable than this.
const MOST_STABILISED: i32 = 20;

#[derive(Clone, Copy)]
struct Node {
    discs: Discs,
    /// The mover's legal moves, which the parent has generated to rank the move that leads here.
    placements: u64,
    /// The discs of either side that are known to be stable.
    stable: u64,
}

pub struct Shallow<'a, K> {
    last: LastCells<K>,
    cache: Option<Cache<'a>>,
    /// The search stops once `last` has counted this many nodes.
    node_limit: u64,
}

impl<'a, K: Kernel> Shallow<'a, K> {
    #[inline(always)]
    pub fn new(game: Othello<K>, cache: Option<Cache<'a>>) -> Self {
        Self { last: LastCells { game, nodes: 0 }, cache, node_limit: 0 }
    }

    /// Solves a node, and charges `worker` for it.
    #[inline(always)]
    pub fn prove(
        &mut self,
        worker: &mut Worker,
        discs: Discs,
        empties: u32,
        alpha: i32,
    ) -> Result<i32, Stopped> {
        self.node_limit = worker.nodes_left();
        let value = if empties < RANKED_FROM {
            Ok(self.last.any(discs, empties, alpha))
        } else {
            let placements = self.last.game.placements(discs);
            self.ranked(Node { discs, placements, stable: 0 }, empties, alpha)
        };
        worker.count(std::mem::take(&mut self.last.nodes));
        value
    }

    fn ranked(&mut self, node: Node, empties: u32, alpha: i32) -> Result<i32, Stopped> {
        self.last.game.kernel.run(
            #[inline(always)]
            || {
                if self.last.nodes >= self.node_limit {
                    return Err(Stopped);
                }
                self.last.nodes += 1;
                let discs = node.discs;
                if node.placements == 0 {
                    cold_path();
                    return match self.last.game.placements(discs.passed()) {
                        0 => Ok(discs.final_margin() / 2),
                        placements => {
                            let passed = Node { discs: discs.passed(), placements, ..node };
                            Ok(-self.ranked(passed, empties, -alpha - 1)?)
                        }
                    };
                }
                let slot = (empties >= RANKED_FROM).then(|| Slot::of(discs));
                if let Some(value) =
                    slot.and_then(|slot| self.cache.as_ref()?.probe(slot, discs)?.answer(alpha))
                {
                    return Ok(value);
                }
                let value = self.best_child(node, empties, alpha)?;
                if let (Some(slot), Some(cache)) = (slot, &mut self.cache) {
                    cache.store(slot, discs, value, alpha);
                }
                Ok(value)
            },
        )
    }

    /// Searches a node of four or more empty cells.
    #[inline(always)]
    fn child(&mut self, node: Node, empties: u32, alpha: i32) -> Result<i32, Stopped> {
        let Node { discs, placements, stable } = node;
        let lacking = 33 + alpha - (stable & discs.own).count() as i32;
        match empties {
            4 => Ok(self.last.solve_four(discs, placements, alpha)),
            // Five cells are worth ranking only if a move may well make enough discs stable.
            5 if lacking > MOST_STABILISED => Ok(self.last.solve_five(discs, placements, alpha)),
            _ => self.ranked(node, empties, alpha),
        }
    }

    /// The mover's stable discs, if one move might bring their number up to `enough`.
    #[inline(always)]
    fn nearly_enough_stable(&self, node: Node, empties: u32, enough: i32) -> Option<u64> {
        let Node { discs, stable, .. } = node;
        // The more cells are empty, the more discs can still be turned.
        if (discs.own.count() as i32) < enough + empties as i32 / 2 + 1 {
            return None;
        }
        let known = match stable & discs.own {
            0 => self.last.game.kernel.stable(discs.own, !discs.empty(), 0),
            inherited => inherited,
        };
        (known.count() as i32 + MOST_STABILISED >= enough).then_some(known)
    }

    #[inline(always)]
    fn best_child(&mut self, node: Node, empties: u32, alpha: i32) -> Result<i32, Stopped> {
        let (game, enough) = (self.last.game, 33 + alpha);
        let known_stable = self.nearly_enough_stable(node, empties, enough);
        // Each rank has the move's index in its low bits, and is 0 once the move is tried.
        let (mut ranks, mut children) = ([0; MOST_MOVES], ArrayVec::<_, MOST_MOVES>::new());
        let (mut top, cache) = (0, self.cache.as_ref().filter(|_| empties > RANKED_FROM));
        for (place, cell) in node.placements.cells().enumerate() {
            let flips = game.flips(node.discs, cell);
            let discs = node.discs.played(cell, flips);
            let stable =
                known_stable.map_or(0, |it| game.kernel.stable(discs.theirs, !discs.empty(), it));
            let lacking = enough - stable.count() as i32;
            if lacking <= 0 {
                return Ok(stable.count() as i32 - 32);
            }
            let replies = game.placements(discs);
            if let Some(cache) = cache {
                cache.prefetch(Slot::of(discs));
            }
            children.push(Node { discs, placements: replies, stable: node.stable | stable });
            let rank = quick_rank(discs, replies, cell, flips, lacking);
            ranks[place % MOST_MOVES] = rank * MOST_MOVES as u32 + place as u32;
            top = top.max(ranks[place % MOST_MOVES]);
        }
        // A child's entry may settle the node before any child is searched.
        if let Some(cache) = cache {
            for &Node { discs, .. } in &children {
                if let Some(known) = cache.probe(Slot::of(discs), discs)
                    && -known.upper > alpha
                {
                    return Ok(-known.upper);
                }
            }
        }
        let mut best = NO_MOVE;
        while top != 0 {
            let place = top as usize % MOST_MOVES;
            ranks[place] = 0;
            best = best.max(-self.child(children[place], empties - 1, -alpha - 1)?);
            if best > alpha {
                break;
            }
            top = ranks.into_iter().fold(0, u32::max);
        }
        Ok(best)
    }
}
