//! The strongest agent: a heuristic search and an exact solver, taking turns.

use std::io;
use std::path::Path;

use super::swindle::hardest_to_answer;
use super::{Agent, Built};
use crate::rules::spec::{Spec, SpecError};
use crate::rules::{Game, Move};
use crate::search::deepening::{Deepening, Style};
use crate::search::evaluator::Evaluator;
use crate::search::proof::{Candidate, Goal, Oracle, Proof};
use crate::search::proof_table::{Bounds, ProofTable};
use crate::search::solver::{Prospect, Scale, Solver};
use crate::search::table::Table;
use crate::search::{Bound, Budget, Choice, Limits, Line, Stopped, Task, value};

/// What a game offers to [`Best`].
pub trait Expertise: Game + Sized {
    type Evaluator: Evaluator<Self> + Send;
    type Solver: Solver<Self>;

    const STYLE: Style = Style::PRINCIPAL;

    fn evaluator(&self) -> Self::Evaluator;
    fn solver(&self) -> Self::Solver;
}

/// The least that a turn of the solver gets. Small games are solved within it.
const LEAST_TURN_NODES: u64 = 2000;
/// What it takes to find a proof again.
const RECALL_NODES: u64 = 8;
/// The least that choosing among equal moves gets.
const LEAST_SWINDLE_NODES: u64 = 100_000;

pub struct Best<G: Expertise> {
    evaluator: G::Evaluator,
    solver: G::Solver,
    estimates: Table,
    proofs: ProofTable,
}

impl<G: Expertise> Best<G> {
    /// An agent whose tables take `bytes` in all.
    pub fn new(game: &G, bytes: usize) -> io::Result<Self> {
        Self::with(game.evaluator(), game.solver(), bytes)
    }

    /// The agent, if `spec` is `best:model=FILE`. `load` makes its parts from that file.
    pub fn with_model(
        spec: &mut Spec,
        bytes: usize,
        load: impl FnOnce(&Path) -> Result<(G::Evaluator, G::Solver), SpecError>,
    ) -> Built<G> {
        let path = if spec.name() == "best" { spec.text("model") } else { None };
        let Some(path) = path else { return Ok(None) };
        let (evaluator, solver) = load(path.as_ref())?;
        Ok(Some(Box::new(Self::with(evaluator, solver, bytes).map_err(SpecError::out_of_memory)?)))
    }

    fn with(evaluator: G::Evaluator, solver: G::Solver, bytes: usize) -> io::Result<Self> {
        Ok(Self {
            evaluator,
            solver,
            estimates: Table::new(bytes / 4)?,
            proofs: ProofTable::new(bytes / 4 * 3)?,
        })
    }
}

impl<G: Expertise> Agent<G> for Best<G> {
    fn new_game(&mut self) {
        self.estimates.forget();
        self.proofs.forget();
        self.proofs.warm_up();
    }

    fn choose(&mut self, game: &G, position: &G::Position, task: &Task) -> Choice {
        self.estimates.begin_search();
        let oracle = Oracle { game, solver: &self.solver, table: &self.proofs };
        let deepening =
            Deepening::new(game, &self.evaluator, &self.estimates, G::STYLE, position, task);
        let remaining = game.remaining(position);
        let mut budget = Budget::new(task, remaining);
        let mut thought = Thought {
            task,
            oracle,
            position,
            remaining,
            proof: Some(Proof::new(oracle, position, deepening.moves())),
            deepening,
            solved: Vec::new(),
        };
        if let Some(line) = thought.book_line() {
            return Choice { mv: line.moves[0], line: Some(line), nodes: 1 };
        }
        let _: Result<(), Stopped> = thought.run(&mut budget);
        let (mv, line) = thought.conclusion();
        Choice { mv, line, nodes: budget.nodes() }
    }
}

/// The work on one move.
struct Thought<'a, G: Expertise> {
    task: &'a Task<'a>,
    oracle: Oracle<'a, G, G::Solver>,
    position: &'a G::Position,
    remaining: u32,
    deepening: Deepening<'a, G, G::Evaluator>,
    /// The proof for the moves that have no line in `solved` yet; `None` when enough have one.
    proof: Option<Proof<'a, G, G::Solver>>,
    /// The solver's lines, best first.
    solved: Vec<Line>,
}

impl<G: Expertise> Thought<'_, G> {
    const SCALE: Scale = <G::Solver as Solver<G>>::SCALE;

    /// Gives the proof what the book knows. Returns the book's line if that answers the task.
    fn book_line(&mut self) -> Option<Line> {
        let proof = self.proof.as_mut().filter(|_| self.task.proof_book)?;
        let Candidate { mv, bounds } = proof.consult_book()?;
        let is_analysis = self.task.multi_pv > 1 || self.task.limits == Limits::default();
        (!is_analysis).then(|| self.bounded_line(mv, bounds))
    }

    fn run(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        let may_solve = self.task.limits.depth.is_none_or(|depth| depth >= self.remaining);
        let has_no_choice = self.deepening.moves().count() == 1 && self.task.limits.clock.is_some();
        loop {
            let before = budget.nodes();
            self.deepening.deepen(budget)?;
            let spent = budget.nodes() - before;
            let Oracle { game, solver, .. } = self.oracle;
            match solver.prospect(game, self.position, self.deepening.depth()) {
                _ if has_no_choice => return Ok(()),
                _ if !may_solve => {}
                // The result is known, and the solver only checks whether the end can come sooner.
                _ if self.deepening.is_decided() => {
                    return budget
                        .slice(LEAST_TURN_NODES + 4 * budget.nodes(), |budget| self.prove(budget));
                }
                Prospect::Near => return self.rehearse_and_prove(budget),
                _ if self.deepening.is_finished() => return self.prove(budget),
                Prospect::Possible(percent) => {
                    self.give_solver_a_turn(budget, spent * percent / 100)
                }
                Prospect::Remote => {}
            }
            if self.proof.is_none() || self.deepening.is_finished() || !budget.allows_more() {
                return Ok(());
            }
        }
    }

    /// Lets the solver work for `nodes`, and keeps the heuristic search off the moves that it has refuted.
    fn give_solver_a_turn(&mut self, budget: &mut Budget, nodes: u64) {
        let _: Result<(), Stopped> = budget.slice(nodes.max(LEAST_TURN_NODES), |budget| {
            if let Some(proof) = &mut self.proof {
                if self.deepening.depth() == 1 && !proof.has_reached(Goal::Result) {
                    proof.survey(budget)?;
                    // A win that an earlier move proved is still in the table.
                    proof.glance(budget, self.deepening.moves(), RECALL_NODES);
                }
                proof.glance(budget, self.deepening.moves().take(1), nodes / 4);
            }
            self.prove(budget)
        });
        match &self.proof {
            Some(proof) if self.task.multi_pv == 1 => {
                let floor = proof.bounds().lower.clamp(0, 1);
                let refuted =
                    |mv| proof.candidates().iter().any(|it| it.mv == mv && it.bounds.upper < floor);
                self.deepening.discard(refuted);
            }
            _ => {}
        }
    }

    /// Hands the search over to the solver, which gets surer step by step.
    fn rehearse_and_prove(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        let Some(proof) = &mut self.proof else { return Ok(()) };
        proof.prefer(self.deepening.moves(), Self::SCALE.nearest(self.deepening.best_value()));
        let Oracle { game, solver, .. } = self.oracle;
        for &doubt in
            solver.rehearsals(game, self.position).iter().filter(|_| self.task.multi_pv == 1)
        {
            let value = proof.rehearse(budget, Goal::Value, doubt);
            self.deepening.adopt(
                proof.best().mv,
                value.ok().map(|value| Self::SCALE.estimate(value)),
                budget,
            );
            value?;
            if !budget.allows_more() {
                return Ok(());
            }
        }
        let result = self.prove_in_order(budget);
        if let Some(proof) = self.proof.as_ref().filter(|_| self.solved.is_empty()) {
            self.deepening.adopt(proof.best().mv, None, budget);
        }
        result
    }

    /// Proves the result first and then the distance, starting from the heuristic search's favourites.
    fn prove(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        if let Some(proof) = &mut self.proof {
            let value = self.deepening.best_value();
            if !value::is_estimate(value) {
                proof.prefer(self.deepening.moves(), Self::SCALE.nearest(value));
            } else {
                proof.solve(budget, Goal::Result)?;
            }
        }
        self.prove_in_order(budget)
    }

    /// Proves the values of as many of the best moves as the task wants lines.
    fn prove_in_order(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        while let Some(proof) = &mut self.proof {
            proof.solve(budget, Goal::Value)?;
            let value = proof.bounds().lower;
            if Self::SCALE == Scale::Distance && value <= 0 && self.task.multi_pv == 1 {
                let nodes = budget.nodes().max(LEAST_SWINDLE_NODES);
                let mv = budget.extension(nodes, |budget| {
                    hardest_to_answer(self.oracle, self.position, proof, budget)
                });
                proof.accept(mv);
            }
            let moves = proof.principal_line(budget);
            self.solved.push(self.solver_line(value, Bound::Exact, moves));
            self.proof = self
                .proof
                .take()
                .filter(|_| self.solved.len() < self.task.multi_pv)
                .and_then(Proof::without_best);
        }
        budget.report(self.solved.iter().cloned());
        Ok(())
    }

    fn solver_line(&self, value: i32, bound: Bound, moves: Vec<Move>) -> Line {
        let depth = self.remaining.min(self.task.limits.depth.unwrap_or(u32::MAX));
        Line {
            depth,
            seldepth: depth,
            score: Self::SCALE.score(value, self.remaining),
            bound,
            moves,
        }
    }

    /// The line for a move of which at least one result is ruled out.
    fn bounded_line(&self, mv: Move, Bounds { lower, upper }: Bounds) -> Line {
        let (value, bound) = match lower {
            _ if lower == upper => (lower, Bound::Exact),
            0.. => (lower, Bound::Lower),
            _ => (upper, Bound::Upper),
        };
        self.solver_line(value, bound, vec![mv])
    }

    /// The move to play: a proven best one, else a proven win or draw, else the heuristic search's choice.
    fn conclusion(&self) -> (Move, Option<Line>) {
        if let Some(line) = self.solved.first() {
            return (line.moves[0], Some(line.clone()));
        }
        let favourite = self.deepening.best_move();
        let surest = self
            .proof
            .iter()
            .flat_map(Proof::candidates)
            .max_by_key(|it| (it.bounds.lower, it.mv == favourite));
        match surest {
            Some(&Candidate { mv, bounds })
                if Self::SCALE == Scale::Distance
                    && bounds.lower >= 0
                    && !value::is_win(self.deepening.best_value()) =>
            {
                (mv, Some(self.bounded_line(mv, bounds)))
            }
            _ => (favourite, self.deepening.best_line()),
        }
    }
}
