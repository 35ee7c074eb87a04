//! Reads one position: a fen or `startpos` with optional `moves ...`, or a bare move list.

use thiserror::Error;

use super::{Board, MoveError};
use crate::rules::notation::quoted;
use crate::rules::{FenError, Move};

#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum SetupError {
    #[error("bad fen {}: {cause}", quoted(.fen))]
    Fen { fen: String, cause: FenError },
    /// `number` counts the moves as they were written, from 1.
    #[error("move {number} {error}")]
    Move { number: usize, error: MoveError },
}

/// How a position was reached.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    /// The plain fen that the moves start from; `None` for the start position.
    pub fen: Option<String>,
    /// Passes that the text left out are included.
    pub moves: Vec<Move>,
}

impl Board {
    /// Goes to the position that `text` describes. On an error nothing changes.
    pub fn set_up(&mut self, text: &str) -> Result<Setup, SetupError> {
        let text = text.to_ascii_lowercase();
        let words: Vec<&str> = text.split_whitespace().skip_while(|&word| word == "fen").collect();
        let first_move = words.iter().position(|&word| word == "moves").unwrap_or(words.len());
        let mut board = self.clone();
        board.reset();
        let mut setup = Setup::default();
        let list = match words[..first_move] {
            ["startpos", ..] => &words[1..],
            [first, ..] if first.contains('/') || matches!(words[first_move - 1], "x" | "o") => {
                let fen = words[..first_move].join(" ");
                board.set_fen(&fen).map_err(|cause| SetupError::Fen { fen, cause })?;
                setup.fen = Some(board.fen());
                &words[first_move..]
            }
            _ => &words[..],
        };
        let mut number = 1;
        for word in list
            .iter()
            .flat_map(|word| word.split(','))
            .filter(|&word| !["", "moves"].contains(&word))
        {
            for word in
                board.split_moves(word).map_err(|error| SetupError::Move { number, error })?
            {
                if let Some(pass) = board.forced_pass().filter(|_| board.parse_move(word).is_err())
                {
                    board.play(pass);
                    setup.moves.push(pass);
                }
                let mv =
                    board.parse_move(word).map_err(|error| SetupError::Move { number, error })?;
                board.play(mv);
                setup.moves.push(mv);
                number += 1;
            }
        }
        *self = board;
        Ok(setup)
    }
}
