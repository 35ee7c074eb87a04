//! Exact solving of the position on a [`Board`], with the game's type erased.

use std::cmp::Ordering;

use super::Board;
use super::agents::Playable;
use crate::platform::memory::MIB;
use crate::rules::Move;
use crate::rules::spec::SpecError;
use crate::search::proof::{Goal, Oracle, Proof};
use crate::search::proof_table::ProofTable;
use crate::search::solver::{Scale, Solver, plies_to_end};
use crate::search::{Budget, Stopped, Task};

/// What to prove.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Question {
    /// Only win, draw or loss.
    pub weak: bool,
    /// The value of every move too.
    pub every_move: bool,
}

/// A proven value, for the side to move at the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// `Greater` for a win.
    pub result: Ordering,
    /// Othello's disc difference or Connect's score. Not for a weak question.
    pub score: Option<i32>,
    /// The moves from the root to the end. Not for a weak question, a draw or Othello.
    pub plies: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub verdict: Verdict,
    /// `None` if the game is over.
    pub best: Option<Move>,
    /// Every move, best first, if the question asked for them.
    pub moves: Vec<(Move, Verdict)>,
    pub nodes: u64,
}

/// A game's solver and its table. It needs a thread with a stack of [`crate::search::budget::STACK_BYTES`].
pub struct Prover {
    game: String,
    solver: Box<dyn AnyProver>,
    table: ProofTable,
}

impl Board {
    pub fn prover(&self, hash_mib: usize) -> Result<Prover, SpecError> {
        let table =
            ProofTable::new(hash_mib.saturating_mul(MIB)).map_err(SpecError::out_of_memory)?;
        Ok(Prover { game: self.spec().to_owned(), solver: self.rules().prover(), table })
    }
}

impl Prover {
    /// Empties the table, at next to no cost.
    pub fn forget(&mut self) {
        self.table.forget();
    }

    /// Solves a position, finished or not, with the task's threads and `proof_book`.
    ///
    /// `None` if the task's time, nodes or stop flag ended it first, or the game is not the one this was made for.
    pub fn solve(&self, board: &Board, question: Question, task: &Task) -> Option<Solution> {
        (board.spec() == self.game)
            .then(|| self.solver.solve(board, &self.table, question, task))?
    }
}

pub(super) trait AnyProver: Send {
    fn solve(
        &self,
        board: &Board,
        table: &ProofTable,
        question: Question,
        task: &Task,
    ) -> Option<Solution>;
}

pub(super) fn erase<G: Playable>(game: &G) -> Box<dyn AnyProver> {
    Box::new(SolverOf::<G>(game.solver()))
}

struct SolverOf<G: Playable>(G::Solver);

impl<G: Playable> AnyProver for SolverOf<G> {
    fn solve(
        &self,
        board: &Board,
        table: &ProofTable,
        question: Question,
        task: &Task,
    ) -> Option<Solution> {
        let (game, position) = board.typed::<G>()?;
        let oracle = Oracle { game, solver: &self.0, table };
        let remaining = game.remaining(position);
        let mut budget = Budget::new(task, remaining);
        let goal = if question.weak { Goal::Result } else { Goal::Value };

        let all: Vec<Move> = game.moves(position).collect();
        let groups = all.chunks(if question.every_move { 1 } else { all.len().max(1) });
        let solved = groups.map(|moves| best_of(oracle, position, moves, goal, task, &mut budget));
        let mut solved = solved.collect::<Result<Vec<_>, Stopped>>().ok()?;
        solved.sort_by_key(|&(_, value)| -value);

        let verdict = |value: i32| Verdict {
            result: value.cmp(&0),
            score: self.0.customary_score(value).filter(|_| !question.weak),
            plies: (!question.weak && value != 0 && <G::Solver>::SCALE == Scale::Distance)
                .then(|| plies_to_end(value, remaining)),
        };
        Some(Solution {
            verdict: verdict(
                solved
                    .first()
                    .map_or_else(|| oracle.evident_bounds(position).lower, |&(_, value)| value),
            ),
            best: solved.first().map(|&(mv, _)| mv),
            moves: solved
                .iter()
                .filter(|_| question.every_move)
                .map(|&(mv, value)| (mv, verdict(value)))
                .collect(),
            nodes: budget.nodes(),
        })
    }
}

/// The best of `moves` and its value, of which only the sign counts if the goal is the result.
fn best_of<G: Playable>(
    oracle: Oracle<G, G::Solver>,
    position: &G::Position,
    moves: &[Move],
    goal: Goal,
    task: &Task,
    budget: &mut Budget,
) -> Result<(Move, i32), Stopped> {
    let mut proof = Proof::new(oracle, position, moves.iter().copied());
    proof.survey(budget)?;
    if task.proof_book {
        proof.consult_book();
    }
    if !proof.has_reached(goal) {
        proof.look_for_quick_end(budget);
    }
    for &doubt in oracle.solver.rehearsals(oracle.game, position) {
        proof.rehearse(budget, goal, doubt)?;
    }
    proof.solve(budget, goal)?;
    let value = proof.bounds().lower;
    Ok((proof.best().mv, if goal == Goal::Result { value.signum() } else { value }))
}
