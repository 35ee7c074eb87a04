//! The games of lines as cutechess and UCI engines write them: chess variants of dropped pawns.

use nom::Parser;
use nom::bytes::complete::{take_till1, take_while};
use nom::character::complete::char;
use nom::combinator::{all_consuming, opt};
use nom::multi::many_m_n;
use nom::sequence::delimited;

use super::Board;
use crate::protocol::words::{Parsed, keyword, number, one_of_words};
use crate::rules::Side;

/// Each variant's name, and its game's plain spec.
const VARIANTS: [(&str, &str); 3] = [
    ("cfour", "connect"),
    ("tictactoe", "tictactoe"),
    ("gomokufreestyle", "tictactoe:w=15,h=15,n=5"),
];

impl Board {
    /// Whether the game can be written as a chess variant.
    pub(crate) fn has_uci_notation(&self) -> bool {
        matches!(self.name(), "connect" | "tictactoe")
    }

    /// The usual name of the variant, if the game has one.
    pub(crate) fn uci_variant(&self) -> Option<&'static str> {
        VARIANTS.iter().find(|(_, spec)| *spec == self.spec()).map(|&(variant, _)| variant)
    }

    /// Whether a record that names this variant may be of this game.
    pub(crate) fn may_be_variant(&self, variant: &str) -> bool {
        let variant = variant.to_ascii_lowercase();
        match (variant.as_str(), Self::new(&variant)) {
            ("" | "standard" | "normal" | "from position", _) => true,
            // In cutechess's `gomoku`, six in a row do not win.
            ("gomoku", _) => false,
            (name, _) if VARIANTS.iter().any(|it| it.0 == name) => self.uci_variant() == Some(name),
            (_, Ok(named)) => named.spec() == self.spec(),
            // Other sizes have whatever names their users gave them.
            (_, Err(_)) => self.has_uci_notation() && self.uci_variant().is_none(),
        }
    }

    /// The fen with the stones still to be dropped in brackets: `3/1P1/3[PPPPpppp] b - - 0 1`.
    pub(crate) fn uci_fen(&self) -> Option<String> {
        if !self.has_uci_notation() {
            return None;
        }
        let rows = self.diagram().grid.to_runs().replace('x', "P").replace('o', "p");
        let cells = (self.parameter("w")? * self.parameter("h")?) as usize;
        let in_hand = |stone: &str, total: usize| stone.repeat(total - rows.matches(stone).count());
        let (first, second) = (in_hand("P", cells.div_ceil(2)), in_hand("p", cells / 2));
        let side = if self.side() == Side::First { 'w' } else { 'b' };
        Some(format!("{rows}[{first}{second}] {side} - - 0 1"))
    }

    /// The plain fen for `text`, if all of it has the form of [`Self::uci_fen`].
    pub(crate) fn translate_uci_fen(&self, text: &str) -> Option<String> {
        let (_, (rows, side)) = all_consuming(fen_fields).parse(text.trim()).ok()?;
        // On a wide Connect-N board, `a b` is two moves.
        (self.has_uci_notation() && text.contains(['/', '[']))
            .then(|| format!("{} {}", rows.replace('P', "x").replace('p', "o"), side.symbol()))
    }
}

/// The rows and the side to move. The other fields add nothing, and may be left out.
fn fen_fields(input: &str) -> Parsed<'_, (&str, Side)> {
    let rows = take_till1(|c: char| c == '[' || c.is_whitespace());
    let in_hand = delimited(char('['), take_while(|c| "Pp-".contains(c)), char(']'));
    let side = one_of_words(&[("w", Side::First), ("b", Side::Second)]);
    let (rights, counters) = (many_m_n(0, 2, keyword("-")), many_m_n(0, 2, number::<u32>));
    (rows, opt(in_hand), side, rights, counters).map(|it| (it.0, it.2)).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fens_carry_the_stones_in_hand() {
        let mut board = Board::new("tictactoe").unwrap();
        assert_eq!(board.uci_fen().unwrap(), "3/3/3[PPPPPpppp] w - - 0 1");
        board.set_fen("x2/1x1/o2 o").unwrap();
        assert_eq!(board.uci_fen().unwrap(), "P2/1P1/p2[PPPppp] b - - 0 1");
        assert_eq!(Board::new("othello").unwrap().uci_fen(), None);
    }

    #[test]
    fn variants_are_named_by_their_games_plain_specs() {
        let variant = |game| Board::new(game).unwrap().uci_variant();
        assert_eq!(
            ["connect4", "ttt", "gomoku", "connect:w=8"].map(variant),
            [Some("cfour"), Some("tictactoe"), Some("gomokufreestyle"), None]
        );
    }
}
