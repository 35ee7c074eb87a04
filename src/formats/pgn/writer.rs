//! Writes games as PGN, in our own move notation. White is the first player.

use std::io::{self, Write};

use crate::formats::journal::preflight::Commits;
use crate::formats::journal::record::{GameRecord, GameResult, Reason};
use crate::formats::{Casual, chess_epd};
use crate::rules::{Outcome, Side};
use crate::text::printable;

const MAX_COLUMNS: usize = 79;

/// Writes one refereed game. `game` is the game's spec, such as `othello`. `commits` are those
/// that the engines were built from, in a match of `regress`.
pub fn write_game(
    out: &mut impl Write,
    game: &str,
    record: &GameRecord,
    commits: Option<&Commits>,
) -> io::Result<()> {
    write_labelled(out, game, record, Labels { commits, ..Labels::default() })
}

/// What a game's PGN says beyond its record. Each has a default.
#[derive(Clone, Copy, Default)]
pub struct Labels<'a> {
    pub event: Option<&'a str>,
    pub site: Option<&'a str>,
    pub round: Option<u64>,
    /// How the game ended, for the last comment. With it, the opening's moves are marked `{book}`.
    pub ending: Option<&'a str>,
    pub detail: Detail,
    pub commits: Option<&'a Commits>,
}

/// How much is said about each move. The default is its score, depth and time.
#[derive(Clone, Copy, Default)]
pub struct Detail {
    /// Whether all comments and the `Termination` tag are left out.
    pub is_minimal: bool,
    pub has_nodes: bool,
    pub has_seldepth: bool,
}

pub fn result(record: &GameRecord) -> &'static str {
    match record.result {
        GameResult::P1Win => "1-0",
        GameResult::P2Win => "0-1",
        GameResult::Draw => "1/2-1/2",
    }
}

pub fn write_labelled(
    out: &mut impl Write,
    game: &str,
    record: &GameRecord,
    Labels { event, site, round, ending, detail, commits }: Labels,
) -> io::Result<()> {
    let result = result(record);
    let round = round.unwrap_or(record.index.saturating_add(1)).to_string();
    let mut tags = vec![
        ("Event", event.unwrap_or("plyline-referee")),
        ("Site", site.unwrap_or("?")),
        ("Date", "????.??.??"),
        ("Round", &round),
        ("White", &record.first),
        ("Black", &record.second),
        ("Result", result),
        ("Game", game),
    ];
    tags.extend((!detail.is_minimal).then(|| ("Termination", termination(record.reason))));
    for (name, commit) in commits.into_iter().flat_map(Commits::named) {
        let [id, date] = match name == record.first {
            true => ["WhiteCommit", "WhiteCommitDate"],
            false => ["BlackCommit", "BlackCommitDate"],
        };
        tags.extend([(id, commit.commit.as_str()), (date, commit.date.as_str())]);
    }
    write_tags(out, &tags, record.fen.as_deref())?;

    let ending = ending.filter(|_| !detail.is_minimal);
    let mut number = first_number(game, record) - usize::from(record.mover(0) == Side::First);
    let moves = (0..record.moves.len()).map(|ply| {
        number += usize::from(record.mover(ply) == Side::First);
        let text = spell(record, ply, number, detail);
        if ending.is_some() && ply < record.opening_plies { text + " {book}" } else { text }
    });
    let mut moves: Vec<String> = moves.collect();
    if let Some(ending) = ending {
        match moves.last_mut().filter(|last| last.ends_with('}')) {
            Some(last) => last.insert_str(last.len() - 1, &format!(", {ending}")),
            None => moves.push(format!("{{{ending}}}")),
        }
    }
    write_movetext(out, moves.into_iter(), result)
}

/// The number of the first move. A fen of chess gives it in its sixth field.
fn first_number(game: &str, record: &GameRecord) -> usize {
    let is_chess = game.strip_prefix("generic:").is_some_and(|it| chess_epd::GAMES.contains(&it));
    let fen = record.fen.as_deref().filter(|_| is_chess);
    let number = fen.and_then(|fen| fen.split_whitespace().nth(5)?.parse::<u16>().ok());
    number.map_or(1, usize::from).max(1)
}

/// Why the game ended, in the words that fastchess writes.
fn termination(reason: Reason) -> &'static str {
    match reason {
        Reason::Rules | Reason::Resign => "normal",
        Reason::Adjudication => "adjudication",
        Reason::Timeout => "time forfeit",
        Reason::IllegalMove => "illegal move",
        Reason::Stall | Reason::Crash | Reason::Memory => "abandoned",
    }
}

pub fn write_casual(out: &mut impl Write, game: &Casual) -> io::Result<()> {
    let result = match game.outcome {
        Some(Outcome::Win(Side::First)) => "1-0",
        Some(Outcome::Win(Side::Second)) => "0-1",
        Some(Outcome::Draw) => "1/2-1/2",
        None => "*",
    };
    let mut tags = vec![
        ("Event", "plyline-referee play"),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", "-"),
        ("White", game.names[0]),
        ("Black", game.names[1]),
        ("Result", result),
        ("Game", game.start.spec()),
    ];
    tags.extend(game.tags.iter().map(|(name, value)| (*name, value.as_str())));
    write_tags(out, &tags, game.fen)?;
    let numbered = |(ply, mv): (usize, &&str)| match ply % 2 {
        0 => format!("{}. {mv}", ply / 2 + 1),
        _ if ply == game.start.side().index() => format!("1... {mv}"),
        _ => (*mv).to_owned(),
    };
    write_movetext(out, (game.start.side().index()..).zip(&game.moves).map(numbered), result)
}

fn write_tags(out: &mut impl Write, tags: &[(&str, &str)], fen: Option<&str>) -> io::Result<()> {
    let set_up = fen.into_iter().flat_map(|fen| [("SetUp", "1"), ("FEN", fen)]);
    tags.iter().copied().chain(set_up).try_for_each(|(name, value)| {
        let value = printable(value).replace('\\', r"\\").replace('"', "\\\"");
        writeln!(out, "[{name} \"{value}\"]")
    })
}

fn write_movetext(
    out: &mut impl Write,
    moves: impl Iterator<Item = String>,
    result: &str,
) -> io::Result<()> {
    let mut column = MAX_COLUMNS;
    for text in moves.chain([result.to_owned()]) {
        let starts_line = column + 1 + text.len() > MAX_COLUMNS;
        column = text.len() + if starts_line { 0 } else { column + 1 };
        write!(out, "{}{text}", if starts_line { '\n' } else { ' ' })?;
    }
    writeln!(out, "\n")
}

/// Formats a move with its number, and with whichever parts of `{score/depth time}` are known.
fn spell(record: &GameRecord, ply: usize, number: usize, detail: Detail) -> String {
    let prefix = match record.mover(ply) {
        Side::First => format!("{number}. "),
        Side::Second if ply == 0 || record.mover(ply - 1) == Side::Second => {
            format!("{number}... ")
        }
        Side::Second => String::new(),
    };
    let score = record.scores.get(ply).copied().flatten();
    let opinion = match (score, record.depths.get(ply).copied().flatten()) {
        (Some(score), Some(depth)) => format!("{score}/{depth} "),
        (Some(score), None) => format!("{score} "),
        (None, _) => String::new(),
    };
    let time = record.times_ms.get(ply).copied().flatten().filter(|_| !detail.is_minimal);
    let nodes = match record.nodes.get(ply) {
        Some(Some(nodes)) if detail.has_nodes => format!(", n={nodes}"),
        _ => String::new(),
    };
    let seldepth = match record.seldepths.get(ply) {
        Some(Some(seldepth)) if detail.has_seldepth => format!(", sd={seldepth}"),
        _ => String::new(),
    };
    let comment =
        time.map(|millis| format!(" {{{opinion}{:.3}s{nodes}{seldepth}}}", millis / 1000.0));
    format!("{prefix}{}{}", as_token(&record.moves[ply]), comment.unwrap_or_default())
}

/// Escapes characters that are special in PGN by their hex codes, such as `_7B` for `{`. Moves of a
/// generic game may contain them.
fn as_token(word: &str) -> String {
    let is_result = ["*", "1-0", "0-1", "1/2-1/2"].contains(&word);
    let spell = |character: char| match character {
        _ if is_result || "[]{}();%$<>\"".contains(character) => {
            format!("_{:02X}", character as u32)
        }
        _ => character.to_string(),
    };
    printable(word).chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_moves_of_chess_are_numbered_from_the_fen() {
        for (game, fields, movers, expected) in [
            ("generic:chess", "w - - 0 9", "xo", "9. a b 1-0"),
            ("generic:chess", "b - - 0 30", "ox", "30... a 31. b 1-0"),
            ("generic:chess", "w - - 0 0", "xo", "1. a b 1-0"),
            ("generic:other", "b - - 0 30", "ox", "1... a 2. b 1-0"),
        ] {
            let record = serde_json::json!({
                "index": 0, "first": "a", "second": "b", "moves": ["a", "b"], "opening_plies": 0,
                "fen": format!("k7/8/8/8/8/8/8/K7 {fields}"), "movers": movers,
                "result": "p1win", "reason": "rules",
            });
            let mut text = Vec::new();
            write_game(&mut text, game, &serde_json::from_value(record).unwrap(), None).unwrap();
            assert_eq!(String::from_utf8(text).unwrap().trim_end().lines().last(), Some(expected));
        }
    }

    #[test]
    fn the_termination_is_one_that_other_programs_know() {
        for (reason, expected) in [
            ("rules", "normal"),
            ("resign", "normal"),
            ("adjudication", "adjudication"),
            ("timeout", "time forfeit"),
            ("illegal-move", "illegal move"),
            ("crash", "abandoned"),
            ("stall", "abandoned"),
            ("memory", "abandoned"),
        ] {
            let record = serde_json::json!({
                "index": 0, "first": "a", "second": "b", "moves": [], "opening_plies": 0,
                "result": "p1win", "reason": reason,
            });
            let mut text = Vec::new();
            write_game(&mut text, "othello", &serde_json::from_value(record).unwrap(), None)
                .unwrap();
            let text = String::from_utf8(text).unwrap();
            assert!(text.contains(&format!("[Termination \"{expected}\"]")), "{text}");
        }
    }
}
