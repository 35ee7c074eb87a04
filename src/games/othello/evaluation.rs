//! The learned evaluation as the search of `best` uses it, with Multi-ProbCut.

use super::kernel::Kernel;
use super::patterns::Indices;
use super::rules::{Othello, PASS, Position};
use super::weights::{UNIT, Weights};
use crate::rules::bits::Bits;
use crate::rules::{Game, Move, Outcome};
use crate::search::alphabeta::evaluator::{Candidates, Evaluator, ProbCut};
use crate::search::alphabeta::value::Value;
use crate::search::ordering::{History, MoveQueue};

/// How many standard deviations outside the window a shallow search must land to stand for a deep one.
const CONFIDENCE: f32 = 1.2;

pub struct Patterns(pub Weights);

#[inline(always)]
fn centidiscs(parts: i32) -> Value {
    (parts * 100 / UNIT).into()
}

impl<K: Kernel> Evaluator<Othello<K>> for Patterns {
    type State = Indices;

    const ASPIRATION: Value = 220;
    const TABLE_DEPTH: u32 = 2;

    fn state(&self, _: &Othello<K>, position: &Position) -> Indices {
        Indices::of(position.discs)
    }

    #[inline(always)]
    fn advance(
        &self,
        _: &Othello<K>,
        indices: &Indices,
        before: &Position,
        after: &Position,
    ) -> Indices {
        indices.advanced(before.discs, after.discs)
    }

    #[inline(always)]
    fn evaluate(&self, game: &Othello<K>, position: &Position, indices: &Indices) -> Value {
        centidiscs(self.0.margin(&game.features(position.discs, indices)))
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
        indices: &Indices,
        depth: u32,
        history: &History,
        queue: &mut MoveQueue,
    ) -> Candidates {
        let discs = position.discs;
        for cell in game.placements(discs).cells() {
            let mut rank = history.rank(position.side, Move::new(cell)) as i32;
            if depth >= 2 {
                let child = discs.played(cell, game.flips(discs, cell));
                let value = game.evaluate(&self.0, child, &indices.advanced(discs, child));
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
        // The same parity, since a search tends to favour the side that moves last in it.
        let shallow = depth / 4 * 2 + depth % 2;
        let deviation = || self.0.midgame_deviation(game.remaining(position), shallow, depth);
        (depth >= 2).then(|| ProbCut {
            depth: shallow,
            margin: centidiscs((CONFIDENCE * deviation()) as i32),
        })
    }
}
