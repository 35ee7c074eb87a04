//! The engine's connection to its runner.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use super::inbox::Inbox;

/// The command queue and the output stream, shared by the reader thread and the engine's thread.
pub struct Link {
    pub inbox: Inbox,
    output: Mutex<Output>,
}

struct Output {
    sink: Box<dyn Write + Send>,
    failure: Option<io::Error>,
}

impl Link {
    pub fn new(sink: impl Write + Send + 'static) -> Self {
        Self {
            inbox: Inbox::default(),
            output: Mutex::new(Output { sink: Box::new(sink), failure: None }),
        }
    }

    /// Prints a message and a line end, in one write. A failure ends the session.
    pub fn say(&self, message: impl Display) {
        let line = format!("{message}\n");
        log::trace!("< {}", line.trim_end());
        let Output { sink, failure } =
            &mut *self.output.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(error) = sink.write_all(line.as_bytes()).and_then(|()| sink.flush()) {
            *failure = Some(error);
            self.inbox.abandon();
        }
    }

    /// Ends the session and suppresses further output. The stream stays open until the process
    /// exits, so that the runner waits long enough to see the error on standard error.
    pub fn fall_silent(&self) {
        let mut output = self.output.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::forget(std::mem::replace(&mut output.sink, Box::new(io::sink())));
        self.inbox.abandon();
    }

    /// The error, if a write has failed.
    pub fn take_failure(&self) -> Option<io::Error> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner).failure.take()
    }
}
