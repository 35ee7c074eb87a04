//! Where UCI, as chess-variant runners speak it, differs from the native dialect.
//!
//! To them a game of lines is a variant of chess, in which pawns are dropped.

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

/// Each variant's name, and its game's plain spec.
pub const VARIANTS: [(&str, &str); 4] = [
    (DEFAULT_VARIANT, "connect"),
    ("tictactoe", "tictactoe"),
    ("gomokufreestyle", "tictactoe:w=15,h=15,n=5"),
    ("gomoku", "tictactoe:w=15,h=15,n=5,exact=true"),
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

/// A move, by the square where the stone lands: `P@d1`.
pub struct Drop(pub Square);

impl fmt::Display for Drop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "P@{}", self.0)
    }
}

/// The square of a [`Drop`]. Any other word is left for the rules to judge.
pub fn landing_square(word: &str) -> &str {
    word.strip_prefix("P@").or(word.strip_prefix("p@")).unwrap_or(word)
}

/// Plies to the end, as moves of the winner.
pub fn mate_in_moves(plies: i32) -> i32 {
    (plies + plies.signum()) / 2
}

/// The rows of a plain fen, with the stones still to be dropped: `3/1P1/3[PPPPpppp] b - - 0 1`.
pub fn fen(rows: &str, cells: usize, side: Side) -> String {
    let rows = rows.replace('x', "P").replace('o', "p");
    let in_hand =
        |stone: &str, total: usize| stone.repeat(total.saturating_sub(rows.matches(stone).count()));
    let (first, second) = (in_hand("P", cells.div_ceil(2)), in_hand("p", cells / 2));
    format!("{rows}[{first}{second}] {} - - 0 1", ['w', 'b'][side.index()])
}

/// The plain fen for `text`, if all of it has the form of a [`fen`].
pub fn plain_fen(text: &str) -> Option<String> {
    let (_, (rows, side)) = all_consuming(fen_fields).parse(text.trim()).ok()?;
    // On a wide Connect-N board, `a b` is two moves.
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
