//! A game so far: where it began, the moves since, and where they lead.

use crate::api::{Board, MoveError};
use crate::rules::{FenError, Move, Side, Square};

#[derive(Clone, Debug)]
pub struct History {
    start: Board,
    fen: Option<String>,
    plies: Vec<Ply>,
    board: Board,
}

/// One move, with the details that the protocols need to write it.
#[derive(Clone, Debug)]
pub struct Ply {
    pub side: Side,
    /// The move in the standard notation of `protocol.md`.
    pub text: String,
    /// The cell that it fills; none for a pass.
    pub target: Option<Square>,
}

impl History {
    /// An empty history at `start`. `fen` is that position's fen, or `None` for the usual start.
    pub fn new(start: Board, fen: Option<String>) -> Self {
        Self { board: start.clone(), start, fen, plies: Vec::new() }
    }

    /// Replays `moves`, which must be legal, from `fen`, or from `start` if there is no fen.
    pub fn replay(start: &Board, fen: Option<String>, moves: &[Move]) -> Result<Self, FenError> {
        let mut board = start.clone();
        fen.as_deref().map_or(Ok(()), |fen| board.set_fen(fen))?;
        let mut history = Self::new(board, fen);
        moves.iter().for_each(|&mv| history.play(mv));
        Ok(history)
    }

    pub fn start(&self) -> &Board {
        &self.start
    }

    pub fn fen(&self) -> Option<&str> {
        self.fen.as_deref()
    }

    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn play(&mut self, mv: Move) {
        let board = &mut self.board;
        self.plies.push(Ply {
            side: board.side(),
            text: board.format_move(mv),
            target: board.target(mv),
        });
        board.make(mv);
    }

    pub fn play_word(&mut self, word: &str) -> Result<(), MoveError> {
        self.board.parse_move(word).map(|mv| self.play(mv))
    }

    pub fn into_moves(self) -> Vec<String> {
        self.plies.into_iter().map(|ply| ply.text).collect()
    }
}

/// Writes `startpos` or a fen, and then `moves ...` if there are any.
impl std::fmt::Display for History {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let moves = self.plies.iter().map(|ply| ply.text.as_str()).collect::<Vec<_>>().join(" ");
        match (self.fen(), moves.is_empty()) {
            (fen, true) => f.write_str(fen.unwrap_or("startpos")),
            (fen, false) => write!(f, "{} moves {moves}", fen.unwrap_or("startpos")),
        }
    }
}
