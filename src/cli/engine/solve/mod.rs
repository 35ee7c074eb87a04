//! The `solve` command.

mod row;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Args;

use self::row::{Row, Value};
use super::failure::Failure;
use super::resources::Resources;
use crate::api::{Answer, Board, Question, Solver, Verdict};
use crate::formats::{MAX_ERRORS_SHOWN, Record, Source};
use crate::search::{Limits, Task};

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
    /// Do without the built-in tables of proven values
    #[arg(long)]
    no_book: bool,
    #[command(flatten)]
    resources: Resources,
    /// Print a JSON object for each position
    #[arg(long)]
    json: bool,
    /// A position a line, or games in GGF or PGN; - is standard input
    file: PathBuf,
}

/// The exit codes. The highest that applies wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Solved = 0,
    Mismatch = 1,
    BadLine = 2,
}

pub fn run(options: &Options) -> Result<ExitCode, Failure> {
    let source = Source::open(&options.file)?;
    let mut checker = Checker { options, solver: options.game.solver(options.resources.hash)? };
    let (mut worst, mut bad_records) = (None, 0);
    for record in source.records_to_check(&options.game) {
        let status = match record {
            Ok(record) => checker.answer(source.name(), &record)?,
            Err(error) => {
                bad_records += 1;
                if bad_records <= MAX_ERRORS_SHOWN {
                    complain(error);
                }
                Status::BadLine
            }
        };
        worst = worst.max(Some(status));
    }
    if bad_records > MAX_ERRORS_SHOWN {
        let (name, more) = (source.name(), bad_records - MAX_ERRORS_SHOWN);
        complain(format_args!("{name}: {more} more bad lines, {bad_records} in all"));
    }
    let worst = worst.ok_or_else(|| Failure::NoPositions(source.name().to_owned()))?;
    Ok(ExitCode::from(worst as u8))
}

fn complain(message: impl Display) {
    // With standard error closed, the exit code still tells.
    let _ = writeln!(io::stderr(), "{message}");
}

struct Checker<'a> {
    options: &'a Options,
    solver: Solver,
}

impl Checker<'_> {
    /// Solves one position, prints its row, and checks it against the record's answer.
    fn answer(&mut self, file: &str, record: &Record) -> Result<Status, Failure> {
        let started = Instant::now();
        self.solver.forget();
        let solution = self.solve(&record.board, self.options.all)?;
        let row = Row::new(record, &solution, self.options.all, started.elapsed());
        let text = if self.options.json {
            serde_json::to_string(&row).map_err(io::Error::from)?
        } else {
            row.to_string()
        };
        writeln!(io::stdout(), "{text}")?;
        let Some(mismatch) = self.mismatch(record, &solution)? else { return Ok(Status::Solved) };
        let hint = if record.answer_may_be_moves {
            " (if its last number is not a score but moves, write all the moves in one word)"
        } else {
            ""
        };
        complain(format_args!("{file}:{}: mismatch: {mismatch}{hint}", record.line));
        Ok(Status::Mismatch)
    }

    fn solve(&self, board: &Board, every_move: bool) -> Result<Answer, Failure> {
        let Options { weak, no_book, ref resources, .. } = *self.options;
        let task = Task {
            threads: resources.threads,
            proof_book: !no_book,
            ..Task::new(Limits::default())
        };
        self.solver.prove(board, Question { weak, every_move }, &task).ok_or(Failure::Unfinished)
    }

    /// Where the record's answer and the solution part ways, if they do.
    fn mismatch(&self, record: &Record, solution: &Answer) -> Result<Option<String>, Failure> {
        let Record { board, claims, .. } = record;
        let Some(top) = claims.iter().min_by_key(|claim| std::cmp::Reverse(claim.score)) else {
            return Ok(None);
        };
        if !agrees(solution.verdict, top.score) {
            return Ok(Some(format!(
                "the line says {:+}, but it is a {}",
                top.score,
                Value::from(solution.verdict)
            )));
        }
        let mut proven = solution.moves.clone();
        proven.extend(solution.best.map(|best| (best, solution.verdict)));
        // A line that does not name our move may be right about another.
        let names_a_proven_move =
            claims.iter().any(|claim| proven.iter().any(|&(mv, _)| claim.mv == Some(mv)));
        if let Some(mv) = top.mv.filter(|_| !names_a_proven_move) {
            let mut after = board.clone();
            after.make(mv);
            let reply = self.solve(&after, false)?.verdict;
            proven.push((
                mv,
                Verdict {
                    result: reply.result.reverse(),
                    score: reply.score.map(|score| -score),
                    plies: None,
                },
            ));
        }
        Ok(claims.iter().find_map(|claim| {
            let &(mv, verdict) = proven.iter().find(|&&(mv, _)| claim.mv == Some(mv))?;
            let (name, score) = (board.format_move(mv), claim.score);
            (!agrees(verdict, score)).then(|| {
                format!("the line says {name} is {score:+}, but it is a {}", Value::from(verdict))
            })
        }))
    }
}

/// Where no score was proven, its sign must be right.
fn agrees(verdict: Verdict, claimed: i32) -> bool {
    verdict.score.map_or(verdict.result == claimed.cmp(&0), |score| score == claimed)
}
