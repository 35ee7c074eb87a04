//! How UCI engines name and write the games of lines: as chess variants in which pawns are dropped.

use crate::games::Board;
use crate::rules::Side;

/// The usual name of the variant, if the game has one.
pub fn variant(game: &Board) -> Option<&'static str> {
    const VARIANTS: [(&str, &str); 3] =
        [("cfour", "connect"), ("tictactoe", "tictactoe"), ("gomokufreestyle", "gomoku")];
    let is_game = |spec| Board::new(spec).is_ok_and(|other| other.spec() == game.spec());
    VARIANTS.iter().find(|(_, spec)| is_game(spec)).map(|&(variant, _)| variant)
}

pub fn objection(game: &Board, has_variant: bool) -> Option<String> {
    if !matches!(game.name(), "connect" | "tictactoe") {
        return Some(format!("UCI carries connect and tictactoe, not {}", game.name()));
    }
    let advice = "give the engine's own as option.UCI_Variant=NAME";
    (!has_variant).then(|| format!("UCI has no name for {}; {advice}", game.spec()))
}

/// A fen with the stones still to be dropped in brackets: `3/1P1/3[PPPPpppp] b - - 0 1`.
pub fn fen(board: &Board) -> String {
    let own_fen = board.fen();
    let rows = own_fen.split(' ').next().unwrap_or_default().replace('x', "P").replace('o', "p");
    let cells = board.parameter("w").unwrap_or(0) * board.parameter("h").unwrap_or(0);
    let in_hand = |stone: &str, total: u32| {
        stone.repeat((total as usize).saturating_sub(rows.matches(stone).count()))
    };
    let side = if board.side() == Side::First { 'w' } else { 'b' };
    format!("{rows}[{}{}] {side} - - 0 1", in_hand("P", cells.div_ceil(2)), in_hand("p", cells / 2))
}

/// The square of a drop such as `P@d1`. Any other word is left for the rules to judge.
pub fn landing_square(word: &str) -> &str {
    word.strip_prefix("P@").or(word.strip_prefix("p@")).unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fens_carry_the_stones_in_hand() {
        let mut board = Board::new("tictactoe").unwrap();
        assert_eq!(fen(&board), "3/3/3[PPPPPpppp] w - - 0 1");
        board.set_fen("x2/1x1/o2 o").unwrap();
        assert_eq!(fen(&board), "P2/1P1/p2[PPPppp] b - - 0 1");
    }
}
