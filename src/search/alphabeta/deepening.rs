//! Iterative deepening: the root of a heuristic search.

use std::sync::{Mutex, MutexGuard};

use super::evaluator::{Candidates, Evaluator};
use super::node::Searcher;
use super::progress::{Progress, RootMove};
use super::statistics::Statistics;
use super::style::Style;
use super::transposition::TranspositionTable;
use super::value::{self, Value};
use crate::rules::{Game, Move};
use crate::search::ordering::{History, MoveQueue, prefer, sort_by_key};
use crate::search::{Bound, Budget, Line, Stopped, Task};

/// The depth passed to the evaluator when ranking root moves. It is large, so that the evaluator
/// ranks most carefully and keeps the most moves.
const ROOT_RANKING_DEPTH: u32 = 30;

/// What one thread keeps between iterations.
struct ThreadData<S> {
    /// The evaluator's state at the root. The thread makes its own copy.
    state: Option<S>,
    statistics: Statistics,
    /// Best first. It is kept in order during an iteration, so a better move found by an unfinished one is not lost.
    moves: Vec<RootMove>,
    least_remaining: u32,
}

/// A search of one position, which goes deeper at each call of [`Deepening::deepen`].
pub struct Deepening<'a, G: Game, E: Evaluator<G>> {
    game: &'a G,
    evaluator: &'a E,
    table: &'a TranspositionTable,
    style: Style,
    root: G::Position,
    state: E::State,
    threads: Vec<Mutex<ThreadData<E::State>>>,
    moves: Vec<RootMove>,
    /// The refuted and the unlikely moves, which are not searched. `None` once they have been
    /// restored because all the other moves lose too.
    set_aside: Option<Vec<RootMove>>,
    /// The certainty of the best value, if a selective solve gave it.
    solved_certainty: Option<u8>,
    /// Extra time, in percent, for recent changes of the best move and drops in its value.
    best_move_instability: u32,
    lines: usize,
    rank_gaps: [u32; Move::LIMIT],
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
        let candidates = evaluator.rank_moves(
            game,
            position,
            &mut state,
            ROOT_RANKING_DEPTH,
            &History::new(),
            &mut queue,
        );
        let rank_gaps = queue.rank_gaps();
        let known = table.probe(evaluator.key(game, position, &state));
        if let Some(mv) = known.and_then(|entry| entry.best) {
            queue.promote(mv);
        }
        let favourites = match candidates {
            Candidates::Settled(_) if queue.len() > 0 => queue.into_sorted(),
            Candidates::Settled(value) if value::is_win(value) => {
                let ends_the_game = |&mv: &Move| game.outcome(&game.play(position, mv)).is_some();
                game.moves(position).filter(ends_the_game).collect()
            }
            Candidates::Settled(_) => evaluator.blocking_moves(game, position),
            _ => queue.into_sorted(),
        };
        let mut moves = task.root_moves(game, position);
        prefer(&mut moves, &favourites, |&mv| mv);
        let (remaining, lines) = (game.remaining(position), task.multi_pv.clamp(1, moves.len()));
        let likely = moves.iter().take_while(|mv| favourites.contains(mv)).count();
        let is_shortlist = matches!(candidates, Candidates::Complete | Candidates::Selected);
        let kept = if style.is_selective && is_shortlist && likely >= lines {
            likely
        } else {
            moves.len()
        };
        let mut moves: Vec<RootMove> = moves.into_iter().map(RootMove::new).collect();
        let thread = |_| {
            Mutex::new(ThreadData {
                state: None,
                statistics: Statistics::new(),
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
            solved_certainty: None,
            best_move_instability: 0,
            lines,
            rank_gaps,
            progress: Progress::new(remaining, task.limits.depth, style.is_selective)
                .extended_to(evaluator.max_depth(game, position)),
        }
    }

    fn thread(&self, number: usize) -> MutexGuard<'_, ThreadData<E::State>> {
        self.threads[number].lock().expect("a search does not panic")
    }

    /// Starts from the statistics that an earlier search of the game ended with.
    pub fn set_statistics(&mut self, statistics: &Statistics) {
        (0..self.threads.len())
            .for_each(|number| self.thread(number).statistics.clone_from(statistics));
    }

    pub fn statistics(&self) -> Statistics {
        self.thread(0).statistics.clone()
    }

    /// The time to spend on this move, as a percentage of the usual time. It is higher while the
    /// best move keeps changing.
    pub fn time_scale(&self) -> u32 {
        75 + self.best_move_instability
    }

    /// The last depth that was searched completely.
    pub fn depth(&self) -> u32 {
        self.progress.depth
    }

    /// The root moves, best first.
    pub fn moves(&self) -> Vec<Move> {
        self.moves
            .iter()
            .chain(self.set_aside.iter().flatten())
            .map(|root_move| root_move.mv)
            .collect()
    }

    /// Stops searching the moves that are `refuted`, unless they all are. Keeps at least one move
    /// for each requested line.
    pub fn discard(&mut self, refuted: &dyn Fn(Move) -> bool) {
        let is_out =
            |root_move: &RootMove| refuted(root_move.mv) || value::is_loss(root_move.value);
        let sound = self.moves.iter().filter(|root_move| !is_out(root_move)).count();
        let has_hope = sound > 0 && !value::is_loss(self.best_value());
        if has_hope && let Some(set_aside) = &mut self.set_aside {
            let favourite = self.moves[0];
            sort_by_key(&mut self.moves, &|root_move| is_out(root_move).into());
            // A move that was never the best has no value to report. The old favourite's value is
            // an upper bound for it.
            if self.lines == 1 && self.moves[0].depth == 0 {
                self.moves[0] = RootMove { mv: self.moves[0].mv, bound: Bound::Upper, ..favourite };
            }
            set_aside.extend(self.moves.drain(sound.max(self.lines)..));
        }
    }

    /// Makes `mv`, the solver's choice, the best move. `verdict` has its value and certainty,
    /// unless that solve was stopped.
    pub fn accept_solved_move(&mut self, mv: Move, verdict: Option<(Value, u8)>) {
        let place = self.moves.iter().position(|known| known.mv == mv).unwrap_or(0);
        let (value, depth) = match verdict {
            Some((value, certainty)) => {
                self.solved_certainty = Some(certainty);
                (value, self.progress.depth.max(self.progress.max_depth))
            }
            None => {
                self.solved_certainty = self
                    .progress
                    .certainty(&self.moves[0], self.solved_certainty)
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

    /// Whether the depth limit is reached, or going deeper can change nothing.
    pub fn is_finished(&self) -> bool {
        self.progress.depth >= self.progress.max_depth || self.is_decided()
    }

    /// Searches one ply deeper, or more if the style says so.
    #[inline(never)]
    pub fn deepen(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        let depth = self.progress.next_depth(self.style.parameters.double_step_depth as u32);
        for number in 0..self.threads.len() {
            self.thread(number).moves.clone_from(&self.moves);
        }
        let winner = budget.race(&|number, worker| {
            let ThreadData { state, statistics, moves, least_remaining } =
                &mut *self.thread(number);
            let Self { game, evaluator, table, style, .. } = *self;
            let mut searcher = Searcher {
                game,
                evaluator,
                table,
                parameters: style.parameters,
                state: state.get_or_insert_with(|| self.state.clone()),
                statistics,
                root_rank_gaps: &self.rank_gaps,
                last_move: self.moves[0].mv,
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
            // Keep an unfinished iteration's move order only when searching for a single line, and
            // only if its best move so far does not lose, since an untried move may avoid the loss.
            if self.lines == 1 && !is_lost {
                self.moves = moves;
            }
            return Err(Stopped);
        }
        if let Some(refuted) = self.set_aside.take_if(|refuted| is_lost && !refuted.is_empty()) {
            // Every searched move loses, so restore the moves that were set aside: one of them may
            // lose more slowly.
            self.moves.extend(refuted);
            return self.deepen(budget);
        }
        let (old, new) = (self.moves[0], moves[0]);
        let has_fallen = new.value < old.value - Value::from(self.style.parameters.aspiration);
        self.best_move_instability = self.best_move_instability / 2
            + 50 * u32::from(new.mv != old.mv)
            + 25 * u32::from(has_fallen);
        (self.moves, self.progress.depth) = (moves, depth);
        Ok(())
    }

    /// The lines that the task asks for, best first, as far as they have been searched.
    pub fn lines(&self) -> impl Iterator<Item = Line> {
        self.moves[..self.lines]
            .iter()
            .filter(|root_move| root_move.depth > 0)
            .map(|root_move| self.line(root_move))
    }

    #[inline(never)]
    fn line(&self, root_move: &RootMove) -> Line {
        let (mut position, mut state) = (self.root, self.state.clone());
        let moves = std::iter::successors(Some(root_move.mv), |&mv| {
            position = self.evaluator.make(self.game, &position, &mut state, mv).0;
            let key = self.evaluator.key(self.game, &position, &state);
            self.table.probe(key)?.best.filter(|&next| self.game.is_legal(&position, next))
        });
        let certainty = self.progress.certainty(root_move, self.solved_certainty);
        let shown = RootMove { value: value::shown(root_move.value), ..*root_move };
        self.progress.line(self.game, &shown, certainty, moves)
    }
}
