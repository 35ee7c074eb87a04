//! The `analyze` command.

mod in_order;
mod job;
mod page;
mod row;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use self::job::{Finding, Job, Played};
use self::page::Page;
use super::failure::Failure;
use super::interrupt;
use super::resources::Resources;
use super::status::Status;
use crate::api::{self, Board, Engine};
use crate::formats::{Records, Stream};
use crate::output::{Claims, Kind};
use crate::review::{Judgement, table};
use crate::search::Limits;
use crate::text::{MAX_MILLIS, number};

/// The default search time for a single position, and for each move of a reviewed game.
const DEFAULT_MS: u64 = 100;
const DEFAULT_MS_IN_A_GAME: u64 = 25;
/// Under a node limit, use one MiB of hash table per this many nodes. A short search is faster with
/// a table that fits in the CPU cache.
const NODES_PER_MIB: u64 = 10_000;

#[derive(Debug, Args)]
pub struct Options {
    /// The game, such as othello or connect:w=8,h=7 [default: the one that the file names]
    #[arg(long, value_parser = Board::new)]
    game: Option<Board>,
    /// Positions to visit in each search
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 1..=u64::MAX))]
    nodes: Option<u64>,
    /// Plies to look ahead
    #[arg(long, value_name = "D", value_parser = |text: &str| number(text, 1..=10_000_u32))]
    depth: Option<u32>,
    /// Time for each search [default, with no other limit: 100, or 25 with --every-move]
    #[arg(long, value_name = "MS", value_parser = |text: &str| number(text, 0..=MAX_MILLIS))]
    movetime: Option<u64>,
    /// Also score every legal move
    #[arg(long)]
    all: bool,
    /// Review every move of each game
    #[arg(long)]
    every_move: bool,
    #[command(flatten)]
    resources: Resources,
    /// Print a JSON object for each position
    #[arg(long)]
    json: bool,
    /// Also write a web page that replays the first 200 games or positions
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// A file of positions or games; - is standard input, which is answered line by line
    file: PathBuf,
}

impl Options {
    fn limits(&self) -> Limits {
        let default = if self.every_move { DEFAULT_MS_IN_A_GAME } else { DEFAULT_MS };
        let is_unlimited = self.nodes.is_none() && self.depth.is_none();
        let movetime = self.movetime.or(is_unlimited.then_some(default)).map(Duration::from_millis);
        Limits { movetime, clock: None, depth: self.depth, nodes: self.nodes }
    }

    /// One single-threaded engine per thread, so that the answers do not depend on the thread
    /// count.
    fn engines(&self, game: &Board) -> Result<Vec<Engine>, api::Error> {
        let needed_mib = self.nodes.unwrap_or(u64::MAX).div_ceil(NODES_PER_MIB);
        let hash_mib = needed_mib.min(self.resources.hash as u64) as usize;
        let options = api::Options { hash_mib, ..api::Options::default() };
        (0..self.resources.threads).map(|_| Engine::new(game, &options)).collect()
    }
}

pub fn run(options: &Options) -> Result<ExitCode, Failure> {
    let mut claims = Claims::reading([&options.file]);
    options.json.then(|| claims.output(Path::new("-"), crate::output::Kind::Json)).transpose()?;
    let html = options.html.as_deref().map(|path| claims.output(path, Kind::Html)).transpose()?;
    let mut stream = Stream::open(&options.file)?;
    let game = &match &options.game {
        Some(game) => game.clone(),
        None => stream.named_game()?.ok_or(Failure::Usage(
            "the file does not name its game; say which it is, as in --game othello",
        ))?,
    };
    let Some(html) = html else { return analyze(options, game, stream, None) };
    let page = Mutex::new(Page::new(html, stream.name(), game, options.all));
    interrupt::saving(
        &page,
        |page| if page.is_empty() { Ok(()) } else { Ok(page.write()?) },
        || {
            let code = analyze(options, game, stream, Some(&page))?;
            interrupt::lock(&page).write()?;
            Ok(code)
        },
    )
}

fn analyze(
    options: &Options,
    game: &Board,
    stream: Stream,
    page: Option<&Mutex<Page>>,
) -> Result<ExitCode, Failure> {
    let mut printer = Printer::new(options, stream.name(), page);
    let records = Records::of_stream(stream, game);
    let mut jobs = records.flat_map(|record| match record {
        Ok(record) => Job::all_of(record, options.every_move).into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    });
    let limits = options.limits();
    in_order::map(
        &mut jobs,
        options.engines(game)?,
        &|engine, job| job.map(|job| job.run(engine, &limits, options.all)),
        &mut |done| match done {
            Ok(finding) => printer.print(finding.ok_or(Failure::Unfinished)?),
            Err(error) => {
                printer.progress.suspend(|| printer.status.bad_record(&error));
                Ok(())
            }
        },
    )?;
    printer.progress.finish_and_clear();
    printer.status.exit_code(&printer.file)
}

/// Prints the search results. They must arrive in the order of the input file.
struct Printer<'a> {
    options: &'a Options,
    file: String,
    status: Status,
    progress: ProgressBar,
    /// The moves so far of the game being reviewed.
    judgements: Vec<Judgement>,
    page: Option<&'a Mutex<Page>>,
}

impl<'a> Printer<'a> {
    fn new(options: &'a Options, file: &str, page: Option<&'a Mutex<Page>>) -> Self {
        // On a terminal, the answers themselves show the progress.
        let progress = if io::stdout().is_terminal() {
            ProgressBar::hidden()
        } else {
            ProgressBar::new_spinner()
        };
        let style = ProgressStyle::with_template("{human_pos} positions in {elapsed}");
        progress.set_style(style.expect("the template is well formed"));
        Self {
            options,
            file: file.to_owned(),
            status: Status::default(),
            progress,
            judgements: Vec::new(),
            page,
        }
    }

    /// The table row of a move. The heading comes before a game's first move, and the totals after
    /// its last.
    fn review(&mut self, finding: &Finding, played: Played) -> String {
        self.judgements.extend(finding.judgement());
        let heading = (played.ply == 1).then(|| table::heading(finding.job.line));
        let row = self.judgements.last().map(|it| table::row(played.ply, it, self.options.all));
        let totals = played.is_last.then(|| table::totals(&std::mem::take(&mut self.judgements)));
        [heading, row, totals].into_iter().flatten().collect::<Vec<_>>().join("\n")
    }

    fn print(&mut self, finding: Finding) -> Result<(), Failure> {
        self.status.answered();
        let Options { all, every_move, json, .. } = *self.options;
        let mut text = match finding.job.played {
            // With `--every-move`, a record that has no moves prints nothing.
            None if every_move => return Ok(()),
            _ if json => {
                serde_json::to_string(&row::Row::new(&finding, all)).map_err(io::Error::from)?
            }
            Some(played) => self.review(&finding, played),
            None => row::for_people(&finding, all),
        };
        text.push('\n');
        let (line, mismatch) = (finding.job.line, finding.mismatch());
        // Add to the page before printing, so that after Ctrl-C the page has everything that was
        // printed.
        if let Some(page) = self.page {
            interrupt::lock(page).add(finding);
        }
        if self.options.html.as_deref() != Some(Path::new("-")) {
            io::stdout().write_all(text.as_bytes())?;
        }
        self.progress.inc(1);
        if let Some(cause) = mismatch {
            self.status.mismatch(&self.file, line, cause);
        }
        Ok(())
    }
}
