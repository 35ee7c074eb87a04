//! A position on one line, and the answer that may follow it.

use nom::Parser;

use super::{Cause, Record, gomocup, without_command};
use crate::api::Board;
use crate::protocol::words::{integer, keyword, split_at_word};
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

/// What the caller does with the answers that lines carry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answers {
    /// Scores and best moves are held against a proof, which shows up a misread line.
    Checked,
    /// Best moves are taken on trust. A line whose score may as well be moves is refused, since
    /// those moves would be lost.
    Trusted,
    /// As [`Self::Trusted`], but a column of answers may hold anything.
    Ignored,
}

/// Reads the lines of one file, in order.
pub struct Reader<'a> {
    board: &'a Board,
    answers: Answers,
    ending: Ending,
    /// Whether some line of the file ends in a number that can only be a score.
    has_scores: bool,
}

impl<'a> Reader<'a> {
    pub fn new(board: &'a Board, answers: Answers) -> Self {
        Self { board, answers, ending: Ending::default(), has_scores: false }
    }

    /// `None` if the line holds nothing but a comment, or a spreadsheet's empty cells.
    pub fn read(&mut self, line: &str) -> Option<Result<Record, Cause>> {
        let line = without_comment(line).replace([',', '"'], " ");
        let Some((line, words)) = split_off_best_moves(&line) else { return self.read_bare(&line) };
        let record = self.read_bare(&line).unwrap_or(Err(Cause::NotOnePosition));
        Some(record.and_then(|record| {
            let moves = words.split_whitespace().map(|word| record.board.parse_move(word));
            match moves.collect::<Result<Vec<_>, _>>().map_err(Cause::ClaimedMove)? {
                moves if moves.is_empty() => Err(Cause::NoBestMove),
                best_moves => Ok(Record { best_moves, ..record }),
            }
        }))
    }

    fn read_bare(&mut self, line: &str) -> Option<Result<Record, Cause>> {
        let line = self.without_operations(without_command(line));
        let is_blank = line.chars().all(|c| c == ';' || c.is_whitespace());
        (!is_blank)
            .then(|| gomocup::read(self.board, line).unwrap_or_else(|| self.read_cells(line)))
    }

    /// In EPD, operations such as `id "a";` follow the four fields of a fen.
    fn without_operations<'b>(&self, line: &'b str) -> &'b str {
        let Some((head, rest)) = line.split_once(" - - ") else { return line };
        let has_operations = rest.trim_start().starts_with(char::is_alphabetic)
            && rest.contains(';')
            && keyword("moves").parse(rest).is_err();
        if has_operations && self.board.translate_uci_fen(head).is_some() { head } else { line }
    }

    /// A semicolon comes before each part of an answer, or between the cells of a spreadsheet.
    fn read_cells(&mut self, line: &str) -> Result<Record, Cause> {
        let (position, answer) = line.split_once(';').unwrap_or((line, ""));
        let fields: Vec<&str> =
            answer.split(';').map(str::trim).filter(|field| !field.is_empty()).collect();
        let spaced = || line.replace(';', " ");
        // A position has one score, and it lies within the game's range.
        let scores: Vec<i32> = fields.iter().filter_map(|field| score(field)).collect();
        let is_answer = match scores[..] {
            _ if self.board.name() != "connect" => true,
            [] => true,
            [score] => self.is_possible(score) || Record::new(self.board, &spaced()).is_err(),
            _ => false,
        };
        if !is_answer {
            let record = Record::new(self.board, &spaced());
            let record = record.or_else(|_| self.read_position(&spaced()))?;
            return self.weigh_answer(record, line);
        }
        if position.trim().is_empty() {
            return Err(Cause::NotOnePosition);
        }
        let mut record = self.read_position(position)?;
        let claims = fields.iter().filter(|field| !is_filler(field));
        match claims.map(|field| claim(&record.board, field)).collect::<Result<Vec<_>, _>>() {
            Ok(claims) => record.claims.extend(claims),
            Err(cause) => return Record::new(self.board, &spaced()).map_err(|_| cause),
        }
        self.weigh_answer(record, line)
    }

    /// Notes, or refuses, a score that may as well be moves.
    fn weigh_answer(&self, record: Record, line: &str) -> Result<Record, Cause> {
        let Some(&Claim { mv: None, score }) = record.claims.last() else { return Ok(record) };
        let is_doubtful =
            !self.has_scores && Record::new(self.board, &line.replace(';', " ")).is_ok();
        if is_doubtful && self.answers != Answers::Checked {
            return Err(Cause::ScoreOrMoves(score));
        }
        Ok(Record { answer_may_be_moves: is_doubtful, ..record })
    }

    /// Notes what more `lines` of the file, before they are read, tell about all of them.
    pub fn survey(&mut self, lines: &str) {
        let ends_in_score = |line: &str| {
            let is_gap = |c: char| c.is_whitespace() || ",;\"".contains(c);
            let line = without_comment(line).trim_matches(is_gap);
            line.rsplit_once(is_gap).is_some_and(|(_, last)| {
                score(last).is_some() && Record::new(self.board, last).is_err()
            })
        };
        if !self.has_scores && self.board.name() == "connect" {
            self.has_scores = lines.lines().any(ends_in_score);
        }
    }

    /// Whether a Connect-N position can have this score.
    fn is_possible(&self, score: i32) -> bool {
        score.unsigned_abs() as usize <= self.board.diagram().grid.cells().count().div_ceil(2)
    }

    fn read_position(&mut self, text: &str) -> Result<Record, Cause> {
        let Some((position, score, ending)) = self.split_off_score(text) else {
            let record = Record::new(self.board, text)?;
            self.ending = Ending::Move;
            return Ok(record);
        };
        let record = Record::new(self.board, position)?;
        if self.ending != Ending::ScoreAfterWords {
            self.ending = ending;
        }
        Ok(Record { claims: vec![Claim { mv: None, score }], ..record })
    }

    /// Splits `4453 -2` into position and score, unless its last number is a move.
    fn split_off_score<'b>(&self, line: &'b str) -> Option<(&'b str, i32, Ending)> {
        let board = self.board;
        let bare = keyword("fen").parse(line).map_or(line, |(rest, _)| rest);
        // Only Connect-N has such lines, and cutechess's fen ends in numbers of its own.
        if board.name() != "connect" || board.translate_uci_fen(bare).is_some() {
            return None;
        }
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
                let is_score = self.is_possible(score) || Record::new(board, line).is_err();
                (is_score, Ending::ScoreAfterOneWord)
            }
            [word] if !word.ends_with('.') && !has_moves_word => {
                (score == 0 || self.ending != Ending::Move, Ending::ScoreAfterOneWord)
            }
            _ => (self.ending == Ending::ScoreAfterWords, Ending::ScoreAfterWords),
        };
        (is_score || is_signed).then_some((position, score, ending))
    }
}

/// The line without EPD's `bm MOVES` and the `id` that goes with it, and those moves.
fn split_off_best_moves(line: &str) -> Option<(String, &str)> {
    let fields = || line.split(';').map(|field| split_at_word(field, "bm"));
    let moves = line.contains(['m', 'M']).then(|| fields().find_map(|(_, moves)| moves))??;
    let is_label = |field: &str| keyword("id").parse(field).is_ok();
    let kept = fields().map(|(field, _)| field).filter(|field| !is_label(field));
    Some((kept.flat_map(|field| [field, ";"]).collect(), moves))
}

fn without_comment(line: &str) -> &str {
    line.split(['#', '%']).next().unwrap_or_default()
}

/// Published suites end their answers with `--:-127`, which names no move.
fn is_filler(field: &str) -> bool {
    field.split_once(':').is_some_and(|(mv, text)| mv.trim() == "--" && score(text).is_some())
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
