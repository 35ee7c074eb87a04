//! Judges the moves of one game, from the last to the first.

use std::cmp::Ordering;

use serde::Serialize;

use crate::api::{Board, Question, Solver};
use crate::rules::{Move, Outcome, Side};
use crate::search::{Limits, Task};

/// Once a position goes unsolved, earlier (harder) positions get the node budget divided by this.
/// That is still enough for short tactics and for positions in the built-in books.
const BUDGET_DIVISOR: u64 = 100;

/// The result of a position for one side, with perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Value {
    Loss,
    Draw,
    Win,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judgement {
    Sound,
    /// The move changed the mover's result from `before` to `after`. `best` would have kept it.
    Blunder {
        before: Value,
        after: Value,
        best: Option<Move>,
    },
    Unknown,
}

/// Solves the positions of one game, and keeps the current node budget for a position.
struct Judge<'a> {
    solver: &'a Solver,
    nodes: u64,
    reduced_nodes: u64,
}

/// Judges the move between each two consecutive `positions`, with up to `nodes` for each.
pub fn judge(solver: &Solver, nodes: u64, positions: &[Board]) -> Vec<Judgement> {
    let Some((last, earlier)) = positions.split_last() else { return Vec::new() };
    let mut judge = Judge { solver, nodes, reduced_nodes: nodes.div_ceil(BUDGET_DIVISOR) };
    let mut value = match last.outcome() {
        Some(Outcome::Draw) => Some(Value::Draw),
        Some(Outcome::Win(side)) => {
            Some(if side == last.side() { Value::Win } else { Value::Loss })
        }
        None => judge.solve(last).map(|(value, _)| value),
    };
    let step_back = |board| {
        let judgement;
        (value, judgement) = judge.step(board, value.map(Value::for_opponent));
        judgement
    };
    let mut judgements: Vec<Judgement> = earlier.iter().rev().map(step_back).collect();
    judgements.reverse();
    judgements
}

/// Judges a resignation or a forfeit by `side`: it is a blunder unless `board` was lost anyway.
pub fn judge_giving_up(solver: &Solver, nodes: u64, board: &Board, side: Side) -> Judgement {
    let (before, best) = match (Judge { solver, nodes, reduced_nodes: nodes }).solve(board) {
        None => return Judgement::Unknown,
        Some((value, best)) if side == board.side() => (value, Some(best)),
        Some((value, _)) => (value.for_opponent(), None),
    };
    match before {
        Value::Loss => Judgement::Sound,
        _ => Judgement::Blunder { before, after: Value::Loss, best },
    }
}

impl Judge<'_> {
    /// Solves `board`, and judges the move played there, whose result for the mover was `after`.
    /// Returns the mover's result on `board`, if known, and the judgement.
    fn step(&mut self, board: &Board, after: Option<Value>) -> (Option<Value>, Judgement) {
        if after == Some(Value::Win) || board.moves().len() == 1 {
            return (after, Judgement::Sound);
        }
        let Some((before, best)) = self.solve(board) else { return (None, Judgement::Unknown) };
        let judgement = match after {
            Some(after) if after < before => Judgement::Blunder { before, after, best: Some(best) },
            None if before > Value::Loss => Judgement::Unknown,
            _ => Judgement::Sound,
        };
        (Some(before), judgement)
    }

    fn solve(&mut self, board: &Board) -> Option<(Value, Move)> {
        let task = Task::new(Limits { nodes: Some(self.nodes), ..Limits::default() });
        let question = Question { weak: true, every_move: false };
        let Some(solution) = self.solver.prove(board, question, &task) else {
            self.nodes = self.reduced_nodes;
            return None;
        };
        let value = match solution.verdict.result {
            Ordering::Less => Value::Loss,
            Ordering::Equal => Value::Draw,
            Ordering::Greater => Value::Win,
        };
        Some((value, solution.best?))
    }
}

impl Value {
    fn for_opponent(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
