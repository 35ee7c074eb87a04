//! Moves and positions as text.

use std::fmt;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{digit1, satisfy};
use nom::combinator::{all_consuming, opt, recognize};
use nom::multi::many1;
use nom::sequence::preceded;
use nom::{IResult, Parser};
use thiserror::Error;

use super::diagram::Diagram;
use super::{Game, Move, Side};

/// Parses and prints a game's moves and positions. Callers must pass text that is trimmed and in
/// lower case.
pub trait Notation: Game {
    /// Splits a word into the moves that are run together in it.
    fn split_moves<'a>(&self, word: &'a str) -> Result<Vec<&'a str>, Illegal> {
        split_with(square_word, word)
    }

    /// Reads one move and checks that it is legal. The game must not be over.
    fn parse_move(&self, position: &Self::Position, word: &str) -> Result<Move, Illegal>;

    fn format_move(&self, mv: Move) -> String;

    /// The cell that `mv` fills, if it fills one.
    fn target(&self, position: &Self::Position, mv: Move) -> Option<Square>;

    /// The pass move, if passing is the only legal move. Move lists may leave such passes out.
    fn forced_pass(&self, _position: &Self::Position) -> Option<Move> {
        None
    }

    fn parse_fen(&self, fen: &str) -> Result<Self::Position, FenError>;

    fn fen(&self, position: &Self::Position) -> String {
        format!("{} {}", self.diagram(position).grid.to_runs(), self.side(position).symbol())
    }

    fn diagram(&self, position: &Self::Position) -> Diagram;
}

/// Why a word is not a legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Illegal {
    #[error("it is not a move")]
    NotAMove,
    #[error("it can be split into moves in more than one way; put spaces between them")]
    Ambiguous,
    #[error("there is no such square")]
    NoSuchSquare,
    #[error("the square is occupied")]
    Occupied,
    #[error("the game is over")]
    GameOver,
    /// The move breaks a rule specific to this game. Holds the explanation.
    #[error("{0}")]
    Breaks(&'static str),
}

/// Why a text is not a position.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum FenError {
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("expected {expected} rows, found {found}")]
    RowCount { expected: u32, found: usize },
    #[error("row {row} from the top has {found} cells, not {expected}")]
    RowLength { row: usize, expected: u32, found: usize },
    #[error("{0:?} is not a cell of this game")]
    UnknownCell(char),
    #[error("it cannot arise in play: {0}")]
    Impossible(&'static str),
}

/// A cell by its labels, counted from 0: `a1` is column 0, row 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square {
    pub column: u32,
    pub row: u32,
}

impl Square {
    /// Reads `b2`, or `p@b2` as UCI variants write it, on a board of the given size.
    pub fn parse(word: &str, width: u32, height: u32) -> Result<Self, Illegal> {
        let (letter, number) = whole(square_parts, word)?;
        let column = u32::from(letter) - u32::from('a');
        match number.parse::<u32>() {
            Ok(row @ 1..) if column < width && row <= height => Ok(Self { column, row: row - 1 }),
            _ => Err(Illegal::NoSuchSquare),
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", column_letter(self.column), self.row + 1)
    }
}

pub fn column_letter(column: u32) -> char {
    char::from(b'a' + column as u8)
}

fn square_parts(input: &str) -> IResult<&str, (char, &str)> {
    preceded(opt(tag("p@")), (satisfy(|letter| letter.is_ascii_lowercase()), digit1)).parse(input)
}

/// Recognises a square's name at the head of the input.
pub fn square_word(input: &str) -> IResult<&str, &str> {
    recognize(square_parts).parse(input)
}

/// Runs `parser`, which must consume all of the move's text.
pub fn whole<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>,
    word: &'a str,
) -> Result<T, Illegal> {
    all_consuming(parser).parse(word).map(|(_, parsed)| parsed).map_err(|_| Illegal::NotAMove)
}

/// Splits `word` into the moves that `one_move` recognises. Any unrecognised remainder becomes the
/// last element.
pub fn split_with<'a>(
    one_move: impl Parser<&'a str, Output = &'a str, Error = nom::error::Error<&'a str>>,
    word: &'a str,
) -> Result<Vec<&'a str>, Illegal> {
    whole(many1(alt((one_move, take_while1(|_| true)))), word)
}

/// Splits a fen into its `N` fields before the side to move, and that side.
pub fn fen_fields<'a, const N: usize>(
    fen: &'a str,
    form: &'static str,
) -> Result<([&'a str; N], Side), FenError> {
    let mut fields: Vec<&str> = fen.split_whitespace().take(N + 2).collect();
    let side = match fields.pop() {
        Some("x") => Side::First,
        Some("o") => Side::Second,
        _ => return Err(FenError::Expected(form)),
    };
    Ok((fields.try_into().map_err(|_| FenError::Expected(form))?, side))
}

/// Describes the syntax of a fen with one field, for the error message of [`fen_fields`].
pub const ROWS_AND_SIDE: &str = "the rows joined by /, then the side to move, x or o";

/// Quotes a user's text for a message, cut to a readable length and with control characters escaped.
pub fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 40;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}
