//! What every report has in common.

use std::io::{self, Write};

use super::summary::Summary;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::Settings;
use crate::referee::results::timeline::Timeline;

/// A report that can be asked for.
#[derive(Debug)]
pub struct Kind {
    /// The long flag that names its file, without the dashes.
    pub flag: &'static str,
    pub help: &'static str,
    /// Called before play, so that what it needs is known to be there.
    pub begin: fn(&Settings) -> io::Result<Box<dyn Report>>,
}

/// One report on one event, being made.
pub trait Report: Send {
    /// Hears of each game, in no fixed order. A failure waits for `write`, so that play goes on.
    fn add(&mut self, _record: &GameRecord) {}

    fn write(self: Box<Self>, out: &mut dyn Write, conclusion: Conclusion) -> io::Result<()>;
}

/// What an event came to.
#[derive(Clone, Copy)]
pub struct Conclusion<'a> {
    pub summary: &'a Summary,
    pub timeline: &'a Timeline,
}
