//! Turns a file into lines of text, as they arrive.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::{Cause, LineError, sgf, wthor};

/// The most text that is held at once.
pub(super) const MAX_BYTES: usize = 256 << 20;
const CHUNK_BYTES: usize = 64 << 10;

const UNPACK: &str = "unpack it first";
const SAVE_AS_CSV: &str = "save it as CSV";
const SAVE_AS_TEXT: &str = "save the games as SGF, PGN or move lists";

/// Formats that we recognise but do not read: (first bytes, name, advice for the user).
const UNSUPPORTED: [(&[u8], &str, &str); 15] = [
    (b"PK\x03\x04", "a ZIP archive or a spreadsheet (xlsx, ods)", "unpack it, or save it as CSV"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook (xls)", SAVE_AS_CSV),
    (b"\x1f\x8b", "a gzip archive", UNPACK),
    (b"BZh", "a bzip2 archive", UNPACK),
    (b"\xfd7zXZ", "an xz archive", UNPACK),
    (b"\x28\xb5\x2f\xfd", "a Zstandard archive", UNPACK),
    (b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (b"Rar!", "a RAR archive", UNPACK),
    (b"PAR1", "a Parquet table", SAVE_AS_CSV),
    (b"SQLite format", "an SQLite database", SAVE_AS_CSV),
    (b"%PDF-", "a PDF document", SAVE_AS_TEXT),
    (b"\xffRenLib", "a RenLib library", SAVE_AS_TEXT),
    (b"XADE", "a binary file of Edax", SAVE_AS_TEXT),
    (b"<?xml", "XML, such as a RIF database", SAVE_AS_TEXT),
    (b"<!DOCTYPE", "an HTML page", SAVE_AS_TEXT),
];

/// Why a file cannot be opened or read.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("cannot read {name}: {cause}")]
    Io { name: String, cause: io::Error },
    #[error("{0} is larger than the limit of {limit} MiB", limit = MAX_BYTES >> 20)]
    TooLarge(String),
    #[error(transparent)]
    Line(LineError),
}

/// An open file that is decoded into lines of text.
pub struct Stream {
    name: String,
    input: BufReader<Box<dyn Read + Send>>,
    /// The decoder, chosen from the file's first bytes.
    decoder: Option<Decoder>,
    /// An incomplete last line, kept until its line end arrives.
    pending: String,
    /// Whether the last character was `\r`, so that a following `\n` is part of the same line end.
    is_after_return: bool,
    lines_given: usize,
    /// Lines that have been looked at but not yet given out, and whether more may follow them.
    ahead: Option<(String, bool)>,
}

enum Decoder {
    /// UTF-8, UTF-16 with a byte-order mark, or the character set that an SGF file declares.
    Text(encoding_rs::Decoder),
    Wthor(wthor::Decoder),
}

impl Stream {
    /// Opens a file; `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, SourceError> {
        if path == Path::new("-") {
            return Ok(Self::new("stdin", io::stdin()));
        }
        let name = path.display().to_string();
        match File::open(path) {
            Ok(file) => Ok(Self::new(&name, file)),
            Err(cause) => Err(SourceError::Io { name, cause }),
        }
    }

    pub(crate) fn new(name: &str, input: impl Read + Send + 'static) -> Self {
        Self {
            name: name.to_owned(),
            input: BufReader::with_capacity(CHUNK_BYTES, Box::new(input)),
            decoder: None,
            pending: String::new(),
            is_after_return: false,
            lines_given: 0,
            ahead: None,
        }
    }

    /// The file's name, for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the file is in WTHOR, the binary format for Othello games.
    pub(super) fn is_wthor(&self) -> bool {
        matches!(self.decoder, Some(Decoder::Wthor(_)))
    }

    /// Reads more lines into [`Self::ahead`]. Returns false at the end of the file.
    pub(super) fn read_ahead(&mut self) -> Result<bool, SourceError> {
        let (mut lines, goes_on) = self.ahead.take().unwrap_or((String::new(), true));
        let goes_on = goes_on && self.read_lines(&mut lines)?;
        self.ahead = Some((lines, goes_on));
        Ok(goes_on)
    }

    /// The lines that [`Self::read_lines`] will give first.
    pub(super) fn ahead(&self) -> &str {
        self.ahead.as_ref().map_or("", |(lines, _)| lines)
    }

    /// Waits for complete lines and appends them to `lines`, each ending in `\n`. Returns false at
    /// the end of the file.
    pub fn read_lines(&mut self, lines: &mut String) -> Result<bool, SourceError> {
        if let Some((ahead, goes_on)) = self.ahead.take() {
            lines.push_str(&ahead);
            return Ok(goes_on);
        }
        loop {
            let (text, goes_on) = self.read_text()?;
            if let Some((before, _)) = text.split_once('\0') {
                return Err(self.failure(before.matches('\n').count(), Cause::NotText));
            }
            let (whole, rest) = text.split_at(text.rfind('\n').map_or(0, |end| end + 1));
            self.lines_given += whole.matches('\n').count();
            if !whole.is_empty() || !goes_on {
                lines.extend([&std::mem::take(&mut self.pending), whole]);
                if goes_on {
                    self.pending.push_str(rest)
                } else {
                    lines.extend([rest, "\n"])
                }
                return Ok(goes_on);
            }
            self.pending.push_str(rest);
            if self.pending.len() > MAX_BYTES {
                return Err(SourceError::TooLarge(self.name.clone()));
            }
        }
    }

    /// Reads and decodes the next chunk, converting line ends to `\n`. The flag is false at the end
    /// of the file.
    fn read_text(&mut self) -> Result<(String, bool), SourceError> {
        let bytes = match self.input.fill_buf() {
            Ok(bytes) => bytes,
            Err(cause) => return Err(SourceError::Io { name: self.name.clone(), cause }),
        };
        let length = bytes.len();
        let decoder = self.decoder.take().map_or_else(|| Decoder::for_start(&self.name, bytes), Ok);
        let text = decoder.and_then(|decoder| self.decoder.insert(decoder).decode(bytes));
        let text = text.map_err(|cause| self.failure(0, cause))?;
        self.input.consume(length);
        let own =
            if self.is_after_return { text.strip_prefix('\n').unwrap_or(&text) } else { &text };
        if !text.is_empty() {
            self.is_after_return = text.ends_with('\r');
        }
        Ok((own.replace("\r\n", "\n").replace('\r', "\n"), length > 0))
    }

    fn failure(&self, lines_on: usize, cause: Cause) -> SourceError {
        SourceError::Line(LineError::new(&self.name, self.lines_given + lines_on + 1, cause))
    }
}

impl Decoder {
    fn for_start(name: &str, bytes: &[u8]) -> Result<Self, Cause> {
        match UNSUPPORTED.iter().find(|(start, ..)| bytes.starts_with(start)) {
            Some(&(_, format, advice)) => Err(Cause::Unsupported(format, advice)),
            None if wthor::starts(name, bytes) => Ok(Self::Wthor(wthor::Decoder::default())),
            None => {
                let encoding = sgf::declared_encoding(bytes).unwrap_or(encoding_rs::UTF_8);
                Ok(Self::Text(encoding.new_decoder()))
            }
        }
    }

    /// Decodes a chunk. An empty `bytes` means the end of the file.
    fn decode(&mut self, bytes: &[u8]) -> Result<String, Cause> {
        match self {
            Self::Text(decoder) => {
                let room = decoder.max_utf8_buffer_length(bytes.len()).ok_or(Cause::TooLong)?;
                let mut text = String::with_capacity(room);
                let _ = decoder.decode_to_string(bytes, &mut text, bytes.is_empty());
                Ok(text)
            }
            Self::Wthor(decoder) => decoder.decode(bytes),
        }
    }
}
