//! The `solve` command, and `work` and `report` for a solve that is spread over many machines.

mod check;
pub mod cluster;
mod local;
mod progress;
mod row;
mod saved;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};

use self::local::Local;
use self::row::Row;
use self::saved::Saved;
use super::failure::Failure;
use super::interrupt;
use super::resources::Resources;
use super::status::Status;
use crate::api::{Attempt, Board, Question, Valuation};
use crate::formats::{Record, Source};
use crate::search::Limits;
use crate::search::proof::threats::Threats;
use crate::tasks::{DEFAULT_TASKS, MAX_TASKS};
use crate::text::number;

#[derive(Debug, Args)]
pub struct Options {
    /// The game, such as othello or connect:w=8,h=7
    #[arg(long, value_parser = Board::new)]
    game: Board,

    /// Prove only win, draw or loss
    #[arg(long)]
    weak: bool,

    /// Also solve every legal move
    #[arg(long)]
    all: bool,

    /// In five in a row, look only for a win by forcing moves, and print it
    #[arg(long, value_name = "KIND", ignore_case = true, conflicts_with_all = ["all", "checkpoint"])]
    threats: Option<ThreatKind>,

    /// Give up on a position after this many nodes
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 1..=u64::MAX))]
    nodes: Option<u64>,

    /// Give up on a position after this many milliseconds
    #[arg(long, value_name = "MS", value_parser = |text: &str| number(text, 1..=u64::MAX))]
    movetime: Option<u64>,

    /// Keep what has been proven in this file, and go on from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Do not use the built-in books of solved positions
    #[arg(long)]
    no_book: bool,

    #[command(flatten)]
    resources: Resources,

    /// Solve nothing now. Divide the work into tasks for `plyline work` in this folder, and print their number
    #[arg(long, value_name = "DIR", conflicts_with_all = ["threats", "nodes", "movetime", "checkpoint"])]
    plan: Option<PathBuf>,

    /// With --plan, the most tasks in a round [default: 1000]
    #[arg(long, value_name = "N", requires = "plan", value_parser = |text: &str| number(text, 1..=MAX_TASKS))]
    tasks: Option<usize>,

    /// Print a JSON object for each position
    #[arg(long)]
    json: bool,

    /// A file of positions or games; - is standard input
    file: PathBuf,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ThreatKind {
    /// By continuous fours
    Vcf,
    /// By fours and threes
    Vct,
}

/// What answers the questions: the solver on this machine, or the results of a plan's tasks.
trait Prover {
    fn valuation(&self, board: &Board) -> Valuation;

    /// Works on a position that is the one on input line `line`, or follows from it. Also returns
    /// the time taken.
    fn attempt(
        &mut self,
        line: usize,
        board: &Board,
        question: Question,
    ) -> Result<(Attempt, Duration), Failure>;
}

pub fn run(options: &Options) -> Result<ExitCode, Failure> {
    let Options { ref game, weak, all, json, .. } = *options;
    if options.threats.is_some() && game.gomocup_rule().is_none() {
        return Err(Failure::Usage(
            "--threats needs five in a row, such as --game gomoku or --game renju",
        ));
    }
    let (source, question) = (Source::open(&options.file)?, Question { weak, every_move: all });
    if let Some(folder) = &options.plan {
        let job =
            cluster::Job { game: game.spec().to_owned(), question, book: !options.no_book, source };
        return cluster::plan(folder, job, options.tasks.unwrap_or(DEFAULT_TASKS));
    }
    let solver = game.solver(options.resources.hash)?;
    let saved =
        options.checkpoint.as_ref().map(|path| Saved::open(path, &options.file, game, &solver));
    let limits = Limits {
        nodes: options.nodes,
        movetime: options.movetime.map(Duration::from_millis),
        ..Limits::default()
    };
    let local =
        Local::new(solver, saved.transpose()?, limits, options.resources.threads, !options.no_book);
    let mut status = Status::default();
    local.run(|mut local| {
        let records = source.records_to_check(game).take_while(move |_| !local.is_interrupted());
        status.take_records(records, |record, status| match options.threats {
            Some(kind) => answer_by_threats(local, record, kind, json, status),
            None => answer(&mut local, &source, record, question, status, &|row| print(row, json)),
        })
    })?;
    if local.is_interrupted() {
        Ok(interrupt::EXIT_CODE.into())
    } else {
        status.exit_code(source.name())
    }
}

/// Solves one record, shows its row, and checks any answer that the record expects.
fn answer(
    prover: &mut dyn Prover,
    source: &Source,
    record: &Record,
    question: Question,
    status: &mut Status,
    show: &dyn Fn(&Row) -> io::Result<()>,
) -> Result<(), Failure> {
    let (attempt, elapsed) = prover.attempt(record.line, &record.board, question)?;
    show(&Row::new(record, &prover.valuation(&record.board), question, &attempt, elapsed))?;
    let checked = match &attempt.answer {
        Some(answer) => check::mismatch(prover, record, question.weak, answer),
        None => Err(Failure::Unfinished),
    };
    match checked {
        Ok(Some(mismatch)) => status.mismatch(source.name(), record.line, mismatch),
        Ok(None) => {}
        Err(Failure::Unfinished) => status.unfinished(),
        Err(error) => return Err(error),
    }
    Ok(())
}

fn answer_by_threats(
    local: &Local,
    record: &Record,
    kind: ThreatKind,
    json: bool,
    status: &mut Status,
) -> Result<(), Failure> {
    let threats = match kind {
        ThreatKind::Vcf => Threats::Vcf,
        ThreatKind::Vct => Threats::Vct,
    };
    let started = Instant::now();
    let (line, nodes) = local.forced_win(record.line, &record.board, threats);
    if !matches!(line, Ok(Some(_))) {
        status.unfinished();
    }
    Ok(print(&Row::of_forced_win(record, line, nodes, started.elapsed()), json)?)
}

fn print(row: &Row, json: bool) -> io::Result<()> {
    let text = if json { serde_json::to_string(row)? } else { row.to_string() };
    writeln!(io::stdout(), "{text}")
}
