//! The interface that every report format implements.

use std::io::{self, Write};

use super::regression::Regression;
use super::summary::Summary;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::Settings;
use crate::output;
use crate::referee::error::Error;

type WriteFailure = fn(&mut dyn Write, &Error) -> io::Result<()>;
type WriteRegression = fn(&mut dyn Write, &Regression) -> io::Result<()>;

#[derive(Debug)]
pub struct Kind {
    /// The long flag, without the dashes, that gives the report's path.
    pub flag: &'static str,
    pub help: &'static str,
    /// What an existing file must hold for this report to replace it.
    pub contents: output::Kind,
    /// Whether the report is also written now and then while the event is running.
    pub has_previews: bool,
    /// Creates the report. It is called before play, so that any failure comes early.
    pub begin: fn(&Settings) -> io::Result<Box<dyn Report>>,
    /// Writes one file for all the matches of `regress`, if this kind can hold several.
    pub write_regression: Option<WriteRegression>,
    /// Writes a report that holds only an error, if this kind carries a verdict.
    pub write_failure: Option<WriteFailure>,
}

impl Kind {
    /// Previews go only to regular files, since a stream cannot be rewritten.
    pub fn is_previewed_in(&self, output: &output::Output) -> bool {
        self.has_previews && output.is_file()
    }
}

/// A report that is being gathered while an event is played.
pub trait Report: Send {
    /// Called for each game, in any order. Any error is kept for `write`, so that play goes on.
    fn add(&mut self, _record: &GameRecord) {}

    fn write(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()>;
}
