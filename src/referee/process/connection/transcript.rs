//! Records an engine's traffic: the last lines for fault reports, and every line for `--log`.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use crate::formats::journal::record::Evidence;
use crate::output::{Output, OutputError};
use crate::text::printable;

const KEPT_LINES: usize = 16;
/// At most this many consecutive engine lines are kept, so a flood cannot push out our command.
const KEPT_IN_A_ROW: usize = 6;
const KEPT_LINE_BYTES: usize = 400;
/// An engine's list of options could be endless, so only this many lines of a greeting are kept.
const MAX_GREETING_LINES: usize = 5000;
const MAX_GREETING_LINE_BYTES: usize = 4096;
const KEPT_STDERR_BYTES: usize = 2048;

/// The file that `--log` names, shared by all engines. A failed write ends the log, not the match.
pub struct Log {
    output: Output,
    file: Mutex<io::Result<Box<dyn Write + Send>>>,
    opened: Instant,
}

impl Log {
    pub fn open(output: &Output, keep_contents: bool) -> Result<Self, OutputError> {
        let file = output.open(keep_contents).map_err(|cause| output.failure(cause))?;
        Ok(Self { output: output.clone(), file: Mutex::new(Ok(file)), opened: Instant::now() })
    }

    /// The error that stopped the log, if a write has failed.
    pub fn failure(&self) -> Option<OutputError> {
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.as_ref().err().map(|cause| self.output.failure(io::Error::other(cause.to_string())))
    }

    fn write(&self, label: &str, mark: char, text: &str) {
        let seconds = self.opened.elapsed().as_secs_f64();
        let line = format!("{seconds:.6} {label} {mark} {}\n", printable(text));
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(open) = &mut *file
            && let Err(cause) = open.write_all(line.as_bytes())
        {
            *file = Err(cause);
        }
    }
}

impl std::fmt::Debug for Log {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.output.fmt(formatter)
    }
}

/// The exchange with one process. `<` marks a line to it, `>` one from it, `!` its standard error,
/// and `#` a remark of the referee.
#[derive(Debug)]
pub struct Transcript<'a> {
    label: String,
    log: Option<&'a Log>,
    lines: VecDeque<String>,
    received_in_a_row: usize,
    stderr: Vec<u8>,
    /// What the engine has said in its handshake. `None` once that has been taken.
    greeting: Option<Vec<String>>,
}

impl<'a> Transcript<'a> {
    pub fn new(label: String, log: Option<&'a Log>) -> Self {
        let (lines, stderr) = Default::default();
        Self { label, log, lines, received_in_a_row: 0, stderr, greeting: Some(Vec::new()) }
    }

    pub fn sent(&mut self, line: &str) {
        self.received_in_a_row = 0;
        self.keep('<', line);
    }

    pub fn received(&mut self, line: &str) {
        self.received_in_a_row += 1;
        self.keep('>', line);
        if self.greeting.is_some() && (line.starts_with("option") || line.starts_with("set myname"))
        {
            self.answered(line);
        }
    }

    /// Notes that the referee was waiting for this received line.
    pub fn answered(&mut self, line: &str) {
        if let Some(greeting) = &mut self.greeting
            && greeting.len() < MAX_GREETING_LINES
        {
            greeting.push(line[..line.floor_char_boundary(MAX_GREETING_LINE_BYTES)].to_owned());
        }
    }

    pub fn take_greeting(&mut self) -> Vec<String> {
        self.greeting.take().unwrap_or_default()
    }

    pub fn mark(&self, remark: std::fmt::Arguments) {
        if let Some(log) = self.log {
            log.write(&self.label, '#', &remark.to_string());
        }
    }

    pub fn stderr(&mut self, chunk: &[u8]) {
        self.stderr.extend_from_slice(&chunk[chunk.len().saturating_sub(KEPT_STDERR_BYTES)..]);
        self.stderr.drain(..self.stderr.len().saturating_sub(KEPT_STDERR_BYTES));
        if let Some(log) = self.log {
            for line in String::from_utf8_lossy(chunk).lines() {
                log.write(&self.label, '!', line);
            }
        }
    }

    fn keep(&mut self, mark: char, line: &str) {
        let dropped = if self.received_in_a_row > KEPT_IN_A_ROW {
            self.lines.remove(self.lines.len() - KEPT_IN_A_ROW)
        } else if self.lines.len() == KEPT_LINES {
            self.lines.pop_front()
        } else {
            None
        };
        let mut kept = dropped.unwrap_or_default();
        kept.clear();
        kept.extend([mark, ' ']);
        kept.push_str(&line[..line.floor_char_boundary(KEPT_LINE_BYTES)]);
        if line.len() > KEPT_LINE_BYTES {
            kept.push_str("...");
        }
        self.lines.push_back(kept);
        if let Some(log) = self.log {
            log.write(&self.label, mark, line);
        }
    }

    pub fn evidence(&self) -> Evidence {
        Evidence {
            transcript: self.lines.iter().map(|line| printable(line)).collect(),
            stderr: String::from_utf8_lossy(&self.stderr).lines().map(printable).collect(),
        }
    }
}
