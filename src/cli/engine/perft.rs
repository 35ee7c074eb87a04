//! The `perft` command.

use std::io::{self, Write};
use std::sync::atomic::AtomicBool;

use clap::Args;

use super::failure::Failure;
use crate::api::Board;
use crate::formats;

#[derive(Debug, Args)]
pub struct Perft {
    /// The game, such as othello or connect:w=8,h=7
    #[arg(long, value_parser = Board::new)]
    game: Board,
    /// Moves in each sequence; a pass is a move
    #[arg(long, value_name = "D")]
    depth: u32,
    /// A fen, a move list, or a fen followed by `moves ...`
    #[arg(long, default_value = "startpos", allow_hyphen_values = true)]
    position: String,
}

impl Perft {
    pub fn run(self) -> Result<(), Failure> {
        let board = formats::position(&self.game, &self.position)?.board;
        // `perft` returns `None` only when it is stopped, and nothing can set this stop flag.
        let count = board.perft(self.depth, &AtomicBool::new(false)).unwrap_or_default();
        Ok(writeln!(io::stdout(), "{count}")?)
    }
}
