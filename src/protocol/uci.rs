//! The notation of UCI where it differs from the native protocol.
//!
//! Runners such as cutechess treat Connect 4, tic-tac-toe and gomoku as chess variants in which
//! pawns are dropped on the board.

use std::fmt;

use nom::Parser;
use nom::bytes::complete::{take_till1, take_while};
use nom::character::complete::char;
use nom::combinator::{all_consuming, opt};
use nom::multi::many_m_n;
use nom::sequence::delimited;

use super::native::{OptionKind, OptionLine};
use super::words::{Parsed, keyword, number, one_of_words};
use crate::rules::{Side, Square};

pub const VARIANT_OPTION: &str = "UCI_Variant";
pub const DEFAULT_VARIANT: &str = "cfour";

/// Each UCI variant's name, and the spec of the same game in plyline.
pub const VARIANTS: [(&str, &str); 4] = [
    (DEFAULT_VARIANT, "connect"),
    ("tictactoe", "tictactoe"),
    ("gomokufreestyle", "tictactoe:w=15,h=15,n=5"),
    ("gomoku", "tictactoe:w=15,h=15,n=5,exact=true"),
];

/// The `UCI_Variant` option. If the current `game` is not one of [`VARIANTS`], its spec is added to
/// the choices.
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

/// A move, by the square where the stone lands: `P@d1`.
pub struct Drop(pub Square);

impl fmt::Display for Drop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "P@{}", self.0)
    }
}

/// Strips the `P@` from a [`Drop`]. Any other word is returned unchanged.
pub fn landing_square(word: &str) -> &str {
    word.strip_prefix("P@").or(word.strip_prefix("p@")).unwrap_or(word)
}

/// Converts a mate distance from plies to the winner's moves, as UCI counts it.
pub fn mate_in_moves(plies: i32) -> i32 {
    (plies + plies.signum()) / 2
}

/// Builds a chess-variant fen from the rows of one of our fens. The stones not yet played go in
/// brackets: `3/1P1/3[PPPPpppp] b - - 0 1`.
pub fn fen(rows: &str, cells: usize, side: Side) -> String {
    let rows = rows.replace('x', "P").replace('o', "p");
    let in_hand =
        |stone: &str, total: usize| stone.repeat(total.saturating_sub(rows.matches(stone).count()));
    let (first, second) = (in_hand("P", cells.div_ceil(2)), in_hand("p", cells / 2));
    format!("{rows}[{first}{second}] {} - - 0 1", ['w', 'b'][side.index()])
}

/// Converts a chess-variant [`fen`] to our own form. Returns `None` if `text` is anything else.
pub fn plain_fen(text: &str) -> Option<String> {
    let (_, (rows, side)) = all_consuming(fen_fields).parse(text.trim()).ok()?;
    // Require a `/` or `[`. Otherwise `a b`, which is two moves in Connect-N, would parse as a fen.
    text.contains(['/', '['])
        .then(|| format!("{} {}", rows.replace('P', "x").replace('p', "o"), side.symbol()))
}

/// The rows and the side to move. The other fields add nothing, and may be left out.
fn fen_fields(input: &str) -> Parsed<'_, (&str, Side)> {
    let rows = take_till1(|c: char| c == '[' || c.is_whitespace());
    let in_hand = delimited(char('['), take_while(|c| "Pp-".contains(c)), char(']'));
    let side = one_of_words(&[("w", Side::First), ("b", Side::Second)]);
    let (rights, counters) = (many_m_n(0, 2, keyword("-")), many_m_n(0, 2, number::<u32>));
    (rows, opt(in_hand), side, rights, counters).map(|it| (it.0, it.2)).parse(input)
}
