//! The native part of the Python class `Batch`. Arrays cross as bytes, so the module needs no
//! NumPy; `python/plyline/_batch.py` gives them their types and shapes, and documents each method.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyByteArray;

use super::arguments::{self, move_text, ranged};
use super::board::PyBoard;
use super::{exception, value_error};
use crate::Board;
use crate::api::batch::Batch;
use crate::rules::notation::quoted;

/// Python sees Ctrl-C only between calls, and this keeps each call to seconds.
const MAX_BOARDS: usize = 1 << 22;

type Bytes<'py> = Bound<'py, PyByteArray>;

/// Calls from several threads take turns.
#[pyclass(name = "Batch", module = "plyline._native", frozen)]
pub struct PyBatch(Mutex<Batch>);

#[pymethods]
impl PyBatch {
    #[new]
    fn new(game: &str, size: i128) -> PyResult<Self> {
        let start = Board::new(game).map_err(exception)?;
        Self::of(vec![start; ranged("size", size, 1..=MAX_BOARDS)?])
    }

    #[staticmethod]
    fn from_boards(boards: &Bound<PyAny>) -> PyResult<Self> {
        let boards = arguments::boards(boards)?;
        ranged("the number of boards", boards.len() as i128, 1..=MAX_BOARDS)?;
        Self::of(boards)
    }

    #[getter]
    fn shape(&self, py: Python) -> (usize, usize, usize) {
        self.lock(py).encoder.shape().into()
    }

    #[getter]
    fn actions(&self, py: Python) -> usize {
        self.lock(py).encoder.action_count()
    }

    fn __len__(&self, py: Python) -> usize {
        self.lock(py).boards().len()
    }

    fn board(&self, py: Python, index: i128) -> PyResult<PyBoard> {
        let place = self.place(py, index)?;
        Ok(PyBoard(self.lock(py).boards()[place].clone()))
    }

    fn set_board(&self, index: i128, board: &Bound<PyBoard>) -> PyResult<()> {
        let (py, board) = (board.py(), board.try_borrow()?.0.clone());
        let place = self.place(py, index)?;
        self.lock(py).set(place, board).map_err(exception)
    }

    fn reset(&self, py: Python) {
        self.lock(py).reset();
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        let batch = self.lock(py);
        rows(py, &batch, batch.encoder.observation_bytes(), Batch::observe)
    }

    fn legal_mask<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        let batch = self.lock(py);
        rows(py, &batch, batch.encoder.action_count(), Batch::mark_legal)
    }

    /// Takes an int64 for each board. Returns the rewards as float32, and whether each game ended.
    fn step<'py>(&self, py: Python<'py>, actions: &[u8]) -> PyResult<(Bytes<'py>, Bytes<'py>)> {
        let batch = &mut *self.lock(py);
        if actions.len() != batch.boards().len() * size_of::<i64>() {
            return Err(value_error("there must be one action for each board"));
        }
        let actions: Vec<i64> = bytemuck::pod_collect_to_vec(actions);
        let results = py.detach(|| batch.step(&actions)).map_err(exception)?;
        let rewards: Vec<f32> = results.iter().map(|result| result.unwrap_or(0).into()).collect();
        let done: Vec<u8> = results.iter().map(|result| u8::from(result.is_some())).collect();
        Ok((PyByteArray::new(py, bytemuck::cast_slice(&rewards)), PyByteArray::new(py, &done)))
    }

    fn move_name(&self, py: Python, action: i128) -> PyResult<String> {
        let batch = self.lock(py);
        let action = ranged("an action", action, 0..=batch.encoder.action_count() - 1)?;
        Ok(batch.boards()[0].format_move(batch.encoder.layout.moves[action]))
    }

    fn action(&self, py: Python, name: &Bound<PyAny>) -> PyResult<usize> {
        let (name, batch) = (move_text(name)?, self.lock(py));
        batch.action_named(name.trim()).ok_or_else(|| {
            let (board, moves) = (&batch.boards()[0], &batch.encoder.layout.moves);
            let (name, game, example) = (quoted(name), board.spec(), board.format_move(moves[0]));
            value_error(format_args!("{name} is not a move of {game}, such as {example:?}"))
        })
    }

    /// For each symmetry, the image of every cell and of every action.
    fn symmetries(&self, py: Python) -> Vec<(Vec<usize>, Vec<usize>)> {
        let layout = &self.lock(py).encoder.layout;
        let images = |&symmetry| (layout.cell_images(symmetry), layout.action_images(symmetry));
        layout.symmetries.iter().map(images).collect()
    }
}

impl PyBatch {
    fn of(boards: Vec<Board>) -> PyResult<Self> {
        Ok(Self(Mutex::new(Batch::new(boards).map_err(exception)?)))
    }

    /// Waits with the GIL released, since the thread that holds the lock may need the GIL to finish.
    fn lock(&self, py: Python) -> MutexGuard<'_, Batch> {
        self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    /// The board that a Python index names. A negative one counts from the end.
    fn place(&self, py: Python, index: i128) -> PyResult<usize> {
        let count = self.__len__(py) as i128;
        if !(-count..count).contains(&index) {
            return Err(PyIndexError::new_err(format!("a batch of {count} has no board {index}")));
        }
        Ok(index.rem_euclid(count) as usize)
    }
}

/// A row of `length` bytes for each board, which `write` fills in with the GIL released.
fn rows<'py>(
    py: Python<'py>,
    batch: &Batch,
    length: usize,
    write: fn(&Batch, &mut [u8]),
) -> PyResult<Bytes<'py>> {
    PyByteArray::new_with(py, batch.boards().len() * length, |zeros| {
        py.detach(|| write(batch, zeros));
        Ok(())
    })
}
