//! What an event leaves behind, for people and for programs.

mod html;
mod junit;
mod pgn;
mod summary;
mod text;

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
pub use summary::Summary;
pub use text::{estimate_lines, llr_line, standings};

use super::console::Console;
use super::error::Error;
use super::record::GameRecord;
use super::settings::Settings;
use super::system::is_same_file;
use super::timeline::Timeline;

/// The report files that were asked for.
#[derive(Args, Debug, Default)]
#[command(next_help_heading = "Reports")]
pub struct Outputs {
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

impl Outputs {
    fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.json, &self.junit, &self.html, &self.pgn].into_iter().filter_map(Option::as_deref)
    }

    pub fn console(&self) -> Console {
        console_beside(self.paths())
    }

    /// Refuses, before any play, a report that could not be written or that would overwrite
    /// another of the run's files: those in `also_written` and in `read`.
    pub fn vet(&self, also_written: &[&Path], read: &[&Path]) -> Result<(), Error> {
        let written: Vec<&Path> = self.paths().chain(also_written.iter().copied()).collect();
        for (at, &path) in written.iter().enumerate() {
            if written[..at].iter().chain(read).any(|other| is_one_file(path, other)) {
                return Err(Error::Input(format!("{} is named for two purposes", path.display())));
            }
            let trial = match path.metadata() {
                _ if is_stdout(path) => Ok(()),
                // Opening a pipe could block, and closing it would end its reader.
                Ok(found) if !found.is_file() && !found.is_dir() => Ok(()),
                Ok(_) => File::options().append(true).open(path).map(drop),
                Err(_) => tempfile::tempfile_in(folder(path)).map(drop),
            };
            trial.map_err(Error::file("write", path))?;
        }
        Ok(())
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn is_one_file(a: &Path, b: &Path) -> bool {
    let place = |path| folder(path).canonicalize().ok().zip(Path::file_name(path));
    is_same_file(a, b) || (!a.exists() && place(a).is_some() && place(a) == place(b))
}

fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Where text for people goes when reports go to `paths`.
pub fn console_beside<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Console {
    if paths.into_iter().any(is_stdout) { Console::Stderr } else { Console::Stdout }
}

/// Fills the file at `path`, or standard output for `-`.
pub fn write_to(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let write = || {
        let target: Box<dyn Write> =
            if is_stdout(path) { Box::new(io::stdout()) } else { Box::new(File::create(path)?) };
        let mut target = BufWriter::new(target);
        fill(&mut target)?;
        target.flush()
    };
    write().map_err(Error::file(
        "write",
        if is_stdout(path) { Path::new("standard output") } else { path },
    ))
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    write_to(path, |out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// The reports of one event, being made. No file is touched before `finish`.
pub struct Reports<'a> {
    outputs: &'a Outputs,
    settings: &'a Settings,
    /// The PGN so far, in a nameless file so that memory stays flat, and where it is to go.
    pgn: Option<(BufWriter<File>, &'a Path)>,
    /// The games that the page is to replay.
    selection: html::Selection,
}

impl<'a> Reports<'a> {
    pub fn new(outputs: &'a Outputs, settings: &'a Settings) -> Result<Self, Error> {
        let spool = |path: &'a Path| {
            let file =
                tempfile::tempfile().map_err(Error::file("make a temporary file for", path))?;
            Ok::<_, Error>((BufWriter::new(file), path))
        };
        let pgn = outputs.pgn.as_deref().map(spool).transpose()?;
        Ok(Self { outputs, settings, pgn, selection: html::Selection::default() })
    }

    pub fn add(&mut self, record: &GameRecord) -> Result<(), Error> {
        if self.outputs.html.is_some() {
            self.selection.offer(record, &self.settings.engines[0].name);
        }
        let Some((spool, path)) = &mut self.pgn else { return Ok(()) };
        pgn::write_game(spool, self.settings, record).map_err(Error::file("write", path))
    }

    /// Prints the results and writes every file that can be written.
    pub fn finish(self, summary: &Summary, timeline: &Timeline) -> Result<(), Error> {
        let Outputs { json, junit, html, .. } = self.outputs;
        let start = self.settings.start()?;
        let page = || html::page(summary, timeline, &self.selection, &start);
        self.outputs.console().say(text::conclusion(summary));
        let copy = |mut spool: BufWriter<File>, out: &mut dyn Write| {
            spool.rewind()?;
            io::copy(spool.get_mut(), out).map(drop)
        };
        let results = [
            json.as_ref().map(|path| write_json(path, summary)),
            junit.as_ref().map(|path| write_to(path, |out| junit::write(out, summary))),
            html.as_ref().map(|path| write_to(path, |out| out.write_all(page().as_bytes()))),
            self.pgn.map(|(spool, path)| write_to(path, |out| copy(spool, out))),
        ];
        results.into_iter().flatten().collect()
    }
}

/// Makes every report and throws it away.
#[cfg(any(fuzzing, test))]
pub fn render_all(
    settings: &Settings,
    tally: &super::tally::Tally,
    records: &[GameRecord],
) -> Result<(), Error> {
    let (summary, mut selection) =
        (Summary::new(settings, tally, false), html::Selection::default());
    for record in records {
        selection.offer(record, &settings.engines[0].name);
        pgn::write_game(&mut io::sink(), settings, record).map_err(Error::input)?;
    }
    html::page(&summary, &tally.timeline, &selection, &settings.start()?);
    serde_json::to_writer(io::sink(), &summary).map_err(Error::input)?;
    junit::write(&mut io::sink(), &summary).map_err(Error::input)
}
