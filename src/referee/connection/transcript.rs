//! What was said: the last lines for a fault report, and all of them for `--log`.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::referee::console::printable;
use crate::referee::error::Error;
use crate::referee::record::Evidence;

const KEPT_LINES: usize = 16;
/// Of the engine's lines in a row, no more are kept, so that a flood leaves the question in view.
const KEPT_IN_A_ROW: usize = 6;
const KEPT_LINE_BYTES: usize = 400;
const KEPT_STDERR_BYTES: usize = 2048;

/// The file that `--log` names, shared by all engines.
#[derive(Debug)]
pub struct Log {
    file: File,
    path: PathBuf,
    opened: Instant,
}

impl Log {
    pub fn open(path: &Path, keep_contents: bool) -> Result<Self, Error> {
        let open = || {
            if !keep_contents {
                File::create(path)?;
            }
            // Appending keeps each line whole, whichever thread writes it.
            File::options().create(true).append(true).open(path)
        };
        let file = open().map_err(Error::file("write", path))?;
        Ok(Self { file, path: path.to_owned(), opened: Instant::now() })
    }

    fn write(&self, label: &str, mark: char, text: &str) -> Result<(), Error> {
        let seconds = self.opened.elapsed().as_secs_f64();
        let line = format!("{seconds:.6} {label} {mark} {}\n", printable(text));
        (&self.file).write_all(line.as_bytes()).map_err(Error::file("write", &self.path))
    }
}

/// The exchange with one process. `<` marks a line to it, `>` one from it, `!` its standard error.
#[derive(Debug)]
pub struct Transcript<'a> {
    label: String,
    log: Option<&'a Log>,
    lines: VecDeque<String>,
    received_in_a_row: usize,
    stderr: Vec<u8>,
}

impl<'a> Transcript<'a> {
    pub fn new(label: String, log: Option<&'a Log>) -> Self {
        Self { label, log, lines: VecDeque::new(), received_in_a_row: 0, stderr: Vec::new() }
    }

    pub fn sent(&mut self, line: &str) -> Result<(), Error> {
        self.received_in_a_row = 0;
        self.keep('<', line)
    }

    pub fn received(&mut self, line: &str) -> Result<(), Error> {
        self.received_in_a_row += 1;
        self.keep('>', line)
    }

    pub fn stderr(&mut self, chunk: &[u8]) -> Result<(), Error> {
        self.stderr.extend_from_slice(&chunk[chunk.len().saturating_sub(KEPT_STDERR_BYTES)..]);
        self.stderr.drain(..self.stderr.len().saturating_sub(KEPT_STDERR_BYTES));
        let Some(log) = self.log else { return Ok(()) };
        String::from_utf8_lossy(chunk)
            .lines()
            .try_for_each(|line| log.write(&self.label, '!', line))
    }

    fn keep(&mut self, mark: char, line: &str) -> Result<(), Error> {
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
        self.log.map_or(Ok(()), |log| log.write(&self.label, mark, line))
    }

    pub fn evidence(&self) -> Evidence {
        Evidence {
            transcript: self.lines.iter().map(|line| printable(line)).collect(),
            stderr: String::from_utf8_lossy(&self.stderr).lines().map(printable).collect(),
        }
    }
}
