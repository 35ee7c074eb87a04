//! One iteration at the root, for one line or several.

use std::collections::VecDeque;

use super::evaluator::Evaluator;
use super::node::Searcher;
use super::progress::RootMove;
use super::value::{self, INFINITY, Value};
use super::window::{Window, aspiration_search};
use crate::rules::{Game, Move};
use crate::search::{Bound, Stopped};

impl<G: Game, E: Evaluator<G>> Searcher<'_, '_, G, E> {
    /// Brings the best of `moves` to the front, with its exact value at `depth`.
    pub fn find_best(
        &mut self,
        root: &G::Position,
        moves: &mut [RootMove],
        depth: u32,
    ) -> Result<(), Stopped> {
        let (guess, margin) = (moves[0].value, self.parameters.aspiration.into());
        let search = &mut |window| self.search_root(root, moves, depth, window);
        let value = if depth > 3 && value::is_estimate(guess) {
            aspiration_search(guess, margin, search)?
        } else {
            search(Window::FULL)?
        };
        moves[0] = RootMove { value, bound: Bound::Exact, depth, ..moves[0] };
        Ok(())
    }

    /// MultiPV: brings the best `lines` of `moves` to the front in order, with their exact values, in one pass.
    pub fn find_several(
        &mut self,
        root: &G::Position,
        moves: &mut [RootMove],
        depth: u32,
        lines: usize,
    ) -> Result<(), Stopped> {
        for place in 0..moves.len() {
            // Once there are enough lines, a move has to beat the last of them.
            let (alpha, tried) = match place.checked_sub(lines) {
                None => (-INFINITY, 0),
                Some(rivals) => (moves[lines - 1].value, 1 + rivals as u32),
            };
            let (mv, window) = (moves[place].mv, Window { alpha, ..Window::FULL });
            let value =
                self.search_root_move(root, mv, depth, window, tried, false)?.unwrap_or(alpha);
            if value > alpha {
                let rank = moves[..place.min(lines)].partition_point(|it| it.value >= value);
                moves[place] = RootMove { mv, value, bound: Bound::Exact, depth };
                moves[rank..=place].rotate_right(1);
            }
        }
        Ok(())
    }

    /// Searches `moves` in `window`, and returns the best value. A move that beats alpha goes to the front.
    #[inline(never)]
    fn search_root(
        &mut self,
        root: &G::Position,
        moves: &mut [RootMove],
        depth: u32,
        mut window: Window,
    ) -> Result<Value, Stopped> {
        let mut waiting: VecDeque<(Move, bool)> = moves.iter().map(|it| (it.mv, false)).collect();
        let (mut best_value, mut tried) = (-INFINITY, 0);
        while let Some((mv, was_deferred)) = waiting.pop_front() {
            let may_defer = tried > 0 && !was_deferred;
            let Some(value) = self.search_root_move(root, mv, depth, window, tried, may_defer)?
            else {
                waiting.push_back((mv, true));
                continue;
            };
            tried += 1;
            best_value = best_value.max(value);
            if value > window.alpha {
                let place = moves.iter().position(|it| it.mv == mv).unwrap_or(0);
                moves[place] = RootMove { mv, value, bound: window.bound(value), depth };
                moves[..=place].rotate_right(1);
                window.alpha = value;
            }
            if value >= window.beta {
                break;
            }
        }
        Ok(best_value)
    }

    /// The value of a root move that comes after `tried` others, or `None` if it is deferred because another thread is searching it.
    #[inline(never)]
    fn search_root_move(
        &mut self,
        root: &G::Position,
        mv: Move,
        depth: u32,
        window: Window,
        tried: u32,
        may_defer: bool,
    ) -> Result<Option<Value>, Stopped> {
        let child_depth = depth - u32::from(!self.game.is_pass(mv));
        let extra = self.parameters.extra_root_reduction(self.root_rank_gaps[mv.index() as usize]);
        let lateness = tried * self.parameters.root_lateness as u32 / 100;
        let reduction = (tried > 0)
            .then(|| self.parameters.reduction(child_depth, lateness, extra, !window.is_null()));
        self.with_move(root, mv, |searcher, child| {
            if may_defer && searcher.is_busy(child, child_depth) {
                return Ok(None);
            }
            searcher.search_move(child, child_depth, window, reduction).map(Some)
        })
    }
}
