//! The learned evaluation and policy as the search of `best` uses them, with Multi-ProbCut.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::kernel::Kernel;
use super::model::Model;
use super::patterns::Indices;
use super::rules::{Discs, MAX_PLACEMENTS, Othello, PASS, Position};
use super::solver::{Shallow, last_depth};
use super::weights::UNIT;
use super::{policy, probcut};
use crate::learn::network::Network;
use crate::rules::bits::Bits;
use crate::rules::{Game, Move, Outcome};
use crate::search::alphabeta::evaluation_cache::EvaluationCache;
use crate::search::alphabeta::evaluator::{Candidates, Evaluator, ProbCut};
use crate::search::alphabeta::value::Value;
use crate::search::ordering::{History, MoveQueue, TOP_RANK};
use crate::search::{Stopped, Worker};

/// From this depth up, it pays to order moves by the evaluation as well as by the policy.
const EVALUATED_DEPTH: u32 = 6;
/// How far below the policy's best move a move may rank and still be searched.
const BREADTH: i32 = 280;
/// What each ply of depth adds to `BREADTH`.
const BREADTH_A_PLY: i32 = 165;
/// A node with up to this many empty cells is solved, if its depth is within `SOLVED_PLIES` of the end.
const SOLVED_EMPTIES: u32 = 7;
const SOLVED_PLIES: u32 = 3;
/// ProbCut's margin grows by this percentage for each ply of depth beyond the end of the game.
const MARGIN_GROWTH: u32 = 10;

pub struct Evaluation {
    model: Model,
    /// The network whose policy ranks the moves.
    policy: Arc<Network>,
    cache: EvaluationCache,
}

impl Evaluation {
    pub fn new(model: Model, policy: Arc<Network>) -> Self {
        Self { model, policy, cache: EvaluationCache::default() }
    }

    /// The moves that are likely enough to be searched `depth` plies deep, each with its score by
    /// the policy and the history.
    #[inline(always)]
    fn likely_moves<K: Kernel>(
        &self,
        game: &Othello<K>,
        &Position { discs, side }: &Position,
        depth: u32,
        history: &History,
    ) -> ArrayVec<(u32, i32), MAX_PLACEMENTS> {
        let (policy, replies) = (self.policy.policy(), game.placements(discs.passed()));
        let (mut moves, mut top) = (ArrayVec::<_, MAX_PLACEMENTS>::new(), i32::MIN);
        let mut described = ArrayVec::<_, MAX_PLACEMENTS>::new();
        for cell in game.placements(discs).cells() {
            let features = policy::features(discs, replies, cell);
            policy.prefetch(&features);
            described.push((cell, features));
        }
        for &(cell, ref features) in &described {
            let score = policy.quadratic_logit(features)
                + (history.rank(side, Move::new(cell)) * 3 / 16) as i32;
            top = top.max(score);
            moves.push((cell, score));
        }
        // This keeps the likely moves without a branch, which would often be mispredicted.
        let (least, mut kept) = (top.saturating_sub(BREADTH + BREADTH_A_PLY * depth as i32), 0);
        for place in 0..moves.len() {
            moves[kept] = moves[place];
            kept += usize::from(moves[place].1 >= least);
        }
        moves.truncate(kept);
        moves
    }

    /// The mover's expected final margin, in 128ths of a disc.
    #[inline(always)]
    fn margin<K: Kernel>(&self, game: &Othello<K>, discs: Discs, indices: &Indices) -> i32 {
        let key = discs.hash();
        self.cache.get_or(key, || self.fresh_margin(game, discs, indices) as i16).into()
    }

    /// Not inlined, since it is large and has several callers.
    #[inline(never)]
    fn fresh_margin<K: Kernel>(&self, game: &Othello<K>, discs: Discs, indices: &Indices) -> i32 {
        game.kernel.run(
            #[inline(always)]
            || game.evaluate(&self.model, discs, indices),
        )
    }
}

#[inline(always)]
fn centidiscs(parts: i32) -> Value {
    (parts * 100 / UNIT).into()
}

impl<K: Kernel> Evaluator<Othello<K>> for Evaluation {
    type State = Indices;
    type Undo = Indices;

    const SHARING_DEPTH: u32 = 8;

    fn state(&self, _: &Othello<K>, position: &Position) -> Indices {
        Indices::of(position.discs)
    }

    fn max_depth(&self, game: &Othello<K>, position: &Position) -> u32 {
        last_depth(game.remaining(position))
    }

    #[inline(always)]
    fn make(
        &self,
        game: &Othello<K>,
        position: &Position,
        indices: &mut Indices,
        mv: Move,
    ) -> (Position, Indices) {
        let next = game.play(position, mv);
        self.cache.prefetch(next.discs.hash());
        (next, std::mem::replace(indices, indices.advanced(position.discs, next.discs)))
    }

    #[inline(always)]
    fn unmake(&self, indices: &mut Indices, undo: Indices) {
        *indices = undo;
    }

    #[inline(always)]
    fn evaluate(&self, game: &Othello<K>, position: &Position, indices: &Indices) -> Value {
        centidiscs(self.margin(game, position.discs, indices))
    }

    #[inline(always)]
    fn solve(
        &self,
        game: &Othello<K>,
        position: &Position,
        depth: u32,
        alpha: Value,
        worker: &mut Worker,
    ) -> Result<Option<Value>, Stopped> {
        let empties = game.remaining(position);
        if empties > SOLVED_EMPTIES.min(depth + SOLVED_PLIES) {
            return Ok(None);
        }
        // The solver's unit is two discs.
        let alpha = alpha.div_euclid(200).clamp(-33, 32) as i32;
        let value = Shallow::new(*game, None).prove(worker, position.discs, empties, alpha)?;
        Ok(Some(200 * Value::from(value)))
    }

    #[inline(always)]
    fn final_value(&self, _: &Othello<K>, position: &Position, _: Outcome) -> Value {
        (100 * position.discs.final_margin()).into()
    }

    #[inline(always)]
    fn rank_moves(
        &self,
        game: &Othello<K>,
        position: &Position,
        indices: &mut Indices,
        depth: u32,
        history: &History,
        queue: &mut MoveQueue,
    ) -> Candidates {
        let (discs, moves) = (position.discs, self.likely_moves(game, position, depth, history));
        let rank = |score: i32| (TOP_RANK / 2).saturating_add_signed(score);
        if depth < EVALUATED_DEPTH {
            moves.iter().for_each(|&(cell, score)| queue.push(Move::new(cell), rank(score)));
        } else {
            let mut children = ArrayVec::<_, MAX_PLACEMENTS>::new();
            for &(cell, _) in &moves {
                let child = discs.played(cell, game.flips(discs, cell));
                self.cache.prefetch(child.hash());
                children.push(child);
            }
            for (&(cell, score), &child) in moves.iter().zip(&children) {
                let reply = self.margin(game, child, &indices.advanced(discs, child));
                let score = score / 3 - reply - UNIT * 5 / 8 * game.mobility(child) as i32;
                queue.push(Move::new(cell), rank(score));
            }
        }
        if queue.len() == 0 {
            queue.push(PASS, 0);
        }
        Candidates::Likely
    }

    #[inline(always)]
    fn probcut(&self, game: &Othello<K>, position: &Position, depth: u32) -> Option<ProbCut> {
        let (empties, shallow) = (game.remaining(position), probcut::shallow_depth(depth));
        let deviation = || {
            let percent = 100 + MARGIN_GROWTH * (2 * shallow).saturating_sub(empties);
            let deviation = probcut::midgame_deviation(empties, shallow, depth) as u32;
            centidiscs((deviation * percent / 100) as i32)
        };
        (depth >= 2).then(|| ProbCut { depth: shallow, deviation: deviation() })
    }
}
