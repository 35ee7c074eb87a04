//! A review as the JSON that `review.js` shows, and the page that `plyline analyze --html` writes.

use maud::html;
use serde_json::{Value, json};

use super::document::document;
use super::frames::{Remark, cell_numbers, frames};
use super::replay;
use crate::api::Board;
use crate::formats::Record;
use crate::review::{Judgement, Totals, move_in_words, side_name, turning_point};
use crate::rules::{Move, Side};

/// The most moves of a better line that are shown.
const MAX_LINE_PLIES: usize = 16;
const SIDES: [Side; 2] = [Side::First, Side::Second];

/// A position or a game, and its review.
pub struct Reviewed {
    pub record: Record,
    pub names: [Option<String>; 2],
    /// One for each move. Empty if only the final position was searched.
    pub judgements: Vec<Judgement>,
    /// The review as text, the same as on standard output.
    pub text: String,
}

fn better_line(judgement: &Judgement) -> &[Move] {
    let line = judgement.better_line();
    &line[..line.len().min(MAX_LINE_PLIES)]
}

/// Such as `Black (Ann)`.
pub fn player(board: &Board, side: Side, name: Option<&str>) -> String {
    let side = side_name(board, side);
    name.map_or_else(|| side.to_owned(), |name| format!("{side} ({name})"))
}

/// The review of the moves judged so far, as JSON. Its field `shares` lists the first player's
/// expected result at the start and after each move.
pub fn findings(judgements: &[Judgement], players: &[String; 2]) -> Value {
    let share = |judgement: &Judgement, when: usize| {
        let own = judgement.expected_results()[when];
        let share = if judgement.side() == Side::First { own } else { 1.0 - own };
        (1000.0 * share).round() / 1000.0
    };
    let start = judgements.first().map(|it| share(it, 0));
    let moves = judgements.iter().map(|it| {
        let better = better_line(it);
        json!({
            "move": it.board.format_move(it.played),
            "side": it.side().index(),
            "grade": it.grade(),
            "loss": it.loss(),
            "comment": it.comment(),
            "better": it.board.format_moves(better),
            "betterCell": better.first().and_then(|&mv| it.board.target(mv)).map(cell_numbers(&it.board)),
        })
    });
    let turning = turning_point(judgements);
    let verdict = match turning {
        Some(index) => {
            let (judgement, number) = (&judgements[index], index + 1);
            let who = &players[judgement.side().index()];
            let what = move_in_words(&judgement.board, judgement.played);
            format!("The game turned against {who} at move {number}, {what}.")
        }
        None => "No single move decided this game.".to_owned(),
    };
    json!({
        "shares": Vec::from_iter(start.into_iter().chain(judgements.iter().map(|it| share(it, 1)))),
        "moves": Vec::from_iter(moves),
        "players": players,
        "totals": SIDES.map(|side| Totals::of(judgements, side).to_string()),
        "turning": turning.map(|index| index + 1),
        "verdict": verdict,
    })
}

impl Reviewed {
    fn players(&self) -> [String; 2] {
        SIDES.map(|side| player(&self.record.board, side, self.names[side.index()].as_deref()))
    }

    fn title(&self) -> String {
        let (line, plies) = (self.record.line, self.record.moves.len());
        match &self.names {
            [Some(first), Some(second)] => format!("{first} vs {second}: {plies} plies"),
            _ => format!("Line {line}: {plies} plies"),
        }
    }

    fn replay(&self, index: usize) -> String {
        let Self { record, judgements, text, .. } = self;
        let plain = |start: &Board, moves: &[Move]| frames(start, moves, &|_| Remark::default());
        let lines = judgements.iter().map(|it| plain(&it.board, better_line(it)).split_off(1));
        replay::embeddable(&json!({
            "index": index,
            "title": self.title(),
            "engines": [0, 1],
            "fen": record.fen,
            "ending": judgements.is_empty().then_some(text),
            "opening": record.moves.len() - judgements.len(),
            "frames": plain(&record.start(), &record.moves),
            "review": (!judgements.is_empty()).then(|| findings(judgements, &self.players())),
            "betterFrames": Vec::from_iter(lines),
        }))
    }
}

/// Builds the page. `shown` holds the first of the `count` records in `file`.
pub fn page(file: &str, start: &Board, shown: &[Reviewed], count: u64) -> String {
    let title = format!("Review of {file}");
    let games: Vec<String> = shown.iter().enumerate().map(|(at, it)| it.replay(at)).collect();
    let sides = SIDES.map(|side| side_name(start, side));
    let body = html! {
        h1 { (title) }
        p.quiet {
            (start.title()) ". A blunder is marked ??, a mistake ? and an inaccuracy ?!."
            @if (shown.len() as u64) < count {
                " This page has the first " (shown.len()) " of " (count) " records."
            }
        }
        @if !games.is_empty() { (replay::viewer(Some(start), &sides, games.iter().map(String::as_str))) }
        h2 { "Move by move" }
        @for game in shown {
            details { summary { (game.title()) } pre.table { (game.text) } }
        }
    };
    document(&title, body)
}
