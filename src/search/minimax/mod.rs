//! The textbook search of the agent `minimax`: negamax with alpha-beta pruning, a transposition table and iterative deepening.
//!
//! It runs on one thread and prunes nothing by guesswork, unless it is asked for late move reductions.

mod negamax;
mod root;

use negamax::Negamax;

use super::alphabeta::progress::{Progress, RootMove};
use super::alphabeta::transposition::TranspositionTable;
use super::alphabeta::value::{self, Value};
use super::ordering::{History, MoveQueue, prefer, sort_by_key};
use super::{Budget, Choice, Line, Task};
use crate::rules::{Game, Move};

/// How the root finds its value at one depth. Without reductions, all three find the same value and move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// Principal variation search, in an aspiration window.
    AlphaBeta,
    /// MTD(f): null windows only, closing in from the last iteration's value.
    Mtdf,
    /// No pruning at all.
    Plain,
}

/// What the search needs to know about a game beyond its rules.
pub trait Heuristics<G: Game> {
    /// The value for the mover of a game that is not over.
    fn evaluate(&self, position: &G::Position) -> Value;

    /// Queues every legal move, with a higher rank for a more promising one.
    fn rank_moves(&self, position: &G::Position, history: &History, queue: &mut MoveQueue);

    /// The position's key in the transposition table.
    fn key(&self, position: &G::Position) -> u64;

    /// Breaks ties between root moves of equal value: the lowest number is played.
    fn precedence(&self, position: &G::Position, mv: Move) -> u32;
}

pub struct Search<'a, G, H> {
    pub game: &'a G,
    pub heuristics: H,
    pub table: &'a TranspositionTable,
    pub driver: Driver,
    /// Whether to use late move reductions.
    pub reduces: bool,
}

impl<G: Game, H: Heuristics<G>> Search<'_, G, H> {
    /// Iterative deepening: searches to depth 1, 2, 3 and so on, until a limit is reached or the result is known.
    pub fn choose(&self, root: &G::Position, task: &Task) -> Choice {
        let (remaining, mut history) = (self.game.remaining(root), History::new());
        let mut moves: Vec<_> =
            task.root_moves(self.game, root).into_iter().map(RootMove::new).collect();
        let table_move = self.table.probe(self.heuristics.key(root)).and_then(|entry| entry.best);
        prefer(&mut moves, &self.ordered_moves(root, &history, table_move).into_sorted(), |it| {
            it.mv
        });

        let lines = task.multi_pv.clamp(1, moves.len());
        let has_no_choice = task.has_no_choice(self.game, root);
        let mut progress = Progress::new(remaining, task.limits.depth, self.reduces);
        let mut budget = Budget::new(task, remaining);
        for depth in 1..=progress.max_depth {
            let mut ranked = moves.clone();
            let result = budget.solo(|worker| {
                let least_remaining = &mut progress.least_remaining;
                let mut negamax =
                    Negamax { search: self, history: &mut history, worker, least_remaining };
                // For several lines, find the best move, then the best of the others, and so on.
                (0..lines).try_for_each(|line| negamax.find_best(root, &mut ranked[line..], depth))
            });
            if result.is_err() {
                // The unfinished iteration may have found a better move, so keep its move order. Do
                // not keep it under MultiPV, or if its best move loses, since an untried move may
                // avoid the loss.
                if lines == 1 && !value::is_loss(ranked[0].value) {
                    moves = ranked;
                }
                break;
            }
            // With reductions, a later line can come out better than an earlier one.
            sort_by_key(&mut ranked[..lines], &|it| -it.value);
            (moves, progress.depth) = (ranked, depth);
            budget.report(moves[..lines].iter().map(|it| self.line(root, it, &progress)));
            if has_no_choice || progress.has_decided(&moves[..lines]) || !budget.allows_more() {
                break;
            }
        }
        let line = (moves[0].depth > 0).then(|| self.line(root, &moves[0], &progress));
        Choice { mv: moves[0].mv, line, nodes: budget.nodes() }
    }

    /// The legal moves, with the table's move first.
    #[inline(always)]
    fn ordered_moves(
        &self,
        position: &G::Position,
        history: &History,
        table_move: Option<Move>,
    ) -> MoveQueue {
        let mut queue = MoveQueue::new();
        self.heuristics.rank_moves(position, history, &mut queue);
        if let Some(mv) = table_move {
            queue.promote(mv);
        }
        queue
    }

    /// A root move's line, followed through the best moves in the table.
    fn line(&self, root: &G::Position, root_move: &RootMove, progress: &Progress) -> Line {
        let mut position = *root;
        let variation = std::iter::successors(Some(root_move.mv), |&mv| {
            position = self.game.play(&position, mv);
            let next = self.table.probe(self.heuristics.key(&position))?.best?;
            self.game.is_legal(&position, next).then_some(next)
        });
        progress.line(self.game, root_move, progress.certainty(root_move, None), variation)
    }
}
