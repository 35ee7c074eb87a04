//! The Python class `Engine`, and the `Analysis` that it returns.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyType;

use super::arguments::{limits, options, ranged};
use super::board::PyBoard;
use super::interrupt::interruptible;
use super::objects::{Pickle, describe, pickle};
use super::value_error;
use crate::api::fits_some_game;
use crate::api::options::LEVELS;
use crate::rules::MAX_MOVES;
use crate::{Analysis, Engine, Limits, Options, Score};

/// The time for a search that has no limit, as in the referee.
pub const DEFAULT_MOVETIME: Duration = Duration::from_millis(100);

/// What a search has found, for the side to move.
#[pyclass(name = "Analysis", module = "plyline", frozen, get_all, from_py_object)]
#[derive(Clone)]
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
    /// An analysis of each of the `multipv` best moves, best first. Those have no lines of their own.
    lines: Vec<PyAnalysis>,
}

impl From<Analysis> for PyAnalysis {
    fn from(Analysis { best, pv, score, proven, depth, nodes, .. }: Analysis) -> Self {
        let score = score.map(|score| match score {
            Score::Centi(value) => HashMap::from([("cp".into(), value)]),
            Score::Mate(plies) => HashMap::from([("mate".into(), plies.into())]),
        });
        Self { best, score, pv, proven, depth, nodes, lines: Vec::new() }
    }
}

#[pymethods]
impl PyAnalysis {
    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        describe(this, &["best", "score", "proven", "depth", "pv"])
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Pickle<'py>> {
        pickle(this, &["best", "score", "pv", "proven", "depth", "nodes", "lines"])
    }

    /// A pickle of version 0.2 has no `lines`.
    #[classmethod]
    #[pyo3(signature = (best, score, pv, proven, depth, nodes, lines = Vec::new()))]
    #[expect(clippy::too_many_arguments, reason = "there is one for each field")]
    fn _unpickle(
        _class: &Bound<PyType>,
        best: String,
        score: Option<HashMap<String, i64>>,
        pv: Vec<String>,
        proven: bool,
        depth: u32,
        nodes: u64,
        lines: Vec<Self>,
    ) -> Self {
        Self { best, score, pv, proven, depth, nodes, lines }
    }
}

/// Chooses moves in any game. It keeps its tables from one search to the next.
///
/// `agent` is one of those that `plyline list` shows, and `level` the strength of "best", from 1 to 10.
/// A pickle or a copy is a new engine with the same settings.
#[pyclass(name = "Engine", module = "plyline", frozen)]
pub struct PyEngine {
    /// Locked only briefly, so that pickling never waits for a search.
    options: Mutex<Options>,
    /// The last game that was searched, and the engine for it.
    built: Mutex<Option<(String, Engine)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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
        Ok(Self { options: Mutex::new(options), built: Mutex::default() })
    }

    /// Searches until the first limit is reached. `movetime` is in milliseconds. With no limit, the
    /// search takes 100 ms. `multipv` is the number of best moves to put in the result's `lines`.
    #[pyo3(signature = (board, *, nodes = None, depth = None, movetime = None, multipv = 1))]
    fn search(
        &self,
        board: &Bound<PyBoard>,
        nodes: Option<i128>,
        depth: Option<i128>,
        movetime: Option<f64>,
        multipv: i128,
    ) -> PyResult<PyAnalysis> {
        let limits = limits(nodes, depth, movetime)?;
        let count = ranged("multipv", multipv, 1..=MAX_MOVES)?;
        let (py, board) = (board.py(), board.try_borrow()?.0.clone());
        let found = interruptible(py, |stop| {
            let mut built = lock(&self.built);
            let (_, engine) = match built.take().filter(|(game, _)| game == board.spec()) {
                Some(same) => built.insert(same),
                None => {
                    let options = lock(&self.options).clone();
                    built.insert((board.spec().to_owned(), Engine::new(&board, &options)?))
                }
            };
            let is_unlimited = limits == Limits::default() && !engine.has_own_limit();
            let limits = if is_unlimited { Limits::movetime(DEFAULT_MOVETIME) } else { limits };
            engine.search_lines(&board, &limits, count, stop)
        })?;
        let lines: Vec<PyAnalysis> = found.into_iter().map(Into::into).collect();
        Ok(PyAnalysis { lines: lines.clone(), ..lines[0].clone() })
    }

    /// Forgets every earlier search. Given a `seed`, it then plays as a new engine with that seed would.
    #[pyo3(signature = (seed = None))]
    fn new_game(&self, py: Python, seed: Option<i128>) -> PyResult<()> {
        let seed = seed.map(|seed| ranged("seed", seed, 0..=u64::MAX)).transpose()?;
        py.detach(|| {
            let mut built = lock(&self.built);
            if let Some(seed) = seed {
                lock(&self.options).seed = seed;
            }
            if let Some((_, engine)) = &mut *built {
                engine.new_game();
                seed.into_iter().for_each(|seed| engine.reseed(seed));
            }
        });
        Ok(())
    }

    fn __getnewargs_ex__(&self) -> ((String, usize, u64), HashMap<&'static str, usize>) {
        let Options { agent, level, seed, threads, hash_mib, .. } = lock(&self.options).clone();
        ((agent, level, seed), HashMap::from([("threads", threads), ("hash_mib", hash_mib)]))
    }
}
