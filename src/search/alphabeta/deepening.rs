//! Iterative deepening: the root of a heuristic search.

use std::sync::{Mutex, MutexGuard};

use super::evaluator::{Candidates, Evaluator};
use super::node::Searcher;
use super::progress::{Progress, RootMove};
use super::style::Style;
use super::transposition::TranspositionTable;
use super::value::{self, Value};
use crate::rules::{Game, Move};
use crate::search::ordering::{History, MoveQueue, prefer, sort_by_key};
use crate::search::{Bound, Budget, Line, Stopped, Task};

/// The depth for which the root's moves are ranked: enough for an evaluator's best ranking and widest choice.
const ROOT_RANKING_DEPTH: u32 = 30;

/// What one thread keeps between iterations.
struct ThreadData<S> {
    /// The evaluator's state at the root. The thread makes its own copy.
    state: Option<S>,
    history: History,
    /// Best first. It is kept in order as the iteration goes, so a partial iteration's better move is not lost.
    moves: Vec<RootMove>,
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
    moves: Vec<RootMove>,
    /// The refuted and the unlikely moves; `None` once they have been called back because the rest lose too.
    set_aside: Option<Vec<RootMove>>,
    /// How sure the selective solve was that gave the best value, if one did.
    adopted_certainty: Option<u8>,
    /// How much the best move and its value have lately changed, in percent.
    unrest: u32,
    lines: usize,
    progress: Progress,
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
        let known = table.probe(evaluator.key(game, position, &state));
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
        let mut moves: Vec<RootMove> = moves.into_iter().map(RootMove::new).collect();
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
            progress: Progress::new(remaining, task.limits.depth, style.is_selective),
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
        self.progress.depth
    }

    /// The root moves, best first.
    pub fn moves(&self) -> Vec<Move> {
        self.moves.iter().chain(self.set_aside.iter().flatten()).map(|rated| rated.mv).collect()
    }

    /// Stops searching the moves that are `refuted`, but for those that fill the lines, unless all of them are.
    pub fn discard(&mut self, refuted: &dyn Fn(Move) -> bool) {
        let is_out = |rated: &RootMove| refuted(rated.mv) || value::is_loss(rated.value);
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
                (value, self.progress.max_depth)
            }
            None => {
                self.adopted_certainty = self
                    .progress
                    .certainty(&self.moves[0], self.adopted_certainty)
                    .map(|it| it.min(99));
                (self.best_value(), self.moves[0].depth)
            }
        };
        self.moves[place] = RootMove { mv, value, bound: Bound::Exact, depth };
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
        self.progress.has_decided(&self.moves[..self.lines])
    }

    /// Whether there is nothing to gain from going deeper, or no leave to.
    pub fn is_finished(&self) -> bool {
        self.progress.depth >= self.progress.max_depth || self.is_decided()
    }

    /// Searches one ply deeper.
    #[inline(never)]
    pub fn deepen(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        let depth = self.progress.depth + 1;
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
                parameters: style.parameters,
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
        self.progress.least_remaining = least_remaining;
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
        (self.moves, self.progress.depth) = (moves, depth);
        Ok(())
    }

    /// As many of the lines that the task wants as have been rated, best first.
    pub fn lines(&self) -> impl Iterator<Item = Line> {
        self.moves[..self.lines]
            .iter()
            .filter(|rated| rated.depth > 0)
            .map(|rated| self.line(rated))
    }

    #[inline(never)]
    fn line(&self, rated: &RootMove) -> Line {
        let (mut position, mut state) = (self.root, self.state.clone());
        let moves = std::iter::successors(Some(rated.mv), |&mv| {
            position = self.evaluator.make(self.game, &position, &mut state, mv).0;
            let key = self.evaluator.key(self.game, &position, &state);
            self.table.probe(key)?.best.filter(|&next| self.game.is_legal(&position, next))
        });
        let certainty = self.progress.certainty(rated, self.adopted_certainty);
        self.progress.line(self.game, rated, certainty, moves)
    }
}
