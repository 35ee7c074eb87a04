//! What `solve` prints for a position, as JSON or as text.

use std::cmp::Ordering;
use std::fmt;
use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::api::{Attempt, Question, Valuation, Verdict};
use crate::formats::Record;
use crate::rules::Move;
use crate::search::Stopped;
use crate::search::proof::table::Bounds;

const UNKNOWN: &str = "unknown";

#[derive(Serialize)]
pub struct Row {
    line: usize,
    #[serde(flatten)]
    value: Value,
    #[serde(flatten)]
    limits: Limits,
    /// Whether a threat search ran to its end without finding a win.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    exhausted: bool,
    best: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pv: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_map")]
    moves: Option<Moves>,
    nodes: u64,
    ms: u64,
}

/// Each legal move with its value, best move first.
type Moves = Vec<(String, Value)>;

#[derive(Clone, Copy, Serialize)]
pub struct Value {
    result: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u32>,
}

/// What is proven of a position that is not solved.
#[derive(Default, Serialize)]
pub struct Limits {
    #[serde(skip_serializing_if = "Option::is_none")]
    at_least: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at_most: Option<Value>,
}

impl Limits {
    pub fn new(valuation: &Valuation, bounds: Bounds, weak: bool) -> Self {
        let [at_least, at_most] = valuation.limits(bounds, weak).map(|it| it.map(Value::from));
        Self { at_least, at_most }
    }
}

impl Row {
    fn unknown(record: &Record, nodes: u64, elapsed: Duration) -> Self {
        Self {
            line: record.line,
            value: Value { result: UNKNOWN, score: None, plies: None },
            limits: Limits::default(),
            exhausted: false,
            best: None,
            pv: Vec::new(),
            moves: None,
            nodes,
            ms: elapsed.as_millis() as u64,
        }
    }

    pub fn new(
        record: &Record,
        valuation: &Valuation,
        question: Question,
        attempt: &Attempt,
        elapsed: Duration,
    ) -> Self {
        let unknown = Self::unknown(record, attempt.nodes, elapsed);
        let Some(answer) = &attempt.answer else {
            return Self {
                limits: Limits::new(valuation, attempt.bounds, question.weak),
                ..unknown
            };
        };
        let name = |mv| record.board.format_move(mv);
        let moves = answer.moves.iter().map(|&(mv, verdict)| (name(mv), verdict.into()));
        Self {
            value: answer.verdict.into(),
            best: answer.best.map(name),
            moves: question.every_move.then(|| moves.collect()),
            ..unknown
        }
    }

    /// The row of a threat search, which has found this winning `line`, found none, or been stopped.
    pub fn of_forced_win(
        record: &Record,
        line: Result<Option<Vec<Move>>, Stopped>,
        nodes: u64,
        elapsed: Duration,
    ) -> Self {
        let unknown = Self::unknown(record, nodes, elapsed);
        let Ok(Some(line)) = line else { return Self { exhausted: line.is_ok(), ..unknown } };
        let pv = record.board.format_moves(&line);
        let value = Value { result: "win", score: None, plies: Some(pv.len() as u32) };
        Self { value, best: pv.first().cloned(), pv, ..unknown }
    }
}

impl From<Verdict> for Value {
    fn from(Verdict { result, score, plies }: Verdict) -> Self {
        let result = match result {
            Ordering::Greater => "win",
            Ordering::Equal => "draw",
            Ordering::Less => "loss",
        };
        Self { result, score, plies }
    }
}

fn as_map<S: Serializer>(moves: &Option<Moves>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(moves.iter().flatten().map(|(name, value)| (name, value)))
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, value, limits, exhausted, best, pv, moves, nodes, ms } = self;
        write!(f, "line {line}: {value}{limits}")?;
        if *exhausted {
            f.write_str("; the search ended, and found no such win")?;
        }
        if value.result != UNKNOWN {
            write!(f, ", best {}", best.as_deref().unwrap_or("none"))?;
        }
        write!(f, " ({nodes} nodes, {ms} ms)")?;
        if !pv.is_empty() {
            write!(f, ": {}", pv.join(" "))?;
        }
        moves.iter().flatten().try_for_each(|(name, value)| write!(f, "\n  {name}: {value}"))
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.at_least.map_or(Ok(()), |value| write!(f, "; at least a {value}"))?;
        self.at_most.map_or(Ok(()), |value| write!(f, "; at most a {value}"))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.result)?;
        self.score.map_or(Ok(()), |score| write!(f, ", score {score:+}"))?;
        self.plies.map_or(Ok(()), |plies| write!(f, ", plies {plies}"))
    }
}
