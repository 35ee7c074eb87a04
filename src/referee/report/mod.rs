//! The reports on an event: console text, JSON, JUnit, HTML, Markdown, CSV and PGN.

mod bisection;
mod breakdown;
mod cross_table;
mod csv;
mod gates;
mod history;
mod html;
mod json;
mod junit;
mod kind;
mod markdown;
mod notes;
mod overall;
mod pgn;
mod preview;
mod ranking;
mod regression;
mod series;
mod summary;
mod text;
mod tuning;

use std::path::Path;

pub use bisection::{Bisection, CommitTest};
pub use history::{CommitRating, History};
pub use kind::Kind;
use kind::Report;
pub use overall::Overall;
pub use preview::PreviewTimer;
pub use ranking::Anchor;
pub use series::{SERIES_REPORTS, SeriesReport};
pub use summary::Summary;
pub use text::{estimate_lines, llr_line, standings_so_far};

use super::console::{Console, warn};
use super::error::Error;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::Settings;
use crate::output::{Claims, Output};

/// All report formats. Each entry becomes a flag of every subcommand that plays or reads an event.
pub static KINDS: &[Kind] =
    &[json::KIND, junit::KIND, html::KIND, markdown::KIND, csv::KIND, pgn::KIND];

/// The reports that the user asked for, each with its output file.
#[derive(Clone)]
pub struct Outputs(pub Vec<(&'static Kind, Output)>);

impl Outputs {
    /// The reports that `--out` gets for one match. Their paths are `stem` with an extension.
    pub fn kept(stem: &Path, claims: &mut Claims) -> Result<Self, Error> {
        const EXTENSIONS: [(&str, &str); 3] =
            [("json", "json"), ("junit", "xml"), ("html", "html")];
        let extension = |kind: &Kind| Some(EXTENSIONS.iter().find(|it| it.0 == kind.flag)?.1);
        let kept = KINDS.iter().filter_map(|kind| Some((kind, extension(kind)?)));
        let claimed = kept.map(|(kind, extension)| {
            Ok((kind, claims.output(&stem.with_extension(extension), kind.contents)?))
        });
        claimed.collect::<Result<_, _>>().map(Self)
    }

    /// The reports that the folder of `--out` gets for an error.
    pub fn of_error(folder: &Path, claims: &mut Claims) -> Result<Self, Error> {
        Self::kept(&folder.join("error"), claims)
    }

    pub fn console(&self) -> Console {
        Console::beside(self.0.iter().map(|(_, output)| output))
    }

    /// Writes `error` to the reports, so that no verdict from an earlier run is left in them.
    pub fn write_failure(&self, error: &Error) {
        self.0.iter().for_each(|(kind, output)| write_failure(kind, output, error));
    }

    /// Takes an earlier run's verdicts out of the files, in case this run is killed before it ends.
    pub fn mark_unfinished(&self) {
        let error = Error::public("the run has not finished".to_owned());
        for (kind, output) in self.0.iter().filter(|(_, output)| is_plain_file(output)) {
            write_failure(kind, output, &error);
        }
    }
}

/// Whether the output is an existing regular file, and not a pipe or a shell redirection.
fn is_plain_file(output: &Output) -> bool {
    !output.is_dash() && output.path().is_file() && Claims::default().file(output.path()).is_ok()
}

fn write_failure(kind: &Kind, output: &Output, error: &Error) {
    if let Some(write) = kind.write_failure {
        // Ignore a failure to write the report, since the run's own error matters more.
        let _ = output.write(|out| write(out, error));
    }
}

/// The reports of one event, while its games are still being added.
pub struct Reports {
    console: Console,
    prints_standings: bool,
    drafts: Vec<(Box<dyn Report>, &'static Kind, Output)>,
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
            drafts.push((report, *kind, output.clone()));
        }
        Ok(Self { console, prints_standings: true, drafts })
    }

    /// Leaves the figures out of the text that is printed at the end.
    pub fn without_standings(self) -> Self {
        Self { prints_standings: false, ..self }
    }

    pub fn add(&mut self, record: &GameRecord) {
        self.drafts.iter_mut().for_each(|(report, ..)| report.add(record));
    }

    /// Rewrites the reports that are watched during a run, with a `summary` that is not final.
    pub fn preview(&mut self, summary: &Summary) {
        for (report, kind, output) in &mut self.drafts {
            if kind.is_previewed_in(output) {
                // If the error persists, it is reported when the final report is written.
                let _ = output.write(|out| report.write(out, summary));
            }
        }
    }
}

impl Ending {
    pub fn new(mut summary: Summary, reports: Reports, error: Option<Error>) -> Self {
        summary.error = error.as_ref().map(Error::with_causes);
        summary.error_headline = error.as_ref().map(Error::headline);
        Self { summary, reports, error }
    }

    /// Adds an error that came after play, unless there is an earlier one.
    pub fn failing_with(self, error: Option<Error>) -> Self {
        Self::new(self.summary, self.reports, self.error.or(error))
    }

    /// Prints the results and writes every file that can be written.
    pub fn publish(self) -> (Summary, Result<(), Error>) {
        let Self { summary, reports, error } = self;
        if reports.prints_standings {
            reports.console.say(text::conclusion(&summary));
        } else {
            text::remarks(&summary).iter().for_each(|line| reports.console.say(line));
        }
        let failures = reports.drafts.into_iter().filter_map(|(mut report, _, output)| {
            output.write(|out| report.write(out, &summary)).err()
        });
        let published = first_of(error.into_iter().chain(failures.map(Error::from)));
        (summary, published.map_err(|error| Error::Reported(Box::new(error))))
    }
}

/// Returns the first of `errors`, and prints the others as warnings.
pub fn first_of(mut errors: impl Iterator<Item = Error>) -> Result<(), Error> {
    let first = errors.next();
    errors.for_each(warn);
    first.map_or(Ok(()), Err)
}
