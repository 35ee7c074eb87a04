//! Principal variation search below the root.

use super::deepening::{Driver, Style};
use super::evaluator::{Candidates, Evaluator};
use super::transposition::{Entry, TranspositionTable};
use super::value::{self, INFINITY, Value};
use crate::rules::{Game, Move};
use crate::search::budget::Abdada;
use crate::search::ordering::{History, MoveQueue};
use crate::search::{Bound, Stopped, Worker};

/// The least depth at which threads share out a node's moves.
const TEAM_DEPTH: u32 = 5;

/// A position with its evaluator's state.
pub(super) struct Node<G: Game, E: Evaluator<G>> {
    pub position: G::Position,
    pub state: E::State,
}

/// The values that matter to a search: those strictly between `alpha` and `beta`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub alpha: Value,
    pub beta: Value,
}

impl Window {
    pub const FULL: Self = Self { alpha: -INFINITY, beta: INFINITY };

    /// The window that asks only whether the value exceeds `alpha`.
    pub const fn above(alpha: Value) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    const fn is_null(self) -> bool {
        self.beta == self.alpha + 1
    }

    const fn for_opponent(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// What a search in this window has shown by returning `value`.
    pub const fn bound(self, value: Value) -> Bound {
        if value <= self.alpha {
            Bound::Upper
        } else if value >= self.beta {
            Bound::Lower
        } else {
            Bound::Exact
        }
    }
}

/// One thread's search.
pub(super) struct Searcher<'a, 'w, G, E> {
    pub game: &'a G,
    pub evaluator: &'a E,
    pub table: &'a TranspositionTable,
    pub style: Style,
    pub history: &'a mut History,
    pub worker: &'a mut Worker<'w>,
    /// The least [`Game::remaining`] of any node reached.
    pub least_remaining: u32,
}

impl<'w, G, E> Abdada<'w> for Searcher<'_, 'w, G, E> {
    fn worker(&mut self) -> &mut Worker<'w> {
        self.worker
    }
}

impl<G: Game, E: Evaluator<G>> Searcher<'_, '_, G, E> {
    #[inline(always)]
    pub fn child(&self, node: &Node<G, E>, mv: Move) -> Node<G, E> {
        let position = self.game.play(&node.position, mv);
        Node {
            state: self.evaluator.advance(self.game, &node.state, &node.position, &position),
            position,
        }
    }

    #[inline(always)]
    fn key(&self, node: &Node<G, E>) -> u64 {
        self.game.key(&node.position) ^ self.style.key_salt
    }

    /// Whether to put `child` off because another thread is searching it.
    #[inline(always)]
    pub fn is_busy(&self, child: &Node<G, E>, depth: u32) -> bool {
        depth >= TEAM_DEPTH && self.worker.has_team() && self.worker.is_busy(self.key(child))
    }

    /// The value for the parent of the move to `child`, searched `depth` plies further.
    ///
    /// Every move but the first gets a null-window search, `reduction` plies less deep (late move reduction), and a re-search if it fails high.
    #[inline(never)]
    pub fn try_move(
        &mut self,
        child: &Node<G, E>,
        depth: u32,
        window: Window,
        reduction: Option<u32>,
    ) -> Result<Value, Stopped> {
        if self.style.driver == Driver::Plain {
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
    fn reply(&mut self, child: &Node<G, E>, depth: u32, window: Window) -> Result<Value, Stopped> {
        let window = window.for_opponent();
        let value = if depth >= TEAM_DEPTH && self.worker.has_team() {
            self.shared(self.key(child), |searcher| searcher.search(child, depth, window))
        } else {
            self.search(child, depth, window)
        };
        Ok(-value?)
    }

    /// The node's value if it lies inside `window`; otherwise a bound on the side where it fell out.
    fn search(&mut self, node: &Node<G, E>, depth: u32, window: Window) -> Result<Value, Stopped> {
        let game = self.game;
        let work = {
            #[inline(always)]
            || match self.leaf_value(node, depth)? {
                Some(value) => Ok(value),
                None => self.expand(node, depth, window),
            }
        };
        if E::HAS_TIERS { game.accelerated(work) } else { game.compiled_once(work) }
    }

    /// Counts the node, and gives its value if the search ends there.
    #[inline(always)]
    fn leaf_value(&mut self, node: &Node<G, E>, depth: u32) -> Result<Option<Value>, Stopped> {
        let Node { position, state } = node;
        self.worker.tick()?;
        Ok(match self.game.outcome(position) {
            Some(outcome) => Some(self.evaluator.final_value(self.game, position, outcome)),
            None if depth > 0 || self.evaluator.is_forced(self.game, position, state) => None,
            None => Some(self.evaluator.evaluate(self.game, position, state)),
        })
    }

    #[inline(always)]
    fn expand(&mut self, node: &Node<G, E>, depth: u32, window: Window) -> Result<Value, Stopped> {
        let remaining = self.game.remaining(&node.position);
        self.least_remaining = self.least_remaining.min(remaining.saturating_sub(1));

        // Mate distance pruning.
        let quickest_win = value::win(remaining.saturating_sub(1));
        if window.alpha >= quickest_win {
            return Ok(quickest_win);
        }

        // Transposition table cut-off.
        let key = (depth >= E::TABLE_DEPTH).then(|| self.key(node));
        let known = key.and_then(|key| self.table.probe(key));
        if let Some(entry) = known.filter(|entry| self.settles(entry, depth, window)) {
            return Ok(entry.value);
        }

        // ProbCut.
        if window.is_null()
            && let Some(value) = self.probcut(node, depth, window)?
        {
            return Ok(value);
        }

        // Move ordering.
        let mut queue = MoveQueue::new();
        let candidates = self.evaluator.rank_moves(
            self.game,
            &node.position,
            &node.state,
            depth,
            self.history,
            &mut queue,
        );
        if let Candidates::Settled(value) = candidates {
            return Ok(value);
        }
        if let Some(mv) = known.and_then(|entry| entry.best) {
            queue.promote(mv);
        }
        let (mut value, mut best) = self.search_moves(node, depth, window, &mut queue)?;
        if candidates == Candidates::Likely && value::is_loss(value) && value < window.beta {
            (value, best) = self.search_every_move(node, depth, window)?;
        }
        if let Some(key) = key {
            self.table.store(key, Entry { value, bound: window.bound(value), depth, best });
        }
        Ok(value)
    }

    #[inline(always)]
    fn settles(&self, entry: &Entry, depth: u32, window: Window) -> bool {
        let deep_enough =
            if self.style.exact_depth { entry.depth == depth } else { entry.depth >= depth };
        let decides = entry.bound == Bound::Exact || entry.bound == window.bound(entry.value);
        deep_enough && decides && (window.is_null() || self.style.driver == Driver::Plain)
    }

    /// Skips the node if a shallow search lands far outside the null `window`.
    #[inline(always)]
    fn probcut(
        &mut self,
        node: &Node<G, E>,
        depth: u32,
        window: Window,
    ) -> Result<Option<Value>, Stopped> {
        let Some(probcut) = self.evaluator.probcut(self.game, &node.position, depth) else {
            return Ok(None);
        };
        let estimate = self.evaluator.evaluate(self.game, &node.position, &node.state);
        let (threshold, bound, value) = if estimate > window.alpha {
            (Window::above(window.alpha + probcut.margin), Bound::Lower, window.beta)
        } else {
            (Window::above(window.alpha - probcut.margin), Bound::Upper, window.alpha)
        };
        let shallow = if probcut.depth == 0 {
            estimate
        } else {
            self.search(node, probcut.depth, threshold)?
        };
        Ok((threshold.bound(shallow) == bound && value::is_estimate(value)).then_some(value))
    }

    #[cold]
    fn search_every_move(
        &mut self,
        node: &Node<G, E>,
        depth: u32,
        window: Window,
    ) -> Result<Found, Stopped> {
        let mut queue = MoveQueue::new();
        for mv in self.game.moves(&node.position) {
            queue.push(mv, self.history.rank(self.game.side(&node.position), mv));
        }
        self.search_moves(node, depth, window, &mut queue)
    }

    /// The value of the best of the queued moves, and that move if it beat the window's `alpha`.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &Node<G, E>,
        depth: u32,
        mut window: Window,
        queue: &mut MoveQueue,
    ) -> Result<Found, Stopped> {
        let side = self.game.side(&node.position);
        let forced = self.evaluator.is_forced(self.game, &node.position, &node.state);
        let (mut best_value, mut best, mut tried) = (-INFINITY, None, 0);
        while let Some(picked) = queue.pop() {
            let mv = picked.mv();
            let child = self.child(node, mv);
            let child_depth = if forced || self.game.is_pass(mv) { depth } else { depth - 1 };
            if tried > 0 && picked.is_fresh() && self.is_busy(&child, child_depth) {
                queue.defer(picked);
                continue;
            }
            let value = if child_depth == 0
                && !self.evaluator.is_forced(self.game, &child.position, &child.state)
            {
                -self.leaf_value(&child, 0)?.unwrap_or_default()
            } else {
                if child_depth >= E::TABLE_DEPTH {
                    self.table.prefetch(self.key(&child));
                }
                let reduction = (tried > 0).then(|| self.style.reduction(child_depth, tried));
                self.try_move(&child, child_depth, window, reduction)?
            };
            tried += 1;
            best_value = best_value.max(value);
            if value > window.alpha {
                (window.alpha, best) = (value, Some(mv));
            }
            self.history.record(side, mv, depth, best == Some(mv));
            if value >= window.beta {
                break;
            }
        }
        Ok((best_value, best))
    }
}

type Found = (Value, Option<Move>);
