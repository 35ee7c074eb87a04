//! The native part of the Python class `Batch`. Arrays cross as bytes, so the module needs no
//! NumPy; `python/plyline/_batch.py` gives them their types and shapes, and documents each method.

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use super::arguments::{self, ranged};
use super::board::PyBoard;
use super::{exception, value_error};
use crate::Board;
use crate::api::batch::Batch;
use crate::rules::notation::quoted;

/// Python sees Ctrl-C only between calls, and this keeps each call to seconds.
const MAX_BOARDS: usize = 1 << 22;

type Bytes<'py> = Bound<'py, PyByteArray>;

#[pyclass(name = "Batch", module = "plyline._native")]
pub struct PyBatch(Batch);

#[pymethods]
impl PyBatch {
    #[new]
    fn new(game: &str, size: i128) -> PyResult<Self> {
        let start = Board::new(game).map_err(exception)?;
        let boards = vec![start; ranged("size", size, 1..=MAX_BOARDS)?];
        Batch::new(boards).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn from_boards(boards: &Bound<PyAny>) -> PyResult<Self> {
        let boards = arguments::boards(boards)?;
        ranged("the number of boards", boards.len() as i128, 1..=MAX_BOARDS)?;
        Batch::new(boards).map(Self).map_err(exception)
    }

    #[getter]
    fn shape(&self) -> (usize, usize, usize) {
        self.0.encoder.shape().into()
    }

    #[getter]
    fn actions(&self) -> usize {
        self.0.encoder.action_count()
    }

    fn __len__(&self) -> usize {
        self.0.boards().len()
    }

    fn board(&self, index: isize) -> PyResult<PyBoard> {
        Ok(PyBoard(self.0.boards()[self.place(index)?].clone()))
    }

    fn set_board(&mut self, index: isize, board: PyRef<PyBoard>) -> PyResult<()> {
        self.0.set(self.place(index)?, board.0.clone()).map_err(exception)
    }

    fn reset(&mut self) {
        self.0.reset();
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        self.rows(py, self.0.encoder.observation_bytes(), Batch::observe)
    }

    fn legal_mask<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        self.rows(py, self.actions(), Batch::mark_legal)
    }

    /// Takes an int64 for each board. Returns the rewards as float32, and whether each game ended.
    fn step<'py>(&mut self, py: Python<'py>, actions: &[u8]) -> PyResult<(Bytes<'py>, Bytes<'py>)> {
        if actions.len() != self.__len__() * size_of::<i64>() {
            return Err(value_error("there must be one action for each board"));
        }
        let actions: Vec<i64> = bytemuck::pod_collect_to_vec(actions);
        let results = py.detach(|| self.0.step(&actions)).map_err(exception)?;
        let rewards: Vec<f32> = results.iter().map(|result| result.unwrap_or(0).into()).collect();
        let done: Vec<u8> = results.iter().map(|result| result.is_some().into()).collect();
        Ok((PyByteArray::new(py, bytemuck::cast_slice(&rewards)), PyByteArray::new(py, &done)))
    }

    fn move_name(&self, action: i128) -> PyResult<String> {
        let action = ranged("an action", action, 0..=self.actions() - 1)?;
        Ok(self.0.boards()[0].format_move(self.0.encoder.layout.moves[action]))
    }

    fn action(&self, name: &str) -> PyResult<usize> {
        self.0.action_named(name.trim()).ok_or_else(|| {
            let (board, moves) = (&self.0.boards()[0], &self.0.encoder.layout.moves);
            let (name, game, example) = (quoted(name), board.spec(), board.format_move(moves[0]));
            value_error(format_args!("{name} is not a move of {game}, such as {example:?}"))
        })
    }

    /// For each symmetry, the image of every cell and of every action.
    fn symmetries(&self) -> Vec<(Vec<usize>, Vec<usize>)> {
        let layout = &self.0.encoder.layout;
        let images = |&symmetry| (layout.cell_images(symmetry), layout.action_images(symmetry));
        layout.symmetries.iter().map(images).collect()
    }
}

impl PyBatch {
    /// The board that a Python index names. A negative one counts from the end.
    fn place(&self, index: isize) -> PyResult<usize> {
        let count = self.__len__();
        let place = if index < 0 { count.wrapping_add_signed(index) } else { index as usize };
        let missing = || PyIndexError::new_err(format!("a batch of {count} has no board {index}"));
        (place < count).then_some(place).ok_or_else(missing)
    }

    /// A row of `length` bytes for each board, which `write` fills in with the GIL released.
    fn rows<'py>(
        &self,
        py: Python<'py>,
        length: usize,
        write: fn(&Batch, &mut [u8]),
    ) -> PyResult<Bytes<'py>> {
        PyByteArray::new_with(py, self.__len__() * length, |zeros| {
            py.detach(|| write(&self.0, zeros));
            Ok(())
        })
    }
}
