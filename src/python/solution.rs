//! The Python class `Solution`.

use std::cmp::Ordering;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyType};

use super::objects::{Pickle, describe, pickle};
use crate::Board;
use crate::api::{Attempt, Question, Verdict};
use crate::rules::Move;

/// How a game ends under perfect play, for the side to move.
#[pyclass(name = "Solution", module = "plyline", frozen, from_py_object)]
#[derive(Clone, Default)]
pub struct PySolution {
    /// "win", "draw" or "loss"; or "unknown" if a limit ended the proof.
    #[pyo3(get)]
    result: String,
    /// A move that achieves the result; None if the game is over or the result is unknown.
    #[pyo3(get)]
    best: Option<String>,
    /// Othello's disc difference, or Connect-N's score. None in other games, or with `weak=True`.
    #[pyo3(get)]
    score: Option<i32>,
    /// The number of plies to the end of the game. None for a draw, in Othello, or with
    /// `weak=True`.
    #[pyo3(get)]
    plies: Option<u32>,
    /// The positions that the proof visited.
    #[pyo3(get)]
    nodes: u64,
    /// The solution for each legal move, which is its `best`.
    moves: Option<Vec<PySolution>>,
}

impl PySolution {
    pub fn of(board: &Board, question: Question, Attempt { answer, nodes, .. }: Attempt) -> Self {
        let Some(answer) = answer else {
            return Self { result: "unknown".to_owned(), nodes, ..Self::default() };
        };
        let proven = |best: Option<Move>, Verdict { result, score, plies }| {
            let result = match result {
                Ordering::Greater => "win",
                Ordering::Equal => "draw",
                Ordering::Less => "loss",
            };
            let best = best.map(|mv| board.format_move(mv));
            Self { result: result.to_owned(), best, score, plies, nodes: 0, moves: None }
        };
        let moves = answer.moves.iter().map(|&(mv, verdict)| proven(Some(mv), verdict));
        let moves = question.every_move.then(|| moves.collect());
        Self { nodes, moves, ..proven(answer.best, answer.verdict) }
    }
}

#[pymethods]
impl PySolution {
    /// With `all=True`, each legal move and the solution if it is played, best first and for the
    /// same side. None otherwise, or if the result is unknown.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let named = |solution: &Self| (solution.best.clone(), solution.clone());
        self.moves.as_ref().map(|moves| moves.iter().map(named).into_py_dict(py)).transpose()
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        describe(this, &["result", "best", "score", "plies"])
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Pickle<'py>> {
        pickle(this, &["result", "best", "score", "plies", "nodes", "moves"])
    }

    /// A pickle of version 0.2 has no `moves`.
    #[classmethod]
    #[pyo3(signature = (result, best, score, plies, nodes, moves = None))]
    fn _unpickle(
        _class: &Bound<PyType>,
        result: String,
        best: Option<String>,
        score: Option<i32>,
        plies: Option<u32>,
        nodes: u64,
        moves: Option<Bound<PyDict>>,
    ) -> PyResult<Self> {
        let moves = moves.map(|moves| moves.values().extract()).transpose()?;
        Ok(Self { result, best, score, plies, nodes, moves })
    }
}
