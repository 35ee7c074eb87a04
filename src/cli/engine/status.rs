//! The error reporting and exit code that `solve` and `analyze` share.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use super::failure::Failure;
use crate::formats::{LineError, MAX_ERRORS_SHOWN, Record};

/// Counts a file's good, bad and mismatched records, and prints each problem to standard error.
#[derive(Default)]
pub struct Status {
    answered: usize,
    mismatches: usize,
    bad_records: usize,
    unfinished: usize,
    is_silent: bool,
}

impl Status {
    /// A status that does not print mismatches.
    pub fn silent() -> Self {
        Self { is_silent: true, ..Self::default() }
    }

    /// Reports each bad record, and passes each good one to `answer`.
    pub fn take_records(
        &mut self,
        records: impl Iterator<Item = Result<Record, LineError>>,
        mut answer: impl FnMut(&Record, &mut Self) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        for record in records {
            match record {
                Ok(record) => {
                    self.answered();
                    answer(&record, self)?;
                }
                Err(error) => self.bad_record(&error),
            }
        }
        Ok(())
    }

    /// Notes that a record's proof was not finished.
    pub fn unfinished(&mut self) {
        self.unfinished += 1;
    }

    pub fn answered(&mut self) {
        self.answered += 1;
    }

    /// Reports a record whose expected answer is wrong.
    pub fn mismatch(&mut self, file: &str, line: usize, cause: impl Display) {
        self.mismatches += 1;
        if !self.is_silent {
            complain(format_args!("{file}:{line}: mismatch: {cause}"));
        }
    }

    pub fn bad_record(&mut self, error: &LineError) {
        self.bad_records += 1;
        if self.bad_records <= MAX_ERRORS_SHOWN {
            complain(error);
        }
    }

    pub fn exit_code(self, file: &str) -> Result<ExitCode, Failure> {
        let Self { answered, mismatches, bad_records, unfinished, .. } = self;
        if bad_records > MAX_ERRORS_SHOWN {
            let more = bad_records - MAX_ERRORS_SHOWN;
            complain(format_args!("{file}: {more} more bad lines, {bad_records} in all"));
        }
        match (bad_records, answered) {
            (0, 0) => Err(Failure::NoPositions(file.to_owned())),
            (0, _) if mismatches > 0 => Ok(ExitCode::from(1)),
            (0, _) if unfinished > 0 => Ok(ExitCode::from(3)),
            (0, _) => Ok(ExitCode::SUCCESS),
            _ => Ok(ExitCode::from(2)),
        }
    }
}

fn complain(message: impl Display) {
    // If standard error is closed, the exit code still reports the problem.
    let _ = writeln!(io::stderr(), "{message}");
}
