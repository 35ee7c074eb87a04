//! The Python functions `solve` and `solve_many`.

use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use pyo3::prelude::*;

use super::arguments::{self, limits, options};
use super::board::PyBoard;
use super::exception;
use super::interrupt::interruptible;
use super::solution::PySolution;
use crate::api::{Attempt, Question};
use crate::search::Task;
use crate::search::parallel::pool::on_each_thread;
use crate::{Board, Error, Options, Solver, Stop};

/// A proof recurses once for each move that is left. With no more than this many, it fits on the
/// stack of the Python thread.
const SHALLOW_MOVES: u32 = 64;

thread_local! {
    /// The solver of this Python thread's last call. Getting fresh memory from the system takes
    /// longer than most proofs do.
    static KEPT: Cell<ReusedSolver> = Cell::default();
}

/// The last solver that was used, with its game and its `hash_mib`.
#[derive(Default)]
struct ReusedSolver(Option<(String, usize, Solver)>);

impl ReusedSolver {
    /// A solver for `board` whose tables are empty, so that no answer depends on an earlier one.
    fn emptied_for(&mut self, board: &Board, options: &Options) -> Result<&Solver, Error> {
        self.0.take_if(|(game, hash_mib, _)| game != board.spec() || *hash_mib != options.hash_mib);
        let (.., solver) = match &mut self.0 {
            Some(kept) => kept,
            none => {
                let solver = Solver::new(board, options)?;
                none.insert((board.spec().to_owned(), options.hash_mib, solver))
            }
        };
        solver.forget();
        Ok(solver)
    }
}

/// Solves a position exactly. With `weak` it proves only the result, and with `all` it also solves
/// every move. If `nodes`, or `movetime` in milliseconds, ends the proof, the result is "unknown".
#[pyfunction]
#[pyo3(signature = (
    board, weak = false, *, all = false, nodes = None, movetime = None, threads = 1, hash_mib = 64
))]
pub fn solve(
    board: &Bound<PyBoard>,
    weak: bool,
    all: bool,
    nodes: Option<i128>,
    movetime: Option<f64>,
    threads: i128,
    hash_mib: i128,
) -> PyResult<PySolution> {
    let (py, board) = (board.py(), &board.try_borrow()?.0.clone());
    let (limits, options) = (limits(nodes, None, movetime)?, options(threads, hash_mib)?);
    let question = Question { weak, every_move: all };
    let mut kept = KEPT.take();
    let solver = kept.emptied_for(board, &options).map_err(exception)?;
    let begin = |stop: &Stop| solver.begin_proof(board, question, &options.task(&limits, stop));
    // Starting a thread takes longer than an easy proof, and the first step is too short to need
    // Ctrl-C.
    let begun = (board.remaining() <= SHALLOW_MOVES).then(|| py.detach(|| begin(&Stop::default())));
    let attempt = match begun {
        Some(done @ Attempt { answer: Some(_), .. }) => done,
        _ => interruptible(py, |stop| {
            let task = options.task(&limits, stop);
            Ok(solver.finish_proof(board, question, &task, begun.unwrap_or_else(|| begin(stop))))
        })?,
    };
    KEPT.set(kept);
    Ok(PySolution::of(board, question, attempt))
}

/// Solves each board as `solve` does, and returns the solutions in the same order.
///
/// The limits are for each board. Each thread solves one board at a time, with `hash_mib` of its own.
#[pyfunction]
#[pyo3(signature = (
    boards, all = false, weak = false, nodes = None, threads = 1, *, movetime = None, hash_mib = 64
))]
pub fn solve_many(
    boards: &Bound<PyAny>,
    all: bool,
    weak: bool,
    nodes: Option<i128>,
    threads: i128,
    movetime: Option<f64>,
    hash_mib: i128,
) -> PyResult<Vec<PySolution>> {
    let (limits, options) = (limits(nodes, None, movetime)?, options(threads, hash_mib)?);
    let (py, boards) = (boards.py(), arguments::boards(boards)?);
    let question = Question { weak, every_move: all };
    let solutions: Vec<_> = boards.iter().map(|_| OnceLock::new()).collect();
    let (next, failure) = (AtomicUsize::new(0), OnceLock::new());
    let work = |reused: &mut ReusedSolver, stop: &Stop| {
        while !stop.0.load(Relaxed) {
            let index = next.fetch_add(1, Relaxed);
            let Some(board) = boards.get(index) else { break };
            let solver = reused.emptied_for(board, &options)?;
            let task = &Task { threads: 1, ..options.task(&limits, stop) };
            let attempt = solver.attempt(board, question, task);
            solutions[index].get_or_init(|| PySolution::of(board, question, attempt));
        }
        Ok(())
    };
    let kept = Mutex::new(KEPT.take());
    interruptible(py, |stop| {
        on_each_thread(options.threads.min(boards.len()), &|thread| {
            let result = match thread {
                0 => work(&mut kept.lock().unwrap_or_else(PoisonError::into_inner), stop),
                _ => work(&mut ReusedSolver::default(), stop),
            };
            if let Err(error) = result {
                failure.get_or_init(|| error);
                stop.stop();
            }
        });
        failure.get().cloned().map_or(Ok(()), Err)
    })?;
    KEPT.set(kept.into_inner().unwrap_or_else(PoisonError::into_inner));
    Ok(solutions.into_iter().filter_map(OnceLock::into_inner).collect())
}
