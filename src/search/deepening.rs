//! Iterative deepening: the root of a heuristic search.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::evaluator::Evaluator;
use super::node::{Node, Searcher, Window};
use super::ordering::{History, MoveQueue};
use super::table::Table;
use super::value::{self, INFINITY, Value};
use super::{Bound, Budget, Line, Stopped, Task};
use crate::rules::{Game, Move};

/// How the root finds its value at one depth. Without reductions, all three find the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// Principal variation search in a window round the last value.
    AlphaBeta,
    /// Null windows only, closing in from the last value.
    Mtdf,
    /// Prunes nothing.
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub driver: Driver,
    /// Whether moves late in the order are first tried at less depth.
    pub reductions: bool,
    /// Whether to ignore what deeper searches stored, so that a depth gives just its minimax value.
    pub exact_depth: bool,
    /// Keeps apart in one table the values of evaluators that disagree, such as one for each searching side.
    pub key_salt: u64,
}

impl Style {
    pub const PRINCIPAL: Self =
        Self { driver: Driver::AlphaBeta, reductions: false, exact_depth: false, key_salt: 0 };

    /// The plies to take off the `depth` left below a move that comes after `tried` others.
    #[inline(always)]
    pub(super) fn reduction(self, depth: u32, tried: u32) -> u32 {
        if self.reductions && depth >= 2 && tried >= 2 {
            (depth.ilog2() * tried.ilog2()).div_ceil(2).min(depth - 1)
        } else {
            0
        }
    }
}

/// A root move and the latest that is known of it.
#[derive(Clone, Copy, Debug)]
struct Rated {
    mv: Move,
    value: Value,
    bound: Bound,
    /// 0 until the move has been the best.
    depth: u32,
}

/// What one thread keeps between iterations.
struct Lane {
    history: History,
    /// Best first. It is kept in order as the iteration goes, so a partial iteration's better move is not lost.
    moves: Vec<Rated>,
    least_remaining: u32,
}

/// A search of one position, which goes a ply deeper at each call of [`Deepening::deepen`].
pub struct Deepening<'a, G: Game, E: Evaluator<G>> {
    game: &'a G,
    evaluator: &'a E,
    table: &'a Table,
    style: Style,
    root: Node<G, E>,
    lanes: Vec<Mutex<Lane>>,
    moves: Vec<Rated>,
    lines: usize,
    depth: u32,
    max_depth: u32,
    least_remaining: u32,
}

impl<'a, G: Game, E: Evaluator<G>> Deepening<'a, G, E> {
    /// Prepares to search a position whose game is not over.
    pub fn new(
        game: &'a G,
        evaluator: &'a E,
        table: &'a Table,
        style: Style,
        position: &G::Position,
        task: &Task,
    ) -> Self {
        let root = Node { position: *position, state: evaluator.state(game, position) };
        let mut queue = MoveQueue::new();
        evaluator.rank_moves(game, position, &root.state, 1, &History::new(), &mut queue);
        if let Some(mv) =
            table.probe(game.key(position) ^ style.key_salt).and_then(|entry| entry.best)
        {
            queue.promote(mv);
        }
        let favourites = queue.into_sorted();
        let mut moves = task.root_moves(game, position);
        moves.sort_by_cached_key(|mv| {
            favourites.iter().position(|favourite| favourite == mv).unwrap_or(usize::MAX)
        });
        let remaining = game.remaining(position);
        let lane = || {
            Mutex::new(Lane {
                history: History::new(),
                moves: Vec::new(),
                least_remaining: remaining,
            })
        };
        Self {
            game,
            evaluator,
            table,
            style,
            root,
            lanes: (0..task.threads.max(1)).map(|_| lane()).collect(),
            lines: task.multi_pv.clamp(1, moves.len()),
            moves: moves
                .into_iter()
                .map(|mv| Rated { mv, value: 0, bound: Bound::Exact, depth: 0 })
                .collect(),
            depth: 0,
            max_depth: remaining.min(task.limits.depth.unwrap_or(u32::MAX)).max(1),
            least_remaining: remaining,
        }
    }

    /// The last depth that was searched to its end.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The root moves, best first.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.moves.iter().map(|rated| rated.mv)
    }

    /// Stops searching the moves that are `refuted`, unless too few would be left to fill the lines.
    pub fn discard(&mut self, refuted: impl Fn(Move) -> bool) {
        if self.moves().filter(|&mv| !refuted(mv)).count() >= self.lines {
            self.moves.retain(|rated| !refuted(rated.mv));
        }
    }

    /// Takes `mv` as the best move on the word of a search to the end of the game, and reports its `value` if that is known.
    pub fn adopt(&mut self, mv: Move, value: Option<Value>, budget: &Budget) {
        let place = self.moves().position(|known| known == mv).unwrap_or(0);
        let depth = value.map_or(self.moves[0].depth, |_| self.max_depth);
        self.moves[place] =
            Rated { mv, value: value.unwrap_or(self.best_value()), bound: Bound::Exact, depth };
        self.moves[..=place].rotate_right(1);
        budget.report(value.and_then(|_| self.best_line()));
    }

    pub fn best_move(&self) -> Move {
        self.moves[0].mv
    }

    pub fn best_value(&self) -> Value {
        self.moves[0].value
    }

    /// Whether every reported line is a forced win or loss that no deeper search can shorten.
    pub fn is_decided(&self) -> bool {
        let horizon =
            value::win(self.game.remaining(&self.root.position).saturating_sub(self.depth));
        self.moves[..self.lines]
            .iter()
            .all(|rated| rated.bound == Bound::Exact && rated.value.abs() >= horizon)
    }

    /// Whether there is nothing to gain from going deeper, or no leave to.
    pub fn is_finished(&self) -> bool {
        self.depth >= self.max_depth || self.is_decided()
    }

    /// Searches one ply deeper, and reports the lines.
    pub fn deepen(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        let depth = self.depth + 1;
        let lane = |number: usize| self.lanes[number].lock().expect("a search does not panic");
        (0..self.lanes.len()).for_each(|number| lane(number).moves.clone_from(&self.moves));
        let winner = budget.race(&|number, worker| {
            let Lane { history, moves, least_remaining } = &mut *lane(number);
            let Self { game, evaluator, table, style, .. } = *self;
            let mut searcher = Searcher {
                game,
                evaluator,
                table,
                style,
                history,
                worker,
                least_remaining: *least_remaining,
            };
            let result = (0..self.lines)
                .try_for_each(|line| searcher.find_best(&self.root, &mut moves[line..], depth));
            *least_remaining = searcher.least_remaining;
            result.map(|()| number)
        });
        let lane = lane(winner.unwrap_or(0));
        self.moves.clone_from(&lane.moves);
        self.least_remaining = lane.least_remaining;
        winner?;
        self.depth = depth;
        self.moves[..self.lines].sort_by_key(|rated| -rated.value);
        budget.report(self.moves[..self.lines].iter().map(|rated| self.line(rated)));
        Ok(())
    }

    /// The best line, unless the search was stopped before it rated a move.
    pub fn best_line(&self) -> Option<Line> {
        self.moves.first().filter(|rated| rated.depth > 0).map(|rated| self.line(rated))
    }

    fn line(&self, rated: &Rated) -> Line {
        let remaining = self.game.remaining(&self.root.position);
        let mut position = self.root.position;
        let moves = std::iter::successors(Some(rated.mv), |&mv| {
            position = self.game.play(&position, mv);
            let next = self.table.probe(self.game.key(&position) ^ self.style.key_salt)?.best?;
            self.game.moves(&position).find(|&legal| legal == next)
        });
        Line {
            depth: rated.depth,
            seldepth: rated.depth.max(remaining - self.least_remaining),
            score: value::to_score(rated.value, remaining),
            bound: rated.bound,
            moves: moves.take(rated.depth as usize).collect(),
        }
    }
}

impl<G: Game, E: Evaluator<G>> Searcher<'_, '_, G, E> {
    /// Brings the best of `moves` to the front, with its exact value at `depth`.
    fn find_best(
        &mut self,
        root: &Node<G, E>,
        moves: &mut [Rated],
        depth: u32,
    ) -> Result<(), Stopped> {
        let guess = moves[0].value;
        let value = match self.style.driver {
            Driver::Mtdf => self.close_in(root, moves, depth, guess)?,
            Driver::AlphaBeta if depth > 3 && value::is_estimate(guess) => {
                self.aspire(root, moves, depth, guess)?
            }
            Driver::AlphaBeta | Driver::Plain => {
                self.search_root(root, moves, depth, Window::FULL)?
            }
        };
        moves[0] = Rated { value, bound: Bound::Exact, depth, ..moves[0] };
        if self.style.exact_depth { self.break_tie(root, moves) } else { Ok(()) }
    }

    /// Of the moves that are as good as the first, brings the one with precedence to the front.
    fn break_tie(&mut self, root: &Node<G, E>, moves: &mut [Rated]) -> Result<(), Stopped> {
        let best = moves[0];
        let mut places: Vec<usize> = (0..moves.len()).collect();
        places
            .sort_by_key(|&at| self.evaluator.precedence(self.game, &root.position, moves[at].mv));
        for place in places.into_iter().take_while(|&place| place > 0) {
            let as_good = Window::above(best.value - 1);
            let mut rival = [moves[place]];
            if self.search_root(root, &mut rival, best.depth, as_good)? >= best.value {
                moves[place] = Rated { mv: rival[0].mv, ..best };
                moves[..=place].rotate_right(1);
                break;
            }
        }
        Ok(())
    }

    /// Searches in a window round `guess`, and widens it on the side where the value falls out.
    fn aspire(
        &mut self,
        root: &Node<G, E>,
        moves: &mut [Rated],
        depth: u32,
        guess: Value,
    ) -> Result<Value, Stopped> {
        let mut margin = E::ASPIRATION;
        let mut window = Window { alpha: guess - margin, beta: guess + margin };
        loop {
            let value = self.search_root(root, moves, depth, window)?;
            margin = margin.saturating_mul(2).min(INFINITY);
            let margin = if value::is_estimate(value) { margin } else { INFINITY };
            match window.bound(value) {
                Bound::Exact => return Ok(value),
                Bound::Upper => window.alpha = (value - margin).max(-INFINITY),
                Bound::Lower => window.beta = (value + margin).min(INFINITY),
            }
        }
    }

    /// MTD(f): tests the latest bound with a null window until the two bounds meet.
    fn close_in(
        &mut self,
        root: &Node<G, E>,
        moves: &mut [Rated],
        depth: u32,
        mut guess: Value,
    ) -> Result<Value, Stopped> {
        let (mut lower, mut upper) = (-INFINITY, INFINITY);
        while lower < upper {
            let alpha = if guess == lower { guess } else { guess - 1 };
            guess = self.search_root(root, moves, depth, Window::above(alpha))?;
            *(if guess > alpha { &mut lower } else { &mut upper }) = guess;
        }
        Ok(lower)
    }

    /// The best value among `moves`, as a search in `window` gives it. A move that beats `alpha` goes to the front.
    fn search_root(
        &mut self,
        root: &Node<G, E>,
        moves: &mut [Rated],
        depth: u32,
        mut window: Window,
    ) -> Result<Value, Stopped> {
        let mut waiting: VecDeque<(Move, bool)> =
            moves.iter().map(|rated| (rated.mv, true)).collect();
        let (mut best_value, mut tried) = (-INFINITY, 0);
        while let Some((mv, fresh)) = waiting.pop_front() {
            let child = self.child(root, mv);
            let child_depth = depth - u32::from(!self.game.is_pass(mv));
            if tried > 0 && fresh && self.is_busy(&child, child_depth) {
                waiting.push_back((mv, false));
                continue;
            }
            let reduction = (tried > 0).then(|| self.style.reduction(child_depth, tried / 2));
            let value = self.try_move(&child, child_depth, window, reduction)?;
            tried += 1;
            best_value = best_value.max(value);
            if value > window.alpha {
                let place = moves.iter().position(|rated| rated.mv == mv).unwrap_or(0);
                moves[place] = Rated { mv, value, bound: window.bound(value), depth };
                moves[..=place].rotate_right(1);
                window.alpha = value;
            }
            if value >= window.beta {
                break;
            }
        }
        Ok(best_value)
    }
}
