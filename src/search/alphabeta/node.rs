//! One node of the search, step by step up to its move loop.

use super::blend::Blend;
use super::evaluator::{Evaluator, ProbCut};
use super::parameters::Parameters;
use super::statistics::{Context, Statistics};
use super::transposition::{Entry, TranspositionTable};
use super::value::{self, Value};
use super::window::Window;
use crate::rules::{Game, Move};
use crate::search::parallel::abdada::Abdada;
use crate::search::{Bound, Stopped, Worker};

/// One thread's search.
pub(super) struct Searcher<'a, 'w, G: Game, E: Evaluator<G>> {
    pub game: &'a G,
    pub evaluator: &'a E,
    pub table: &'a TranspositionTable,
    pub parameters: Parameters,
    /// The evaluator's state at the current node.
    pub state: &'a mut E::State,
    pub statistics: &'a mut Statistics,
    /// How far each root move ranks below the best, by its index.
    pub root_rank_gaps: &'a [u32; Move::LIMIT],
    /// The move that led to the current node. It has no meaning at the root.
    pub last_move: Move,
    pub worker: &'a mut Worker<'w>,
    /// The least [`Game::remaining`] of any node reached, which gives the selective depth.
    pub least_remaining: u32,
}

impl<'w, G: Game, E: Evaluator<G>> Abdada<'w> for Searcher<'_, 'w, G, E> {
    fn worker(&mut self) -> &mut Worker<'w> {
        self.worker
    }
}

impl<G: Game, E: Evaluator<G>> Searcher<'_, '_, G, E> {
    /// The node's value if it lies inside `window`, and otherwise a bound on the side where it fell outside.
    #[inline(never)]
    fn search(
        &mut self,
        position: &G::Position,
        depth: u32,
        window: Window,
    ) -> Result<Value, Stopped> {
        self.game.accelerated(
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
        // Step 1. The end of the game, or quiescence search at the horizon.
        if let Some(value) = self.leaf_value(position, depth, window.beta)? {
            return Ok(value);
        }
        let remaining_after_move = self.game.remaining(position).saturating_sub(1);
        self.least_remaining = self.least_remaining.min(remaining_after_move);

        // Step 2. Mate distance pruning: not even a win with this move would beat alpha.
        let quickest_win = value::win(remaining_after_move);
        if window.alpha >= quickest_win {
            return Ok(quickest_win);
        }

        // Step 3. The static evaluation, if pruning needs it. Meanwhile the table's entry is fetched from memory.
        let key = (depth >= E::TABLE_DEPTH).then(|| self.key(position));
        if let Some(key) = key {
            self.table.prefetch(key);
        }
        let may_prune = window.is_null() && !value::is_decisive(window.alpha);
        let is_shallow =
            depth as i32 <= self.parameters.futility_depth && !self.is_forced(position);
        let may_be_futile = may_prune && is_shallow;
        // A search that reaches the end of the game needs no second opinion.
        let may_blend =
            is_shallow && self.parameters.static_weight > 0 && depth <= remaining_after_move;
        let probcut =
            if may_prune { self.evaluator.probcut(self.game, position, depth) } else { None };
        let static_value = if may_be_futile || may_blend || probcut.is_some() {
            self.evaluator.evaluate(self.game, position, self.state)
        } else {
            0
        };
        let context = self.context(position);
        let is_corrected = may_be_futile && self.parameters.correction_weight > 0;
        let correction =
            if is_corrected { self.statistics.correction(context, &self.parameters) } else { 0 };

        // Step 4. Transposition table cut-off.
        let entry = key.and_then(|key| self.table.probe(key));
        if let Some(entry) = entry
            && allows_cutoff(&entry, depth, window)
        {
            return Ok(entry.value);
        }
        let mut table_move = entry.and_then(|entry| entry.best);

        if may_be_futile {
            // Step 5. The evaluation may already have proven a win or a loss.
            if !value::is_estimate(static_value) {
                return Ok(static_value);
            }

            // Step 6. Reverse futility pruning: the evaluation is so far above beta that a search would agree.
            let static_value = static_value + correction;
            if static_value - self.parameters.futility_margin(depth) >= window.beta {
                return Ok(static_value.midpoint(window.beta));
            }

            // Step 7. Razoring: the evaluation is so far below alpha that only forcing moves could help.
            if static_value + self.parameters.razor_margin(depth) <= window.alpha {
                return Ok(self.evaluator.quiesce(self.game, position, self.state, window.beta));
            }
        }

        // Step 8. ProbCut: a shallow search lands far outside the window. If not, it may still leave a move in the table.
        if let Some(probcut) = probcut {
            if let Some(value) = self.probcut(position, static_value, probcut, window)? {
                return Ok(self.store(key, value, window, depth, None));
            }
            table_move = table_move.or_else(|| self.table.probe(key?)?.best);
        }

        // Step 9. So few moves are left that the game's solver is quicker.
        if may_prune
            && let Some(value) =
                self.evaluator.solve(self.game, position, depth, window.alpha, self.worker)?
        {
            self.least_remaining = 0;
            return Ok(self.store(key, value, window, depth, None));
        }

        // Step 10. The move loop. Near the leaves, the static evaluation is blended into its result.
        let blend = (may_blend && !value::is_decisive(static_value))
            .then(|| Blend { static_value, weight: self.parameters.blend_weight(depth) });
        let inner = blend.map_or(window, |blend| blend.inner_window(window));
        let (score, best) = self.search_moves(position, depth, inner, table_move)?;
        let value = blend.map_or(score, |blend| blend.value(score, inner, window));

        // Step 11. Update the correction history, if the bound shows that the evaluation was wrong.
        let is_wrong = (window.bound(value) == Bound::Lower) == (value > static_value + correction);
        if is_corrected && is_wrong && !value::is_decisive(value) {
            self.statistics.record_error(context, depth, value - static_value);
        }
        Ok(self.store(key, value, window, depth, best))
    }

    /// Stores a node's `value` in the table, if the node has a `key`, and returns that value.
    #[inline(always)]
    fn store(
        &self,
        key: Option<u64>,
        value: Value,
        window: Window,
        depth: u32,
        best: Option<Move>,
    ) -> Value {
        if let Some(key) = key {
            self.table.store(key, Entry { value, bound: window.bound(value), depth, best });
        }
        value
    }

    /// Counts the node, and returns its value if it is a leaf. A node with a forced move is
    /// searched further.
    #[inline(always)]
    pub fn leaf_value(
        &mut self,
        position: &G::Position,
        depth: u32,
        beta: Value,
    ) -> Result<Option<Value>, Stopped> {
        self.worker.tick()?;
        Ok(match self.game.outcome(position) {
            Some(outcome) => Some(self.evaluator.final_value(self.game, position, outcome)),
            None if depth > 0 || self.is_forced(position) => None,
            None => Some(self.evaluator.quiesce(self.game, position, self.state, beta)),
        })
    }

    /// The value to return if a shallow search misses the null `window` by the confidence margin.
    #[inline(always)]
    fn probcut(
        &mut self,
        position: &G::Position,
        static_value: Value,
        probcut: ProbCut,
        window: Window,
    ) -> Result<Option<Value>, Stopped> {
        let margin = probcut.deviation * Value::from(self.parameters.probcut_confidence) / 100;
        // Only the side of the window that the static evaluation is on is worth testing.
        let (threshold, bound, value) = if static_value > window.alpha {
            (Window::above(window.alpha + margin), Bound::Lower, window.beta)
        } else {
            (Window::above(window.alpha - margin), Bound::Upper, window.alpha)
        };
        // With the evaluation this close to the window, the shallow search would seldom cut off.
        if 10 * (static_value - window.alpha).abs() < 9 * margin {
            return Ok(None);
        }
        let shallow = if probcut.depth == 0 {
            static_value
        } else {
            self.search(position, probcut.depth, threshold)?
        };
        // The deep value probably lies well outside the window too. A forced result is not passed on.
        let value = if value::is_estimate(shallow) { value.midpoint(shallow) } else { value };
        Ok((threshold.bound(shallow) == bound).then_some(value))
    }

    /// Principal variation search of the move that leads to `child`. Returns its value for the side that made it.
    ///
    /// A node's first move has no `reduction`, and gets the whole window. Any other is tested with a null
    /// window, `reduction` plies less deep, and is searched again if it beats alpha.
    #[inline(never)]
    pub fn search_move(
        &mut self,
        child: &G::Position,
        depth: u32,
        window: Window,
        reduction: Option<u32>,
    ) -> Result<Value, Stopped> {
        if let Some(reduction) = reduction {
            let null_window = Window::above(window.alpha);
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

    /// Searches `child`. The window and the value are from its parent's side.
    #[inline(always)]
    fn search_child(
        &mut self,
        child: &G::Position,
        depth: u32,
        window: Window,
    ) -> Result<Value, Stopped> {
        let window = window.for_opponent();
        let value = if depth >= E::SHARING_DEPTH && self.worker.has_team() {
            self.shared(self.key(child), |searcher| searcher.search(child, depth, window))
        } else {
            self.search(child, depth, window)
        };
        Ok(-value?)
    }

    /// Makes `mv`, runs `work` on the position after it, and unmakes it.
    #[inline(always)]
    pub fn with_move<R>(
        &mut self,
        position: &G::Position,
        mv: Move,
        work: impl FnOnce(&mut Self, &G::Position) -> R,
    ) -> R {
        let (child, undo) = self.evaluator.make(self.game, position, self.state, mv);
        let earlier_move = std::mem::replace(&mut self.last_move, mv);
        let result = work(self, &child);
        self.last_move = earlier_move;
        self.evaluator.unmake(self.state, undo);
        result
    }

    #[inline(always)]
    pub fn context(&self, position: &G::Position) -> Context {
        let (side, remaining) = (self.game.side(position), self.game.remaining(position));
        Context { side, remaining, last_move: self.last_move }
    }

    #[inline(always)]
    fn key(&self, position: &G::Position) -> u64 {
        self.evaluator.key(self.game, position, self.state)
    }

    #[inline(always)]
    pub fn is_forced(&self, position: &G::Position) -> bool {
        self.evaluator.is_forced(self.game, position, self.state)
    }

    /// Whether another thread is searching `child`.
    #[inline(always)]
    pub fn is_busy(&self, child: &G::Position, depth: u32) -> bool {
        depth >= E::SHARING_DEPTH && self.worker.has_team() && self.worker.is_busy(self.key(child))
    }
}

/// Whether a table entry allows a cut-off. It never does on the principal variation.
#[inline(always)]
fn allows_cutoff(entry: &Entry, depth: u32, window: Window) -> bool {
    // A forced win or loss is valid at any depth. Its distance to the end may be inexact, but that
    // does not matter while alpha is an estimate.
    let is_forced_result = !value::is_estimate(entry.value) && value::is_estimate(window.alpha);
    (entry.depth >= depth || is_forced_result) && entry.answers(window) && window.is_null()
}
