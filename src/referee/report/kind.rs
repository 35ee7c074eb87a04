//! What every report has in common.

use std::io::{self, Write};

use super::regression::Regression;
use super::summary::Summary;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::Settings;
use crate::output;
use crate::referee::error::Error;

type WriteFailure = fn(&mut dyn Write, &Error) -> io::Result<()>;
type WriteRegression = fn(&mut dyn Write, &Regression) -> io::Result<()>;

/// A report that can be asked for.
#[derive(Debug)]
pub struct Kind {
    /// The long flag that names its file, without the dashes.
    pub flag: &'static str,
    pub help: &'static str,
    /// What an existing file must hold for this report to replace it.
    pub contents: output::Kind,
    /// Called before play, so that what it needs is known to be there.
    pub begin: fn(&Settings) -> io::Result<Box<dyn Report>>,
    /// Writes one file for all the matches of `regress`, if this kind can hold several.
    pub write_regression: Option<WriteRegression>,
    /// Writes a report that holds only an error, if this kind carries a verdict.
    pub write_failure: Option<WriteFailure>,
}

/// One report on one event, being made.
pub trait Report: Send {
    /// Hears of each game, in no fixed order. A failure waits for `write`, so that play goes on.
    fn add(&mut self, _record: &GameRecord) {}

    fn write(self: Box<Self>, out: &mut dyn Write, summary: &Summary) -> io::Result<()>;
}
