//! The recursion. Each value is for the side to move, so a child's value is negated for its parent.

use super::{Driver, Heuristics, Search};
use crate::rules::Game;
use crate::search::alphabeta::transposition::Entry;
use crate::search::alphabeta::value::{self, INFINITY, Value};
use crate::search::alphabeta::window::Window;
use crate::search::ordering::History;
use crate::search::{Bound, Stopped, Worker};

pub(super) struct Negamax<'a, 'w, G, H> {
    pub search: &'a Search<'a, G, H>,
    pub history: &'a mut History,
    pub worker: &'a mut Worker<'w>,
    /// The least [`Game::remaining`] of any node reached, which gives the selective depth.
    pub least_remaining: &'a mut u32,
}

impl<G: Game, H: Heuristics<G>> Negamax<'_, '_, G, H> {
    /// The position's value if it lies inside `window`, and otherwise a bound on the side where it fell outside.
    #[inline(never)]
    fn negamax(
        &mut self,
        position: &G::Position,
        depth: u32,
        window: Window,
    ) -> Result<Value, Stopped> {
        self.search.game.compiled_once(
            #[inline(always)]
            || self.search_node(position, depth, window),
        )
    }

    #[inline(always)]
    fn search_node(
        &mut self,
        position: &G::Position,
        depth: u32,
        window: Window,
    ) -> Result<Value, Stopped> {
        let Search { game, ref heuristics, table, driver, reduces } = *self.search;
        self.worker.tick()?;
        if let Some(outcome) = game.outcome(position) {
            return Ok(value::of_outcome(game, position, outcome));
        }
        if depth == 0 {
            return Ok(heuristics.evaluate(position));
        }
        let remaining_after_move = game.remaining(position).saturating_sub(1);
        *self.least_remaining = remaining_after_move.min(*self.least_remaining);

        // Mate distance pruning: not even a win with this move would beat alpha.
        if window.alpha >= value::win(remaining_after_move) {
            return Ok(value::win(remaining_after_move));
        }

        // The table may have the answer. Without reductions, results of deeper searches are
        // ignored, so that a depth always gives exactly its own minimax value.
        let key = heuristics.key(position);
        let entry = table.probe(key);
        if let Some(entry) = entry
            && (entry.depth == depth || reduces && entry.depth > depth)
            && (window.is_null() || driver == Driver::Plain)
            && entry.answers(window)
        {
            return Ok(entry.value);
        }

        let mut moves =
            self.search.ordered_moves(position, self.history, entry.and_then(|it| it.best));
        let (mut alpha, mut best_value, mut best, mut tried) = (window.alpha, -INFINITY, None, 0);
        while let Some(picked) = moves.pop() {
            let (mv, window) = (picked.mv(), Window { alpha, ..window });
            let (child, child_depth) =
                (game.play(position, mv), depth - u32::from(!game.is_pass(mv)));
            let value = if tried == 0 || child_depth == 0 {
                self.search_child(&child, child_depth, window)?
            } else {
                self.search_late_move(&child, child_depth, window, tried)?
            };
            tried += 1;
            best_value = best_value.max(value);
            if value > alpha {
                (alpha, best) = (value, Some(mv));
            }
            self.history.record(game.side(position), mv, depth, best == Some(mv));
            // The opponent has a better choice earlier on, so the remaining moves do not matter.
            if value >= window.beta {
                break;
            }
        }
        table.store(key, Entry { value: best_value, bound: window.bound(best_value), depth, best });
        Ok(best_value)
    }

    /// Searches `child`. The window and the value are from its parent's side.
    #[inline(always)]
    pub fn search_child(
        &mut self,
        child: &G::Position,
        depth: u32,
        window: Window,
    ) -> Result<Value, Stopped> {
        let window = if self.search.driver == Driver::Plain { Window::FULL } else { window };
        Ok(-self.negamax(child, depth, window.for_opponent())?)
    }

    /// Principal variation search of a move that comes after `tried` others, and so is probably worse.
    ///
    /// A null window shows that cheaply. Only a move that turns out better is searched again in full.
    pub fn search_late_move(
        &mut self,
        child: &G::Position,
        depth: u32,
        window: Window,
        tried: u32,
    ) -> Result<Value, Stopped> {
        if self.search.driver != Driver::Plain {
            let (null_window, reduction) =
                (Window::above(window.alpha), self.reduction(depth, tried));
            let mut value = self.search_child(child, depth - reduction, null_window)?;
            if value > window.alpha && reduction > 0 {
                value = self.search_child(child, depth, null_window)?;
            }
            if window.bound(value) != Bound::Exact {
                return Ok(value);
            }
        }
        self.search_child(child, depth, window)
    }

    /// Late move reductions: the later the move and the deeper the search, the more plies are skipped.
    fn reduction(&self, depth: u32, tried: u32) -> u32 {
        if self.search.reduces && depth >= 2 && tried >= 2 {
            (depth.ilog2() * tried.ilog2()).div_ceil(2).min(depth - 1)
        } else {
            0
        }
    }
}
