//! What a record says about its game, besides the moves.

use super::Record;
use crate::rules::Side;
use crate::text::printable;

/// The most characters of a player's name that are kept.
const MAX_NAME: usize = 60;

impl Record {
    /// The value of a PGN tag, an SGF or GGF property, or a journal's field, unless it is blank.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = self.tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        (!matches!(value.trim(), "" | "?")).then(|| value.trim())
    }

    /// The names of the first and the second player, if the record gives them.
    pub fn names(&self) -> [Option<String>; 2] {
        // In our PGN, which has the tag `Game`, White moves first. In Othello's own PGN, Black
        // does.
        let is_black_first = self.board.name() == "othello" && self.tag("Game").is_none();
        let pgn = if is_black_first { ["Black", "White"] } else { ["White", "Black"] };
        [Side::First, Side::Second].map(|side| {
            let keys = [pgn, ["PB", "PW"], ["first", "second"]].map(|keys| keys[side.index()]);
            let name = keys.into_iter().find_map(|key| self.tag(key))?;
            Some(printable(name).chars().take(MAX_NAME).collect())
        })
    }

    /// Whether the game is over on the board, or has a result all the same, as after a resignation.
    pub fn is_decided(&self) -> bool {
        let result = self.tag("Result").or(self.tag("RE"));
        self.board.outcome().is_some() || result.is_some_and(|result| result != "*")
    }
}

/// Removes the backslashes that escape characters in PGN and SGF.
pub(super) fn unescaped(text: &str) -> String {
    text.split(r"\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join(r"\")
}
