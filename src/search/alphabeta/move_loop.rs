//! The move loop of a node: which moves it tries, in what order, and how deeply.

use super::evaluator::{Candidates, Evaluator};
use super::node::Searcher;
use super::value::{self, INFINITY, Value};
use super::window::Window;
use crate::rules::{Game, Move};
use crate::search::Stopped;
use crate::search::ordering::{MoveQueue, MoveSet};

/// How much deeper a node whose selected moves all lose pretends to be, when it asks for more.
const WIDENING_PLIES: u32 = 6;

/// Where a node has got to with its moves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The table's move, which often makes ranking the others needless.
    Hint,
    Ranked(Candidates),
    /// The moves that were left out, since the others all lose.
    Widened(Candidates),
}

/// A node's value, and the move that beat `alpha` if one did.
type Found = (Value, Option<Move>);

impl<G: Game, E: Evaluator<G>> Searcher<'_, '_, G, E> {
    #[inline(always)]
    pub fn search_moves(
        &mut self,
        position: &G::Position,
        depth: u32,
        mut window: Window,
        hint: Option<Move>,
    ) -> Result<Found, Stopped> {
        let Self { game, evaluator, .. } = *self;
        let (side, is_forced) = (game.side(position), self.is_forced(position));
        let (mut queue, mut stage) = (MoveQueue::new(), Stage::Hint);
        if let Some(mv) = hint.filter(|&mv| !E::IS_TEXTBOOK && game.is_legal(position, mv)) {
            queue.push(mv, 0);
        }
        let (mut best_value, mut best) = (-INFINITY, None);
        let (mut tried, mut done, mut top_rank) = (0, MoveSet::new(), 0);
        loop {
            let is_lost = best_value < 0 && value::is_decisive(best_value);
            let Some(picked) = queue.pop() else {
                // Move ordering, by stages.
                let ranking_depth = match stage {
                    Stage::Hint => depth,
                    _ if E::IS_TEXTBOOK => break,
                    Stage::Ranked(Candidates::Selected) if is_lost => depth + WIDENING_PLIES,
                    Stage::Ranked(Candidates::Likely) if is_lost => {
                        self.queue_every_move(position, &mut queue);
                        stage = Stage::Widened(Candidates::Complete);
                        continue;
                    }
                    Stage::Widened(Candidates::Selected) => {
                        return Ok((value::unproven(best_value), best));
                    }
                    Stage::Ranked(_) | Stage::Widened(_) => break,
                };
                let Self { state, history, .. } = self;
                stage = match evaluator.rank_moves(
                    game,
                    position,
                    state,
                    ranking_depth,
                    history,
                    &mut queue,
                ) {
                    Candidates::Settled(value) => return Ok((value, None)),
                    candidates if stage == Stage::Hint => Stage::Ranked(candidates),
                    candidates => Stage::Widened(candidates),
                };
                hint.filter(|_| E::IS_TEXTBOOK).inspect(|&mv| queue.promote(mv));
                continue;
            };
            let mv = picked.mv();
            top_rank = top_rank.max(picked.rank());
            if !E::IS_TEXTBOOK && done.has(mv) {
                continue;
            }

            // Forced moves and passes cost no depth.
            let is_free = is_forced
                || game.is_pass(mv)
                || evaluator.is_extended(game, position, self.state, mv);
            let child_depth = depth - u32::from(!is_free);
            let rank_gap = (top_rank - picked.rank()) as i32;
            let value = self.after(
                position,
                mv,
                #[inline(always)]
                |searcher, child| {
                    if tried > 0 && picked.is_fresh() && searcher.is_busy(child, child_depth) {
                        Ok(None)
                    } else if child_depth == 0 && !searcher.is_forced(child) {
                        Ok(searcher.leaf_value(child, 0, -window.alpha)?.map(|value| -value))
                    } else {
                        // Late move reductions.
                        let reduction = (tried > 0)
                            .then(|| searcher.reduction(child_depth, tried, rank_gap, window));
                        searcher.try_move(child, child_depth, window, reduction).map(Some)
                    }
                },
            )?;
            let Some(value) = value else {
                queue.defer(picked);
                continue;
            };
            done.insert(mv);
            tried += 1;
            best_value = best_value.max(value);
            if value > window.alpha {
                (window.alpha, best) = (value, Some(mv));
            }
            let slot = evaluator.history_slot(game, position, mv);
            self.history.record(side, slot, depth, best == Some(mv));
            if value >= window.beta {
                break;
            }

            // Late move pruning. A loss is only believed of a node that has tried all its moves.
            let must_go_on =
                || value::is_decisive(best_value) || self.worker.has_team() && queue.has_deferred();
            if !E::IS_TEXTBOOK
                && self.style.parameters.has_tried_enough(depth, tried)
                && !must_go_on()
            {
                break;
            }
        }
        Ok((best_value, best))
    }

    #[cold]
    fn queue_every_move(&self, position: &G::Position, queue: &mut MoveQueue) {
        for mv in self.game.moves(position) {
            queue.push(mv, self.history.rank(self.game.side(position), mv));
        }
    }
}
