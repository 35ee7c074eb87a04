//! Checks a move of a generic game against somebody's list of the legal moves.

use crate::formats::journal::record::{MAX_MOVE_BYTES, is_opaque_move};
use crate::referee::error::Failure;
use crate::referee::game::{MoveList, Players, SideFailure, illegal};
use crate::rules::Side;
use crate::rules::notation::quoted;
use crate::text::printable;

const MOVES_SHOWN: usize = 12;

/// Finds fault with a word that can be no game's move.
pub fn check_form(word: &str) -> Result<(), Failure> {
    if is_opaque_move(word) {
        return Ok(());
    }
    Err(illegal(format_args!("{} is not a word of 1 to {MAX_MOVE_BYTES} bytes", quoted(word))))
}

/// Finds fault with a move that is not among those `listed`. `label` says whose list it is.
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

/// Has each player's moves checked by its opponent, where no arbiter lists them.
#[derive(Default)]
pub struct CrossCheck {
    /// What the opponent lists for the move that is awaited.
    listed: Option<String>,
    /// Whether each side has made a move that its opponent could not check.
    is_unchecked: [bool; 2],
}

impl CrossCheck {
    /// Asks the opponent of `mover` for the legal moves. If it has not just been shown the
    /// position, pass that as `game`.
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
