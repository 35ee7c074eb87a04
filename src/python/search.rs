//! The Python class `Engine` and the function `solve`.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use super::board::PyBoard;
use super::{exception, ranged, value_error};
use crate::api::fits_some_game;
use crate::api::options::{HASH_MIB, LEVELS, THREADS};
use crate::text::MAX_MILLIS;
use crate::{Engine, Error, Goal, Limits, Options, Outcome, Score, Solver, Stop};

/// The time for a search that has no limit, as in the referee.
pub const DEFAULT_MOVETIME: Duration = Duration::from_millis(100);
/// How often a search looks for Ctrl-C.
const SIGNAL_PERIOD: Duration = Duration::from_millis(20);

/// Runs `work` on another thread with the GIL released. Stops it if a Python signal handler raises
/// an exception, as Ctrl-C does.
fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(&Stop) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let stop = &Stop::default();
    py.detach(|| {
        thread::scope(|scope| {
            let (is_working, has_ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _is_working = is_working;
                work(stop)
            })?;
            while has_ended.recv_timeout(SIGNAL_PERIOD) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals()).inspect_err(|_| stop.stop())?;
            }
            worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)).map_err(exception)
        })
    })
}

fn options(threads: i128, hash_mib: i128) -> PyResult<Options> {
    Ok(Options {
        threads: ranged("threads", threads, THREADS)?,
        hash_mib: ranged("hash_mib", hash_mib, HASH_MIB)?,
        ..Options::default()
    })
}

/// How a game ends under perfect play, for the side to move.
#[pyclass(name = "Solution", module = "plyline", frozen, get_all)]
pub struct PySolution {
    /// "win", "draw" or "loss".
    result: String,
    /// A move that achieves the result; None if the game is over.
    best: Option<String>,
    /// Othello's disc difference, or Connect-N's score. None in other games, or with `weak=True`.
    score: Option<i32>,
    /// The number of plies to the end of the game. None for a draw, in Othello, or with
    /// `weak=True`.
    plies: Option<u32>,
    /// The positions that the proof visited.
    nodes: u64,
}

#[pymethods]
impl PySolution {
    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        describe(this, &["result", "best", "score", "plies"])
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Pickle<'py>> {
        pickle(this, &["result", "best", "score", "plies", "nodes"])
    }

    #[classmethod]
    fn _unpickle(
        _class: &Bound<PyType>,
        result: String,
        best: Option<String>,
        score: Option<i32>,
        plies: Option<u32>,
        nodes: u64,
    ) -> Self {
        Self { result, best, score, plies, nodes }
    }
}

/// The result of `__reduce__`: a constructor and its arguments.
type Pickle<'py> = (Bound<'py, PyAny>, Bound<'py, PyTuple>);

fn pickle<'py>(object: &Bound<'py, PyAny>, fields: &[&str]) -> PyResult<Pickle<'py>> {
    let values = fields.iter().map(|name| object.getattr(*name)).collect::<PyResult<Vec<_>>>()?;
    Ok((object.get_type().getattr("_unpickle")?, PyTuple::new(object.py(), values)?))
}

/// Builds a `repr` such as `Solution(result='win', best='4')`.
pub fn describe(object: &Bound<PyAny>, fields: &[&str]) -> PyResult<String> {
    let field = |name: &&str| Ok(format!("{name}={}", object.getattr(*name)?.repr()?));
    let fields = fields.iter().map(field).collect::<PyResult<Vec<_>>>()?;
    Ok(format!("{}({})", object.get_type().name()?, fields.join(", ")))
}

/// Solves a position exactly, however long that takes. With `weak` it proves only the result.
#[pyfunction]
#[pyo3(signature = (board, weak = false, *, threads = 1, hash_mib = 64))]
pub fn solve(
    board: &Bound<PyBoard>,
    weak: bool,
    threads: i128,
    hash_mib: i128,
) -> PyResult<PySolution> {
    let (py, board, options) =
        (board.py(), board.try_borrow()?.0.clone(), options(threads, hash_mib)?);
    let goal = if weak { Goal::Result } else { Goal::Value };
    let solution = interruptible(py, |stop| {
        Solver::new(&board, &options)?.solve_with(&board, goal, &Limits::default(), stop)
    })?;
    let result = match solution.outcome {
        Outcome::Win(winner) if winner == board.side() => "win",
        Outcome::Win(_) => "loss",
        Outcome::Draw => "draw",
    };
    let crate::Solution { best, score, plies, nodes, .. } = solution;
    Ok(PySolution { result: result.into(), best, score, plies, nodes })
}

/// What a search has found, for the side to move.
#[pyclass(name = "Analysis", module = "plyline", frozen, get_all)]
pub struct PyAnalysis {
    /// The move to play.
    best: String,
    /// {"cp": N} in hundredths of the game's unit, or {"mate": N} in plies; None if the agent gave none.
    score: Option<HashMap<String, i64>>,
    /// The expected moves, from `best` on.
    pv: Vec<String>,
    /// Whether the score is exact and proven.
    proven: bool,
    /// The search depth in plies.
    depth: u32,
    /// The positions visited.
    nodes: u64,
}

#[pymethods]
impl PyAnalysis {
    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        describe(this, &["best", "score", "proven", "depth", "pv"])
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Pickle<'py>> {
        pickle(this, &["best", "score", "pv", "proven", "depth", "nodes"])
    }

    #[classmethod]
    fn _unpickle(
        _class: &Bound<PyType>,
        best: String,
        score: Option<HashMap<String, i64>>,
        pv: Vec<String>,
        proven: bool,
        depth: u32,
        nodes: u64,
    ) -> Self {
        Self { best, score, pv, proven, depth, nodes }
    }
}

/// Chooses moves in any game. It keeps its tables from one search to the next.
///
/// `agent` is one of those that `plyline list` shows, and `level` the strength of "best", from 1 to 10.
#[pyclass(name = "Engine", module = "plyline", frozen)]
pub struct PyEngine {
    options: Options,
    /// The last game that was searched, and the engine for it.
    built: Mutex<Option<(String, Engine)>>,
}

#[pymethods]
impl PyEngine {
    #[new]
    #[pyo3(signature = (agent = "best", level = 10, seed = 0, *, threads = 1, hash_mib = 64))]
    fn new(agent: &str, level: i128, seed: i128, threads: i128, hash_mib: i128) -> PyResult<Self> {
        let options = Options {
            agent: agent.to_owned(),
            level: ranged("level", level, LEVELS)?,
            seed: ranged("seed", seed, 0..=u64::MAX)?,
            ..options(threads, hash_mib)?
        };
        // The game is not known yet, so accept an agent that can play at least one game.
        fits_some_game(agent, 1).map_err(value_error)?;
        Ok(Self { options, built: Mutex::default() })
    }

    /// Searches until the first limit is reached. `movetime` is in milliseconds. With no limit, the
    /// search takes 100 ms.
    #[pyo3(signature = (board, *, nodes = None, depth = None, movetime = None))]
    fn search(
        &self,
        board: &Bound<PyBoard>,
        nodes: Option<i128>,
        depth: Option<i128>,
        movetime: Option<f64>,
    ) -> PyResult<PyAnalysis> {
        let limits = Limits {
            nodes: nodes.map(|nodes| ranged("nodes", nodes, 0..=u64::MAX)).transpose()?,
            depth: depth.map(|depth| ranged("depth", depth, 0..=10_000)).transpose()?,
            movetime: movetime.map(duration).transpose()?,
            clock: None,
        };
        let (py, board) = (board.py(), board.try_borrow()?.0.clone());
        let found = interruptible(py, |stop| {
            let mut built = self.built.lock().unwrap_or_else(PoisonError::into_inner);
            let (_, engine) = match built.take().filter(|(game, _)| game == board.spec()) {
                Some(same) => built.insert(same),
                None => {
                    built.insert((board.spec().to_owned(), Engine::new(&board, &self.options)?))
                }
            };
            let is_unlimited = limits == Limits::default() && !engine.has_own_limit();
            let limits = if is_unlimited { Limits::movetime(DEFAULT_MOVETIME) } else { limits };
            engine.search_with(&board, &limits, stop, |_| ())
        })?;
        let crate::Analysis { best, pv, score, proven, depth, nodes, .. } = found;
        let score = score.map(|score| match score {
            Score::Centi(value) => HashMap::from([("cp".into(), value)]),
            Score::Mate(plies) => HashMap::from([("mate".into(), plies.into())]),
        });
        Ok(PyAnalysis { best, score, pv, proven, depth, nodes })
    }
}

fn duration(millis: f64) -> PyResult<Duration> {
    let refusal =
        || value_error(format_args!("movetime must be from 0 to {MAX_MILLIS}, not {millis}"));
    let is_in_range = (0.0..=MAX_MILLIS as f64).contains(&millis);
    is_in_range.then(|| Duration::from_secs_f64(millis.abs() / 1000.0)).ok_or_else(refusal)
}
