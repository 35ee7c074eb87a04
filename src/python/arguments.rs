//! Checks the arguments that several Python functions take.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::board::PyBoard;
use super::value_error;
use crate::api::options::{HASH_MIB, THREADS};
use crate::text::{MAX_MILLIS, number};
use crate::{Board, Limits, Options};

/// An argument that must lie within `range`.
pub fn ranged<T: FromStr + PartialOrd + Display>(
    name: &str,
    value: i128,
    range: RangeInclusive<T>,
) -> PyResult<T> {
    let refusal = |expected| value_error(format_args!("{name} must be {expected}, not {value}"));
    number(&value.to_string(), range).map_err(|error| refusal(error.expected))
}

pub fn options(threads: i128, hash_mib: i128) -> PyResult<Options> {
    Ok(Options {
        threads: ranged("threads", threads, THREADS)?,
        hash_mib: ranged("hash_mib", hash_mib, HASH_MIB)?,
        ..Options::default()
    })
}

pub fn limits(nodes: Option<i128>, depth: Option<i128>, movetime: Option<f64>) -> PyResult<Limits> {
    Ok(Limits {
        nodes: nodes.map(|nodes| ranged("nodes", nodes, 0..=u64::MAX)).transpose()?,
        depth: depth.map(|depth| ranged("depth", depth, 0..=10_000)).transpose()?,
        movetime: movetime.map(duration).transpose()?,
        clock: None,
    })
}

fn duration(millis: f64) -> PyResult<Duration> {
    let refusal =
        || value_error(format_args!("movetime must be from 0 to {MAX_MILLIS}, not {millis}"));
    let is_in_range = (0.0..=MAX_MILLIS as f64).contains(&millis);
    is_in_range.then(|| Duration::from_secs_f64(millis.abs() / 1000.0)).ok_or_else(refusal)
}

/// The text of a move. A number is refused, since the move "3" and the action 3 are not the same.
pub fn move_text<'a>(value: &'a Bound<PyAny>) -> PyResult<&'a str> {
    let Ok(text) = value.cast::<PyString>() else {
        return Err(PyTypeError::new_err(format!(
            "a move must be a string, as in legal_moves(), not {}; \
             Batch.move_name gives the move of an action",
            value.get_type().name()?
        )));
    };
    text.to_str()
}

/// Copies the boards of any iterable.
pub fn boards(iterable: &Bound<PyAny>) -> PyResult<Vec<Board>> {
    let mut boards = Vec::new();
    for item in iterable.try_iter()? {
        iterable.py().check_signals()?;
        let item = item?;
        let Ok(board) = item.cast::<PyBoard>() else {
            let (index, found) = (boards.len(), item.get_type().name()?);
            return Err(PyTypeError::new_err(format!(
                "board {index} must be a Board, not {found}"
            )));
        };
        boards.push(board.try_borrow()?.0.clone());
    }
    Ok(boards)
}
