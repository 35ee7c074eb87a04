//! What `analyze` prints for a position, as JSON or as text.

use serde::{Serialize, Serializer};

use super::job::Finding;
use crate::api::appraisal::Value;
use crate::formats::journal::record::Score;
use crate::review::Grade;

#[derive(Serialize)]
pub struct Row {
    line: usize,
    fen: String,
    best: Option<String>,
    pv: Vec<String>,
    #[serde(flatten)]
    value: Label,
    depth: u32,
    nodes: u64,
    ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Moves>,
    #[serde(flatten)]
    judgement: Option<Judgement>,
}

#[derive(Serialize)]
struct Label {
    score: Score,
    proven: bool,
}

/// Each legal move with its score, best move first.
struct Moves(Vec<(String, Label)>);

#[derive(Serialize)]
struct Judgement {
    ply: usize,
    played: String,
    loss: Option<i64>,
    blunder: bool,
    grade: Option<Grade>,
}

impl Row {
    pub fn new(finding: &Finding, all: bool) -> Self {
        let Finding { job, appraisal, elapsed } = finding;
        let label = |value: Value| Label { score: value.score.into(), proven: value.is_exact() };
        let moves =
            appraisal.moves.iter().map(|&(mv, value)| (job.board.format_move(mv), label(value)));
        Self {
            line: job.line,
            fen: job.board.fen(),
            best: finding.best(),
            pv: job.board.format_moves(&appraisal.pv),
            value: Label {
                proven: appraisal.value.settles(finding.played_value()),
                ..label(appraisal.value)
            },
            depth: appraisal.depth,
            nodes: appraisal.nodes,
            ms: elapsed.as_millis() as u64,
            moves: all.then(|| Moves(moves.collect())),
            judgement: job.played.map(|played| Judgement {
                ply: played.ply,
                played: job.board.format_move(played.mv),
                loss: finding.loss(),
                blunder: finding.is_blunder(),
                grade: finding.judgement().and_then(|it| it.grade()),
            }),
        }
    }
}

impl Serialize for Moves {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, label)| (name, label)))
    }
}

pub fn for_people(finding: &Finding, all: bool) -> String {
    let Finding { job, appraisal, elapsed } = finding;
    let (line, value) = (job.line, appraisal.value);
    let Some(best) = finding.best() else {
        return format!("line {line}: {value}, the game is over");
    };
    let pv = job.board.format_moves(&appraisal.pv).join(" ");
    let cost =
        format!("depth {}, {} nodes, {} ms", appraisal.depth, appraisal.nodes, elapsed.as_millis());
    let moves = if all { format!("\n  {}", finding.every_value()) } else { String::new() };
    format!("line {line}: {value}, best {best} ({cost}): {pv}{moves}")
}
