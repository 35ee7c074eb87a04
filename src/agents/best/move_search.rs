//! The work on one move: how the heuristic search and the solver take turns, and what they report.

use super::BestParts;
use super::certainty::Certifier;
use super::swindle::hardest_to_answer;
use crate::rules::Move;
use crate::search::alphabeta::deepening::Deepening;
use crate::search::alphabeta::evaluator::Evaluator;
use crate::search::alphabeta::style::Style;
use crate::search::alphabeta::transposition::TranspositionTable;
use crate::search::alphabeta::value;
use crate::search::ordering::sort_by_key;
use crate::search::proof::root::{Candidate, Goal, Proof, SolverHandle, TABLE_HIT_NODES};
use crate::search::proof::solver::{Scale, Solvability, Solver};
use crate::search::proof::threats::{ThreatQueries, Threats};
use crate::search::{Bound, Budget, Limits, Line, Score, Stopped, Task};

/// The fewest nodes in a turn of the solver. It always gets one such turn, which is enough to solve small games.
const LEAST_TURN_NODES: u64 = 2000;
/// The nodes of the two threat searches, in percent of the heuristic search's.
const VCF_SHARE: u64 = 10;
const VCT_SHARE: u64 = 3;
/// The fewest nodes allowed for following a proven line to the end of the game.
const LEAST_LINE_NODES: u64 = 5_000_000;
/// The fewest nodes allowed for choosing which of several equally good moves is hardest to answer.
const LEAST_SWINDLE_NODES: u64 = 100_000;
/// The solver takes over only if the limits allow this many times the work so far. A solve that is
/// cut short gains less than a deeper heuristic search.
const SOLVE_GROWTH: u32 = 16;
/// A selective solve of less certainty is less accurate than the heuristic search before it, and
/// only prepares the exact solve.
const TRUSTED_CERTAINTY: u8 = 99;

pub struct MoveSearch<'a, G: BestParts, E: Evaluator<G>> {
    pub task: &'a Task<'a>,
    pub handle: SolverHandle<'a, G, G::Solver>,
    pub evaluator: &'a E,
    pub style: Style,
    pub transpositions: &'a TranspositionTable,
    pub position: &'a G::Position,
    pub certifier: Certifier,
    pub deepening: Deepening<'a, G, E>,
    /// The proof for the moves that have no line in `solved` yet; `None` once enough moves are
    /// solved.
    pub proof: Option<Proof<'a, G, G::Solver>>,
    /// The solver's lines, best first.
    pub solved: Vec<Line>,
    /// Forced wins and losses that have been followed to the end of the game.
    pub followed: Vec<(Score, Vec<Move>)>,
}

impl<G: BestParts, E: Evaluator<G>> MoveSearch<'_, G, E> {
    pub const SCALE: Scale = <G::Solver as Solver<G>>::SCALE;

    /// Narrows the proof's bounds by the book. Returns the book's line if that answers the task.
    pub fn book_line(&mut self) -> Option<Line> {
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

    pub fn run(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        let has_no_choice = self.task.has_no_choice(self.handle.game, self.position);
        let mut owed_to_solver = LEAST_TURN_NODES;
        let mover = self.handle.game.side(self.position);
        let mut queries =
            ThreatQueries(vec![(mover, Threats::Vcf, VCF_SHARE), (mover, Threats::Vct, VCT_SHARE)]);
        loop {
            let before = budget.nodes();
            self.deepening.deepen(budget)?;
            let spent = budget.nodes() - before;
            let SolverHandle { game, solver, .. } = self.handle;
            let solvability = solver.solvability(game, self.position, self.deepening.depth());
            if solvability == Solvability::Remote {
                self.look_for_forced_end(budget, &mut queries, spent);
            }
            budget.set_time_scale(self.deepening.time_scale());
            budget.report(self.lines());
            let is_solved = self.task.multi_pv == 1
                && self.proof.as_ref().is_some_and(|proof| proof.has_reached(Goal::Value.into()));
            match solvability {
                _ if has_no_choice => return Ok(()),
                // The result is known, and the solver only checks whether the end can come sooner.
                _ if self.deepening.is_decided() => {
                    return budget
                        .slice(LEAST_TURN_NODES + 4 * budget.nodes(), |budget| self.prove(budget));
                }
                _ if !self.may_solve() => {}
                _ if is_solved => return self.prove(budget),
                Solvability::Near
                    if budget.allows_growth(SOLVE_GROWTH) || self.deepening.is_finished() =>
                {
                    return self.solve_by_steps(budget);
                }
                _ if self.deepening.is_finished() => return self.prove(budget),
                Solvability::Possible(percent) => {
                    owed_to_solver += spent * percent / 100;
                    if owed_to_solver >= LEAST_TURN_NODES {
                        self.give_solver_a_turn(budget, std::mem::take(&mut owed_to_solver));
                    }
                }
                Solvability::Near | Solvability::Remote => {}
            }
            if self.proof.is_none() || self.deepening.is_finished() || !budget.allows_more() {
                return Ok(());
            }
        }
    }

    /// Gives the threat search a turn, unless the heuristic search has found a forced win or loss.
    /// A forced line is followed to the end of the game at once, since no time may be left for that
    /// later.
    fn look_for_forced_end(
        &mut self,
        budget: &mut Budget,
        queries: &mut ThreatQueries,
        nodes: u64,
    ) {
        if !value::is_estimate(self.deepening.best_value()) {
            let line = self.deepening.lines().next();
            if let Some(line) = line
                && self.followed_line(&line).is_none()
                && let Some(moves) =
                    with_line_budget(budget, |budget| self.forced_line(&line, budget))
            {
                self.followed.push((line.score, moves));
            }
        } else if self.may_solve()
            && let Some(proof) = &mut self.proof
            && let Some(end) = queries.take_turn(self.handle, self.position, budget, nodes)
        {
            proof.accept_forced_end(&end);
            self.followed.push((Score::Mate(end.plies as i32), end.line));
        }
    }

    /// The moves of `line` to the end of the game, if they are known already.
    fn followed_line(&self, line: &Line) -> Option<Vec<Move>> {
        let is_same = |(score, moves): &&(Score, Vec<Move>)| {
            (*score, moves[0]) == (line.score, line.moves[0])
        };
        self.followed.iter().find(is_same).map(|(_, moves)| moves.clone())
    }

    /// Runs the solver for `nodes` nodes, then removes the moves it refuted from the heuristic
    /// search.
    fn give_solver_a_turn(&mut self, budget: &mut Budget, nodes: u64) {
        let _: Result<(), Stopped> = budget.slice(nodes, |budget| {
            if let Some(proof) = &mut self.proof {
                if self.deepening.depth() == 1 && !proof.has_reached(Goal::Result.into()) {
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
        proof.solve_selectively(
            budget,
            Goal::Value.into(),
            &mut |budget, mv, value, certainty| {
                if certainty >= TRUSTED_CERTAINTY {
                    let verdict = (Self::SCALE.estimate(value), certainty);
                    self.deepening.accept_solved_move(mv, Some(verdict));
                    budget.report(self.deepening.lines());
                }
                budget.allows_more().then_some(()).ok_or(Stopped)
            },
        )?;
        // The proof starts from the trusted move, and so leaves it only for one that is proven better.
        let guess = Self::SCALE.nearest(self.deepening.best_value());
        proof.prefer(&[self.deepening.best_move()], guess);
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
                proof.solve(budget, Goal::Result.into())?;
            }
        }
        self.prove_in_order(budget)
    }

    /// Proves the values of the best moves, one for each line that the task asks for.
    fn prove_in_order(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        let may_swindle =
            Self::SCALE == Scale::Distance && self.task.multi_pv == 1 && self.may_solve();
        while let Some(proof) = &mut self.proof {
            proof.solve(budget, Goal::Value.into())?;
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
        let open = open.map(|line| match self.followed_line(&line) {
            Some(moves) => Line { moves, ..line },
            None => line,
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
    pub fn conclusion(&self, budget: &mut Budget) -> Option<Line> {
        let mut lines = self.lines();
        for line in lines.iter_mut().skip(self.solved.len()) {
            if self.followed_line(line).is_none()
                && let Some(moves) =
                    with_line_budget(budget, |budget| self.forced_line(line, budget))
            {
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
