//! The learned evaluation as the search of `best` uses it, with Multi-ProbCut.

use super::kernel::Kernel;
use super::model::Model;
use super::patterns::Indices;
use super::probcut;
use super::rules::{Discs, Othello, PASS, Position};
use super::weights::UNIT;
use crate::rules::bits::Bits;
use crate::rules::{Game, Move, Outcome};
use crate::search::alphabeta::evaluation_cache::EvaluationCache;
use crate::search::alphabeta::evaluator::{Candidates, Evaluator, ProbCut};
use crate::search::alphabeta::value::Value;
use crate::search::ordering::{History, MoveQueue};

pub struct Evaluation {
    model: Model,
    cache: EvaluationCache,
}

impl Evaluation {
    pub fn new(model: Model) -> Self {
        Self { model, cache: EvaluationCache::default() }
    }

    /// The mover's expected final margin, in 128ths of a disc.
    #[inline(always)]
    fn margin<K: Kernel>(&self, game: &Othello<K>, discs: Discs, indices: &Indices) -> i32 {
        let key = discs.own.mixed_into(discs.theirs.mixed_into(1));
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

    const TABLE_DEPTH: u32 = 2;

    fn state(&self, _: &Othello<K>, position: &Position) -> Indices {
        Indices::of(position.discs)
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
        let discs = position.discs;
        for cell in game.placements(discs).cells() {
            let mut rank = history.rank(position.side, Move::new(cell)) as i32;
            if depth >= 2 {
                let child = discs.played(cell, game.flips(discs, cell));
                let value = self.margin(game, child, &indices.advanced(discs, child));
                rank = rank / 8 + (1 << 16) - value - UNIT / 2 * game.mobility(child) as i32;
            }
            queue.push(Move::new(cell), rank as u32);
        }
        if queue.len() == 0 {
            queue.push(PASS, 0);
        }
        Candidates::Complete
    }

    #[inline(always)]
    fn probcut(&self, game: &Othello<K>, position: &Position, depth: u32) -> Option<ProbCut> {
        // Keep the depth's parity, since a search tends to favour the side that moves last in it.
        let shallow = depth / 4 * 2 + depth % 2;
        let deviation = || {
            centidiscs(probcut::midgame_deviation(game.remaining(position), shallow, depth) as i32)
        };
        (depth >= 2).then(|| ProbCut { depth: shallow, deviation: deviation() })
    }
}
