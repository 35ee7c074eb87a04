//! What an event leaves behind, for people and for programs.

mod cross_table;
mod csv;
mod html;
mod json;
mod junit;
mod kind;
mod markdown;
mod notes;
mod pgn;
mod ranking;
mod regression;
mod summary;
mod text;
mod tuning;

pub use html::review;
pub use kind::Kind;
use kind::Report;
pub use ranking::Anchor;
pub use regression::Regression;
pub use summary::Summary;
pub use text::{estimate_lines, llr_line, standings_so_far};

use super::console::{Console, warn};
use super::error::Error;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::Settings;
use crate::output::Output;

/// Every report. Each gets its flag from here, on every subcommand that plays or reads an event.
pub static KINDS: &[Kind] =
    &[json::KIND, junit::KIND, html::KIND, markdown::KIND, csv::KIND, pgn::KIND];

/// The reports that were asked for, each with its claimed file.
pub struct Outputs(pub Vec<(&'static Kind, Output)>);

impl Outputs {
    pub fn console(&self) -> Console {
        Console::beside(self.0.iter().map(|(_, output)| output))
    }
}

/// The reports of one event, being made. No file is touched before they are published.
pub struct Reports {
    console: Console,
    drafts: Vec<(Box<dyn Report>, Output)>,
}

/// An event that is over, and has yet to be reported.
pub struct Ending {
    pub summary: Summary,
    reports: Reports,
    error: Option<Error>,
}

impl Reports {
    pub fn new(outputs: &Outputs, console: Console, settings: &Settings) -> Result<Self, Error> {
        let mut drafts = Vec::new();
        for (kind, output) in &outputs.0 {
            let report =
                (kind.begin)(settings).map_err(Error::file("make a draft of", output.path()))?;
            drafts.push((report, output.clone()));
        }
        Ok(Self { console, drafts })
    }

    pub fn add(&mut self, record: &GameRecord) {
        self.drafts.iter_mut().for_each(|(report, _)| report.add(record));
    }
}

impl Ending {
    pub fn new(mut summary: Summary, reports: Reports, error: Option<Error>) -> Self {
        summary.error = error.as_ref().map(Error::with_causes);
        Self { summary, reports, error }
    }

    /// Prints the results and writes every file that can be written.
    pub fn publish(self) -> (Summary, Result<(), Error>) {
        let Self { summary, reports, error } = self;
        reports.console.say(text::conclusion(&summary));
        let failures = reports
            .drafts
            .into_iter()
            .filter_map(|(report, output)| output.write(|out| report.write(out, &summary)).err());
        let published = first_of(error.into_iter().chain(failures.map(Error::from)));
        (summary, published)
    }
}

/// Fails with the first of `errors`. The others are warnings.
pub fn first_of(mut errors: impl Iterator<Item = Error>) -> Result<(), Error> {
    let first = errors.next();
    errors.for_each(warn);
    first.map_or(Ok(()), Err)
}
