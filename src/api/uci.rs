//! The games of lines in the notation of cutechess and UCI engines, which treat them as chess
//! variants with pawn drops.

use super::Board;
use crate::protocol::uci::{self, VARIANTS};
use crate::rules::Move;

impl Board {
    /// Whether the game can be written as a chess variant.
    pub(crate) fn has_uci_notation(&self) -> bool {
        matches!(self.name(), "connect" | "tictactoe")
    }

    /// The usual name of the variant, if the game has one.
    pub(crate) fn uci_variant(&self) -> Option<&'static str> {
        VARIANTS.iter().find(|(_, spec)| *spec == self.spec()).map(|&(variant, _)| variant)
    }

    /// Whether a game record with this variant name could be of this game.
    pub(crate) fn may_be_variant(&self, variant: &str) -> bool {
        let variant = variant.to_ascii_lowercase();
        match (variant.as_str(), Self::new(&variant)) {
            ("" | "standard" | "normal" | "from position", _) => true,
            (name, _) if VARIANTS.iter().any(|it| it.0 == name) => self.uci_variant() == Some(name),
            (_, Ok(named)) => named.spec() == self.spec(),
            // Users choose their own variant names for unusual board sizes, so an unknown name may
            // stand for any such size.
            (_, Err(_)) => self.has_uci_notation() && self.uci_variant().is_none(),
        }
    }

    /// The fen with the stones still to be dropped in brackets: `3/1P1/3[PPPPpppp] b - - 0 1`.
    pub(crate) fn uci_fen(&self) -> Option<String> {
        if !self.has_uci_notation() {
            return None;
        }
        let cells = self.parameter("w")? * self.parameter("h")?;
        Some(uci::fen(&self.diagram().grid.to_runs(), cells as usize, self.side()))
    }

    /// The plain fen for `text`, if all of it has the form of [`Self::uci_fen`].
    pub(crate) fn translate_uci_fen(&self, text: &str) -> Option<String> {
        self.has_uci_notation().then(|| uci::plain_fen(text))?
    }

    /// The legal move `mv` as a drop, or in its plain form if the game has no such notation.
    pub(crate) fn uci_move(&self, mv: Move) -> String {
        let square = if self.has_uci_notation() { self.target(mv) } else { None };
        square.map_or_else(|| self.format_move(mv), |square| uci::Drop(square).to_string())
    }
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
            ["connect4", "ttt", "gomoku", "gomoku:exact=true", "connect:w=8"].map(variant),
            [Some("cfour"), Some("tictactoe"), Some("gomokufreestyle"), Some("gomoku"), None]
        );
    }
}
