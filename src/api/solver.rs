//! Exact solving of the position on a [`Board`], with the game's type erased.

use std::cell::Cell;
use std::cmp::Ordering;

use super::Board;
use super::agents::Playable;
use crate::platform::memory::MIB;
use crate::rules::Move;
use crate::rules::spec::SpecError;
use crate::search::proof::root::{Goal, Proof, SolverHandle};
use crate::search::proof::solver::{Scale, Solver as _, plies_to_end};
use crate::search::proof::table::ProofTable;
use crate::search::{Budget, Stopped, Task};

/// A proof within this many nodes is made in a table of its own. In a large one each of its entries would cost a page.
const SMALL_PROOF_NODES: u64 = 2000;
const SMALL_TABLE_BYTES: usize = 256 << 10;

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
pub struct Solver {
    game: String,
    solver: Box<dyn AnySolver>,
    tables: Tables,
}

pub(super) struct Tables {
    small: ProofTable,
    large: ProofTable,
    /// Once the large table holds something, every proof may gain from it.
    large_is_used: Cell<bool>,
}

impl Board {
    pub fn solver(&self, hash_mib: usize) -> Result<Solver, SpecError> {
        let table = |bytes| ProofTable::new(bytes).map_err(SpecError::out_of_memory);
        let tables = Tables {
            small: table(SMALL_TABLE_BYTES)?,
            large: table(hash_mib.saturating_mul(MIB))?,
            large_is_used: Cell::new(false),
        };
        Ok(Solver { game: self.spec().to_owned(), solver: self.position().solver(), tables })
    }
}

impl Solver {
    /// Empties the table, at next to no cost.
    pub fn forget(&mut self) {
        self.tables.small.forget();
        if self.tables.large_is_used.take() {
            self.tables.large.forget();
        }
    }

    /// Solves a position, finished or not, with the task's threads and `proof_book`.
    ///
    /// `None` if the task's time, nodes or stop flag ended it first, or the game is not the one this was made for.
    pub fn solve(&self, board: &Board, question: Question, task: &Task) -> Option<Solution> {
        (board.spec() == self.game)
            .then(|| self.solver.solve(board, &self.tables, question, task))?
    }
}

pub(super) trait AnySolver: Send {
    fn solve(
        &self,
        board: &Board,
        tables: &Tables,
        question: Question,
        task: &Task,
    ) -> Option<Solution>;
}

pub(super) fn erase<G: Playable>(game: &G) -> Box<dyn AnySolver> {
    Box::new(SolverOf::<G>(game.solver()))
}

struct SolverOf<G: Playable>(G::Solver);

impl<G: Playable> AnySolver for SolverOf<G> {
    fn solve(
        &self,
        board: &Board,
        tables: &Tables,
        question: Question,
        task: &Task,
    ) -> Option<Solution> {
        let (game, position) = board.typed::<G>()?;
        let handle = SolverHandle { game, solver: &self.0, table: &tables.large };
        let remaining = game.remaining(position);
        let mut budget = Budget::new(task, remaining);
        let goal = if question.weak { Goal::Result } else { Goal::Value };

        let all: Vec<Move> = game.moves(position).collect();
        let solve_in = |table, budget: &mut Budget| -> Result<Vec<_>, Stopped> {
            let handle = SolverHandle { table, ..handle };
            let groups = all.chunks(if question.every_move { 1 } else { all.len().max(1) });
            groups.map(|moves| best_of(handle, position, moves, goal, task, budget)).collect()
        };
        let small_proof = (!tables.large_is_used.get())
            .then(|| budget.slice(SMALL_PROOF_NODES, |budget| solve_in(&tables.small, budget)));
        let mut solved = small_proof.and_then(Result::ok).or_else(|| {
            tables.large_is_used.set(true);
            solve_in(&tables.large, &mut budget).ok()
        })?;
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
                    .map_or_else(|| handle.evident_bounds(position).lower, |&(_, value)| value),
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
    handle: SolverHandle<G, G::Solver>,
    position: &G::Position,
    moves: &[Move],
    goal: Goal,
    task: &Task,
    budget: &mut Budget,
) -> Result<(Move, i32), Stopped> {
    let mut proof = Proof::new(handle, position, moves.iter().copied());
    proof.survey(budget)?;
    if task.proof_book {
        proof.consult_book();
    }
    if !proof.has_reached(goal) {
        proof.look_for_quick_end(budget);
    }
    proof.solve_selectively(budget, goal, |_, _, _| Ok(()))?;
    proof.solve(budget, goal)?;
    let value = proof.bounds().lower;
    Ok((proof.best().mv, if goal == Goal::Result { value.signum() } else { value }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Limits;

    #[test]
    fn a_small_proof_leaves_the_large_table_untouched() {
        for (spec, is_large) in [("tictactoe", false), ("connect:w=5,h=5", true)] {
            let board = Board::new(spec).unwrap();
            let solver = board.solver(8).unwrap();
            let solution = solver.solve(&board, Question::default(), &Task::new(Limits::default()));
            assert_eq!(solution.unwrap().verdict.result, Ordering::Equal);
            assert_eq!(solver.tables.large_is_used.get(), is_large, "{spec}");
        }
    }
}
