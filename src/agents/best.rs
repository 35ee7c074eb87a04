//! The strongest agent: a heuristic search and an exact solver, taking turns.

use super::Agent;
use super::certainty::Certifier;
use super::swindle::hardest_to_answer;
use crate::rules::random::seeded;
use crate::rules::spec::{Spec, SpecError};
use crate::rules::{Game, Move};
use crate::search::alphabeta::deepening::Deepening;
use crate::search::alphabeta::evaluator::Evaluator;
use crate::search::alphabeta::style::Style;
use crate::search::alphabeta::transposition::TranspositionTable;
use crate::search::alphabeta::value;
use crate::search::opening_book::OpeningBook;
use crate::search::ordering::{History, sort_by_key};
use crate::search::proof::root::{Candidate, Goal, Proof, SolverHandle, TABLE_HIT_NODES};
use crate::search::proof::solver::{Scale, Solvability, Solver};
use crate::search::tables::{Phase, Tables};
use crate::search::{Bound, Budget, Choice, Limits, Line, Score, Stopped, Task};

/// What a game offers to [`Best`].
pub trait BestParts: Game + Sized {
    type Evaluator: Evaluator<Self> + Send + 'static;
    type Solver: Solver<Self>;

    const STYLE: Style = Style::FULL_WIDTH;

    fn evaluator(&self) -> Self::Evaluator;
    fn solver(&self) -> Self::Solver;

    fn opening_book(&self) -> OpeningBook<'static> {
        OpeningBook::default()
    }

    /// The time to spend on a move in `position`, as a percentage of an even share of the clock.
    fn time_share(&self, _position: &Self::Position) -> u32 {
        100
    }

    /// The agent `best` with at most `bytes` of tables. A game may take parameters from `spec`.
    fn best(&self, spec: &mut Spec, bytes: usize) -> Result<Box<dyn Agent<Self>>, SpecError> {
        Best::<Self>::boxed(self.evaluator(), self.solver(), Self::STYLE, spec, bytes)
    }
}

/// The fewest nodes in a turn of the solver. It always gets one such turn, which is enough to solve small games.
const LEAST_TURN_NODES: u64 = 2000;
/// The fewest nodes allowed for following a proven line to the end of the game.
const LEAST_LINE_NODES: u64 = 5_000_000;
/// The fewest nodes allowed for choosing, among moves of equal value, the hardest to answer.
const LEAST_SWINDLE_NODES: u64 = 100_000;

/// A depth that the heuristic search seldom passes. If a proof would be out of reach even at this
/// depth, the solver's table gets the smaller share of memory.
const HORIZON_DEPTH: u32 = 26;

pub struct Best<G: BestParts, E = <G as BestParts>::Evaluator> {
    evaluator: E,
    solver: G::Solver,
    style: Style,
    tables: Tables,
    /// The move history, carried over from the game's last search.
    history: History,
}

impl<G: BestParts, E: Evaluator<G> + Send + 'static> Best<G, E> {
    /// An agent whose tables take `bytes` in all.
    pub fn boxed(
        evaluator: E,
        solver: G::Solver,
        style: Style,
        spec: &mut Spec,
        bytes: usize,
    ) -> Result<Box<dyn Agent<G>>, SpecError> {
        let tables = Tables::new(bytes).map_err(SpecError::out_of_memory)?;
        let style = tuned(style, spec)?;
        Ok(Box::new(Self { evaluator, solver, style, tables, history: History::new() }))
    }
}

/// `style` with the search parameters that `spec` sets.
#[cfg(feature = "tuning")]
fn tuned(mut style: Style, spec: &mut Spec) -> Result<Style, SpecError> {
    for (name, range, value) in style.parameters.fields() {
        *value = spec.number(name, range)?.unwrap_or(*value);
    }
    Ok(style)
}

#[cfg(not(feature = "tuning"))]
fn tuned(style: Style, _: &mut Spec) -> Result<Style, SpecError> {
    Ok(style)
}

impl<G: BestParts, E: Evaluator<G> + Send> Agent<G> for Best<G, E> {
    fn new_game(&mut self, threads: usize) {
        self.tables.forget(threads);
        self.history = History::new();
    }

    fn choose(&mut self, game: &G, position: &G::Position, task: &Task) -> Choice {
        let mut style = self.style;
        if let Some(book) = book_in_use(game, task) {
            if let Some(choice) = opening_move(game, book, position, task) {
                return choice;
            }
            // Randomise the search parameters slightly, so that games differ even when they leave
            // the book by the same line.
            style.parameters = style.parameters.varied(&mut seeded(task.seed));
        }
        let is_remote =
            self.solver.solvability(game, position, HORIZON_DEPTH) == Solvability::Remote;
        self.tables.begin_search(if is_remote { Phase::Midgame } else { Phase::Ending });
        let Tables { transpositions, proofs, .. } = &self.tables;
        let handle = SolverHandle { game, solver: &self.solver, table: proofs };
        let mut deepening =
            Deepening::new(game, &self.evaluator, transpositions, style, position, task);
        deepening.set_history(&self.history);
        let remaining = game.remaining(position);
        let mut budget = Budget::with_time_share(task, remaining, game.time_share(position));
        let mut search = MoveSearch {
            task,
            handle,
            evaluator: &self.evaluator,
            transpositions,
            style,
            position,
            certifier: Certifier {
                scale: MoveSearch::<G, E>::SCALE,
                remaining,
                max_depth: task.limits.depth.unwrap_or(u32::MAX),
            },
            proof: Some(Proof::new(handle, position, &deepening.moves())),
            deepening,
            solved: Vec::new(),
        };
        if let Some(line) = search.book_line() {
            return Choice { mv: line.moves[0], line: Some(line), nodes: 1 };
        }
        let _: Result<(), Stopped> = search.run(&mut budget);
        let line = search.conclusion(&mut budget);
        let mv = line.as_ref().map_or(search.deepening.best_move(), |line| line.moves[0]);
        self.history = search.deepening.history();
        Choice { mv, line, nodes: budget.nodes() }
    }
}

/// The game's opening book, if the task allows it and is to play rather than analyse.
fn book_in_use<G: BestParts>(game: &G, task: &Task) -> Option<OpeningBook<'static>> {
    (task.own_book && task.multi_pv == 1 && task.limits != Limits::default())
        .then(|| game.opening_book())
        .filter(|book| !book.is_empty())
}

fn opening_move<G: Game>(
    game: &G,
    book: OpeningBook,
    position: &G::Position,
    task: &Task,
) -> Option<Choice> {
    let (mv, value) =
        book.choose(game, position, &task.root_moves(game, position), &mut seeded(task.seed))?;
    let line = Line {
        depth: 1,
        seldepth: 1,
        score: Score::Centi(value),
        bound: Bound::Exact,
        certainty: None,
        moves: vec![mv],
    };
    Some(Choice { mv, line: Some(line), nodes: 1 })
}

/// The work on one move.
struct MoveSearch<'a, G: BestParts, E: Evaluator<G>> {
    task: &'a Task<'a>,
    handle: SolverHandle<'a, G, G::Solver>,
    evaluator: &'a E,
    style: Style,
    transpositions: &'a TranspositionTable,
    position: &'a G::Position,
    certifier: Certifier,
    deepening: Deepening<'a, G, E>,
    /// The proof for the moves that have no line in `solved` yet; `None` once enough moves are
    /// solved.
    proof: Option<Proof<'a, G, G::Solver>>,
    /// The solver's lines, best first.
    solved: Vec<Line>,
}

impl<G: BestParts, E: Evaluator<G>> MoveSearch<'_, G, E> {
    const SCALE: Scale = <G::Solver as Solver<G>>::SCALE;

    /// Narrows the proof's bounds by the book. Returns the book's line if that answers the task.
    fn book_line(&mut self) -> Option<Line> {
        if !self.task.proof_book {
            return None;
        }
        let proof = self.proof.as_mut()?;
        let (book_move, ceiling) = (proof.consult_book(), proof.bounds().upper);
        if self.task.multi_pv > 1 || self.task.limits == Limits::default() {
            self.discard_refuted();
            return None;
        }
        book_move.map(|candidate| self.certifier.bounded(candidate, ceiling))
    }

    /// Whether the depth limit reaches the end of the game.
    fn may_solve(&self) -> bool {
        self.certifier.max_depth >= self.certifier.remaining
    }

    fn run(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        let has_no_choice = self.task.has_no_choice(self.handle.game, self.position);
        let mut owed_to_solver = LEAST_TURN_NODES;
        loop {
            let before = budget.nodes();
            self.deepening.deepen(budget)?;
            budget.set_time_scale(self.deepening.time_scale());
            budget.report(self.lines());
            let is_solved = self.task.multi_pv == 1
                && self.proof.as_ref().is_some_and(|proof| proof.has_reached(Goal::Value));
            let spent = budget.nodes() - before;
            let SolverHandle { game, solver, .. } = self.handle;
            match solver.solvability(game, self.position, self.deepening.depth()) {
                _ if has_no_choice => return Ok(()),
                // The result is known, and the solver only checks whether the end can come sooner.
                _ if self.deepening.is_decided() => {
                    return budget
                        .slice(LEAST_TURN_NODES + 4 * budget.nodes(), |budget| self.prove(budget));
                }
                _ if !self.may_solve() => {}
                _ if is_solved => return self.prove(budget),
                Solvability::Near => return self.solve_by_steps(budget),
                _ if self.deepening.is_finished() => return self.prove(budget),
                Solvability::Possible(percent) => {
                    owed_to_solver += spent * percent / 100;
                    if owed_to_solver >= LEAST_TURN_NODES {
                        self.give_solver_a_turn(budget, std::mem::take(&mut owed_to_solver));
                    }
                }
                Solvability::Remote => {}
            }
            if self.proof.is_none() || self.deepening.is_finished() || !budget.allows_more() {
                return Ok(());
            }
        }
    }

    /// Runs the solver for `nodes` nodes, then removes the moves it refuted from the heuristic
    /// search.
    fn give_solver_a_turn(&mut self, budget: &mut Budget, nodes: u64) {
        let _: Result<(), Stopped> = budget.slice(nodes, |budget| {
            if let Some(proof) = &mut self.proof {
                if self.deepening.depth() == 1 && !proof.has_reached(Goal::Result) {
                    proof.survey(budget)?;
                    // A win proven while searching an earlier move is still in the table.
                    proof.probe_for_win(budget, &self.deepening.moves(), TABLE_HIT_NODES);
                }
                proof.probe_for_win(budget, &[self.deepening.best_move()], nodes / 4);
            }
            self.prove(budget)
        });
        self.discard_refuted();
    }

    fn discard_refuted(&mut self) {
        let Some(proof) = &self.proof else { return };
        let floor = if self.task.multi_pv == 1 { proof.bounds().lower.clamp(0, 1) } else { 0 };
        let refuted =
            |mv| proof.candidates().iter().any(|it| it.mv == mv && it.bounds.upper < floor);
        self.deepening.discard(&refuted);
    }

    /// Hands the search over to the solver, which runs selective solves of rising certainty and
    /// then the exact solve.
    fn solve_by_steps(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        let Some(proof) = &mut self.proof else { return Ok(()) };
        proof.prefer(&self.deepening.moves(), Self::SCALE.nearest(self.deepening.best_value()));
        if self.task.multi_pv > 1 {
            return self.prove_in_order(budget);
        }
        proof.solve_selectively(budget, Goal::Value, &mut |budget, mv, verdict| {
            let estimated = |(value, certainty)| (Self::SCALE.estimate(value), certainty);
            self.deepening.accept_solved_move(mv, verdict.map(estimated));
            verdict.ok_or(Stopped)?;
            budget.report(self.deepening.lines());
            budget.allows_more().then_some(()).ok_or(Stopped)
        })?;
        let result = self.prove_in_order(budget);
        if let Some(proof) = &self.proof {
            self.deepening.accept_solved_move(proof.best().mv, None);
        }
        result
    }

    /// Proves the result first and then the distance, starting from the heuristic search's favourites.
    fn prove(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        if let Some(proof) = &mut self.proof {
            let value = self.deepening.best_value();
            if !value::is_estimate(value) {
                proof.prefer(&self.deepening.moves(), Self::SCALE.nearest(value));
            } else {
                proof.solve(budget, Goal::Result)?;
            }
        }
        self.prove_in_order(budget)
    }

    /// Proves the values of the best moves, one for each line that the task asks for.
    fn prove_in_order(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        let may_swindle =
            Self::SCALE == Scale::Distance && self.task.multi_pv == 1 && self.may_solve();
        while let Some(proof) = &mut self.proof {
            proof.solve(budget, Goal::Value)?;
            let value = proof.bounds().lower;
            let swindle_nodes = budget.nodes().max(LEAST_SWINDLE_NODES);
            let mut moves = with_line_budget(budget, |budget| proof.principal_line(budget));
            if may_swindle && value <= 0 {
                let blocking_moves = self.evaluator.blocking_moves(self.handle.game, self.position);
                // Under a node limit, keep half the remaining nodes for following the chosen move's
                // line.
                let mv = budget.extension(swindle_nodes.min(budget.nodes_left() / 2), |budget| {
                    hardest_to_answer(self.handle, self.position, proof, &blocking_moves, budget)
                });
                if mv != moves[0] {
                    proof.accept(mv);
                    moves = with_line_budget(budget, |budget| proof.principal_line(budget));
                }
            }
            self.solved.push(self.certifier.proven(value, Bound::Exact, moves));
            let wants_more = self.solved.len() < self.task.multi_pv;
            self.proof =
                if wants_more { self.proof.take().and_then(Proof::without_best) } else { None };
        }
        budget.report(self.solved.iter().cloned());
        Ok(())
    }

    /// The best lines so far: the solver's, then the heuristic search's corrected by what is proven.
    fn lines(&self) -> Vec<Line> {
        let Some(proof) = &self.proof else { return self.solved.clone() };
        let guesses: Vec<Line> = self.deepening.lines().collect();
        let place_of = |mv| guesses.iter().position(|guess| guess.moves[0] == mv);
        let line_of = |candidate: Candidate, ceiling| match place_of(candidate.mv) {
            Some(place) => {
                Some(self.certifier.corrected(guesses[place].clone(), candidate.bounds, ceiling))
            }
            None => Self::is_safe(candidate).then(|| self.certifier.bounded(candidate, ceiling)),
        };
        let mut open: Vec<Candidate> = proof.candidates().to_vec();
        if self.task.multi_pv == 1 {
            open = self.move_to_play(&open).into_iter().collect();
        }
        sort_by_key(&mut open, &|it| place_of(it.mv).map_or(-1, |place| place as i64));
        sort_by_key(&mut open, &|&it| {
            line_of(it, it.bounds.upper).map_or(i64::MAX, |line| -line.score.merit())
        });
        let open =
            (self.solved.len()..self.task.multi_pv.max(1)).zip(open).map_while(|(rank, it)| {
                line_of(it, if rank == 0 { proof.bounds().upper } else { it.bounds.upper })
            });
        self.solved.iter().cloned().chain(open).collect()
    }

    /// Whether the move is proven not to lose. Always false in a game scored by margin, where such
    /// a proof does not outweigh an estimate.
    fn is_safe(candidate: Candidate) -> bool {
        Self::SCALE == Scale::Distance && candidate.bounds.lower >= 0
    }

    /// A proven win or draw, else the heuristic search's choice.
    fn move_to_play(&self, candidates: &[Candidate]) -> Option<Candidate> {
        let favourite = self.deepening.best_move();
        let surest = candidates.iter().max_by_key(|it| (it.bounds.lower, it.mv == favourite));
        surest
            .filter(|&&it| Self::is_safe(it) && !value::is_win(self.deepening.best_value()))
            .or_else(|| candidates.iter().find(|it| it.mv == favourite))
            .copied()
    }

    /// The line to play, unless the search was stopped before it had one.
    fn conclusion(&self, budget: &mut Budget) -> Option<Line> {
        let mut lines = self.lines();
        for line in lines.iter_mut().skip(self.solved.len()) {
            if let Some(moves) = with_line_budget(budget, |budget| self.forced_line(line, budget)) {
                line.moves = moves;
            }
        }
        if self.task.multi_pv > 1 && self.proof.is_some() {
            budget.report(lines.iter().cloned());
        }
        lines.into_iter().next()
    }

    /// Follows to the end of the game a win or loss that the heuristic search has found.
    fn forced_line(&self, line: &Line, budget: &mut Budget) -> Option<Vec<Move>> {
        let Score::Mate(plies) = line.score else { return None };
        self.deepening.lines().find(|it| (it.moves[0], it.score) == (line.moves[0], line.score))?;
        let (game, task) =
            (self.handle.game, Task { threads: self.task.threads, ..Task::new(Limits::default()) });
        let goal = value::win(self.certifier.remaining - plies.unsigned_abs());
        let mut moves = vec![line.moves[0]];
        let mut position = game.play(self.position, moves[0]);
        while game.outcome(&position).is_none() {
            let mut step = Deepening::new(
                game,
                self.evaluator,
                self.transpositions,
                self.style,
                &position,
                &task,
            );
            while step.best_value().abs() < goal {
                (!step.is_finished() && budget.allows_more()).then_some(())?;
                step.deepen(budget).ok()?;
            }
            moves.push(step.best_move());
            position = game.play(&position, step.best_move());
        }
        (line.bound != Bound::Exact || moves.len() == plies.unsigned_abs() as usize)
            .then_some(moves)
    }
}

/// Runs `work` with the nodes allowed for following a line, even if the current slice has fewer left.
fn with_line_budget<R>(budget: &mut Budget, work: impl FnOnce(&mut Budget) -> R) -> R {
    budget.extension(LEAST_LINE_NODES.max(4 * budget.nodes()), work)
}
