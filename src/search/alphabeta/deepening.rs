//! Iterative deepening: the root of a heuristic search.

use std::sync::{Mutex, MutexGuard};

use super::evaluator::{Candidates, Evaluator};
use super::node::Searcher;
use super::root::Rated;
use super::style::Style;
use super::transposition::TranspositionTable;
use super::value::{self, Value};
use crate::rules::{Game, Move};
use crate::search::ordering::{History, MoveQueue, prefer, sort_by_key};
use crate::search::{Bound, Budget, Line, Score, Stopped, Task};

/// The certainty of a search that reached the end of the game selectively. Nothing measures its error.
const REDUCED_CERTAINTY: u8 = 50;

/// The depth for which the root's moves are ranked: enough for an evaluator's best ranking and widest choice.
const ROOT_RANKING_DEPTH: u32 = 30;

/// What one thread keeps between iterations.
struct ThreadData<S> {
    /// The evaluator's state at the root. The thread makes its own copy.
    state: Option<S>,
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
    root: G::Position,
    state: E::State,
    threads: Vec<Mutex<ThreadData<E::State>>>,
    moves: Vec<Rated>,
    /// The refuted and the unlikely moves; `None` once they have been called back because the rest lose too.
    set_aside: Option<Vec<Rated>>,
    /// How sure the selective solve was that gave the best value, if one did.
    adopted_certainty: Option<u8>,
    /// How much the best move and its value have lately changed, in percent.
    unrest: u32,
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
        let (mut state, mut queue) = (evaluator.state(game, position), MoveQueue::new());
        let history = History::new();
        let candidates = evaluator.rank_moves(
            game,
            position,
            &mut state,
            ROOT_RANKING_DEPTH,
            &history,
            &mut queue,
        );
        let known = table.probe(evaluator.key(game, position, &state) ^ style.key_salt);
        known.and_then(|entry| entry.best).inspect(|&mv| queue.promote(mv));
        let favourites = match candidates {
            Candidates::Settled(_) if queue.len() > 0 => queue.into_sorted(),
            Candidates::Settled(value) if value::is_win(value) => {
                let ends_the_game = |&mv: &Move| game.outcome(&game.play(position, mv)).is_some();
                game.moves(position).filter(ends_the_game).collect()
            }
            Candidates::Settled(_) => evaluator.parries(game, position),
            _ => queue.into_sorted(),
        };
        let mut moves = task.root_moves(game, position);
        prefer(&mut moves, &favourites, |&mv| mv);
        let (remaining, lines) = (game.remaining(position), task.multi_pv.clamp(1, moves.len()));
        let likely = moves.iter().take_while(|mv| favourites.contains(mv)).count();
        let is_short = matches!(candidates, Candidates::Complete | Candidates::Selected);
        let kept =
            if style.is_selective && is_short && likely >= lines { likely } else { moves.len() };
        let mut moves: Vec<Rated> = moves
            .into_iter()
            .map(|mv| Rated { mv, value: 0, bound: Bound::Exact, depth: 0 })
            .collect();
        let thread = |_| {
            let history = history.clone();
            Mutex::new(ThreadData {
                state: None,
                history,
                moves: Vec::new(),
                least_remaining: remaining,
            })
        };
        Self {
            game,
            evaluator,
            table,
            style,
            root: *position,
            state,
            threads: (0..task.threads.max(1)).map(thread).collect(),
            set_aside: Some(moves.split_off(kept)),
            moves,
            adopted_certainty: None,
            unrest: 0,
            lines,
            depth: 0,
            max_depth: remaining.min(task.limits.depth.unwrap_or(u32::MAX)).max(1),
            least_remaining: remaining,
        }
    }

    fn thread(&self, number: usize) -> MutexGuard<'_, ThreadData<E::State>> {
        self.threads[number].lock().expect("a search does not panic")
    }

    /// Starts from the history that an earlier search of the game ended with.
    pub fn recall(&mut self, history: &History) {
        (0..self.threads.len()).for_each(|number| self.thread(number).history = history.clone());
    }

    pub fn history(&self) -> History {
        self.thread(0).history.clone()
    }

    /// The percentage of the usual time that the move deserves: more while the search changes its mind.
    pub fn patience(&self) -> u32 {
        75 + self.unrest
    }

    /// The last depth that was searched to its end.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The root moves, best first.
    pub fn moves(&self) -> Vec<Move> {
        self.moves.iter().chain(self.set_aside.iter().flatten()).map(|rated| rated.mv).collect()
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
        let horizon = value::win(self.game.remaining(&self.root).saturating_sub(self.depth));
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
        for number in 0..self.threads.len() {
            self.thread(number).moves.clone_from(&self.moves);
        }
        let winner = budget.race(&|number, worker| {
            let ThreadData { state, history, moves, least_remaining } = &mut *self.thread(number);
            let Self { game, evaluator, table, style, .. } = *self;
            let mut searcher = Searcher {
                game,
                evaluator,
                table,
                style,
                state: state.get_or_insert_with(|| self.state.clone()),
                history,
                worker,
                least_remaining: *least_remaining,
            };
            let result = match self.lines {
                1 => searcher.find_best(&self.root, moves, depth),
                lines => searcher.find_several(&self.root, moves, depth, lines),
            };
            *least_remaining = searcher.least_remaining;
            result.map(|()| number as i32)
        });
        let furthest = || {
            let progress = |&number: &usize| {
                let best = self.thread(number).moves[0];
                (best.depth, best.value)
            };
            (0..self.threads.len()).max_by_key(progress).unwrap_or(0)
        };
        let (moves, least_remaining) = {
            let mut thread =
                self.thread(winner.map_or_else(|Stopped| furthest(), |it| it as usize));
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
        let (old, new) = (self.moves[0], moves[0]);
        let has_fallen = new.value < old.value - Value::from(self.style.parameters.aspiration);
        self.unrest =
            self.unrest / 2 + 50 * u32::from(new.mv != old.mv) + 25 * u32::from(has_fallen);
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
        let remaining = self.game.remaining(&self.root);
        let (mut position, mut state) = (self.root, self.state.clone());
        let moves = std::iter::successors(Some(rated.mv), |&mv| {
            position = self.evaluator.make(self.game, &position, &mut state, mv).0;
            let key = self.evaluator.key(self.game, &position, &state) ^ self.style.key_salt;
            self.table.probe(key)?.best.filter(|&next| self.game.is_legal(&position, next))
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
        let by_search =
            if self.style.is_selective { Some(REDUCED_CERTAINTY) } else { Line::PROVEN };
        let reaches_the_end = rated.depth >= self.game.remaining(&self.root);
        self.adopted_certainty.or(by_search).filter(|_| reaches_the_end)
    }
}
