//! What `solve` prints for a position, as JSON or as text.

use std::cmp::Ordering;
use std::fmt;
use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::api::{Answer, Verdict};
use crate::formats::Record;

#[derive(Serialize)]
pub struct Row {
    line: usize,
    #[serde(flatten)]
    value: Value,
    best: Option<String>,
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

impl Row {
    pub fn new(record: &Record, solution: &Answer, every_move: bool, elapsed: Duration) -> Self {
        let name = |mv| record.board.format_move(mv);
        let moves = solution.moves.iter().map(|&(mv, verdict)| (name(mv), verdict.into()));
        Self {
            line: record.line,
            value: solution.verdict.into(),
            best: solution.best.map(name),
            moves: every_move.then(|| moves.collect()),
            nodes: solution.nodes,
            ms: elapsed.as_millis() as u64,
        }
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
        let Self { line, value, best, moves, nodes, ms } = self;
        let best = best.as_deref().unwrap_or("none");
        write!(f, "line {line}: {value}, best {best} ({nodes} nodes, {ms} ms)")?;
        moves.iter().flatten().try_for_each(|(name, value)| write!(f, "\n  {name}: {value}"))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.result)?;
        self.score.map_or(Ok(()), |score| write!(f, ", score {score:+}"))?;
        self.plies.map_or(Ok(()), |plies| write!(f, ", plies {plies}"))
    }
}
