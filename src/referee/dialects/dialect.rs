//! The `Dialect` trait, and helpers that several protocols share.

use crate::api::Board;
use crate::referee::error::{Error, Failure};
use crate::referee::game::history::History;
use crate::referee::game::{Answer, MoveList, Position, Swap2Answer, Turn};
use crate::referee::process::connection::Connection;

pub const NEEDS_UGI: &str = "a generic game needs proto=ugi, uci, uai or gtp";
pub const NEEDS_GOMOCUP: &str =
    "--openings swap2 needs five in a row, and proto=gomocup for every engine";

/// Speaks one protocol to an engine: starts it, starts a game, and asks for moves.
pub trait Dialect: Send {
    /// Explains why this protocol cannot express the game or the engine's settings; `None` if it
    /// can.
    fn objection(&self, game: &Board, openings_have_fens: bool) -> Option<String>;

    /// Does the handshake with a new process. Returns warnings about settings that it may ignore.
    fn greet(&mut self, engine: &mut Connection) -> Result<Vec<String>, Failure>;

    fn start_game(
        &mut self,
        engine: &mut Connection,
        opening: &History,
        seed: u64,
    ) -> Result<(), Failure>;

    fn choose(&mut self, engine: &mut Connection, turn: &Turn) -> Result<Answer, Failure>;

    /// Asks for a decision in the swap2 opening. Only Gomocup supports that.
    fn choose_swap2(&mut self, _: &mut Connection, _: &Turn) -> Result<Swap2Answer, Failure> {
        Err(Error::input(NEEDS_GOMOCUP).into())
    }

    /// Whether the engine cannot clear its board, so that its next game needs a new process.
    fn needs_new_process(&self) -> bool {
        false
    }

    /// Like `start_game`, for a generic game.
    fn start_generic_game(&mut self, _: &mut Connection, _seed: u64) -> Result<(), Failure> {
        Err(Error::input(NEEDS_UGI).into())
    }

    /// Like `choose`, for a generic game.
    fn choose_generic(
        &mut self,
        _: &mut Connection,
        _: &Turn<&MoveList>,
    ) -> Result<Answer, Failure> {
        Err(Error::input(NEEDS_UGI).into())
    }

    /// Has the engine think as if the opponent had played `reply` in the position of `turn`. It
    /// goes on until it is next asked for a move, or until `stop_pondering`.
    fn ponder(
        &mut self,
        _: &mut Connection,
        _: &Turn<Position>,
        _reply: &str,
    ) -> Result<(), Failure> {
        Ok(())
    }

    fn stop_pondering(&mut self, _: &mut Connection) -> Result<(), Failure> {
        Ok(())
    }

    /// The engine's own word for a pass, if it has used one other than `pass`.
    fn pass_word(&self) -> Option<&str> {
        None
    }

    fn farewell(&self) -> String {
        "quit".to_owned()
    }
}

/// Whether the named engine accepts times with fractions of a second, which only our own engine is
/// known to do. GTP and GGF specify whole seconds, and other engines silently misread fractions.
pub fn reads_fractions(name: &str) -> bool {
    name.trim() == env!("CARGO_PKG_NAME")
}

/// A pass, if that is the only move. The referee plays it, since Othello programs differ on whether
/// they expect to be asked.
pub fn forced_pass(history: &History) -> Option<Answer> {
    let board = history.board();
    board.forced_pass().map(|pass| Answer { word: board.format_move(pass), ..Answer::default() })
}
