//! The extension module `plyline._native`: a thin wrapper around the public API.
//!
//! Doc comments on items exposed to Python become their docstrings. The type stubs are in
//! `python/plyline/_native.pyi`.

mod arguments;
mod batch;
mod board;
mod games;
mod interrupt;
mod objects;
mod programs;
mod search;
mod serve;
mod solution;
mod solve;

use std::fmt::Display;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::Error;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<batch::PyBatch>()?;
    module.add_class::<board::PyBoard>()?;
    module.add_class::<search::PyEngine>()?;
    module.add_class::<search::PyAnalysis>()?;
    module.add_class::<solution::PySolution>()?;
    module.add_class::<serve::PyLimits>()?;
    module.add_function(wrap_pyfunction!(solve::solve, module)?)?;
    module.add_function(wrap_pyfunction!(solve::solve_many, module)?)?;
    module.add_function(wrap_pyfunction!(games::read_games, module)?)?;
    module.add_function(wrap_pyfunction!(serve::serve, module)?)?;
    module.add_function(wrap_pyfunction!(programs::run_engine, module)?)?;
    module.add_function(wrap_pyfunction!(programs::run_referee, module)?)
}

fn exception(error: Error) -> PyErr {
    match error {
        Error::System(_) => PyOSError::new_err(error.to_string()),
        _ => value_error(error),
    }
}

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}
