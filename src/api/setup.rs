//! Reads one position: a fen or `startpos` with optional `moves ...`, or a bare move list.

use nom::Parser;
use nom::bytes::complete::{take_while_m_n, take_while1};
use thiserror::Error;

use super::{Board, MoveError};
use crate::protocol::words::{Parsed, keyword, split_at_word};
use crate::rules::notation::quoted;
use crate::rules::{FenError, Move};

/// Why a text is not a position.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum SetupError {
    #[error("bad fen {}: {cause}", quoted(.fen))]
    Fen { fen: String, cause: FenError },
    /// `number` counts the moves as they were written, from 1.
    #[error("move {number} {error}")]
    Move { number: usize, error: MoveError },
    #[error(
        "\"{0}.\" may be a move number or moves; number the moves in order, or drop the full stop"
    )]
    NumberOrMoves(String),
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
    pub(crate) fn set_up(&mut self, text: &str) -> Result<Setup, SetupError> {
        let text = keyword("fen").parse(text).map_or(text, |(rest, _)| rest);
        if let Ok((moves, _)) = keyword("startpos").parse(text) {
            return self.set_up_from(None, moves);
        }
        match split_at_word(text, "moves") {
            (fen, moves) if self.is_meant_as_fen(fen) => {
                self.set_up_from(Some(fen), moves.unwrap_or_default())
            }
            _ => self.set_up_from(None, text),
        }
    }

    /// Plays a move list from `fen`, or from the start. On an error nothing changes.
    pub(crate) fn set_up_from(
        &mut self,
        fen: Option<&str>,
        list: &str,
    ) -> Result<Setup, SetupError> {
        let mut board = self.clone();
        board.reset();
        if let Some(fen) = fen {
            // OBF ends a position with a semicolon.
            let fields = fen.trim_end_matches(';');
            let set = board.set_fen(self.translate_uci_fen(fields).as_deref().unwrap_or(fields));
            set.map_err(|cause| SetupError::Fen { fen: fen.to_owned(), cause })?;
        }
        let fen = fen.map(|_| board.fen());
        let moves = board.play_list(&list.to_ascii_lowercase(), fen.is_some())?;
        *self = board;
        Ok(Setup { fen, moves })
    }

    /// Whether `text` looks like a fen, valid or not, rather than a move list.
    pub(crate) fn is_meant_as_fen(&self, text: &str) -> bool {
        let is_cells = |word: &str| word.len() >= 8 && word.chars().all(|c| "xXoO*-.".contains(c));
        let is_side = |word: &str| ["x", "o"].iter().any(|side| word.eq_ignore_ascii_case(side));
        let mut words = text.split_whitespace();
        let first = words.next().unwrap_or_default();
        // A one-row fen has no slash, so it is recognised by its final side to move. Skip that test
        // on a Connect-N board with more rows, where a final `o` may be a column.
        let may_end_in_a_column = || self.name() == "connect" && self.parameter("h") > Some(1);
        first.contains('/')
            || is_cells(first)
            || self.translate_uci_fen(text).is_some()
            || (words.next_back().is_some_and(is_side) && !may_end_in_a_column())
    }

    fn play_list(&mut self, list: &str, from_fen: bool) -> Result<Vec<Move>, SetupError> {
        let mut moves = Vec::new();
        let mut number = 1;
        let mut tokens = tokens(list).peekable();
        while let Some(token) = tokens.next() {
            let word = match token {
                Token::Moves(word) => word,
                Token::Number(digits) => {
                    // The move numbers to expect here, since a list may number every move or every
                    // pair of moves. After a fen, any number is accepted.
                    let counts = [moves.len() + 1, moves.len() / 2 + 1];
                    let is_due = from_fen || digits.parse().is_ok_and(|n| counts.contains(&n));
                    let is_followed = matches!(tokens.peek(), Some(Token::Moves(_)));
                    if !(is_due && is_followed) && self.clone().play_list(digits, false).is_ok() {
                        return Err(SetupError::NumberOrMoves(digits.to_owned()));
                    }
                    continue;
                }
            };
            for word in
                self.split_moves(word).map_err(|error| SetupError::Move { number, error })?
            {
                if let Some(pass) = self.forced_pass()
                    && self.parse_move(word).is_err()
                {
                    self.make(pass);
                    moves.push(pass);
                }
                let mv =
                    self.parse_move(word).map_err(|error| SetupError::Move { number, error })?;
                self.make(mv);
                moves.push(mv);
                number += 1;
            }
        }
        Ok(moves)
    }
}

enum Token<'a> {
    /// The digits of a move number.
    Number(&'a str),
    /// One move, or several run together.
    Moves(&'a str),
}

/// The parts of a lower-case move list.
fn tokens(list: &str) -> impl Iterator<Item = Token<'_>> {
    // A lone `44.` is more likely two moves and a full stop than a move number with no move.
    let is_lone = !list.trim().contains(is_separator) && list.trim().ends_with('.');
    list.split(is_separator).flat_map(move |word| {
        let (word, number) = match move_number(word) {
            Ok((rest, (digits, _))) if !is_lone => (rest, Some(Token::Number(digits))),
            _ => (word, None),
        };
        number
            .into_iter()
            .chain((!word.is_empty() && word != "moves").then_some(Token::Moves(word)))
    })
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ','
}

/// `12.`, or `12...` before the second player's move.
fn move_number(input: &str) -> Parsed<'_, (&str, &str)> {
    (take_while_m_n(1, 3, |c: char| c.is_ascii_digit()), take_while1(|c| c == '.')).parse(input)
}
