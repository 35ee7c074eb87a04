//! The `solve` command.

mod row;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Args;

use self::row::{Row, Value};
use super::failure::Failure;
use super::resources::Resources;
use super::status::Status;
use crate::api::{Answer, Board, Question, Solver, Verdict};
use crate::formats::{Record, Source};
use crate::rules::Move;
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
    /// Do not use the built-in books of solved positions
    #[arg(long)]
    no_book: bool,
    #[command(flatten)]
    resources: Resources,
    /// Print a JSON object for each position
    #[arg(long)]
    json: bool,
    /// A file of positions or games; - is standard input
    file: PathBuf,
}

pub fn run(options: &Options) -> Result<ExitCode, Failure> {
    let source = Source::open(&options.file)?;
    let mut checker = Checker { options, solver: options.game.solver(options.resources.hash)? };
    let mut status = Status::default();
    for record in source.records_to_check(&options.game) {
        match record {
            Ok(record) => {
                status.answered();
                if let Some(mismatch) = checker.answer(&record)? {
                    status.mismatch(source.name(), record.line, mismatch);
                }
            }
            Err(error) => status.bad_record(&error),
        }
    }
    status.exit_code(source.name())
}

struct Checker<'a> {
    options: &'a Options,
    solver: Solver,
}

impl Checker<'_> {
    /// Solves and prints one position. Returns a message if the record's expected answer is wrong.
    fn answer(&mut self, record: &Record) -> Result<Option<String>, Failure> {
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
        let hint = if record.answer_may_be_moves {
            " (if its last number is not a score but moves, write all the moves in one word)"
        } else {
            ""
        };
        match self.wrong_score(record, &solution)? {
            Some(mismatch) => Ok(Some(mismatch + hint)),
            None => self.wrong_best_move(record, &solution),
        }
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

    /// The value of playing `mv`. It is taken from `solution` if present there, and otherwise
    /// solved now.
    fn verdict_of(&self, board: &Board, mv: Move, solution: &Answer) -> Result<Verdict, Failure> {
        if solution.best == Some(mv) {
            return Ok(solution.verdict);
        }
        if let Some(&(_, verdict)) = solution.moves.iter().find(|&&(solved, _)| solved == mv) {
            return Ok(verdict);
        }
        let mut after = board.clone();
        after.make(mv);
        let Verdict { result, score, .. } = self.solve(&after, false)?.verdict;
        Ok(Verdict { result: result.reverse(), score: score.map(|score| -score), plies: None })
    }

    /// Describes the first move listed after `bm` that has a worse result or score than the best
    /// move.
    fn wrong_best_move(
        &self,
        record: &Record,
        solution: &Answer,
    ) -> Result<Option<String>, Failure> {
        let best = solution.verdict;
        for &mv in &record.best_moves {
            let found = self.verdict_of(&record.board, mv, solution)?;
            let loses_score =
                found.score.zip(best.score).is_some_and(|(found, best)| found != best);
            if found.result != best.result || loses_score {
                return Ok(Some(format!(
                    "the line says that {} is best, but it is a {} and the position is a {}",
                    record.board.format_move(mv),
                    Value::from(found),
                    Value::from(best)
                )));
            }
        }
        Ok(None)
    }

    /// Describes the first of the record's scores that the solution contradicts.
    fn wrong_score(&self, record: &Record, solution: &Answer) -> Result<Option<String>, Failure> {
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
        // The expected answer may name a different move from ours that is equally good.
        let names_a_proven_move =
            claims.iter().any(|claim| proven.iter().any(|&(mv, _)| claim.mv == Some(mv)));
        if let (Some(mv), false) = (top.mv, names_a_proven_move) {
            proven.push((mv, self.verdict_of(board, mv, solution)?));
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

/// Whether the claimed score matches the verdict. If only win, draw or loss was proven, compares
/// signs.
fn agrees(verdict: Verdict, claimed: i32) -> bool {
    verdict.score.map_or(verdict.result == claimed.cmp(&0), |score| score == claimed)
}
