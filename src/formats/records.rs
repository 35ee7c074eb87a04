//! Splits text into records, each one position or game, and passes each to the parser for its
//! format.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::line::{self, Answers};
use super::{
    Cause, LineError, MAX_ERRORS_SHOWN, MAX_RECORD_BYTES, Record, SourceError, Stream, csv, ggf,
    is_blank, journal, pgn, psq, sgf,
};
use crate::api::Board;

/// How many records at the start of a file are parsed to decide whether it holds positions at all.
const RECORDS_TRIED: usize = 100;

/// An iterator over the positions or games of a file.
///
/// It continues after a bad record. It stops after a bad header, or if the start of the file shows
/// that it holds something other than positions.
pub struct Records<'a> {
    name: String,
    board: &'a Board,
    /// Buffered complete lines. The text before byte `at` has been consumed.
    text: Cow<'a, str>,
    at: usize,
    /// Where more lines come from, until the file has ended.
    stream: Option<Stream>,
    line: usize,
    lines: line::Reader<'a>,
    /// The CSV columns, once a header has been read.
    table: Option<csv::Table>,
    is_wthor: bool,
    answers: Answers,
    /// Whether the start of the file has been checked to hold positions.
    is_start_checked: bool,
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
            is_start_checked: false,
        };
        records.survey(0);
        records
    }

    /// Reads records as their lines arrive, and discards the text that it has consumed.
    pub fn of_stream(stream: Stream, board: &'a Board) -> Self {
        let records = Self::of_text(stream.name(), "", board, Answers::Ignored);
        Self { stream: Some(stream), ..records }
    }

    /// Marks the text as decoded from a WTHOR file. Its records are then rejected unless the game
    /// is Othello, even if their moves are legal in the other game.
    pub(super) fn of_wthor(self, is_wthor: bool) -> Self {
        Self { is_wthor, ..self }
    }

    /// Scans the newly read text, from byte `start`, for Connect-N scores. At the start of a file,
    /// also skips any title or comments.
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

    /// The next record's format, its length in bytes, and whether all of it has arrived.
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

    /// Returns an error if the lines so far show that the file does not hold positions. Without
    /// this check, a stray digit in an unrelated file would be read as a Connect-N position.
    fn whole_file_error(&self) -> Option<LineError> {
        if is_json_document(self.unread().trim_start_matches(is_blank)) {
            let cause = Cause::Unsupported("JSON", "save the games as move lists, PGN or CSV");
            return Some(LineError::new(&self.name, self.line, cause));
        }
        let trial = Records::of_text(&self.name, self.unread(), self.board, self.answers);
        let trial = Records { is_start_checked: true, ..trial.of_wthor(self.is_wthor) };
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
            // Skip blank lines, but keep the next line's indentation: a leading tab may be an empty
            // CSV cell.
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
            if !std::mem::replace(&mut self.is_start_checked, true)
                && let Some(error) = self.whole_file_error()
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
        // Truncated JSON counts too, because the rest may not have been read yet.
        Some(Err(error)) => error.is_eof() && !text.starts_with("{\"format\""),
        None => false,
    }
}
