//! What UCI engines need beyond the grammar that they share with UGI.

use crate::api::Board;

pub fn objection(game: &Board, has_variant: bool) -> Option<String> {
    if !game.has_uci_notation() {
        return Some(format!("UCI carries connect and tictactoe, not {}", game.name()));
    }
    let advice = "give the engine's own as option.UCI_Variant=NAME";
    (!has_variant).then(|| format!("UCI has no name for {}; {advice}", game.spec()))
}

/// The square of a drop such as `P@d1`. Any other word is left for the rules to judge.
pub fn landing_square(word: &str) -> &str {
    word.strip_prefix("P@").or(word.strip_prefix("p@")).unwrap_or(word)
}
