//! Checks a move of a generic game against the arbiter's or the opponent's list of legal moves.

use crate::formats::journal::record::{MAX_MOVE_BYTES, is_opaque_move};
use crate::referee::error::Failure;
use crate::referee::game::{MoveList, Players, SideFailure, illegal};
use crate::rules::Side;
use crate::rules::notation::quoted;
use crate::text::printable;

const MOVES_SHOWN: usize = 12;

/// Returns a fault if `word` cannot be a move in any game.
pub fn check_form(word: &str) -> Result<(), Failure> {
    if is_opaque_move(word) {
        return Ok(());
    }
    Err(illegal(format_args!("{} is not a word of 1 to {MAX_MOVE_BYTES} bytes", quoted(word))))
}

/// Returns a fault if the move is not in `listed`. `label` names the source of the list.
pub fn check_listed(word: &str, listed: &str, label: &str) -> Result<(), Failure> {
    if listed.split_whitespace().any(|legal| legal == word) {
        return Ok(());
    }
    let mut shown: Vec<&str> = listed.split_whitespace().take(MOVES_SHOWN + 1).collect();
    if let Some(last) = shown.get_mut(MOVES_SHOWN) {
        *last = "...";
    }
    let legal = printable(&shown.join(" "));
    Err(illegal(format_args!("{} is illegal ({label}: {legal})", quoted(word))))
}

/// Checks each player's moves against its opponent's list of legal moves, when no arbiter lists
/// them.
#[derive(Default)]
pub struct CrossCheck {
    /// The opponent's list of the legal moves for the current turn.
    listed: Option<String>,
    /// Whether each side has made a move that its opponent could not check.
    is_unchecked: [bool; 2],
}

impl CrossCheck {
    /// Asks the opponent of `mover` for the legal moves. Pass the position as `game` unless the
    /// opponent has just been sent it.
    pub fn prepare(
        &mut self,
        mover: Side,
        players: &mut Players,
        game: Option<&MoveList>,
    ) -> Result<(), SideFailure> {
        let side = mover.opponent();
        self.listed = players[side.index()].legal_moves(game).map_err(|it| (side, it))?;
        self.is_unchecked[mover.index()] |= self.listed.is_none();
        Ok(())
    }

    pub fn check(&mut self, word: &str) -> Result<(), Failure> {
        self.listed
            .take()
            .map_or(Ok(()), |listed| check_listed(word, &listed, "its opponent lists"))
    }

    pub fn checked(&self) -> [bool; 2] {
        self.is_unchecked.map(|is_unchecked| !is_unchecked)
    }
}
