//! The move loop of a node: which moves it tries, in what order, and how deeply.

use super::evaluator::{Candidates, Evaluator};
use super::node::Searcher;
use super::value::{self, INFINITY, Value};
use super::window::Window;
use crate::rules::{Game, Move};
use crate::search::Stopped;
use crate::search::ordering::{MoveQueue, MoveSet};

/// When all the selected moves lose, the node asks for the moves that would be selected with this
/// many more plies of depth.
const WIDENING_PLIES: u32 = 6;

/// The stages of move generation.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The table's move comes first, since it often cuts off before the others have to be ranked.
    TableMove,
    Ranked(Candidates),
    /// The moves that were left out at first, and are tried because the others all lose.
    Widened(Candidates),
}

impl<G: Game, E: Evaluator<G>> Searcher<'_, '_, G, E> {
    /// Returns the node's value, and the best move if one beat alpha.
    #[inline(always)]
    pub fn search_moves(
        &mut self,
        position: &G::Position,
        depth: u32,
        mut window: Window,
        table_move: Option<Move>,
    ) -> Result<(Value, Option<Move>), Stopped> {
        let Self { game, evaluator, .. } = *self;
        let (context, is_forced) = (self.context(position), self.is_forced(position));
        let (mut queue, mut stage) = (MoveQueue::new(), Stage::TableMove);
        if let Some(mv) = table_move
            && game.is_legal(position, mv)
        {
            queue.push(mv, 0);
        }
        let (mut best_value, mut best) = (-INFINITY, None);
        let (mut tried, mut searched, mut top_rank) = (0, MoveSet::new(), 0);
        loop {
            // Step 10a. Pick the next move. When the queue is empty, go on to the next stage.
            let Some(picked) = queue.pop() else {
                let is_lost = best_value < 0 && value::is_decisive(best_value);
                let ranking_depth = match stage {
                    Stage::TableMove => depth,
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
                let Self { state, statistics, parameters, .. } = self;
                stage = match evaluator.rank_moves(
                    game,
                    position,
                    state,
                    ranking_depth,
                    &statistics.history,
                    &mut queue,
                ) {
                    Candidates::Settled(value) => return Ok((value, None)),
                    candidates if stage == Stage::TableMove => Stage::Ranked(candidates),
                    candidates => Stage::Widened(candidates),
                };
                statistics.favour_refutations(context, parameters, &mut queue);
                continue;
            };
            let mv = picked.mv();
            top_rank = top_rank.max(picked.rank());
            if searched.has(mv) {
                continue;
            }

            // Step 10b. Extensions: forced moves, passes and moves that the evaluator extends cost
            // no depth.
            let is_extended = is_forced
                || game.is_pass(mv)
                || evaluator.is_extended(game, position, self.state, mv);
            let child_depth = depth - u32::from(!is_extended);
            let extra = self.parameters.extra_reduction(top_rank - picked.rank(), is_extended);

            // Making the move takes long enough to fetch the child's entry from memory.
            if child_depth >= E::TABLE_DEPTH {
                self.table.prefetch(evaluator.key_after(game, position, self.state, mv));
            }

            let value = self.with_move(
                position,
                mv,
                #[inline(always)]
                |searcher, child| {
                    // Step 10c. ABDADA: defer the move, once, if another thread is searching it.
                    if tried > 0 && picked.is_fresh() && searcher.is_busy(child, child_depth) {
                        return Ok(None);
                    }

                    // Step 10d. Evaluate a leaf directly, since it needs no second search.
                    if child_depth == 0 && !searcher.is_forced(child) {
                        return Ok(searcher
                            .leaf_value(child, 0, -window.alpha)?
                            .map(|value| -value));
                    }

                    // Step 10e. Late move reductions and principal variation search.
                    let reduction = (tried > 0).then(|| {
                        searcher.parameters.reduction(child_depth, tried, extra, !window.is_null())
                    });
                    searcher.search_move(child, child_depth, window, reduction).map(Some)
                },
            )?;
            let Some(value) = value else {
                queue.defer(picked);
                continue;
            };
            searched.insert(mv);
            tried += 1;

            // Step 10f. Update alpha and the statistics, and cut off at beta.
            best_value = best_value.max(value);
            if value > window.alpha {
                (window.alpha, best) = (value, Some(mv));
            }
            let slot = evaluator.history_slot(game, position, mv);
            self.statistics.history.record(context.side, slot, depth, best == Some(mv));
            if value >= window.beta {
                if !is_forced {
                    self.statistics.record_cutoff(context, mv);
                }
                break;
            }

            // Step 10g. Late move pruning. A node that seems won or lost tries all its moves, and so does one that deferred a move.
            let must_go_on =
                || value::is_decisive(best_value) || self.worker.has_team() && queue.has_deferred();
            if self.parameters.has_tried_enough(depth, tried) && !must_go_on() {
                break;
            }
        }
        Ok((best_value, best))
    }

    #[cold]
    fn queue_every_move(&self, position: &G::Position, queue: &mut MoveQueue) {
        for mv in self.game.moves(position) {
            queue.push(mv, self.statistics.history.rank(self.game.side(position), mv));
        }
    }
}
