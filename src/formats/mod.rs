//! Reads positions and games from files and command-line flags, in every supported format.
//!
//! `stream` decodes a file into text, and `records` splits the text into positions and games. Each
//! format has its own module that parses one of them.

#[cfg(test)]
mod archive_tests;
mod casual;
pub mod checkpoint;
pub mod chess_epd;
pub mod config;
mod csv;
pub mod ggf;
mod gomocup;
pub mod journal;
mod line;
mod named_game;
mod othello;
pub mod pgn;
mod problems;
mod psq;
mod records;
mod sgf;
mod source;
mod stream;
mod tags;
#[cfg(test)]
mod tests;
mod wthor;

pub use casual::Casual;
use line::Answers;
pub use line::Claim;
use nom::Parser;
pub use problems::Problems;
pub use records::Records;
pub use source::Source;
pub use stream::{SourceError, Stream};

use crate::api::{Board, Setup, SetupError};
use crate::protocol::words::keyword;
use crate::rules::notation::Illegal;
use crate::rules::{Move, Side};

/// The longest line, or game, that is read.
const MAX_RECORD_BYTES: usize = 1 << 20;

/// The most bad records of one file that get an error message. The rest are only counted.
pub const MAX_ERRORS_SHOWN: usize = 20;

/// A position, and how it was reached.
#[derive(Clone, Debug)]
pub struct Record {
    /// Where the record starts in its file, from 1.
    pub line: usize,
    /// The fen that the moves start from; `None` for the start position.
    pub fen: Option<String>,
    /// Forced passes between the moves are included.
    pub moves: Vec<Move>,
    /// The position after the moves. The game may be over.
    pub board: Board,
    /// The expected scores that the line states, if any.
    pub claims: Vec<Claim>,
    /// The expected best moves: those after `bm` on a line, or in a CSV column of best moves.
    pub best_moves: Vec<Move>,
    /// Whether the number that was read as a score could also have been a move.
    pub answer_may_be_moves: bool,
    /// What else the record says, such as who played, by the keys of its own format.
    pub tags: Vec<(String, String)>,
}

impl Record {
    fn new(board: &Board, text: &str) -> Result<Self, Cause> {
        let mut board = board.clone();
        let text = without_command(text);
        let foreign = if board.name() == "othello" { othello::fen_and_moves(text) } else { None };
        let setup = match foreign {
            Some((fen, moves)) => board.set_up_from(Some(&fen), &moves)?,
            None => board.set_up(text)?,
        };
        Ok(Self::of(board, setup))
    }

    /// As [`Record::new`], for a whole game of `moves` after `start`. See [`Cause::is_final_foul`].
    fn of_game(board: &Board, start: &str, moves: &[&str]) -> Result<Self, Cause> {
        match Self::new(board, &format!("{start} moves {}", moves.join(" "))) {
            Err(cause) if cause.is_final_foul(moves.len()) => {
                Self::of_game(board, start, &moves[..moves.len() - 1])
            }
            record => record,
        }
    }

    fn of(board: Board, Setup { fen, moves }: Setup) -> Self {
        Self {
            line: 1,
            fen,
            moves,
            board,
            claims: Vec::new(),
            best_moves: Vec::new(),
            answer_may_be_moves: false,
            tags: Vec::new(),
        }
    }

    /// A record of no moves yet, which starts at `board`.
    pub fn at(board: &Board, line: usize) -> Self {
        let setup = Setup { fen: Some(board.fen()), moves: Vec::new() };
        Self { line, ..Self::of(board.clone(), setup) }
    }

    /// Adds a move, which must be legal.
    pub fn push(&mut self, mv: Move) {
        self.board.make(mv);
        self.moves.push(mv);
    }

    /// The position that the moves start from.
    pub fn start(&self) -> Board {
        let mut board = self.board.clone();
        board.reset();
        if let Some(fen) = &self.fen {
            board.set_fen(fen).expect("a record's fen has been read before");
        }
        board
    }

    /// Each move, with the position before it.
    pub fn steps(&self) -> impl Iterator<Item = (Board, Move)> {
        self.moves.iter().scan(self.start(), |board, &mv| {
            let before = board.clone();
            board.make(mv);
            Some((before, mv))
        })
    }

    /// Plays move `number` for `side`. If it is the other side's turn, first inserts the forced
    /// pass that the file left out.
    fn play_as(&mut self, side: Side, word: &str, number: usize) -> Result<(), Cause> {
        let Self { board, moves, .. } = self;
        let is_pass = ["pa", "pass"].iter().any(|pass| word.eq_ignore_ascii_case(pass));
        if is_pass && board.outcome().is_some() {
            // Some programs end a game with a pass by each side.
            return Ok(());
        }
        if side != board.side() && board.outcome().is_none() {
            let pass = board.forced_pass().ok_or(Cause::OutOfTurn(number))?;
            board.make(pass);
            moves.push(pass);
        }
        let mv = board.parse_move(word).map_err(|error| SetupError::Move { number, error })?;
        board.make(mv);
        moves.push(mv);
        Ok(())
    }
}

/// Why a record cannot be read. Any text from the file is stored already quoted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("this is not a text file in UTF-8, or in UTF-16 with a byte-order mark")]
    NotText,
    #[error("this is {0}, which is not read; {1}")]
    Unsupported(&'static str, &'static str),
    #[error("{0}")]
    Unreadable(String),
    #[error("the line or game is longer than the limit of 1 MiB")]
    TooLong,
    #[error(
        "this is not a file of {game} positions: {bad} of its first {tried} records are bad, the first because {cause}"
    )]
    NotPositions { game: String, bad: usize, tried: usize, cause: Box<Cause> },
    #[error("expected one position")]
    NotOnePosition,
    #[error("{0} after a semicolon is not an answer such as A2:+38")]
    Claim(String),
    #[error(
        "the last number may be more moves or the position's score; \
         write all the moves in one word, or the score as {0:+}"
    )]
    ScoreOrMoves(i32),
    #[error("bm is followed by no move")]
    NoBestMove,
    #[error("in the answer, {0}")]
    ClaimedMove(crate::api::MoveError),
    #[error("this is a game of {found}, not of {expected}")]
    OtherGame { found: String, expected: String },
    #[error("bad PGN at {0}")]
    Pgn(String),
    #[error("bad PGN: the tags are followed by no moves and no result")]
    PgnWithoutMoves,
    #[error("bad GGF at {0}")]
    Ggf(String),
    #[error("bad GGF: the game does not end with \";)\"")]
    GgfCutShort,
    #[error("bad SGF: {0}")]
    Sgf(String),
    #[error("bad Piskvork game at {0}")]
    Psq(String),
    #[error("bad WTHOR file: {0}")]
    Wthor(String),
    #[error(
        "the row has {found} cells, and the header {expected}; put quotes round a cell that holds the separator"
    )]
    CsvCells { found: usize, expected: usize },
    #[error("a quote in this row is never closed")]
    CsvQuote,
    #[error("the row has no moves and no position; for the start position write startpos")]
    CsvEmpty,
    #[error("a spreadsheet has rounded the moves to the number {0}; keep that column as text")]
    CsvNumber(String),
    #[error("the columns {0} and {1} may each hold the games; call the right one \"moves\"")]
    CsvColumns(String, String),
    #[error(
        "the column {0} seems to hold numbers or single moves; call the one that holds whole games \"moves\""
    )]
    CsvDoubt(String),
    #[error("the score {0} is not a whole number")]
    CsvScore(String),
    #[error("Gomocup's openings have two numbers for each move, and here one is left over")]
    OddOffsets,
    #[error("move {0} is off the board; Gomocup's openings count X,Y from the centre")]
    Offset(usize),
    #[error("bad journal line: {0}")]
    Journal(String),
    #[error("move {0} is played out of turn")]
    OutOfTurn(usize),
}

impl Cause {
    /// Whether the last of a game's `moves` is one that renju forbids. Many games of renju are lost
    /// so, and such a game is read up to that move.
    fn is_final_foul(&self, moves: usize) -> bool {
        let Self::Setup(SetupError::Move { number, error }) = self else { return false };
        *number == moves && error.game == "renju" && matches!(error.cause, Illegal::Breaks(_))
    }

    fn other_game(found: String, board: &Board) -> Self {
        Self::OtherGame { found, expected: board.title() }
    }
}

/// A [`Cause`] with the file name and line number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name}:{line}: {cause}")]
pub struct LineError {
    pub name: String,
    pub line: usize,
    pub cause: Box<Cause>,
}

impl LineError {
    fn new(name: &str, line: usize, cause: Cause) -> Self {
        Self { name: name.to_owned(), line, cause: Box::new(cause) }
    }
}

/// Reads the value of a flag that takes one position, in any form that a file may hold.
pub fn position(board: &Board, text: &str) -> Result<Record, Cause> {
    let mut records = Records::of_text("", text, board, Answers::Ignored);
    match (records.next(), records.next()) {
        (Some(record), None) => record.map_err(|error| *error.cause),
        (None, _) => Record::new(board, ""),
        _ => Err(Cause::NotOnePosition),
    }
}

/// Strips a leading `position`, which is present when a position is copied from a protocol log.
fn without_command(text: &str) -> &str {
    keyword("position").parse(text).map_or(text, |(rest, _)| rest.trim_start())
}

/// Whether `character` is white space or a byte-order mark. Concatenated files have such marks in
/// the middle.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}
