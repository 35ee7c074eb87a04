//! Lets Ctrl-C stop a long call.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use pyo3::prelude::*;

use super::exception;
use crate::search::parallel::stack::STACK_BYTES;
use crate::{Error, Stop};

/// How often a search looks for Ctrl-C.
const SIGNAL_PERIOD: Duration = Duration::from_millis(20);

/// Runs `work` with the GIL released, on another thread that has a search stack. Stops it if a
/// Python signal handler raises an exception, as Ctrl-C does.
pub fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(&Stop) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let stop = &Stop::default();
    py.detach(|| {
        thread::scope(|scope| {
            let (is_working, has_ended) = mpsc::channel::<()>();
            let worker =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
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
