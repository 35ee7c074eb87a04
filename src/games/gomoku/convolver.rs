//! Runs the network's convolution for a search, and saves it from running twice on one position.

use std::cell::RefCell;

use thread_local::ThreadLocal;

use super::board::{Board, Layout};
use super::cells::CellFeatures;
use crate::learn::network::Target;
use crate::learn::network::convolution::{Activations, Cells, Convolution};
use crate::rules::Side;
use crate::search::alphabeta::evaluation_cache::EvaluationCache;
use crate::search::alphabeta::value::Value;

/// A position with an empty cell near its stones, and the convolution that judges it.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub convolution: &'a Convolution,
    pub layout: &'a Layout,
    pub board: &'a Board,
    pub mover: Side,
    pub head: usize,
}

/// The last position that one thread has convolved.
#[derive(Default)]
struct Latest {
    key: Option<u64>,
    cells: Cells,
    activations: Activations,
}

/// Caches results by position, so every query must have the same convolution and layout.
pub struct Convolver {
    pub features: CellFeatures,
    latest: ThreadLocal<RefCell<Box<Latest>>>,
    values: EvaluationCache,
}

impl Convolver {
    pub fn new(layout: &Layout) -> Self {
        let features = CellFeatures::new(layout);
        Self { features, latest: ThreadLocal::new(), values: EvaluationCache::default() }
    }

    /// The accumulator's `estimate` of the position, corrected.
    #[inline(always)]
    pub fn value(&self, query: Query, estimate: Value) -> Value {
        let evaluate = || {
            let latest = &mut **self.latest.get_or_default().borrow_mut();
            self.convolve(query, latest);
            let output = query.convolution.output(query.head, &latest.activations);
            Target::Odds.corrected(estimate, output) as i16
        };
        self.values.get_or(query.board.frame.key, evaluate).into()
    }

    /// Adds the policy's correction to the score of each move. The moves must be near the stones.
    #[inline(always)]
    pub fn correct_policy(&self, query: Query, moves: &mut [(u32, i32)]) {
        let latest = &mut **self.latest.get_or_default().borrow_mut();
        self.convolve(query, latest);
        query.convolution.prepare_policy(query.head, &mut latest.activations);
        for (cell, score) in moves {
            *score += latest.activations.logit(self.features.place(*cell));
        }
    }

    #[inline(never)]
    fn convolve(&self, query: Query, Latest { key, cells, activations }: &mut Latest) {
        let Query { convolution, layout, board, mover, head } = query;
        if key.replace(board.frame.key) != Some(board.frame.key) {
            layout.tier.run(
                #[inline(always)]
                || {
                    self.features.describe(layout, board, mover, head, cells);
                    let accumulator = board.frame.accumulator.rectified().to_floats();
                    convolution.forward(cells, accumulator, activations);
                },
            );
        }
    }
}
