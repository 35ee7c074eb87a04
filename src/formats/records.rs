//! Cuts text into records, and hands each to the reader of its format.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::line::{self, Answers};
use super::{
    Cause, LineError, MAX_ERRORS_SHOWN, MAX_RECORD_BYTES, Record, SourceError, Stream, csv, ggf,
    is_blank, journal, pgn, psq, sgf,
};
use crate::api::Board;

/// So many records at the head of a file are tried, to tell whether it holds positions at all.
const RECORDS_TRIED: usize = 100;

/// Each position or game of a file in turn.
///
/// A bad record does not end the rest. A bad header does, and so does a start which shows that
/// the file holds something else.
pub struct Records<'a> {
    name: String,
    board: &'a Board,
    /// Whole lines, of which those before `at` have been read.
    text: Cow<'a, str>,
    at: usize,
    /// Where more lines come from, until the file has ended.
    stream: Option<Stream>,
    line: usize,
    lines: line::Reader<'a>,
    /// Set by a header, for the rest of the file.
    table: Option<csv::Table>,
    is_wthor: bool,
    answers: Answers,
    /// Whether the head of the file has been checked for holding something else.
    is_vetted: bool,
}

#[derive(Clone, Copy)]
enum Format {
    Line,
    Csv,
    Pgn,
    Ggf,
    Sgf,
    Psq,
}

impl<'a> Records<'a> {
    pub(super) fn of_text(name: &str, text: &'a str, board: &'a Board, answers: Answers) -> Self {
        let lines = line::Reader::new(board, answers);
        let (name, text) = (name.to_owned(), Cow::Borrowed(text));
        let mut records = Self {
            name,
            board,
            text,
            at: 0,
            stream: None,
            line: 1,
            lines,
            table: None,
            is_wthor: false,
            answers,
            is_vetted: false,
        };
        records.survey(0);
        records
    }

    /// Reads no further ahead than the stream has lines to give, and keeps none that it has passed.
    pub fn of_stream(stream: Stream, board: &'a Board) -> Self {
        let records = Self::of_text(stream.name(), "", board, Answers::Ignored);
        Self { stream: Some(stream), ..records }
    }

    /// Notes whether the text stands for a WTHOR file, whose games are Othello's whatever their squares.
    pub(super) fn of_wthor(self, is_wthor: bool) -> Self {
        Self { is_wthor, ..self }
    }

    /// Looks over the text that is new from byte `start` on.
    fn survey(&mut self, start: usize) {
        self.lines.survey(&self.text[start..]);
        if self.line == 1 {
            self.advance(
                pgn::preamble(self.unread()).max(csv::preamble(self.board, self.unread())),
            );
        }
    }

    /// Waits for more lines, or for the end of the file.
    fn refill(&mut self) -> Result<(), LineError> {
        let Some(mut stream) = self.stream.take() else { return Ok(()) };
        let text = self.text.to_mut();
        text.drain(..std::mem::take(&mut self.at));
        let start = text.len();
        match stream.read_lines(text) {
            Ok(goes_on) => {
                (self.is_wthor, self.stream) = (stream.is_wthor(), goes_on.then_some(stream))
            }
            Err(SourceError::Line(error)) => return Err(error),
            Err(error) => {
                return Err(LineError::new(
                    &self.name,
                    self.line,
                    Cause::Unreadable(error.to_string()),
                ));
            }
        }
        self.survey(start);
        Ok(())
    }

    fn unread(&self) -> &str {
        &self.text[self.at..]
    }

    fn advance(&mut self, bytes: usize) {
        self.line += self.unread()[..bytes].matches('\n').count();
        self.at += bytes;
    }

    /// The format and the length of the record at the head of what is unread, and whether it is whole.
    fn extent(&mut self) -> (Format, usize, bool) {
        let unread = &self.text[self.at..];
        if let Some(table) = &mut self.table {
            let length = table.split_row(unread);
            return (Format::Csv, length.unwrap_or(unread.len()), length.is_some());
        }
        let text = unread.trim_start_matches(is_blank);
        let (format, length, has_ended): (_, _, fn(&str) -> bool) = if pgn::starts(text) {
            (Format::Pgn, pgn::length(text), pgn::has_ended)
        } else if let Some(length) = sgf::length(text) {
            (Format::Sgf, length, |_| false)
        } else if let Some(length) = ggf::length(text) {
            (Format::Ggf, length, |_| false)
        } else if let Some(length) = psq::length(text) {
            (Format::Psq, length, |_| false)
        } else {
            (Format::Line, text.find('\n').unwrap_or(text.len()), |_| true)
        };
        (format, unread.len() - text.len() + length, length < text.len() || has_ended(text))
    }

    /// Why the whole file is refused, going by the lines that have arrived. In Connect-N any digit
    /// is a position, so stray lines of another kind of file would otherwise be answered.
    fn objection(&self) -> Option<LineError> {
        if is_json_document(self.unread().trim_start_matches(is_blank)) {
            let cause = Cause::Unsupported("JSON", "save the games as move lists, PGN or CSV");
            return Some(LineError::new(&self.name, self.line, cause));
        }
        let trial = Records::of_text(&self.name, self.unread(), self.board, self.answers);
        let trial = Records { is_vetted: true, ..trial.of_wthor(self.is_wthor) };
        let results: Vec<_> = trial.take(RECORDS_TRIED).collect();
        let errors: Vec<_> = results.iter().filter_map(|result| result.as_ref().err()).collect();
        let (bad, tried) = (errors.len(), results.len());
        (bad > MAX_ERRORS_SHOWN && 2 * bad > tried).then(|| {
            let (game, LineError { line, cause, .. }) = (self.board.title(), errors[0].clone());
            let cause = Cause::NotPositions { game, bad, tried, cause };
            LineError::new(&self.name, self.line + line - 1, cause)
        })
    }

    fn skip_the_rest(&mut self) {
        (self.stream, self.at) = (None, self.text.len());
    }

    /// Reads the next `length` bytes. `None` if they hold no position.
    fn read(&mut self, format: Format, length: usize) -> Option<Result<Record, Cause>> {
        let (board, whole) = (self.board, &self.text[self.at..][..length]);
        let text = whole.trim_start_matches(is_blank);
        match format {
            _ if length > MAX_RECORD_BYTES => Some(Err(Cause::TooLong)),
            _ if self.is_wthor && board.name() != "othello" => {
                Some(Err(Cause::other_game("othello".to_owned(), board)))
            }
            Format::Line if text.starts_with('{') => journal::read(board, text).transpose(),
            Format::Line | Format::Csv if let Some(table) = csv::Table::of_header(board, whole) => {
                table.map(|table| self.table = Some(table)).err().map(Err)
            }
            Format::Line => self.lines.read(text),
            Format::Csv => self.table.as_mut()?.read_row(board, self.answers),
            Format::Pgn => Some(pgn::read(board, text)),
            Format::Ggf => Some(ggf::read(board, text).map(|game| game.record)),
            Format::Sgf => Some(sgf::read(board, text)),
            Format::Psq => Some(psq::read(board, text)),
        }
    }
}

impl Iterator for Records<'_> {
    type Item = Result<Record, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            // A line's first blanks are kept, since a tab may end an empty cell.
            let unread = self.unread();
            let blank = &unread[..unread.len() - unread.trim_start_matches(is_blank).len()];
            let is_all_blank = blank.len() == unread.len();
            self.advance(blank.rfind('\n').map_or(0, |end| end + 1));
            let (format, length, is_whole) = self.extent();
            if self.stream.is_some() && (is_all_blank || (!is_whole && length <= MAX_RECORD_BYTES))
            {
                match self.refill() {
                    Ok(()) => continue,
                    Err(error) => return Some(Err(error)),
                }
            }
            if is_all_blank {
                return None;
            }
            if !std::mem::replace(&mut self.is_vetted, true)
                && let Some(error) = self.objection()
            {
                self.skip_the_rest();
                return Some(Err(error));
            }
            let is_journal = self.unread().trim_start_matches(is_blank).starts_with('{');
            let (line, read) = (self.line, self.read(format, length));
            self.advance(length);
            let is_bad_header = match &read {
                Some(Err(Cause::OtherGame { .. })) => is_journal,
                read => matches!(read, Some(Err(Cause::CsvColumns(..) | Cause::CsvDoubt(_)))),
            };
            if is_bad_header {
                self.skip_the_rest();
            }
            match read {
                Some(Ok(record)) => return Some(Ok(Record { line, ..record })),
                Some(Err(cause)) => return Some(Err(LineError::new(&self.name, line, cause))),
                None => {}
            }
        }
    }
}

/// Whether `text` begins with JSON that is not a line of a journal: an array, or an object that
/// is spread over several lines.
fn is_json_document(text: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    match text.starts_with(['{', '[']).then(|| values.next()).flatten() {
        Some(Ok(_)) => text.starts_with('[') || text[..values.byte_offset()].contains('\n'),
        // The rest of the document may be yet to come.
        Some(Err(error)) => error.is_eof() && !text.starts_with("{\"format\""),
        None => false,
    }
}
