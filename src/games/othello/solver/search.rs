//! The solver's recursion above the last few cells.

use arrayvec::ArrayVec;

use super::cache::Cache;
use super::effort::Effort;
use super::last::NO_MOVE;
use super::shallow::Shallow;
use crate::games::othello::kernel::Kernel;
use crate::games::othello::lookahead::Lookahead;
use crate::games::othello::model::Model;
use crate::games::othello::patterns::Indices;
use crate::games::othello::probcut::endgame_deviation;
use crate::games::othello::rules::{Discs, MAX_PLACEMENTS, Othello};
use crate::games::othello::weights::UNIT;
use crate::rules::Move;
use crate::rules::bits::Bits;
use crate::search::ordering::MoveQueue;
use crate::search::parallel::abdada::Abdada;
use crate::search::proof::solver::{MoveLoop, Sharing, SolverContext};
use crate::search::proof::table::{Bounds, Fact, Key};
use crate::search::{Stopped, Worker};

// Thresholds in empty cells. Each technique applies from its threshold up.
/// The evaluation helps to rank moves, and the whole table is used.
const EVALUATED_FROM: u32 = 12;
/// The children's entries are probed first, and a selective solve may cut the node off.
const DEEP_FROM: u32 = 13;
/// Threads defer moves that another thread is searching.
const SHARED_FROM: u32 = 14;

/// For each level of selectivity, how many standard deviations a ProbCut search must clear.
const CONFIDENCE: [f32; 5] = [f32::INFINITY, 3.6, 2.7, 1.95, 1.35];
/// The percentage of a normal distribution within each of those numbers of standard deviations,
/// rounded down.
pub const CERTAINTY: [u8; 5] = [100, 99, 99, 94, 82];

/// One thread's search.
pub struct Search<'a, 'w, K> {
    game: Othello<K>,
    model: &'a Model,
    shallow: Shallow<'a, K>,
    context: SolverContext<'a, 'w>,
}

impl<'w, K> Abdada<'w> for Search<'_, 'w, K> {
    fn worker(&mut self) -> &mut Worker<'w> {
        self.context.worker
    }
}

#[inline(always)]
fn with_key<R>(discs: Discs, work: impl FnOnce(Key) -> R) -> R {
    work(Key { words: &[discs.own, discs.theirs], hash: discs.hash() })
}

impl<'a, 'w, K: Kernel> Search<'a, 'w, K> {
    pub fn new(
        game: Othello<K>,
        model: &'a Model,
        cache: Cache<'a>,
        context: SolverContext<'a, 'w>,
    ) -> Self {
        Self { game, model, shallow: Shallow::new(game, Some(cache)), context }
    }

    /// Proves whether the mover's half margin exceeds `alpha`: a lower bound if so, else an upper bound.
    #[inline(always)]
    pub fn prove(&mut self, discs: Discs, empties: u32, alpha: i32) -> Result<i32, Stopped> {
        if empties < EVALUATED_FROM {
            self.shallow.prove(self.context.worker, discs, empties, alpha)
        } else {
            self.deep(discs, empties, alpha)
        }
    }

    /// The mover's legal moves; or the node's result, if the mover has to pass or the opponent's
    /// stable discs decide it.
    #[inline(always)]
    fn placements(
        &mut self,
        discs: Discs,
        empties: u32,
        alpha: i32,
    ) -> Result<Result<u64, i32>, Stopped> {
        self.context.worker.tick()?;
        // Few discs are stable while many cells are empty, so the test would usually be wasted.
        if discs.theirs.count() as i32 >= 32 - alpha + empties as i32 {
            let stable = self.game.kernel.stable(discs.theirs, !discs.empty(), 0);
            let upper = 32 - stable.count() as i32;
            if upper <= alpha {
                return Ok(Err(upper));
            }
        }
        Ok(match self.game.choices(discs) {
            (0, true) => Err(-self.prove(discs.passed(), empties, -alpha - 1)?),
            (0, false) => Err(discs.final_margin() / 2),
            (placements, _) => Ok(placements),
        })
    }

    #[inline(always)]
    fn child(&self, discs: Discs, cell: u32) -> Discs {
        discs.played(cell, self.game.flips(discs, cell))
    }

    /// Searches a node large enough to be worth using the evaluation and the whole table.
    fn deep(&mut self, discs: Discs, empties: u32, alpha: i32) -> Result<i32, Stopped> {
        self.game.kernel.run(
            #[inline(always)]
            || {
                let placements = match self.placements(discs, empties, alpha)? {
                    Ok(placements) => placements,
                    Err(value) => return Ok(value),
                };
                let known = with_key(discs, |key| self.context.table.probe(key));
                if let Some(value) = known.and_then(|fact| self.answer(fact, alpha)) {
                    return Ok(value);
                }
                let nodes_before = self.context.worker.nodes();
                let (value, best) = self.expand(
                    discs,
                    placements,
                    empties,
                    alpha,
                    known.and_then(|fact| fact.best),
                )?;
                let selectivity = if empties < DEEP_FROM { 0 } else { self.context.selectivity };
                let fact = Fact { bounds: Bounds::shown(value, alpha), best, selectivity };
                with_key(discs, |key| {
                    self.context.table.store(key, fact, self.context.worker.nodes() - nodes_before)
                });
                Ok(value)
            },
        )
    }

    #[inline(always)]
    fn answer(&self, fact: Fact, alpha: i32) -> Option<i32> {
        if fact.selectivity <= self.context.selectivity { fact.bounds.answer(alpha) } else { None }
    }

    /// A bound on the node's value, with the move that beat `alpha` if one did.
    #[inline(always)]
    fn expand(
        &mut self,
        discs: Discs,
        placements: u64,
        empties: u32,
        alpha: i32,
        hint: Option<Move>,
    ) -> Result<(i32, Option<Move>), Stopped> {
        let is_deep = empties >= DEEP_FROM;
        let mut children = ArrayVec::<(Move, Discs), MAX_PLACEMENTS>::new();
        for cell in placements.cells() {
            let child = self.child(discs, cell);
            if is_deep {
                with_key(child, |key| self.context.table.prefetch(key));
            }
            children.push((Move::new(cell), child));
        }
        let indices = Indices::of(discs);
        if is_deep
            && self.context.selectivity > 0
            && let Some(value) = self.probcut(discs, &indices, empties, alpha)?
        {
            return Ok((value, None));
        }

        let mut best_value = NO_MOVE;
        for place in (0..if is_deep { children.len() } else { 0 }).rev() {
            let (mv, child) = children[place];
            let known = with_key(child, |key| self.context.table.probe(key));
            if let Some(value) = known.and_then(|fact| self.answer(fact, -alpha - 1)) {
                best_value = best_value.max(-value);
                if best_value > alpha {
                    return Ok((best_value, Some(mv)));
                }
                children.swap_remove(place);
            }
        }

        // The table's move usually cuts off again, and then the others need no ranking.
        let hinted = children.iter().position(|&(mv, _)| Some(mv) == hint);
        if let Some((mv, child)) = hinted.map(|place| children.swap_remove(place)) {
            best_value = best_value.max(self.try_move(child, empties, alpha)?);
            if best_value > alpha {
                return Ok((best_value, Some(mv)));
            }
        }

        let mut queue = MoveQueue::<MAX_PLACEMENTS>::new();
        self.looking_ahead(
            #[inline(always)]
            |lookahead| Effort::new(lookahead, alpha).rank(discs, &indices, &children, &mut queue),
        )?;
        let child = |place: Move| children[place.index() as usize];
        let sharing = Sharing::later_moves_if(empties >= SHARED_FROM);
        let turns = MoveLoop { alpha, floor: best_value, sharing };
        let (value, best) = turns.take(
            self,
            &mut queue,
            |place| child(place).1.hash(),
            |search, place| Ok(-search.prove(child(place).1, empties - 1, -alpha - 1)?),
        )?;
        Ok((value, best.map(|place| child(place).0)))
    }

    #[inline(always)]
    fn try_move(&mut self, child: Discs, empties: u32, alpha: i32) -> Result<i32, Stopped> {
        Ok(-self.shared(child.hash(), |search| search.prove(child, empties - 1, -alpha - 1))?)
    }

    #[inline(always)]
    fn looking_ahead<R>(
        &mut self,
        work: impl FnOnce(&mut Lookahead<K>) -> R,
    ) -> Result<R, Stopped> {
        Lookahead::charged(self.game, self.model, self.context.worker, work)
    }

    /// The likely answer, if a shallow search lands far enough from `alpha`.
    #[inline(always)]
    fn probcut(
        &mut self,
        discs: Discs,
        indices: &Indices,
        empties: u32,
        alpha: i32,
    ) -> Result<Option<i32>, Stopped> {
        let target = (2 * alpha + 1) * UNIT;
        let is_ahead = self.game.evaluate(self.model, discs, indices) > target;
        for depth in [0, ((empties - 5) / 4).min(5)] {
            let deviation = endgame_deviation(empties, depth);
            let margin = (CONFIDENCE[usize::from(self.context.selectivity)] * deviation) as i32;
            let threshold = if is_ahead { target + margin } else { target - margin };
            let value = self.looking_ahead(
                #[inline(always)]
                |lookahead| lookahead.value(discs, indices, depth, threshold, threshold + 1),
            )?;
            if (value > threshold) == is_ahead {
                return Ok(Some(alpha + i32::from(is_ahead)));
            }
        }
        Ok(None)
    }
}
