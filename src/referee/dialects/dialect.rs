//! What every dialect does for a player, and the little that several share.

use crate::api::Board;
use crate::referee::error::{Error, Failure};
use crate::referee::game::history::History;
use crate::referee::game::{Answer, MoveList, Turn};
use crate::referee::process::connection::Connection;

pub const NEEDS_UGI: &str = "a generic game needs proto=ugi";

/// Turns a player's duties into one protocol's lines.
pub trait Dialect: Send {
    /// Why the protocol cannot carry this engine's game or settings, if it cannot.
    fn objection(&self, game: &Board, openings_have_fens: bool) -> Option<String>;

    /// Sets up a new process. Returns warnings about settings that it may not honour.
    fn greet(&mut self, engine: &mut Connection) -> Result<Vec<String>, Failure>;

    fn start_game(
        &mut self,
        engine: &mut Connection,
        opening: &History,
        seed: u64,
    ) -> Result<(), Failure>;

    fn choose(&mut self, engine: &mut Connection, turn: &Turn) -> Result<Answer, Failure>;

    /// `start_game` for a generic game, which only UGI carries.
    fn start_generic_game(&mut self, _: &mut Connection, _seed: u64) -> Result<(), Failure> {
        Err(Error::input(NEEDS_UGI).into())
    }

    /// `choose` for a generic game.
    fn choose_generic(
        &mut self,
        _: &mut Connection,
        _: &Turn<&MoveList>,
    ) -> Result<Answer, Failure> {
        Err(Error::input(NEEDS_UGI).into())
    }

    /// The line that tells the engine to exit.
    fn farewell(&self) -> String {
        "quit".to_owned()
    }
}

/// Whether the engine of this name reads fractions of a second. GTP and GGF have whole ones only,
/// and other engines misread a fraction without complaint, so it cannot be tried on them.
pub fn reads_fractions(name: &str) -> bool {
    name.trim() == env!("CARGO_PKG_NAME")
}

/// The answer when the mover must pass. Othello programs differ on being asked, so none is.
pub fn forced_pass(history: &History) -> Option<Answer> {
    let board = history.board();
    board.forced_pass().map(|pass| Answer { word: board.format_move(pass), ..Answer::default() })
}
