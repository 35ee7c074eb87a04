//! A node of principal variation search, and what can settle it before its moves are tried.

use super::evaluator::{Evaluator, ProbCut};
use super::style::{Driver, Style};
use super::transposition::{Entry, TranspositionTable};
use super::value::{self, Value};
use super::window::Window;
use crate::rules::{Game, Move};
use crate::search::ordering::History;
use crate::search::parallel::abdada::Abdada;
use crate::search::{Bound, Stopped, Worker};

/// The least depth at which threads share out a node's moves.
const TEAM_DEPTH: u32 = 5;

/// One thread's search.
pub(super) struct Searcher<'a, 'w, G: Game, E: Evaluator<G>> {
    pub game: &'a G,
    pub evaluator: &'a E,
    pub table: &'a TranspositionTable,
    pub style: Style,
    /// That of the node in hand.
    pub state: &'a mut E::State,
    pub history: &'a mut History,
    pub worker: &'a mut Worker<'w>,
    /// The least [`Game::remaining`] of any node reached.
    pub least_remaining: u32,
}

impl<'w, G: Game, E: Evaluator<G>> Abdada<'w> for Searcher<'_, 'w, G, E> {
    fn worker(&mut self) -> &mut Worker<'w> {
        self.worker
    }
}

impl<G: Game, E: Evaluator<G>> Searcher<'_, '_, G, E> {
    /// Runs `work` on the position after `mv`.
    #[inline(always)]
    pub fn after<R>(
        &mut self,
        position: &G::Position,
        mv: Move,
        work: impl FnOnce(&mut Self, &G::Position) -> R,
    ) -> R {
        let (child, undo) = self.evaluator.make(self.game, position, self.state, mv);
        let result = work(self, &child);
        self.evaluator.unmake(self.state, undo);
        result
    }

    #[inline(always)]
    fn key(&self, position: &G::Position) -> u64 {
        self.evaluator.key(self.game, position, self.state) ^ self.style.key_salt
    }

    #[inline(always)]
    pub fn is_forced(&self, position: &G::Position) -> bool {
        self.evaluator.is_forced(self.game, position, self.state)
    }

    /// Whether to put `child` off because another thread is searching it.
    #[inline(always)]
    pub fn is_busy(&self, child: &G::Position, depth: u32) -> bool {
        depth >= TEAM_DEPTH && self.worker.has_team() && self.worker.is_busy(self.key(child))
    }

    /// The late move reduction of a move with `depth` below it that comes after `tried` others.
    #[inline(always)]
    pub fn reduction(&self, depth: u32, tried: u32, rank_gap: i32, window: Window) -> u32 {
        if E::IS_TEXTBOOK {
            self.style.textbook_reduction(depth, tried)
        } else {
            self.style.parameters.reduction(depth, tried, rank_gap, !window.is_null())
        }
    }

    /// The value for the parent of the move to `child`, searched `depth` plies further.
    ///
    /// Every move but the first gets a null-window search, `reduction` plies less deep, and a re-search if it fails high.
    #[inline(never)]
    pub fn try_move(
        &mut self,
        child: &G::Position,
        depth: u32,
        window: Window,
        reduction: Option<u32>,
    ) -> Result<Value, Stopped> {
        if E::IS_TEXTBOOK && self.style.driver == Driver::Plain {
            return self.reply(child, depth, Window::FULL);
        }
        if let Some(reduction) = reduction {
            let test = Window::above(window.alpha);
            let mut value = self.reply(child, depth - reduction, test)?;
            if value > window.alpha && reduction > 0 {
                value = self.reply(child, depth, test)?;
            }
            if window.bound(value) != Bound::Exact {
                return Ok(value);
            }
        }
        self.reply(child, depth, window)
    }

    #[inline(always)]
    fn reply(&mut self, child: &G::Position, depth: u32, window: Window) -> Result<Value, Stopped> {
        let window = window.for_opponent();
        let value = if depth >= TEAM_DEPTH && self.worker.has_team() {
            self.shared(self.key(child), |searcher| searcher.search(child, depth, window))
        } else {
            self.search(child, depth, window)
        };
        Ok(-value?)
    }

    /// The node's value if it lies inside `window`; otherwise a bound on the side where it fell out.
    #[inline(never)]
    fn search(
        &mut self,
        position: &G::Position,
        depth: u32,
        window: Window,
    ) -> Result<Value, Stopped> {
        let game = self.game;
        if E::IS_TEXTBOOK {
            game.compiled_once(
                #[inline(always)]
                || self.visit(position, depth, window),
            )
        } else {
            game.accelerated(
                #[inline(always)]
                || self.visit(position, depth, window),
            )
        }
    }

    #[inline(always)]
    fn visit(
        &mut self,
        position: &G::Position,
        depth: u32,
        window: Window,
    ) -> Result<Value, Stopped> {
        match self.leaf_value(position, depth, window.beta)? {
            Some(value) => Ok(value),
            None => self.expand(position, depth, window),
        }
    }

    /// Counts the node, and gives its value if the search ends there.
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

    #[inline(always)]
    fn expand(
        &mut self,
        position: &G::Position,
        depth: u32,
        window: Window,
    ) -> Result<Value, Stopped> {
        let remaining = self.game.remaining(position);
        self.least_remaining = self.least_remaining.min(remaining.saturating_sub(1));

        // Mate distance pruning.
        let quickest_win = value::win(remaining.saturating_sub(1));
        if window.alpha >= quickest_win {
            return Ok(quickest_win);
        }

        // The static evaluation that pruning needs is worked out while the table's entry comes from memory.
        let key = (depth >= E::TABLE_DEPTH).then(|| self.key(position));
        key.inspect(|&key| self.table.prefetch(key));
        let may_prune = !E::IS_TEXTBOOK && window.is_null() && !value::is_decisive(window.alpha);
        let may_be_futile = may_prune
            && depth as i32 <= self.style.parameters.futility_depth
            && !self.is_forced(position);
        let probcut = self.evaluator.probcut(self.game, position, depth).filter(|_| may_prune);
        let estimate = if may_be_futile || probcut.is_some() {
            self.evaluator.evaluate(self.game, position, self.state)
        } else {
            0
        };

        // Transposition table cut-off.
        let known = key.and_then(|key| self.table.probe(key));
        if let Some(entry) = known.filter(|entry| self.settles(entry, depth, window)) {
            return Ok(entry.value);
        }
        let mut hint = known.and_then(|entry| entry.best);

        // Reverse futility pruning and razoring.
        if may_be_futile && let Some(value) = self.futility(position, estimate, depth, window) {
            return Ok(value);
        }

        // ProbCut. Its shallow search may leave a move in the table.
        if let Some(probcut) = probcut {
            if let Some(value) = self.probcut(position, estimate, probcut, window)? {
                return Ok(value);
            }
            hint = hint.or_else(|| self.table.probe(key?)?.best);
        }

        let (value, best) = self.search_moves(position, depth, window, hint)?;
        if let Some(key) = key {
            self.table.store(key, Entry { value, bound: window.bound(value), depth, best });
        }
        Ok(value)
    }

    #[inline(always)]
    fn settles(&self, entry: &Entry, depth: u32, window: Window) -> bool {
        let decides = entry.bound == Bound::Exact || entry.bound == window.bound(entry.value);
        if E::IS_TEXTBOOK {
            let is_deep_enough =
                if self.style.exact_depth { entry.depth == depth } else { entry.depth >= depth };
            return is_deep_enough
                && decides
                && (window.is_null() || self.style.driver == Driver::Plain);
        }
        // No depth can bring a forced result back among the estimates.
        let is_forced_result = !value::is_estimate(entry.value) && value::is_estimate(window.alpha);
        (entry.depth >= depth || is_forced_result) && decides && window.is_null()
    }

    /// Skips the node if its static `estimate` lies far outside the null `window`.
    #[inline(always)]
    fn futility(
        &mut self,
        position: &G::Position,
        estimate: Value,
        depth: u32,
        window: Window,
    ) -> Option<Value> {
        let (parameters, plies) = (&self.style.parameters, depth as i32);
        if !value::is_estimate(estimate) {
            return Some(estimate);
        }
        let surplus = Value::from(parameters.futility_base + parameters.futility_slope * plies);
        if estimate - surplus.max(0) >= window.beta {
            return Some(estimate.midpoint(window.beta));
        }
        let shortfall = Value::from(parameters.razor_base + parameters.razor_slope * plies);
        (estimate + shortfall.max(0) <= window.alpha).then(
            #[inline(always)]
            || self.evaluator.quiesce(self.game, position, self.state, window.beta),
        )
    }

    /// Skips the node if a shallow search lands far outside the null `window`.
    #[inline(always)]
    fn probcut(
        &mut self,
        position: &G::Position,
        estimate: Value,
        probcut: ProbCut,
        window: Window,
    ) -> Result<Option<Value>, Stopped> {
        let margin =
            probcut.deviation * Value::from(self.style.parameters.probcut_confidence) / 100;
        let (threshold, bound, value) = if estimate > window.alpha {
            (Window::above(window.alpha + margin), Bound::Lower, window.beta)
        } else {
            (Window::above(window.alpha - margin), Bound::Upper, window.alpha)
        };
        let shallow = if probcut.depth == 0 {
            estimate
        } else {
            self.search(position, probcut.depth, threshold)?
        };
        Ok((threshold.bound(shallow) == bound).then_some(value))
    }
}
