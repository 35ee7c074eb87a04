//! What an event leaves behind, for people and for programs.

mod html;
mod json;
mod junit;
mod kind;
mod notes;
mod pgn;
mod ranking;
mod summary;
mod text;

pub use html::review;
use kind::Report;
pub use kind::{Conclusion, Kind};
pub use summary::Summary;
pub use text::{estimate_lines, llr_line, standings};

use super::console::{Console, warn};
use super::error::Error;
use super::results::timeline::Timeline;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::Settings;
use crate::output::Output;

/// Every report. Each gets its flag on `match`, `tournament` and `report` from here.
pub static KINDS: &[Kind] = &[json::KIND, junit::KIND, html::KIND, pgn::KIND];

/// The reports that were asked for, each with its claimed file.
pub struct Outputs(pub Vec<(&'static Kind, Output)>);

impl Outputs {
    pub fn console(&self) -> Console {
        Console::beside(self.0.iter().map(|(_, output)| output))
    }
}

/// The reports of one event, being made. No file is touched before `finish`.
pub struct Reports<'a> {
    console: Console,
    drafts: Vec<(Box<dyn Report>, &'a Output)>,
}

impl<'a> Reports<'a> {
    pub fn new(outputs: &'a Outputs, settings: &Settings) -> Result<Self, Error> {
        let mut drafts = Vec::new();
        for (kind, output) in &outputs.0 {
            let report = (kind.begin)(settings);
            drafts.push((report.map_err(Error::file("make a draft of", output.path()))?, output));
        }
        Ok(Self { console: outputs.console(), drafts })
    }

    pub fn add(&mut self, record: &GameRecord) {
        self.drafts.iter_mut().for_each(|(report, _)| report.add(record));
    }

    /// Prints the results and writes every file that can be written. Fails with the run's `error`,
    /// or else with the first of its own; the others are warnings.
    pub fn finish(
        self,
        summary: &Summary,
        timeline: &Timeline,
        error: Option<Error>,
    ) -> Result<(), Error> {
        self.console.say(text::conclusion(summary));
        let failures = self.drafts.into_iter().filter_map(|(report, output)| {
            output.write(|out| report.write(out, Conclusion { summary, timeline })).err()
        });
        let mut errors = error.into_iter().chain(failures.map(Error::from));
        let first = errors.next();
        errors.for_each(warn);
        first.map_or(Ok(()), Err)
    }
}
