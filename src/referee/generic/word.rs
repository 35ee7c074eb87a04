//! What a move must look like in any game.

use crate::formats::journal::record::{MAX_MOVE_BYTES, is_opaque_move};
use crate::referee::error::Failure;
use crate::referee::game::illegal;
use crate::rules::notation::quoted;

/// Finds fault with a word that can be no game's move.
pub fn check_form(word: &str) -> Result<(), Failure> {
    if is_opaque_move(word) {
        return Ok(());
    }
    Err(illegal(format_args!("{} is not a word of 1 to {MAX_MOVE_BYTES} bytes", quoted(word))))
}
