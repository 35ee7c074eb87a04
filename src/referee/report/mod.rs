//! What an event leaves behind, for people and for programs.

mod html;
mod junit;
mod notes;
mod pgn;
mod ranking;
mod summary;
mod text;

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::PathBuf;

use clap::Args;
pub use summary::Summary;
pub use text::{estimate_lines, llr_line, standings};

use super::console::{Console, warn};
use super::error::Error;
use super::event::settings::Settings;
use super::game::record::GameRecord;
use super::results::timeline::Timeline;
use crate::output::{Claims, Output};

/// The report files that were asked for.
#[derive(Args, Debug, Default)]
#[command(next_help_heading = "Reports")]
pub struct OutputArgs {
    /// Write the summary as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE|-")]
    json: Option<PathBuf>,
    /// Write the gates and faults as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one self-contained page with the verdict, plots, faults and replays
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the games as PGN
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
}

/// The report files, once claimed.
pub struct Outputs {
    json: Option<Output>,
    junit: Option<Output>,
    html: Option<Output>,
    pgn: Option<Output>,
}

impl OutputArgs {
    pub fn claim(&self, claims: &mut Claims) -> Result<Outputs, Error> {
        Ok(Outputs {
            json: claims.optional(self.json.as_deref())?,
            junit: claims.optional(self.junit.as_deref())?,
            html: claims.optional(self.html.as_deref())?,
            pgn: claims.optional(self.pgn.as_deref())?,
        })
    }
}

impl Outputs {
    pub fn console(&self) -> Console {
        Console::beside([&self.json, &self.junit, &self.html, &self.pgn].into_iter().flatten())
    }
}

/// The reports of one event, being made. No file is touched before `finish`.
pub struct Reports<'a> {
    outputs: &'a Outputs,
    settings: &'a Settings,
    /// The PGN so far, in a nameless file so that memory stays flat, or why it could not be kept.
    pgn: Option<io::Result<BufWriter<File>>>,
    /// The games that the page is to replay.
    selection: html::Selection,
}

impl<'a> Reports<'a> {
    pub fn new(outputs: &'a Outputs, settings: &'a Settings) -> Result<Self, Error> {
        let spool = |output: &Output| {
            tempfile::tempfile().map_err(Error::file("make a temporary file for", output.path()))
        };
        let pgn = outputs.pgn.as_ref().map(spool).transpose()?.map(BufWriter::new).map(Ok);
        Ok(Self { outputs, settings, pgn, selection: html::Selection::default() })
    }

    /// A report that cannot take the game fails in `finish`, and is no reason to stop playing.
    pub fn add(&mut self, record: &GameRecord) {
        if self.outputs.html.is_some() {
            self.selection.offer(record, &self.settings.engines[0].name);
        }
        if let Some(Ok(spool)) = &mut self.pgn
            && let Err(error) = pgn::write_game(spool, self.settings, record)
        {
            self.pgn = Some(Err(error));
        }
    }

    /// Prints the results and writes every file that can be written. Fails with the run's `error`,
    /// or else with the first of its own; the others are warnings.
    pub fn finish(
        self,
        summary: &Summary,
        timeline: &Timeline,
        error: Option<Error>,
    ) -> Result<(), Error> {
        let Outputs { json, junit, html, pgn } = self.outputs;
        let start = self.settings.start()?;
        let page = || html::page(summary, timeline, &self.selection, &start);
        self.outputs.console().say(text::conclusion(summary));
        let copy = |mut spool: BufWriter<File>, out: &mut dyn Write| {
            spool.rewind()?;
            io::copy(spool.get_mut(), out).map(drop)
        };
        let results = [
            json.as_ref().map(|it| it.write_json(summary)),
            junit.as_ref().map(|it| it.write(|out| junit::write(out, summary))),
            html.as_ref().map(|it| it.write(|out| out.write_all(page().as_bytes()))),
            pgn.as_ref().zip(self.pgn).map(|(it, spool)| it.write(|out| copy(spool?, out))),
        ];
        let failures = results.into_iter().flatten().filter_map(Result::err).map(Error::from);
        let mut errors = error.into_iter().chain(failures);
        let first = errors.next();
        errors.for_each(warn);
        first.map_or(Ok(()), Err)
    }
}

/// Makes every report and throws it away.
#[cfg(any(fuzzing, test))]
pub fn render_all(
    settings: &Settings,
    tally: &super::results::tally::Tally,
    records: &[GameRecord],
) -> Result<(), Error> {
    let summary = Summary::new(settings, tally, super::results::verdict::Extent::of(tally));
    let mut selection = html::Selection::default();
    for record in records {
        selection.offer(record, &settings.engines[0].name);
        pgn::write_game(&mut io::sink(), settings, record).map_err(Error::input)?;
    }
    html::page(&summary, &tally.timeline, &selection, &settings.start()?);
    serde_json::to_writer(io::sink(), &summary).map_err(Error::input)?;
    junit::write(&mut io::sink(), &summary).map_err(Error::input)
}
