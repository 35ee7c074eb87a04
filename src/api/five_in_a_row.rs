//! Five in a row, which files and protocols name by Gomocup's rule numbers.

use super::Board;
use crate::protocol::gomocup::{EXACTLY_FIVE, FREESTYLE, LINE_LENGTH, RENJU};
use crate::rules::grid::Frame;

impl Board {
    /// Gomocup's number for the game's rule, if the game is five in a row.
    pub(crate) fn gomocup_rule(&self) -> Option<u64> {
        match self.name() {
            "renju" => Some(RENJU),
            "tictactoe" if self.parameter("n") == Some(LINE_LENGTH) => {
                Some(if self.parameter("exact") == Some(1) { EXACTLY_FIVE } else { FREESTYLE })
            }
            _ => None,
        }
    }
}

/// The spec of five in a row on this board under Gomocup's `rule`, or why there is no such game.
pub fn five_in_a_row_spec(rule: u64, Frame { width, height, .. }: Frame) -> Result<String, String> {
    match rule {
        FREESTYLE => Ok(format!("gomoku:w={width},h={height}")),
        EXACTLY_FIVE => Ok(format!("gomoku:w={width},h={height},exact=true")),
        RENJU if (width, height) == (15, 15) => Ok("renju".to_owned()),
        RENJU => Err(format!("renju is played on 15x15, not on {width}x{height}")),
        _ => Err(format!("rule {rule} is not played")),
    }
}
