//! Answers a question about one position exactly, for a game whose type is known.

use std::cmp::Ordering;
use std::io;
use std::sync::atomic::AtomicBool;

use super::agents::Playable;
use crate::rules::Move;
use crate::search::ordering::sort_by_key;
use crate::search::proof::root::{Goal, Proof, SolverHandle};
use crate::search::proof::solver::{Scale, Solver, plies_to_end};
use crate::search::proof::table::ProofTable;
use crate::search::{Budget, Stopped, Task};

/// A proof is first tried for this many nodes in a small separate table. In the large table, each
/// new entry would touch a fresh page of memory.
pub(super) const SMALL_PROOF_NODES: u64 = 2000;
const SMALL_TABLE_BYTES: usize = 256 << 10;

/// What to prove.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Question {
    /// Prove only win, draw or loss (a weak solution).
    pub weak: bool,
    /// Also prove the value of every move.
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
pub struct Answer {
    pub verdict: Verdict,
    /// `None` if the game is over.
    pub best: Option<Move>,
    /// Every move, best first, if the question asked for them.
    pub moves: Vec<(Move, Verdict)>,
    pub nodes: u64,
}

/// The work on a question so far.
#[derive(Default)]
pub struct Attempt {
    /// `None` if the task's limits or its stop flag ended the proof first.
    pub answer: Option<Answer>,
    pub nodes: u64,
}

pub(super) struct Tables {
    pub small: ProofTable,
    pub large: ProofTable,
    /// Whether the large table has entries. If so, every proof uses it, since they may help.
    pub large_is_used: AtomicBool,
}

impl Tables {
    pub fn new(bytes: usize) -> io::Result<Self> {
        let (small, large) = (ProofTable::new(SMALL_TABLE_BYTES)?, ProofTable::new(bytes)?);
        Ok(Self { small, large, large_is_used: AtomicBool::new(false) })
    }

    pub fn forget(&mut self) {
        self.small.forget();
        if std::mem::take(self.large_is_used.get_mut()) {
            self.large.forget();
        }
    }
}

pub(super) fn prove<G: Playable>(
    game: &G,
    solver: &G::Solver,
    position: &G::Position,
    table: &ProofTable,
    question: Question,
    task: &Task,
) -> Attempt {
    let handle = SolverHandle { game, solver, table };
    let remaining = game.remaining(position);
    let mut budget = Budget::new(task, remaining);
    let goal = if question.weak { Goal::Result } else { Goal::Value };

    let all: Vec<Move> = game.moves(position).collect();
    let groups = all.chunks(if question.every_move { 1 } else { all.len().max(1) });
    let solved: Result<Vec<_>, Stopped> =
        groups.map(|moves| best_of(handle, position, moves, goal, task, &mut budget)).collect();
    let nodes = budget.nodes();
    let Ok(mut solved) = solved else { return Attempt { answer: None, nodes } };
    sort_by_key(&mut solved, &|&(_, value)| (-value).into());

    let verdict = |value: i32| Verdict {
        result: value.cmp(&0),
        score: if question.weak { None } else { solver.customary_score(value) },
        plies: (!question.weak && value != 0 && <G::Solver>::SCALE == Scale::Distance)
            .then(|| plies_to_end(value, remaining)),
    };
    let answer = Answer {
        verdict: verdict(
            solved
                .first()
                .map_or_else(|| handle.static_bounds(position).lower, |&(_, value)| value),
        ),
        best: solved.first().map(|&(mv, _)| mv),
        moves: if question.every_move {
            solved.iter().map(|&(mv, value)| (mv, verdict(value))).collect()
        } else {
            Vec::new()
        },
        nodes,
    };
    Attempt { answer: Some(answer), nodes }
}

/// The best of `moves` and its value. With [`Goal::Result`], only the value's sign is meaningful.
fn best_of<G: Playable>(
    handle: SolverHandle<G, G::Solver>,
    position: &G::Position,
    moves: &[Move],
    goal: Goal,
    task: &Task,
    budget: &mut Budget,
) -> Result<(Move, i32), Stopped> {
    let mut proof = Proof::new(handle, position, moves);
    proof.survey(budget)?;
    if task.proof_book {
        proof.consult_book();
    }
    if !proof.has_reached(goal) {
        proof.look_for_quick_end(budget);
    }
    proof.solve_selectively(budget, goal, &mut |_, _, _| Ok(()))?;
    proof.solve(budget, goal)?;
    let value = proof.bounds().lower;
    Ok((proof.best().mv, if goal == Goal::Result { value.signum() } else { value }))
}
