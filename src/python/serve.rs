//! The Python function `serve`, which runs the protocol server with a Python function choosing the
//! moves.

use std::fs::File;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::board::PyBoard;
use super::objects::describe;
use super::search::DEFAULT_MOVETIME;
use super::value_error;
use crate::rules::Move;
use crate::search::Task;
use crate::server::bot::Bot;
use crate::server::settings::Settings;
use crate::server::{self, ServeError};
use crate::text::printable;
use crate::{Board, Clock, Limits};

/// The most time that is deducted from a `movetime`, so that the Python function can return before
/// the deadline.
const RESERVE: Duration = Duration::from_millis(10);
/// A clock is shared out as if this many moves were left.
const MOVES_TO_GO: u32 = 25;

/// The limits for one move. Times are in milliseconds. A limit that the runner did not send is
/// None.
#[pyclass(name = "Limits", module = "plyline", frozen)]
pub struct PyLimits {
    /// The time for this move.
    #[pyo3(get)]
    movetime: Option<u128>,
    /// The time left on the mover's clock.
    #[pyo3(get)]
    clock: Option<u128>,
    /// The time added to that clock after each move.
    #[pyo3(get)]
    increment: Option<u128>,
    /// The most plies to look ahead.
    #[pyo3(get)]
    depth: Option<u32>,
    /// The most positions to visit.
    #[pyo3(get)]
    nodes: Option<u64>,
    /// A seed for this move's random choices, derived from the match's seed.
    #[pyo3(get)]
    seed: u64,
    deadline: Instant,
    stop: Arc<AtomicBool>,
}

#[pymethods]
impl PyLimits {
    /// The milliseconds left for this move. The budget is `movetime` if given, otherwise a share of
    /// the clock, otherwise 100 ms. Returns 0 once the runner has sent `stop`.
    fn time_left(&self) -> f64 {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if self.stop.load(Relaxed) { 0.0 } else { left.as_secs_f64() * 1000.0 }
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        describe(this, &["movetime", "clock", "increment", "depth", "nodes"])
    }
}

impl PyLimits {
    fn of(task: &Task, stop: &Arc<AtomicBool>) -> Self {
        let Limits { movetime, clock, depth, nodes } = task.limits;
        let share = |clock: Clock| {
            let usable = clock.remaining.saturating_sub(clock.overhead);
            let moves = clock.moves_to_go.map_or(MOVES_TO_GO, |moves| moves.min(MOVES_TO_GO));
            (usable / moves + clock.increment / 4 * 3).min(usable / 2)
        };
        let times = [movetime.map(|time| time - RESERVE.min(time / 5)), clock.map(share)];
        Self {
            movetime: movetime.map(|time| time.as_millis()),
            clock: clock.map(|clock| clock.remaining.as_millis()),
            increment: clock.map(|clock| clock.increment.as_millis()),
            depth,
            nodes,
            seed: task.seed,
            deadline: task.started + times.into_iter().flatten().min().unwrap_or(DEFAULT_MOVETIME),
            stop: Arc::clone(stop),
        }
    }
}

/// Runs the protocol until the session ends. Calls `on_start` after taking over standard output.
#[pyfunction]
pub fn serve(
    py: Python,
    choose: Py<PyAny>,
    name: &str,
    author: &str,
    game: Option<&str>,
    on_start: Py<PyAny>,
) -> PyResult<()> {
    let game = game.map(Board::new).transpose().map_err(value_error)?;
    let (name, author, output) = (printable(name), printable(author), duplicate_stdout()?);
    on_start.call0(py)?;
    py.detach(|| {
        let mut failure = None;
        let choose = Box::new(|board: &Board, task: &Task, stop: &Arc<AtomicBool>| {
            let chosen = Python::attach(|py| ask(choose.bind(py), board, PyLimits::of(task, stop)));
            let mv = chosen.map_err(|error| failure = Some(error)).ok()?;
            // The Python function does not know about `searchmoves`, so replace its move if that
            // list excludes it.
            let is_allowed = task.search_moves.contains(&mv);
            Some(if is_allowed { mv } else { task.search_moves.first().copied().unwrap_or(mv) })
        });
        let settings = Settings { agent: "random".to_owned(), ..Settings::default() };
        let served = server::serve(
            game,
            settings,
            Some(Bot { name: &name, author: &author, choose }),
            output,
        );
        match (failure, served) {
            (Some(error), _) => Err(error),
            (None, Err(ServeError::Io(error))) if error.kind() == io::ErrorKind::BrokenPipe => {
                Ok(())
            }
            (None, served) => served.map_err(|error| io::Error::other(error).into()),
        }
    })
}

fn ask(choose: &Bound<PyAny>, board: &Board, limits: PyLimits) -> PyResult<Move> {
    let answer = choose.call1((PyBoard(board.clone()), limits))?;
    let Ok(word) = answer.extract::<String>() else {
        let cause = format!("the bot must return a move as a str, not {}", answer.repr()?);
        return Err(PyTypeError::new_err(cause));
    };
    board.parse_move(&word).map_err(|error| value_error(format_args!("the bot's move {error}")))
}

fn duplicate_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let owned = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let owned = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    owned.map(File::from)
}
