//! The extension module `plyline._native`: a thin wrapper around the public API.
//!
//! Doc comments on items exposed to Python become their docstrings. The type stubs are in
//! `python/plyline/_native.pyi`.

mod board;
mod programs;
mod search;
mod serve;

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::Error;
use crate::text::number;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<board::PyBoard>()?;
    module.add_class::<search::PyEngine>()?;
    module.add_class::<search::PyAnalysis>()?;
    module.add_class::<search::PySolution>()?;
    module.add_class::<serve::PyLimits>()?;
    module.add_function(wrap_pyfunction!(search::solve, module)?)?;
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

/// An argument that must lie within `range`.
fn ranged<T: FromStr + PartialOrd + Display>(
    name: &str,
    value: i128,
    range: RangeInclusive<T>,
) -> PyResult<T> {
    let refusal = |expected| value_error(format_args!("{name} must be {expected}, not {value}"));
    number(&value.to_string(), range).map_err(|error| refusal(error.expected))
}
