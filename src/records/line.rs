//! A position on one line, and the answer that may follow it.

use super::{Cause, Record};
use crate::games::Board;
use crate::protocol::words::integer;
use crate::rules::Move;
use crate::rules::notation::quoted;

/// A score that a line states, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    /// The move that is said to achieve it; `None` if it is the value of the position.
    pub mv: Option<Move>,
    pub score: i32,
}

/// How the Connect-N lines of a file end, which tells a last number's meaning where it has two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Ending {
    /// `4 4 5`.
    #[default]
    Move,
    /// `445 2`.
    ScoreAfterOneWord,
    /// `4 4 5 -2`.
    ScoreAfterWords,
}

/// Reads the lines of one file, in order.
#[derive(Default)]
pub struct Reader {
    ending: Ending,
}

impl Reader {
    /// `None` if the line holds nothing but a comment, or a spreadsheet's empty cells.
    pub fn read(&mut self, board: &Board, line: &str) -> Option<Result<Record, Cause>> {
        let line = line.split('#').next()?.replace([',', '"'], " ");
        let (position, answer) = line.split_once(';').unwrap_or((&line, ""));
        if position.trim().is_empty() {
            let is_blank = answer.chars().all(|c| c == ';' || c.is_whitespace());
            return (!is_blank).then_some(Err(Cause::NotOnePosition));
        }
        let record = match board.name() {
            "connect" => self.read_connect(board, position),
            _ => Record::new(board, position),
        };
        Some(record.and_then(|mut record| {
            for field in answer.split(';').map(str::trim).filter(|field| !field.is_empty()) {
                record.claims.push(claim(&record.board, field)?);
            }
            Ok(record)
        }))
    }

    fn read_connect(&mut self, board: &Board, line: &str) -> Result<Record, Cause> {
        let Some((position, score, ending)) = self.split_off_score(board, line) else {
            let record = Record::new(board, line)?;
            self.ending = Ending::Move;
            return Ok(record);
        };
        let record = Record::new(board, position)?;
        if self.ending != Ending::ScoreAfterWords {
            self.ending = ending;
        }
        Ok(Record { claims: vec![Claim { mv: None, score }], ..record })
    }

    /// Splits `4453 -2` into position and score, unless its last number is a move.
    fn split_off_score<'a>(&self, board: &Board, line: &'a str) -> Option<(&'a str, i32, Ending)> {
        let (position, last) = line.trim().rsplit_once(char::is_whitespace)?;
        let score = score(last)?;
        let is_signed = last.starts_with(['+', '-']);
        let words: Vec<&str> = position.split_whitespace().collect();
        let has_moves_word = words.iter().any(|word| word.eq_ignore_ascii_case("moves"));
        let is_run = |word: &str| {
            word.bytes().all(|byte| byte.is_ascii_digit())
                && board.split_moves(word).is_ok_and(|moves| moves.len() > 1)
        };
        let (is_score, ending) = match words[..] {
            _ if board.is_meant_as_fen(position) && !has_moves_word => {
                (true, Ending::ScoreAfterOneWord)
            }
            [word] if is_run(word) => {
                let cells = board.diagram().grid.cells().count();
                let is_possible = score.unsigned_abs() as usize <= cells.div_ceil(2);
                (is_possible || Record::new(board, line).is_err(), Ending::ScoreAfterOneWord)
            }
            [word] if !word.ends_with('.') && !has_moves_word => {
                (score == 0 || self.ending != Ending::Move, Ending::ScoreAfterOneWord)
            }
            _ => (self.ending == Ending::ScoreAfterWords, Ending::ScoreAfterWords),
        };
        (is_score || is_signed).then_some((position, score, ending))
    }
}

fn score(text: &str) -> Option<i32> {
    integer(text.trim())?.try_into().ok()
}

/// Reads `A2:+38`, or a score alone.
fn claim(board: &Board, field: &str) -> Result<Claim, Cause> {
    let (mv, text) =
        field.rsplit_once(':').map_or((None, field), |(mv, text)| (Some(mv.trim()), text));
    let score = score(text).ok_or_else(|| Cause::Claim(quoted(field)))?;
    let mv = mv.map(|mv| board.parse_move(mv)).transpose().map_err(Cause::ClaimedMove)?;
    Ok(Claim { mv, score })
}
