//! Writes a game of Othello or of five in a row as SGF.

use crate::api::Board;
use crate::formats::Casual;
use crate::protocol::gomocup::{Cell, EXACTLY_FIVE, RENJU};
use crate::rules::grid::EMPTY;
use crate::rules::{Outcome, Side, Square};
use crate::text::printable;

/// The root properties that identify the game, or `None` if SGF does not have it.
pub fn game_properties(board: &Board) -> Option<&'static str> {
    match board.gomocup_rule() {
        Some(RENJU) => Some("GM[4]RU[Renju]"),
        Some(EXACTLY_FIVE) => Some("GM[4]RU[Standard]"),
        Some(_) => Some("GM[4]RU[Freestyle]"),
        None => (board.name() == "othello").then_some("GM[2]"),
    }
}

/// `None` if SGF does not have the game.
pub fn write(game: &Casual) -> Option<String> {
    let grid = game.start.diagram().grid;
    let (frame, kind) = (grid.frame, game_properties(game.start)?);
    let point = |square: Square| {
        let Cell { x, y } = Cell::of(square, frame);
        format!("[{}{}]", char::from(b'a' + x as u8), char::from(b'a' + y as u8))
    };
    let colour = |index: usize| ['B', 'W'][index % 2];
    let size = match frame.width == frame.height {
        true => frame.width.to_string(),
        false => format!("{}:{}", frame.width, frame.height),
    };
    let [black, white] =
        game.names.map(|it| printable(it).replace('\\', r"\\").replace(']', r"\]"));
    let mut text = format!("(;FF[4]{kind}CA[UTF-8]SZ[{size}]PB[{black}]PW[{white}]");
    text += match game.outcome {
        Some(Outcome::Win(Side::First)) => "RE[B+]",
        Some(Outcome::Win(Side::Second)) => "RE[W+]",
        Some(Outcome::Draw) => "RE[0]",
        None => "",
    };
    let first = game.start.side().index();
    if game.fen.is_some() {
        let mut usual = game.start.clone();
        usual.reset();
        let usual = usual.diagram().grid;
        for (name, symbol) in [("AB", 'x'), ("AW", 'o'), ("AE", EMPTY)] {
            let is_needed =
                |square: &Square| symbol != EMPTY || usual.holding(EMPTY).all(|it| it != *square);
            let points: String = grid.holding(symbol).filter(is_needed).map(point).collect();
            if !points.is_empty() {
                text += &format!("{name}{points}");
            }
        }
        text += &format!("PL[{}]", colour(first));
    }
    for (ply, mv) in (first..).zip(&game.moves) {
        let square = Square::parse(mv, frame.width, frame.height);
        text += &format!("\n;{}{}", colour(ply), square.map_or_else(|_| "[]".to_owned(), point));
    }
    Some(text + ")\n")
}
