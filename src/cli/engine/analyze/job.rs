//! One position to be searched, and what the search finds.

use std::time::Duration;

use crate::api::appraisal::{Appraisal, Scope, Value};
use crate::api::{Board, Engine};
use crate::formats::Record;
use crate::review::Judgement;
use crate::rules::Move;
use crate::search::{Limits, Score, Task};

pub struct Job {
    /// The input line on which this position's record starts.
    pub line: usize,
    pub board: Board,
    pub played: Option<Played>,
    /// The whole record. Only the last job of each record carries it.
    pub record: Option<Box<Record>>,
}

/// The move that was played from this position in the game under review.
#[derive(Clone, Copy)]
pub struct Played {
    pub mv: Move,
    /// The move's number in the game, counted from 1.
    pub ply: usize,
    pub is_last: bool,
}

pub struct Finding {
    pub job: Job,
    pub appraisal: Appraisal,
    pub elapsed: Duration,
}

impl Job {
    /// One job for the record's final position or, with `every_move`, one job for each move of the
    /// record. A record with no moves always gets one job.
    pub fn all_of(record: Record, every_move: bool) -> Vec<Self> {
        let (line, plies) = (record.line, record.moves.len());
        let job = |(ply, (board, mv))| {
            let played = Some(Played { mv, ply, is_last: ply == plies });
            Self { line, board, played, record: None }
        };
        let mut jobs: Vec<Self> =
            if every_move { (1..).zip(record.steps()).map(job).collect() } else { Vec::new() };
        let whole = || Self { line, board: record.board.clone(), played: None, record: None };
        let last = jobs.pop().unwrap_or_else(whole);
        jobs.push(Self { record: Some(Box::new(record)), ..last });
        jobs
    }

    pub fn run(self, engine: &mut Engine, limits: &Limits, all: bool) -> Option<Finding> {
        let task = Task::new(limits.clone());
        let scope =
            Scope { every_move: all, alternatives: 0, played: self.played.map(|played| played.mv) };
        let appraisal = engine.appraise(&self.board, scope, &task)?;
        Some(Finding { job: self, appraisal, elapsed: task.started.elapsed() })
    }
}

impl Finding {
    pub fn best(&self) -> Option<String> {
        self.appraisal.pv.first().map(|&mv| self.job.board.format_move(mv))
    }

    pub fn every_value(&self) -> String {
        self.appraisal.listed(&self.job.board)
    }

    /// `None` if no game is being reviewed.
    pub fn judgement(&self) -> Option<Judgement> {
        Some(Judgement::new(self.job.board.clone(), self.job.played?.mv, self.appraisal.clone()))
    }

    /// The value of the move that was played, or of the best move if no game is being reviewed.
    pub fn played_value(&self) -> Value {
        self.job
            .played
            .and_then(|it| self.appraisal.value_of(it.mv))
            .unwrap_or(self.appraisal.value)
    }

    pub fn loss(&self) -> Option<i64> {
        self.appraisal.value.loss(self.played_value())
    }

    pub fn is_blunder(&self) -> bool {
        self.appraisal.value.is_thrown_away_by(self.played_value())
    }

    /// A message, if the search proved the record's expected answer wrong.
    pub fn mismatch(&self) -> Option<String> {
        let (Some(record), None) = (&self.job.record, self.job.played) else { return None };
        self.wrong_score(record).or_else(|| self.wrong_best_move(record))
    }

    fn wrong_best_move(&self, record: &Record) -> Option<String> {
        let best = self.appraisal.value;
        record.best_moves.iter().find_map(|&mv| {
            let (name, value) = (record.board.format_move(mv), self.appraisal.value_of(mv)?);
            best.is_thrown_away_by(value).then(|| {
                format!("the line says that {name} is best, but it is {value} and the position is {best}")
            })
        })
    }

    fn wrong_score(&self, record: &Record) -> Option<String> {
        let claimed = i64::from(record.claims.iter().map(|claim| claim.score).max()?);
        let value = self.appraisal.value;
        let is_right = match value.score {
            Score::Centi(centi) if value.is_exact() => centi == 100 * claimed,
            _ => value.results().contains(&claimed.signum()),
        };
        (!is_right).then(|| format!("the line says {claimed:+}, but it is {value}"))
    }
}
