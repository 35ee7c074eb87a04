//! Iterative deepening: the root of a heuristic search.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::evaluator::{Candidates, Evaluator};
use super::node::{Node, Searcher, Window};
use super::transposition::TranspositionTable;
use super::value::{self, INFINITY, Value};
use crate::rules::{Game, Move};
use crate::search::ordering::{History, MoveQueue, prefer, sort_by_key};
use crate::search::{Bound, Budget, Line, Score, Stopped, Task};

/// The certainty of a search that reached the end of the game with reductions. Nothing measures their error.
const REDUCED_CERTAINTY: u8 = 50;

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

    /// The plies within which a search of `depth` misses nothing.
    fn full_width(self, depth: u32) -> u32 {
        if self.reductions { depth.min(2) } else { depth }
    }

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
struct ThreadData {
    history: History,
    /// Best first. It is kept in order as the iteration goes, so a partial iteration's better move is not lost.
    moves: Vec<Rated>,
    least_remaining: u32,
}

/// A search of one position, which goes a ply deeper at each call of [`Deepening::deepen`].
pub struct Deepening<'a, G: Game, E: Evaluator<G>> {
    game: &'a G,
    evaluator: &'a E,
    table: &'a TranspositionTable,
    style: Style,
    root: Node<G, E>,
    threads: Vec<Mutex<ThreadData>>,
    moves: Vec<Rated>,
    /// The refuted moves; `None` once they have been called back because the rest lose too.
    set_aside: Option<Vec<Rated>>,
    /// How sure the selective solve was that gave the best value, if one did.
    adopted_certainty: Option<u8>,
    lines: usize,
    depth: u32,
    max_depth: u32,
    least_remaining: u32,
}

impl<'a, G: Game, E: Evaluator<G>> Deepening<'a, G, E> {
    /// Prepares to search a position whose game is not over.
    #[inline(never)]
    pub fn new(
        game: &'a G,
        evaluator: &'a E,
        table: &'a TranspositionTable,
        style: Style,
        position: &G::Position,
        task: &Task,
    ) -> Self {
        let root = Node { position: *position, state: evaluator.state(game, position) };
        let mut queue = MoveQueue::new();
        let candidates =
            evaluator.rank_moves(game, position, &root.state, 1, &History::new(), &mut queue);
        if let Some(mv) =
            table.probe(game.key(position) ^ style.key_salt).and_then(|entry| entry.best)
        {
            queue.promote(mv);
        }
        let favourites = match candidates {
            Candidates::Settled(value) if value::is_win(value) => {
                let ends_the_game = |&mv: &Move| game.outcome(&game.play(position, mv)).is_some();
                game.moves(position).filter(ends_the_game).collect()
            }
            Candidates::Settled(_) => evaluator.parries(game, position),
            Candidates::Complete | Candidates::Likely => queue.into_sorted(),
        };
        let mut moves = task.root_moves(game, position);
        prefer(&mut moves, &favourites, |&mv| mv);
        let remaining = game.remaining(position);
        let thread = || {
            Mutex::new(ThreadData {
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
            threads: (0..task.threads.max(1)).map(|_| thread()).collect(),
            lines: task.multi_pv.clamp(1, moves.len()),
            moves: moves
                .into_iter()
                .map(|mv| Rated { mv, value: 0, bound: Bound::Exact, depth: 0 })
                .collect(),
            set_aside: Some(Vec::new()),
            adopted_certainty: None,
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
    pub fn moves(&self) -> Vec<Move> {
        self.moves.iter().map(|rated| rated.mv).collect()
    }

    /// Stops searching the moves that are `refuted`, but for those that fill the lines, unless all of them are.
    pub fn discard(&mut self, refuted: &dyn Fn(Move) -> bool) {
        let is_out = |rated: &Rated| refuted(rated.mv) || value::is_loss(rated.value);
        let sound = self.moves.iter().filter(|rated| !is_out(rated)).count();
        let has_hope = sound > 0 && !value::is_loss(self.best_value());
        if let Some(set_aside) = self.set_aside.as_mut().filter(|_| has_hope) {
            sort_by_key(&mut self.moves, &|rated| is_out(rated).into());
            set_aside.extend(self.moves.drain(sound.max(self.lines)..));
        }
    }

    /// Takes `mv` as the best move on the word of a selective solve, with its value and certainty if it got that far.
    pub fn adopt(&mut self, mv: Move, verdict: Option<(Value, u8)>) {
        let place = self.moves.iter().position(|known| known.mv == mv).unwrap_or(0);
        let (value, depth) = match verdict {
            Some((value, certainty)) => {
                self.adopted_certainty = Some(certainty);
                (value, self.max_depth)
            }
            None => {
                self.adopted_certainty = self.certainty(&self.moves[0]).map(|it| it.min(99));
                (self.best_value(), self.moves[0].depth)
            }
        };
        self.moves[place] = Rated { mv, value, bound: Bound::Exact, depth };
        self.moves[..=place].rotate_right(1);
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

    /// Searches one ply deeper.
    #[inline(never)]
    pub fn deepen(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        let depth = self.depth + 1;
        let thread = |number: usize| self.threads[number].lock().expect("a search does not panic");
        (0..self.threads.len()).for_each(|number| thread(number).moves.clone_from(&self.moves));
        let winner = budget.race(&|number, worker| {
            let ThreadData { history, moves, least_remaining } = &mut *thread(number);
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
            let result = match self.lines {
                1 => searcher.find_best(&self.root, moves, depth),
                lines => searcher.find_several(&self.root, moves, depth, lines),
            };
            *least_remaining = searcher.least_remaining;
            result.map(|()| number)
        });
        let (moves, least_remaining) = {
            let mut thread = thread(winner.unwrap_or(0));
            (std::mem::take(&mut thread.moves), thread.least_remaining)
        };
        self.least_remaining = least_remaining;
        let is_lost = value::is_loss(moves[0].value);
        if winner.is_err() {
            // Half a ranking is none, and one move's loss says nothing of the moves not reached.
            if self.lines == 1 && !is_lost {
                self.moves = moves;
            }
            return Err(Stopped);
        }
        if let Some(refuted) = self.set_aside.take_if(|refuted| is_lost && !refuted.is_empty()) {
            // One of them may hold out longer.
            self.moves.extend(refuted);
            return self.deepen(budget);
        }
        (self.moves, self.depth) = (moves, depth);
        Ok(())
    }

    /// As many of the lines that the task wants as have been rated, best first.
    pub fn lines(&self) -> impl Iterator<Item = Line> {
        self.moves[..self.lines]
            .iter()
            .filter(|rated| rated.depth > 0)
            .map(|rated| self.line(rated))
    }

    /// The best line, unless the search was stopped before it rated a move.
    pub fn best_line(&self) -> Option<Line> {
        self.moves.first().filter(|rated| rated.depth > 0).map(|rated| self.line(rated))
    }

    #[inline(never)]
    fn line(&self, rated: &Rated) -> Line {
        let remaining = self.game.remaining(&self.root.position);
        let mut position = self.root.position;
        let moves = std::iter::successors(Some(rated.mv), |&mv| {
            position = self.game.play(&position, mv);
            let next = self.table.probe(self.game.key(&position) ^ self.style.key_salt)?.best?;
            self.game.moves(&position).find(|&legal| legal == next)
        });
        let (score, certainty) = (value::to_score(rated.value, remaining), self.certainty(rated));
        let full_width = self.style.full_width(rated.depth.min(self.depth));
        let bound = match score {
            // A forced end is certain, but a quicker one may lie beyond what was searched in full.
            Score::Mate(plies) if plies.unsigned_abs() <= full_width + 1 => Bound::Exact,
            Score::Mate(1..) => Bound::Lower,
            Score::Mate(_) => Bound::Upper,
            Score::Centi(_) if certainty == Line::PROVEN && rated.depth > self.depth => {
                Bound::Lower
            }
            Score::Centi(_) => rated.bound,
        };
        Line {
            depth: rated.depth,
            seldepth: rated.depth.max(remaining - self.least_remaining),
            score,
            bound,
            certainty,
            moves: self.up_to_depth(moves, rated.depth),
        }
    }

    /// The first `depth` of `moves`. As in the search, passes are free.
    fn up_to_depth(&self, moves: impl Iterator<Item = Move>, depth: u32) -> Vec<Move> {
        let mut plies = 0;
        let fits = |&mv: &Move| {
            let has_room = plies < depth;
            plies += u32::from(!self.game.is_pass(mv));
            has_room
        };
        moves.take_while(fits).collect()
    }

    fn certainty(&self, rated: &Rated) -> Option<u8> {
        if !value::is_estimate(rated.value) {
            return Line::PROVEN;
        }
        let by_search = if self.style.reductions { Some(REDUCED_CERTAINTY) } else { Line::PROVEN };
        let reaches_the_end = rated.depth >= self.game.remaining(&self.root.position);
        self.adopted_certainty.or(by_search).filter(|_| reaches_the_end)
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
            Driver::Mtdf => self.mtdf(root, moves, depth, guess)?,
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

    /// Brings the best `lines` of `moves` to the front in order, with their exact values, in one pass.
    fn find_several(
        &mut self,
        root: &Node<G, E>,
        moves: &mut [Rated],
        depth: u32,
        lines: usize,
    ) -> Result<(), Stopped> {
        let (game, evaluator, breaks_ties) = (self.game, self.evaluator, self.style.exact_depth);
        let order = |rated: &Rated| {
            let precedence =
                breaks_ties.then(|| evaluator.precedence(game, &root.position, rated.mv));
            (-rated.value, precedence)
        };
        for place in 0..moves.len() {
            let mv = moves[place].mv;
            let child_depth = depth - u32::from(!game.is_pass(mv));
            // Once the lines are full, a move has to beat the last of them.
            let tried = place.checked_sub(lines).map(|rivals| 1 + rivals as u32);
            let alpha =
                tried.map_or(-INFINITY, |_| moves[lines - 1].value - Value::from(breaks_ties));
            let reduction = tried.map(|tried| self.style.reduction(child_depth, tried / 2));
            let window = Window { alpha, ..Window::FULL };
            let value = self.try_move(&self.child(root, mv), child_depth, window, reduction)?;
            if value > alpha {
                let rated = Rated { mv, value, bound: Bound::Exact, depth };
                let rank =
                    moves[..place.min(lines)].partition_point(|it| order(it) <= order(&rated));
                moves[place] = rated;
                moves[rank..=place].rotate_right(1);
            }
        }
        Ok(())
    }

    /// Of the moves that are as good as the first, brings the one with precedence to the front.
    fn break_tie(&mut self, root: &Node<G, E>, moves: &mut [Rated]) -> Result<(), Stopped> {
        let best = moves[0];
        let mut places: Vec<usize> = (0..moves.len()).collect();
        sort_by_key(&mut places, &|&at| {
            self.evaluator.precedence(self.game, &root.position, moves[at].mv).into()
        });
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
    fn mtdf(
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
    #[inline(never)]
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
