//! Where UCI, as chess-variant runners speak it, differs from the native dialect.

use crate::api::Board;
use crate::protocol::native::{OptionKind, OptionLine};
use crate::rules::Move;

pub const VARIANT_OPTION: &str = "UCI_Variant";
pub const DEFAULT_VARIANT: &str = "cfour";

/// Each variant and its game's plain spec. The variant `gomoku` is not ours: six in a row do not win it.
const VARIANTS: [(&str, &str); 3] = [
    (DEFAULT_VARIANT, "connect"),
    ("tictactoe", "tictactoe"),
    ("gomokufreestyle", "tictactoe:w=15,h=15,n=5"),
];

/// The option that lists the variants. A `game` that has no variant's name is listed under its own.
pub fn variant_option(game: &str) -> OptionLine<'_> {
    let default = VARIANTS.iter().find(|(_, spec)| *spec == game).map_or(game, |(name, _)| name);
    let mut choices = VARIANTS.map(|(name, _)| name).to_vec();
    if !choices.contains(&default) {
        choices.push(default);
    }
    OptionLine { name: VARIANT_OPTION, kind: OptionKind::Combo { default, choices } }
}

/// The game that one of [`variant_option`]'s choices stands for.
pub fn game_of_variant<'a>(variant: &str, game: &'a str) -> Option<&'a str> {
    let mut choices = VARIANTS.into_iter().chain([(game, game)]);
    choices.find(|(name, _)| name.eq_ignore_ascii_case(variant)).map(|(_, spec)| spec)
}

/// Translates `3/1P1/3[PPPPpppp] b - - 0 1`, or gives `None` if `fen` is not of that kind.
pub fn native_fen(fen: &str) -> Option<String> {
    let mut fields = fen.split_whitespace();
    let rows = fields.next()?.split('[').next()?;
    let side = match fields.next()? {
        "w" => 'x',
        "b" => 'o',
        _ => return None,
    };
    rows.contains('/').then(|| format!("{} {side}", rows.replace('P', "x").replace('p', "o")))
}

/// A stone is a pawn that is dropped on its square.
pub fn move_name(board: &Board, mv: Move) -> String {
    match board.target(mv).filter(|_| matches!(board.name(), "connect" | "tictactoe")) {
        Some(square) => format!("P@{square}"),
        None => board.format_move(mv),
    }
}

/// Plies to the end, as moves of the winner.
pub fn mate_in_moves(plies: i32) -> i32 {
    (plies + plies.signum()) / 2
}
