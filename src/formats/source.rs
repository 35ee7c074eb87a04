//! Turns a file into text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{Answers, Cause, LineError, Records};
use crate::api::Board;

/// The largest file that is read.
const MAX_FILE_MIB: u64 = 256;

/// Why a file cannot be read at all.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("cannot read {name}: {cause}")]
    Io { name: String, cause: io::Error },
    #[error("{0} is larger than the limit of {MAX_FILE_MIB} MiB")]
    TooLarge(String),
    #[error(transparent)]
    NotText(LineError),
}

/// The text of a file of positions or games.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// Reads a whole file; `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, SourceError> {
        const MAX_BYTES: u64 = MAX_FILE_MIB << 20;
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "stdin".to_owned() } else { path.display().to_string() };
        let failed = |cause| SourceError::Io { name: name.clone(), cause };
        let input: Box<dyn Read> = if is_stdin {
            Box::new(io::stdin())
        } else {
            let file = File::open(path).map_err(failed)?;
            if file.metadata().map_err(failed)?.len() > MAX_BYTES {
                return Err(SourceError::TooLarge(name));
            }
            Box::new(file)
        };
        let mut bytes = Vec::new();
        if input.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(failed)? as u64 > MAX_BYTES {
            return Err(SourceError::TooLarge(name));
        }
        Self::from_bytes(&name, &bytes)
    }

    /// Decodes UTF-8, or UTF-16 with a byte-order mark. `name` labels the errors.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, SourceError> {
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        let name = name.to_owned();
        match text.lines().position(|line| line.contains('\0')) {
            Some(index) => Err(SourceError::NotText(LineError {
                name,
                line: index + 1,
                cause: Box::new(Cause::NotText),
            })),
            None => Ok(Self { name, text }),
        }
    }

    /// The file's name, for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Each position or game in turn, read as the game of `board`. A bad one does not end the rest.
    pub fn records<'a>(&'a self, board: &'a Board) -> Records<'a> {
        Records::new(&self.name, &self.text, board, Answers::Ignored)
    }

    /// As [`Self::records`], for a caller that checks the answers, and so shows up a misread one.
    pub fn records_to_check<'a>(&'a self, board: &'a Board) -> Records<'a> {
        Records::new(&self.name, &self.text, board, Answers::Checked)
    }
}
