//! Reads a position on one line, and the answer (expected score or best moves) that may follow it.

use nom::Parser;

use super::{Cause, Record, gomocup, without_command};
use crate::api::Board;
use crate::protocol::words::{integer, keyword, split_at_word};
use crate::rules::Move;
use crate::rules::notation::quoted;

/// A score that a line states, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    /// The move that is said to achieve the score; `None` if the score is for the position.
    pub mv: Option<Move>,
    pub score: i32,
}

/// How a Connect-N line writes the moves before its score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layout {
    /// As one word: `445 2`.
    Compact,
    /// With spaces: `4 4 5 -2`.
    Spaced,
}

/// What the caller does with the answers that lines carry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answers {
    /// The caller verifies scores and best moves, so it would notice a move misread as a score.
    Checked,
    /// The caller does not verify the answers, so a final number that could be either a move or a
    /// score is rejected.
    Trusted,
    /// Like [`Self::Trusted`], but an unreadable CSV column of answers is not an error.
    Ignored,
}

/// Reads the lines of one file, in order.
pub struct Reader<'a> {
    board: &'a Board,
    answers: Answers,
    /// The layout of the preceding lines, if they ended in scores.
    scored_layout: Option<Layout>,
    /// Whether some line of the file ends in a number that can only be a score.
    has_scores: bool,
}

impl<'a> Reader<'a> {
    pub fn new(board: &'a Board, answers: Answers) -> Self {
        Self { board, answers, scored_layout: None, has_scores: false }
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

    /// Strips EPD operations. These, such as `id "a";`, follow the four fields of a fen.
    fn without_operations<'b>(&self, line: &'b str) -> &'b str {
        let Some((head, rest)) = line.split_once(" - - ") else { return line };
        let has_operations = rest.trim_start().starts_with(char::is_alphabetic)
            && rest.contains(';')
            && keyword("moves").parse(rest).is_err();
        if has_operations && self.board.translate_uci_fen(head).is_some() { head } else { line }
    }

    /// Reads a position and the answers after it, each of which follows a semicolon.
    fn read_cells(&mut self, line: &str) -> Result<Record, Cause> {
        let (position, answer) = line.split_once(';').unwrap_or((line, ""));
        let mut record = match self.board.name() {
            "connect" if !answer.contains(':') => return self.read_connect(line),
            _ if position.trim().is_empty() => return Err(Cause::NotOnePosition),
            "connect" => self.read_connect(position)?,
            _ => Record::new(self.board, position)?,
        };
        let claims = cells(answer).filter(|field| !is_filler(field));
        match claims.map(|field| claim(&record.board, field)).collect::<Result<Vec<_>, _>>() {
            Ok(claims) => record.claims.extend(claims),
            // The semicolons may instead separate moves, as in a row of a spreadsheet.
            Err(cause) => {
                return Record::new(self.board, &line.replace(';', " ")).map_err(|_| cause);
            }
        }
        Ok(record)
    }

    /// Reads a Connect-N line, whose last number may be a move or the position's score.
    fn read_connect(&mut self, line: &str) -> Result<Record, Cause> {
        let spaced = line.replace(';', " ");
        let Some((position, score, layout)) = self.split_off_score(line, &spaced) else {
            self.scored_layout = None;
            return Record::new(self.board, &spaced);
        };
        let record = Record::new(self.board, position)?;
        self.scored_layout = self.scored_layout.max(Some(layout));
        let answer_may_be_moves = !self.has_scores && Record::new(self.board, &spaced).is_ok();
        if answer_may_be_moves && self.answers != Answers::Checked {
            return Err(Cause::ScoreOrMoves(score));
        }
        Ok(Record { claims: vec![Claim { mv: None, score }], answer_may_be_moves, ..record })
    }

    /// Splits off the last number if it is a score: if it has a sign, if it stands apart from the
    /// moves, or if the preceding lines of the same layout ended in scores.
    fn split_off_score<'b>(&self, line: &str, spaced: &'b str) -> Option<(&'b str, i32, Layout)> {
        let board = self.board;
        let (position, last) = spaced.trim().rsplit_once(char::is_whitespace)?;
        let (position, score) = (position.trim(), score(last)?);
        let cell_count = board.parameter("w")? * board.parameter("h")?;
        let is_too_large = score.unsigned_abs() > cell_count.div_ceil(2);
        let bare = keyword("fen").parse(line).map_or(line, |(rest, _)| rest);
        // A cutechess fen ends in move counters, which are not scores.
        let is_uci_fen = board.translate_uci_fen(bare.trim_end_matches([';', ' ', '\t'])).is_some();
        if is_uci_fen || (is_too_large && Record::new(board, spaced).is_ok()) {
            return None;
        }
        let has_moves_word = split_at_word(position, "moves").1.is_some();
        let is_fen = board.is_meant_as_fen(position) && !has_moves_word;
        let is_one_word =
            !position.contains(|c: char| c.is_whitespace() || c == '.') && !has_moves_word;
        let is_run = is_one_word && board.split_moves(position).is_ok_and(|moves| moves.len() > 1);
        let stands_apart = is_fen || is_run || cells(line).count() == 2;
        let layout = if stands_apart || is_one_word { Layout::Compact } else { Layout::Spaced };
        let has_no_other_reading = last.starts_with(['+', '-']) || (is_one_word && score == 0);
        (has_no_other_reading || stands_apart || self.scored_layout >= Some(layout))
            .then_some((position, score, layout))
    }

    /// Looks ahead in `lines` for a last number that can only be a score, such as `-2` or `0`.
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
}

/// The parts of `text` between semicolons, without the empty ones.
fn cells(text: &str) -> impl Iterator<Item = &str> {
    text.split(';').map(str::trim).filter(|cell| !cell.is_empty())
}

/// Splits off EPD's `bm MOVES`, and drops any `id`. Returns the rest of the line and the moves.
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
