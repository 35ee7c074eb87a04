//! The solver's recursion above the last few cells.

use arrayvec::ArrayVec;

use super::last::{LastCells, NO_MOVE, odd_quadrants, stability_bound};
use super::ordering::{quick_rank, searched_rank};
use crate::games::othello::kernel::Kernel;
use crate::games::othello::lookahead::Lookahead;
use crate::games::othello::patterns::Indices;
use crate::games::othello::rules::{Discs, MAX_PLACEMENTS, Othello};
use crate::games::othello::weights::{UNIT, Weights};
use crate::rules::Move;
use crate::rules::bits::Bits;
use crate::search::budget::Teamwork;
use crate::search::ordering::MoveQueue;
use crate::search::proof_table::{Bounds, Fact, Key};
use crate::search::solver::Desk;
use crate::search::{Stopped, Worker};

const TEAM_EMPTIES: u32 = 13;

/// For each level of doubt, how many standard deviations a forecast must clear.
const CONFIDENCE: [f32; 5] = [f32::INFINITY, 2.4, 1.8, 1.3, 0.9];

/// One thread's search.
pub struct Search<'a, 'w, K> {
    game: Othello<K>,
    weights: &'a Weights,
    desk: Desk<'a, 'w>,
}

impl<'w, K> Teamwork<'w> for Search<'_, 'w, K> {
    fn worker(&mut self) -> &mut Worker<'w> {
        self.desk.worker
    }
}

#[inline(always)]
fn with_key<R>(discs: Discs, work: impl FnOnce(Key) -> R) -> R {
    work(Key { words: &[discs.own, discs.theirs], hash: discs.hash() })
}

impl<'a, 'w, K: Kernel> Search<'a, 'w, K> {
    pub fn new(game: Othello<K>, weights: &'a Weights, desk: Desk<'a, 'w>) -> Self {
        Self { game, weights, desk }
    }

    /// Proves whether the mover's half margin exceeds `alpha`: a lower bound if so, else an upper bound.
    #[inline(always)]
    pub fn prove(&mut self, discs: Discs, empties: u32, alpha: i32) -> Result<i32, Stopped> {
        if empties < 7 {
            let mut last = LastCells { game: self.game, nodes: 0 };
            let value = last.any(discs, empties, alpha);
            self.desk.worker.count(last.nodes);
            Ok(value)
        } else if empties < 12 {
            self.shallow(discs, empties, alpha)
        } else {
            self.deep(discs, empties, alpha)
        }
    }

    /// The answer, or else the moves, when the mover has to pass or the opponent's stable discs decide.
    #[inline(always)]
    fn placements(
        &mut self,
        discs: Discs,
        empties: u32,
        alpha: i32,
    ) -> Result<Result<u64, i32>, Stopped> {
        self.desk.worker.tick()?;
        if let Some(upper) = stability_bound(discs, empties, alpha) {
            return Ok(Err(upper));
        }
        Ok(match self.game.choices(discs) {
            (0, true) => Err(-self.prove(discs.passed(), empties, -alpha - 1)?),
            (0, false) => Err(discs.final_margin() / 2),
            (placements, _) => Ok(placements),
        })
    }

    /// A node that orders its moves by the replies they leave, and is never in doubt.
    fn shallow(&mut self, discs: Discs, empties: u32, alpha: i32) -> Result<i32, Stopped> {
        self.game.kernel.run(
            #[inline(always)]
            || {
                let (table, uses_table) = (self.desk.table, empties >= 9);
                let key = Key {
                    words: &[discs.own, discs.theirs],
                    hash: if empties < 12 { table.cached(discs.hash()) } else { discs.hash() },
                };
                if uses_table {
                    table.prefetch(key);
                }
                let placements = match self.placements(discs, empties, alpha)? {
                    Ok(placements) => placements,
                    Err(value) => return Ok(value),
                };
                if !placements.several() {
                    let child = discs
                        .played(placements.first(), self.game.flips(discs, placements.first()));
                    return Ok(-self.prove(child, empties - 1, -alpha - 1)?);
                }
                let mut queue = MoveQueue::<16>::new();
                let odd = odd_quadrants(discs.empty());
                for cell in placements.cells() {
                    let child = discs.played(cell, self.game.flips(discs, cell));
                    queue.push(Move::new(cell), quick_rank(&self.game, child, cell, odd));
                }
                if uses_table && let Some(fact) = table.probe(key) {
                    if let Some(value) = fact.bounds.answer(alpha) {
                        return Ok(value);
                    }
                    fact.best.inspect(|&mv| queue.promote(mv));
                }

                let nodes_before = self.desk.worker.nodes();
                let (mut best_value, mut best) = (NO_MOVE, None);
                while let Some(mv) = queue.pop().map(|picked| picked.mv()) {
                    let child = discs.played(mv.index(), self.game.flips(discs, mv.index()));
                    best_value = best_value.max(-self.prove(child, empties - 1, -alpha - 1)?);
                    if best_value > alpha {
                        best = Some(mv);
                        break;
                    }
                }
                if uses_table {
                    let fact = Fact { bounds: Bounds::shown(best_value, alpha), best, doubt: 0 };
                    table.store(key, fact, self.desk.worker.nodes() - nodes_before);
                }
                Ok(best_value)
            },
        )
    }

    /// A node that is worth the evaluation's help and a look at its children's entries.
    fn deep(&mut self, discs: Discs, empties: u32, alpha: i32) -> Result<i32, Stopped> {
        self.game.kernel.run(
            #[inline(always)]
            || {
                let placements = match self.placements(discs, empties, alpha)? {
                    Ok(placements) => placements,
                    Err(value) => return Ok(value),
                };
                let known = with_key(discs, |key| self.desk.table.probe(key));
                if let Some(value) = known.and_then(|fact| self.answer(fact, alpha)) {
                    return Ok(value);
                }
                let nodes_before = self.desk.worker.nodes();
                let (value, best) = self.expand(
                    discs,
                    placements,
                    empties,
                    alpha,
                    known.and_then(|fact| fact.best),
                )?;
                let fact =
                    Fact { bounds: Bounds::shown(value, alpha), best, doubt: self.desk.doubt };
                with_key(discs, |key| {
                    self.desk.table.store(key, fact, self.desk.worker.nodes() - nodes_before)
                });
                Ok(value)
            },
        )
    }

    #[inline(always)]
    fn answer(&self, fact: Fact, alpha: i32) -> Option<i32> {
        fact.bounds.answer(alpha).filter(|_| fact.doubt <= self.desk.doubt)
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
        let mut children = ArrayVec::<(Move, Discs), MAX_PLACEMENTS>::new();
        for cell in placements.cells() {
            let child = discs.played(cell, self.game.flips(discs, cell));
            with_key(child, |key| self.desk.table.prefetch(key));
            children.push((Move::new(cell), child));
        }
        let indices = Indices::of(discs);
        if self.desk.doubt > 0
            && let Some(value) = self.forecast(discs, &indices, empties, alpha)?
        {
            return Ok((value, None));
        }

        let mut best_value = NO_MOVE;
        for place in (0..children.len()).rev() {
            let (mv, child) = children[place];
            let known = with_key(child, |key| self.desk.table.probe(key));
            if let Some(value) = known.and_then(|fact| self.answer(fact, -alpha - 1)) {
                best_value = best_value.max(-value);
                if best_value > alpha {
                    return Ok((best_value, Some(mv)));
                }
                children.swap_remove(place);
            }
        }

        // The move that was good enough before usually is again, and then the others need no ranking.
        let hinted = children.iter().position(|&(mv, _)| Some(mv) == hint);
        if let Some((mv, child)) = hinted.map(|place| children.swap_remove(place)) {
            best_value = best_value.max(self.try_move(child, empties, alpha)?);
            if best_value > alpha {
                return Ok((best_value, Some(mv)));
            }
        }

        let mut queue = MoveQueue::<MAX_PLACEMENTS>::new();
        for (place, &(_, child)) in (0..).zip(&children) {
            let rank = self.looking_ahead(
                #[inline(always)]
                |lookahead| {
                    searched_rank(lookahead, child, &indices.advanced(discs, child), empties, alpha)
                },
            )?;
            queue.push(Move::new(place), rank);
        }
        let mut first = hinted.is_none();
        while let Some(picked) = queue.pop() {
            let (mv, child) = children[picked.mv().index() as usize];
            if !first && picked.is_fresh() && self.desk.worker.is_busy(child.hash()) {
                queue.put_off(picked);
                continue;
            }
            (best_value, first) = (best_value.max(self.try_move(child, empties, alpha)?), false);
            if best_value > alpha {
                return Ok((best_value, Some(mv)));
            }
        }
        Ok((best_value, None))
    }

    #[inline(always)]
    fn try_move(&mut self, child: Discs, empties: u32, alpha: i32) -> Result<i32, Stopped> {
        let value = if empties > TEAM_EMPTIES && self.desk.worker.has_team() {
            self.shared(child.hash(), |search| search.prove(child, empties - 1, -alpha - 1))
        } else {
            self.prove(child, empties - 1, -alpha - 1)
        };
        Ok(-value?)
    }

    #[inline(always)]
    fn looking_ahead<R>(
        &mut self,
        work: impl FnOnce(&mut Lookahead<K>) -> R,
    ) -> Result<R, Stopped> {
        Lookahead::charged(self.game, self.weights, self.desk.worker, work)
    }

    /// The likely answer, if a shallow search lands far enough from `alpha`.
    #[inline(always)]
    fn forecast(
        &mut self,
        discs: Discs,
        indices: &Indices,
        empties: u32,
        alpha: i32,
    ) -> Result<Option<i32>, Stopped> {
        let target = (2 * alpha + 1) * UNIT;
        let is_ahead = self.game.evaluate(self.weights, discs, indices) > target;
        for depth in [0, ((empties as i32 - 8) / 4).clamp(1, 5) as u32] {
            let deviation = self.weights.endgame_deviation(empties, depth);
            let margin = (CONFIDENCE[usize::from(self.desk.doubt)] * deviation) as i32;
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
