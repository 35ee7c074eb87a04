//! Othello positions as other programs write them on one line.

use nom::Parser;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::{char, multispace0, multispace1, one_of};
use nom::combinator::{opt, recognize};
use nom::multi::count;
use nom::sequence::{delimited, preceded};

use crate::protocol::uci;
use crate::protocol::words::{Parsed, keyword, split_at_word};

/// If `text` begins with an Othello position as OBF, a GGF board or an Edax fen, returns it as a
/// fen that our rules can read, with the moves that follow it.
pub(super) fn fen_and_moves(text: &str) -> Option<(String, String)> {
    let text = keyword("fen").parse(text).map_or(text, |(rest, _)| rest).trim();
    if let Ok((moves, board)) = ggf_board(text).or_else(|_| cells_and_side(text)) {
        return Some((board.to_owned(), moves.replace(';', " ")));
    }
    let (fen, moves) = split_at_word(text, "moves");
    Some((edax_fen(fen)?, moves.unwrap_or_default().to_owned()))
}

/// Whether `text` begins with a GGF board, `[8 ...`, which must not be mistaken for a PGN tag.
pub(super) fn starts_ggf_board(text: &str) -> bool {
    text.starts_with("[8 ")
}

/// The 64 cells and the side to move, with or without spaces among them.
fn cells_and_side(input: &str) -> Parsed<'_, &str> {
    let cell = preceded(multispace0, one_of("xX*bBoOwW-."));
    recognize((count(cell, 64), multispace0, one_of("xX*bBoOwW"))).parse(input)
}

/// The value of GGF's property `BO`, with or without its name.
fn ggf_board(input: &str) -> Parsed<'_, &str> {
    let opening = (opt(tag_no_case("BO")), tag("[8"), multispace1);
    delimited(opening, cells_and_side, (multispace0, char(']'))).parse(input)
}

/// Converts Edax's chess-style fen, in which row 8 comes first, `p` is a black disc, and `b` means
/// Black to move.
fn edax_fen(fen: &str) -> Option<String> {
    // Reject our own fens, which have `x` and `o`, and chess-variant fens, which list pieces in
    // hand in brackets.
    if fen.contains(['[', 'x', 'X', 'o', 'O']) {
        return None;
    }
    // `plain_fen` treats White as the first player, but in Othello Black is, so swap the colours.
    let white_first = uci::plain_fen(fen)?;
    let black_first: String = white_first
        .chars()
        .map(|symbol| match symbol {
            'x' => 'o',
            'o' => 'x',
            other => other,
        })
        .collect();
    let (rows, side) = black_first.split_once(' ')?;
    Some(format!("{} {side}", rows.rsplit('/').collect::<Vec<_>>().join("/")))
}
