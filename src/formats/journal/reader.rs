//! Reads a journal, and checks every game by replaying it under the rules.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::error::{JournalError, describe_damage};
use super::game::GameSpec;
use super::header::{HEADER_START, check_format};
use super::record::GameRecord;
use super::secrets::Secrets;
use super::settings::Settings;
use crate::text::printable;

const MAX_LINE_BYTES: u64 = 4 << 20;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The settings of the journal at `path`. `None` if its first line was never completed.
pub fn read_settings(path: &Path) -> Result<Option<Settings>, JournalError> {
    Reader::open(path, drop)?.settings()
}

pub struct Reader<R = BufReader<File>> {
    input: R,
    path: PathBuf,
    /// Called for damage that the reader skips, such as a torn last line.
    warn: fn(JournalError),
    line: Vec<u8>,
    line_number: u64,
    /// The byte offset of the end of the first line.
    pub(super) header_end: u64,
    /// The byte offset of the end of the last complete line that was read.
    pub(super) whole_end: u64,
    /// The settings from the first line, and the game that they name.
    event: Option<(Settings, GameSpec)>,
    secrets: Secrets,
    /// A checksum of the code of each engine and of any arbiter, as they were for the first game.
    pub first_builds: Vec<String>,
    /// The engines' checksums as of the last game read.
    pub(super) builds: Option<Vec<String>>,
}

impl Reader {
    pub fn open(path: &Path, warn: fn(JournalError)) -> Result<Self, JournalError> {
        if path.is_dir() {
            return Err(JournalError::Folder(path.to_owned()));
        }
        let file = File::open(path).map_err(JournalError::reading(path))?;
        Ok(Self::new(BufReader::new(file), path, warn))
    }
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R, path: &Path, warn: fn(JournalError)) -> Self {
        let path = path.to_owned();
        Self {
            input,
            path,
            warn,
            line: Vec::new(),
            line_number: 0,
            header_end: 0,
            whole_end: 0,
            event: None,
            secrets: Secrets::default(),
            first_builds: Vec::new(),
            builds: None,
        }
    }

    /// Reads the first line. Returns `None` if the file is empty or ends within that line.
    pub fn settings(&mut self) -> Result<Option<Settings>, JournalError> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
            #[serde(default)]
            builds: Vec<String>,
        }
        if !self.advance()? {
            return Ok(None);
        }
        let line = self.text();
        let is_cut_short = HEADER_START.starts_with(line) || line.starts_with(HEADER_START);
        let builds = match serde_json::from_slice(line) {
            Ok(Version { format, builds }) => {
                check_format(format).map_err(|cause| self.error(cause))?;
                builds
            }
            Err(error) if error.is_eof() && is_cut_short && self.is_unended() => return Ok(None),
            Err(_) => {
                return Err(self.error("not a journal, which is UTF-8 and begins {\"format\":1"));
            }
        };
        let mut settings: Settings =
            serde_json::from_slice(line).map_err(|it| self.json_error(&it))?;
        settings.validate().map_err(|error| self.error(error))?;
        if let Some(preflight) = &mut settings.preflight {
            preflight.make_printable();
        }
        self.secrets = settings.secrets();
        self.header_end = self.whole_end;
        let game = settings.game_spec().map_err(|error| self.error(error))?;
        self.event = Some((settings.clone(), game));
        self.first_builds = builds;
        Ok(Some(settings))
    }

    /// Reads the first line, and fails if there is none.
    pub fn required_settings(&mut self) -> Result<Settings, JournalError> {
        self.settings()?.ok_or_else(|| self.error("the journal is empty"))
    }

    /// Reads and checks the next game, with option values hidden. The first game is given the
    /// header's checksums. A torn last line is skipped with a warning.
    pub fn next_game(&mut self) -> Result<Option<GameRecord>, JournalError> {
        if !self.advance()? {
            return Ok(None);
        }
        match serde_json::from_slice::<GameRecord>(self.text()) {
            Ok(mut record) => {
                self.verify(&mut record).map_err(|cause| self.error(cause))?;
                if let Some(fault) = &mut record.fault {
                    self.secrets.hide_in(fault);
                }
                if self.builds.is_none() {
                    record.builds.get_or_insert_with(|| self.first_builds.clone());
                }
                self.builds = record.builds.clone().or(self.builds.take());
                Ok(Some(record))
            }
            Err(error) if self.is_unended() && !error.is_data() => {
                (self.warn)(self.error("the last line is torn; its game does not count"));
                self.whole_end -= self.line.len() as u64;
                Ok(None)
            }
            Err(error) => Err(self.json_error(&error)),
        }
    }

    fn verify(&self, record: &mut GameRecord) -> Result<(), String> {
        let (settings, game) = self.event.as_ref().ok_or("no settings come before it")?;
        let index = record.index;
        if !settings.share().holds(index / 2) {
            let part = if settings.block.is_some() { "task" } else { "shard" };
            return Err(format!("game {index} belongs to another {part}"));
        }
        record.verify(game).map_err(|cause| format!("game {index}: {cause}"))
    }

    pub fn error(&self, cause: impl ToString) -> JournalError {
        let cause = printable(&cause.to_string());
        JournalError::Content { path: self.path.clone(), line: self.line_number, cause }
    }

    fn json_error(&self, error: &serde_json::Error) -> JournalError {
        self.error(format!("the line is damaged: {}", describe_damage(error)))
    }

    /// Moves to the next line that is not blank.
    fn advance(&mut self) -> Result<bool, JournalError> {
        loop {
            self.line.clear();
            let read = (&mut self.input).take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut self.line);
            let length = read.map_err(JournalError::reading(&self.path))? as u64;
            self.line_number += 1;
            self.whole_end += length;
            if length > MAX_LINE_BYTES {
                return Err(self.error("the line is longer than 4 MiB, which no journal's is"));
            }
            if length == 0 || !self.text().is_empty() {
                return Ok(length > 0);
            }
        }
    }

    fn text(&self) -> &[u8] {
        self.line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.line).trim_ascii()
    }

    fn is_unended(&self) -> bool {
        !self.line.ends_with(b"\n")
    }
}
