//! The exact solver of the game on a [`Board`].

use std::cmp::Ordering;

use super::erased_solver::AnySolver;
use super::proving::{Answer, Question, Tables};
use super::valuation::Verdict;
use super::{Board, Error, Options, Stop};
use crate::platform::memory::MIB;
use crate::rules::Outcome;
use crate::rules::spec::SpecError;
use crate::search::Limits;
use crate::search::parallel::stack::on_search_stack;
use crate::search::proof::root::Goal;

/// Proves the values of one game's positions. What it has proven speeds up later proofs.
///
/// ```
/// use plyline::{Board, Goal, Options, Outcome, Solver};
///
/// let board = Board::new("tictactoe")?;
/// let mut solver = Solver::new(&board, &Options::default())?;
/// assert_eq!(solver.solve(&board, Goal::Value)?.outcome, Outcome::Draw);
/// # Ok::<(), plyline::Error>(())
/// ```
pub struct Solver {
    game: String,
    pub(super) solver: Box<dyn AnySolver>,
    pub(super) tables: Tables,
    options: Options,
}

/// How a game ends under perfect play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// Who wins.
    pub outcome: Outcome,
    /// A move that achieves it; `None` if the game is over.
    pub best: Option<String>,
    /// For the side to move: Othello's disc difference, or Connect-N's score. Only for [`Goal::Value`].
    pub score: Option<i32>,
    /// The moves to the end. Only for [`Goal::Value`], and not for a draw or Othello.
    pub plies: Option<u32>,
    /// The positions that the proof visited.
    pub nodes: u64,
}

impl Solver {
    /// A solver for the game on `board`. Of the options, `agent`, `level` and `seed` do not apply.
    pub fn new(board: &Board, options: &Options) -> Result<Self, Error> {
        options.check()?;
        let solver = board.solver(options.hash_mib).map_err(Error::options)?;
        Ok(Self { options: options.clone(), ..solver })
    }

    /// Solves a position, finished or not, however long that takes.
    pub fn solve(&mut self, board: &Board, goal: Goal) -> Result<Solution, Error> {
        self.solve_with(board, goal, &Limits::default(), &Stop::default())
    }

    /// Like [`Solver::solve`], but gives [`Error::Stopped`] at a limit of time or nodes, or on `stop`.
    pub fn solve_with(
        &mut self,
        board: &Board,
        goal: Goal,
        limits: &Limits,
        stop: &Stop,
    ) -> Result<Solution, Error> {
        Error::unless_same_game(board.spec(), &self.game)?;
        let question = Question { weak: goal == Goal::Result, every_move: false };
        let answer =
            on_search_stack(|| self.prove(board, question, &self.options.task(limits, stop)))
                .map_err(|error| Error::System(error.to_string()))?;
        let Answer { verdict: Verdict { result, score, plies }, best, nodes, .. } =
            answer.ok_or(Error::Stopped)?;
        let outcome = match result {
            Ordering::Greater => Outcome::Win(board.side()),
            Ordering::Equal => Outcome::Draw,
            Ordering::Less => Outcome::Win(board.side().opponent()),
        };
        Ok(Solution { outcome, best: best.map(|mv| board.format_move(mv)), score, plies, nodes })
    }

    /// Empties the table, at almost no cost.
    pub(crate) fn forget(&mut self) {
        self.tables.forget();
    }
}

impl Board {
    pub(crate) fn solver(&self, hash_mib: usize) -> Result<Solver, SpecError> {
        Ok(Solver {
            game: self.spec().to_owned(),
            solver: self.position().solver(),
            tables: Tables::new(hash_mib.saturating_mul(MIB)).map_err(SpecError::out_of_memory)?,
            options: Options::default(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Task;

    #[test]
    fn a_small_proof_leaves_the_large_table_untouched() {
        for (spec, is_large) in [("tictactoe", false), ("connect:w=5,h=5", true)] {
            let board = Board::new(spec).unwrap();
            let solver = board.solver(8).unwrap();
            let solution = solver.prove(&board, Question::default(), &Task::new(Limits::default()));
            assert_eq!(solution.unwrap().verdict.result, Ordering::Equal);
            assert_eq!(solver.tables.large_is_used.into_inner(), is_large, "{spec}");
        }
    }
}
