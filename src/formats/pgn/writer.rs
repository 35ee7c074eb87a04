//! Games as PGN, in our plain notation. White is the first player.

use std::io::{self, Write};

use crate::formats::journal::record::{GameRecord, GameResult};
use crate::rules::Side;
use crate::text::printable;

const MAX_COLUMNS: usize = 79;

/// Writes a game of the spec `game`.
pub fn write_game(out: &mut impl Write, game: &str, record: &GameRecord) -> io::Result<()> {
    let result = match record.result {
        GameResult::P1Win => "1-0",
        GameResult::P2Win => "0-1",
        GameResult::Draw => "1/2-1/2",
    };
    let (round, reason) = (record.index.saturating_add(1).to_string(), record.reason.to_string());
    let tags = [
        ("Event", "plyline-referee"),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", &round),
        ("White", &record.first),
        ("Black", &record.second),
        ("Result", result),
        ("Game", game),
        ("Termination", &reason),
    ];
    let set_up = record.fen.iter().flat_map(|fen| [("SetUp", "1"), ("FEN", fen)]);
    for (name, value) in tags.into_iter().chain(set_up) {
        writeln!(
            out,
            "[{name} \"{}\"]",
            printable(value).replace('\\', r"\\").replace('"', "\\\"")
        )?;
    }

    let moves = (0..record.moves.len()).map(|ply| spell(record, ply));
    let mut column = MAX_COLUMNS;
    for text in moves.chain([result.to_owned()]) {
        let starts_line = column + 1 + text.len() > MAX_COLUMNS;
        column = text.len() + if starts_line { 0 } else { column + 1 };
        write!(out, "{}{text}", if starts_line { '\n' } else { ' ' })?;
    }
    writeln!(out, "\n")
}

/// A move with its number, and with `{score/depth time}` as far as those are known.
fn spell(record: &GameRecord, ply: usize) -> String {
    let number = (ply + record.mover(0).index()) / 2 + 1;
    let prefix = match record.mover(ply) {
        Side::First => format!("{number}. "),
        Side::Second if ply == 0 => format!("{number}... "),
        Side::Second => String::new(),
    };
    let score = record.scores.get(ply).copied().flatten();
    let opinion = match (score, record.depths.get(ply).copied().flatten()) {
        (Some(score), Some(depth)) => format!("{score}/{depth} "),
        (Some(score), None) => format!("{score} "),
        (None, _) => String::new(),
    };
    let time = record.times_ms.get(ply).copied().flatten();
    let comment = time.map(|millis| format!(" {{{opinion}{:.3}s}}", millis / 1000.0));
    format!("{prefix}{}{}", printable(&record.moves[ply]), comment.unwrap_or_default())
}
