//! Loads a whole file of positions or games into memory.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use serde::{Deserialize, Serialize};

use super::stream::MAX_BYTES;
use super::{Answers, Records, SourceError, Stream, ggf, is_blank, pgn, psq, sgf};
use crate::api::Board;

/// The text of a file of positions or games.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    name: String,
    text: String,
    is_wthor: bool,
}

impl Source {
    /// Reads a whole file; `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, SourceError> {
        let stream = Stream::open(path)?;
        if path.metadata().is_ok_and(|file| file.len() > MAX_BYTES as u64) {
            return Err(SourceError::TooLarge(stream.name().to_owned()));
        }
        Self::of_stream(stream)
    }

    /// Like [`Self::open`], but bytes of a regular file that are not UTF-8 are read as Latin-1,
    /// which is the character set of the PGN standard.
    pub fn open_with_latin1(path: &Path) -> Result<Self, SourceError> {
        let source = Self::open(path)?;
        if !source.text.contains(char::REPLACEMENT_CHARACTER) || !path.is_file() {
            return Ok(source);
        }
        let name = source.name.clone();
        let bytes = match std::fs::read(path) {
            Ok(bytes) if Encoding::for_bom(&bytes).is_none_or(|(it, _)| it == UTF_8) => bytes,
            Ok(_) => return Ok(source),
            Err(cause) => return Err(SourceError::Io { name, cause }),
        };
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text.extend([
                chunk.valid(),
                &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0,
            ]);
        }
        Self::of_stream(Stream::new(&name, std::io::Cursor::new(text)))
    }

    /// Reads `bytes` as a file called `name`.
    #[cfg(test)]
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, SourceError> {
        Self::of_stream(Stream::new(name, std::io::Cursor::new(bytes.to_vec())))
    }

    fn of_stream(mut stream: Stream) -> Result<Self, SourceError> {
        let (name, mut text) = (stream.name().to_owned(), String::new());
        while stream.read_lines(&mut text)? {
            if text.len() > MAX_BYTES {
                return Err(SourceError::TooLarge(name));
            }
        }
        Ok(Self { name, text, is_wthor: stream.is_wthor() })
    }

    /// The file's name, for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The trimmed lines, numbered from 1, for callers that parse the text themselves.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.text.lines().map(|line| line.trim_matches(is_blank)))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The name of the file's format, or `None` if the file has one position per line.
    pub fn format_of_games(&self) -> Option<&'static str> {
        let text = self.text.trim_start_matches(is_blank);
        let formats = [
            ("WTHOR", self.is_wthor),
            ("PGN", pgn::has_tags(text)),
            ("SGF", text.contains(';') && sgf::length(text).is_some()),
            ("GGF", ggf::length(text).is_some()),
            ("Piskvork's format", psq::length(text).is_some()),
            ("a journal", text.starts_with("{\"format\"")),
        ];
        formats.into_iter().find_map(|(name, is_it)| is_it.then_some(name))
    }

    /// Each position or game in turn, read as the game of `board`.
    pub fn records<'a>(&'a self, board: &'a Board) -> Records<'a> {
        Records::of_text(&self.name, &self.text, board, Answers::Ignored).of_wthor(self.is_wthor)
    }

    /// Like [`Self::records`], for a caller that uses each record's expected best moves without
    /// verifying them.
    pub fn records_with_answers<'a>(&'a self, board: &'a Board) -> Records<'a> {
        Records::of_text(&self.name, &self.text, board, Answers::Trusted).of_wthor(self.is_wthor)
    }

    /// Like [`Self::records`], for a caller that verifies the expected scores, and so would notice
    /// a move misread as a score.
    pub fn records_to_check<'a>(&'a self, board: &'a Board) -> Records<'a> {
        Records::of_text(&self.name, &self.text, board, Answers::Checked).of_wthor(self.is_wthor)
    }
}
