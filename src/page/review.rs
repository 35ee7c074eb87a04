//! The page that `plyline analyze --html` writes: a replay with the engine's opinion of each move.

use maud::html;
use serde_json::json;

use super::document::document;
use super::replay;
pub use super::replay::Remark;
use crate::api::Board;
use crate::formats::Record;

/// A position or a game, and its review.
pub struct Reviewed {
    pub record: Record,
    /// One remark for each move. Empty if only the final position was searched.
    pub remarks: Vec<Remark>,
    /// The total value that each side's moves lost, if every move was reviewed.
    pub totals: Option<[String; 2]>,
    /// The review as text, the same as on standard output.
    pub text: String,
}

impl Reviewed {
    fn title(&self) -> String {
        format!("Line {}: {} plies", self.record.line, self.record.moves.len())
    }

    fn replay(&self, index: usize) -> String {
        let Self { record, remarks, totals, text } = self;
        let before = record.steps().map(|(board, _)| board);
        let positions: Vec<Board> = before.chain([record.board.clone()]).collect();
        let remark = |ply: usize| remarks.get(ply).cloned().unwrap_or_default();
        replay::embeddable(&json!({
            "index": index,
            "title": self.title(),
            "engines": [0, 1],
            "fen": record.fen,
            "totals": totals,
            "ending": totals.is_none().then_some(text),
            "opening": record.moves.len() - remarks.len(),
            "frames": replay::frames(&record.moves, &positions, &remark),
        }))
    }
}

/// Builds the page. `shown` holds the first of the `count` records in `file`.
pub fn page(file: &str, start: &Board, shown: &[Reviewed], count: u64) -> String {
    let title = format!("Review of {file}");
    let games: Vec<String> = shown.iter().enumerate().map(|(at, it)| it.replay(at)).collect();
    let body = html! {
        h1 { (title) }
        p.quiet {
            (start.title()) ". Values are the mover's. A move is followed by its loss, and a blunder by ??."
            @if (shown.len() as u64) < count {
                " This page has the first " (shown.len()) " of " (count) " records."
            }
        }
        @if !games.is_empty() { (replay::viewer(Some(start), &["x", "o"], games.iter().map(String::as_str))) }
        h2 { "Move by move" }
        @for (place, game) in shown.iter().enumerate() {
            details open[place == 0] { summary { (game.title()) } pre { (game.text) } }
        }
    };
    document(&title, body)
}
