//! The native part of the Python function `read_games`. `python/plyline/_games.py` turns its bytes
//! into arrays.

use std::path::PathBuf;

use bytemuck::cast_slice;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use super::interrupt::interruptible;
use super::value_error;
use crate::api::labelled_games::{self, Positions};
use crate::learn::training::DataError;

/// A game's spec, and its columns in the order of the fields of `plyline.Positions`.
type Columns<'py> = (String, [Bound<'py, PyByteArray>; 8]);

/// Returns the file's positions as one [`Columns`] for each size of board, and whether the file
/// ends in the middle of a game.
#[pyfunction]
pub fn read_games(py: Python, path: PathBuf) -> PyResult<(Vec<Columns>, bool)> {
    let read = interruptible(py, |stop| Ok(labelled_games::read(&path, &stop.0)))?;
    let games = read.map_err(|cause| {
        let message = format!("cannot read {}: {cause}", path.display());
        match cause {
            DataError::Io(error) => std::io::Error::new(error.kind(), message).into(),
            _ => value_error(message),
        }
    })?;
    let columns = |positions: Positions| {
        let columns: [&[u8]; _] = [
            &positions.observations,
            &positions.legal_masks,
            cast_slice(&positions.played),
            cast_slice(&positions.best),
            cast_slice(&positions.scores),
            &positions.proven,
            cast_slice(&positions.results),
            cast_slice(&positions.games),
        ];
        (positions.start.spec().to_owned(), columns.map(|bytes| PyByteArray::new(py, bytes)))
    };
    Ok((games.boards.into_values().map(columns).collect(), games.is_cut_short))
}
