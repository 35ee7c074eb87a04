//! The steps by which the solver answers a question about one position.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use super::erased_solver::Narrowed;
use super::valuation::{Valuation, Verdict};
use super::{Board, Solver};
use crate::rules::Move;
use crate::search::Stopped;
use crate::search::ordering::sort_by_key;
use crate::search::proof::root::Goal;
use crate::search::proof::table::{Bounds, Exported, ProofTable};
use crate::search::proof::threats::Threats;
use crate::search::{Budget, Limits, Task};

/// A proof is first tried for this many nodes in a small separate table. In the large table, each
/// new entry would touch a fresh page of memory.
const SMALL_PROOF_NODES: u64 = 2000;
const SMALL_TABLE_BYTES: usize = 256 << 10;

/// What to prove.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Question {
    /// Prove only win, draw or loss (a weak solution).
    pub weak: bool,
    /// Also prove the value of every move.
    pub every_move: bool,
}

impl Question {
    /// The range of values that the proof has to tell apart.
    pub fn goal(self) -> Bounds {
        if self.weak { Goal::Result } else { Goal::Value }.into()
    }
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
#[derive(Clone, Debug)]
pub struct Attempt {
    /// `None` if the task's limits or its stop flag ended the proof first.
    pub answer: Option<Answer>,
    /// What is proven of the position's value.
    pub bounds: Bounds,
    /// The solver's value of each move in the answer, best first.
    pub values: Vec<(Move, i32)>,
    pub nodes: u64,
}

impl Attempt {
    pub fn unfinished(bounds: Bounds, nodes: u64) -> Self {
        Self { answer: None, bounds, values: Vec::new(), nodes }
    }

    /// A finished attempt, made from the `values` of the best move or of every move. `values` is
    /// empty if the game is over.
    pub fn finished(
        valuation: &Valuation,
        question: Question,
        mut values: Vec<(Move, i32)>,
        nodes: u64,
    ) -> Self {
        sort_by_key(&mut values, &|&(_, value)| (-value).into());
        let value = values.first().map_or(valuation.evident.lower, |&(_, value)| value);
        let verdict = |value| valuation.verdict(value, question.weak);
        let listed = if question.every_move { &values[..] } else { &[] };
        let answer = Answer {
            verdict: verdict(value),
            best: values.first().map(|&(mv, _)| mv),
            moves: listed.iter().map(|&(mv, value)| (mv, verdict(value))).collect(),
            nodes,
        };
        let bounds = if question.weak { Bounds::of_result(value) } else { Bounds::exactly(value) };
        Self { answer: Some(answer), bounds, values, nodes }
    }
}

pub(super) struct Tables {
    small: ProofTable,
    large: ProofTable,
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

    fn use_large(&self) -> &ProofTable {
        self.large_is_used.store(true, Relaxed);
        &self.large
    }
}

/// The searches run on this thread, which needs a search stack, with the task's threads and
/// `proof_book`. Each `board` must be of the solver's game.
impl Solver {
    pub(crate) fn valuation(&self, board: &Board) -> Valuation {
        self.solver.valuation(board.position())
    }

    /// `None` if the task's time, nodes or stop flag ended the proof first.
    pub(crate) fn prove(&self, board: &Board, question: Question, task: &Task) -> Option<Answer> {
        self.attempt(board, question, task).answer
    }

    pub(crate) fn attempt(&self, board: &Board, question: Question, task: &Task) -> Attempt {
        self.finish_proof(board, question, task, self.begin_proof(board, question, task))
    }

    /// The first step of [`Self::attempt`]: a short try in the small table, unless the large one
    /// has entries that may help.
    pub(crate) fn begin_proof(&self, board: &Board, question: Question, task: &Task) -> Attempt {
        if self.tables.large_is_used.load(Relaxed) {
            return Attempt::unfinished(Bounds::UNKNOWN, 0);
        }
        let nodes = task.limits.nodes.unwrap_or(u64::MAX).min(SMALL_PROOF_NODES);
        self.prove_in(&self.tables.small, Some(nodes), board, question, task)
    }

    /// The second step of [`Self::attempt`]. The nodes of `begun` count towards the task's limit.
    pub(crate) fn finish_proof(
        &self,
        board: &Board,
        question: Question,
        task: &Task,
        begun: Attempt,
    ) -> Attempt {
        if begun.answer.is_some() {
            return begun;
        }
        let left = task.limits.nodes.map(|nodes| nodes.saturating_sub(begun.nodes));
        let rest = self.prove_in(self.tables.use_large(), left, board, question, task);
        let nodes = begun.nodes + rest.nodes;
        let answer = rest.answer.map(|answer| Answer { nodes, ..answer });
        Attempt { answer, bounds: rest.bounds.narrowed(begun.bounds), nodes, ..rest }
    }

    fn prove_in(
        &self,
        table: &ProofTable,
        most_nodes: Option<u64>,
        board: &Board,
        question: Question,
        task: &Task,
    ) -> Attempt {
        let (valuation, goal, all) = (self.valuation(board), question.goal(), board.moves());
        let (mut values, mut known, mut nodes) = (Vec::new(), valuation.evident, 0);
        for moves in all.chunks(if question.every_move { 1 } else { all.len().max(1) }) {
            let limits =
                Limits { nodes: most_nodes.map(|most| most.saturating_sub(nodes)), ..task.limits };
            let Narrowed { bounds, best, nodes: spent } = self.solver.narrow(
                board.position(),
                table,
                goal,
                &task.narrowed(limits, moves.to_vec()),
            );
            nodes += spent;
            // An upper bound on only some of the moves is not an upper bound on the position.
            known = known.narrowed(if moves.len() == all.len() {
                bounds
            } else {
                Bounds { upper: known.upper, ..bounds }
            });
            if !bounds.settle(goal) {
                return Attempt::unfinished(known, nodes);
            }
            values.push((best, bounds.clamped(goal).lower));
        }
        Attempt::finished(&valuation, question, values, nodes)
    }

    /// Proves the value, or shows that it lies at or beyond one end of `goal`. The game must not be
    /// over.
    pub(crate) fn narrow(&self, board: &Board, goal: Bounds, task: &Task) -> Narrowed {
        self.solver.narrow(board.position(), self.tables.use_large(), goal, task)
    }

    /// Both sides' moves in the mover's win by `threats`, or `None` if the search shows that there is none; and the nodes spent.
    pub(crate) fn forced_win(
        &self,
        board: &Board,
        threats: Threats,
        task: &Task,
    ) -> (Result<Option<Vec<Move>>, Stopped>, u64) {
        if board.outcome().is_some() {
            return (Ok(None), 0);
        }
        let budget = &mut Budget::new(task, 0);
        let found =
            self.solver.forced_win(board.position(), self.tables.use_large(), threats, budget);
        (found.map(|end| end.map(|end| end.line)), budget.nodes())
    }

    /// The number of words in the key of each exported entry.
    pub(crate) fn key_words(&self, board: &Board) -> usize {
        self.solver.key_form(board.position()).words
    }

    /// See [`ProofTable::export`].
    pub(crate) fn export(
        &self,
        board: &Board,
        least_log_nodes: u8,
        visit: &mut dyn FnMut(Exported),
    ) {
        if self.tables.large_is_used.load(Relaxed) {
            self.tables.large.export(
                self.solver.key_form(board.position()),
                least_log_nodes,
                visit,
            );
        }
    }

    pub(crate) fn import(&self, board: &Board, entries: &mut dyn Iterator<Item = Exported>) {
        let form = self.solver.key_form(board.position());
        entries.for_each(|entry| self.tables.use_large().import(form, entry));
    }
}
