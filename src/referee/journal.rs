//! The journal: JSON Lines, the settings first and then each game as it ends.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::console::warn;
use super::error::Error;
use super::record::GameRecord;
use super::settings::Settings;

const FORMAT: u64 = 1;
const MAX_LINE_BYTES: u64 = 1 << 20;
const HEADER_START: &[u8] = br#"{"format":"#;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Serialize)]
struct Header<'a> {
    format: u64,
    /// The release that wrote it.
    referee: &'static str,
    #[serde(flatten)]
    settings: &'a Settings,
}

/// Reads a journal from its beginning.
pub struct Reader<R = BufReader<File>> {
    input: R,
    path: PathBuf,
    line: Vec<u8>,
    line_number: u64,
    /// Where the first line ends.
    header_end: u64,
    /// Where the last line read ends, unless that line was torn.
    whole_end: u64,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::file("read", path))?;
        Ok(Self::new(BufReader::new(file), path))
    }
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R, path: &Path) -> Self {
        let path = path.to_owned();
        Self { input, path, line: Vec::new(), line_number: 0, header_end: 0, whole_end: 0 }
    }

    /// Reads the first line. There is none if the writer was stopped before it was out.
    pub fn settings(&mut self) -> Result<Option<Settings>, Error> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        if !self.advance()? {
            return Ok(None);
        }
        let line = self.text();
        let is_cut_short = HEADER_START.starts_with(line) || line.starts_with(HEADER_START);
        match serde_json::from_slice(line) {
            Ok(Version { format: FORMAT }) => {}
            Ok(Version { format }) => {
                return Err(self.error(format!("this release reads format {FORMAT}, not {format}")));
            }
            Err(error) if error.is_eof() && is_cut_short && self.is_unended() => return Ok(None),
            Err(_) => {
                return Err(self.error("not a journal, which is UTF-8 and begins {\"format\":1"));
            }
        }
        let settings: Settings = serde_json::from_slice(line).map_err(|it| self.json_error(&it))?;
        settings.validate().map_err(|error| self.error(error))?;
        self.header_end = self.whole_end;
        Ok(Some(settings))
    }

    /// Reads the first line of a journal that must have been begun.
    pub fn required_settings(&mut self) -> Result<Settings, Error> {
        self.settings()?.ok_or_else(|| self.error("the journal is empty"))
    }

    /// The next game of a journal with these `settings`. A last line that was cut short is passed
    /// over with a warning.
    pub fn next_game(&mut self, settings: &Settings) -> Result<Option<GameRecord>, Error> {
        if !self.advance()? {
            return Ok(None);
        }
        match serde_json::from_slice::<GameRecord>(self.text()) {
            Ok(record) if settings.share().holds(record.index / 2) => Ok(Some(record)),
            Ok(record) => {
                Err(self.error(format!("game {} belongs to another shard", record.index)))
            }
            Err(error) if self.is_unended() && !error.is_data() => {
                warn(self.error("the last line is torn; its game does not count"));
                self.whole_end -= self.line.len() as u64;
                Ok(None)
            }
            Err(error) => Err(self.json_error(&error)),
        }
    }

    /// An error in the line last read.
    pub fn error(&self, cause: impl ToString) -> Error {
        Error::Line { path: self.path.clone(), line: self.line_number, cause: cause.to_string() }
    }

    fn json_error(&self, error: &serde_json::Error) -> Error {
        self.error(
            format!("the line is damaged: {error}").replace(" at line 1 column", " at column"),
        )
    }

    /// Moves to the next line that is not blank.
    fn advance(&mut self) -> Result<bool, Error> {
        loop {
            self.line.clear();
            let read = (&mut self.input).take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut self.line);
            let length = read.map_err(Error::file("read", &self.path))? as u64;
            self.line_number += 1;
            self.whole_end += length;
            if length > MAX_LINE_BYTES {
                return Err(self.error("the line is longer than 1 MiB, which no journal's is"));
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

/// A journal that this process alone may add to.
pub struct Writer {
    file: File,
    path: PathBuf,
    line: Vec<u8>,
}

impl Writer {
    /// Begins a journal. Only with `resume` may the file exist, and then it must hold nothing.
    pub fn create(path: &Path, settings: &Settings, resume: bool) -> Result<Self, Error> {
        let mut writer = Self::open(path, !resume && !path.exists())?;
        if path.is_file() {
            // Another referee may have begun it since it was looked at.
            if Reader::open(path)?.settings()?.is_some() {
                return Err(Error::Input(format!("{} is in use by another match", path.display())));
            }
            writer.file.set_len(0).map_err(Error::file("write", path))?;
        }
        writer.append(&header(settings))?;
        Ok(writer)
    }

    /// Takes the lock on a journal, which must come before reading the games to go on from.
    pub fn lock(path: &Path) -> Result<Self, Error> {
        Self::open(path, false)
    }

    fn open(path: &Path, must_be_new: bool) -> Result<Self, Error> {
        let mut options = File::options();
        let file = options.read(true).append(true).create(true).create_new(must_be_new).open(path);
        let file = file.map_err(Error::file("write the journal", path))?;
        // Some network file systems have no locks, and that is no reason to refuse them.
        if path.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::Input(format!("{} is in use by another match", path.display())));
        }
        Ok(Self { file, path: path.to_owned(), line: Vec::new() })
    }

    /// Cuts off what `reader`, which has read to the end, found torn, and ends the last line.
    pub fn mend(&mut self, reader: &Reader) -> Result<(), Error> {
        let mut mend = || {
            let mut last = [0];
            self.file.set_len(reader.whole_end)?;
            self.file.seek(SeekFrom::End(-1))?;
            self.file.read_exact(&mut last)?;
            if last == *b"\n" { Ok(()) } else { self.file.write_all(b"\n") }
        };
        mend().map_err(Error::file("write the journal", &reader.path))
    }

    /// Swaps in a copy of the journal that has `settings` in place of those that `reader` read.
    pub fn replace_settings(&mut self, reader: &Reader, settings: &Settings) -> Result<(), Error> {
        let mut copy = || -> io::Result<()> {
            let target = self.path.canonicalize()?;
            let mut copy = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
            writeln!(copy, "{}", serde_json::to_string(&header(settings))?)?;
            self.file.seek(SeekFrom::Start(reader.header_end))?;
            io::copy(&mut self.file, &mut copy)?;
            copy.as_file().set_permissions(self.file.metadata()?.permissions())?;
            copy.as_file().sync_all()?;
            Ok(copy.persist(target).map(drop)?)
        };
        copy().map_err(Error::file("write the journal", &reader.path))?;
        *self = Self::lock(&reader.path)?;
        Ok(())
    }

    /// Adds one line, in one write. After an error nothing more may be added: it may be torn.
    pub fn append(&mut self, value: &impl Serialize) -> Result<(), Error> {
        self.line.clear();
        serde_json::to_writer(&mut self.line, value).map_err(Error::input)?;
        self.line.push(b'\n');
        self.file.write_all(&self.line).map_err(Error::file("write the journal", &self.path))
    }

    /// Waits for the disk, since some file systems report being full only then.
    pub fn close(self) -> Result<(), Error> {
        if !self.path.is_file() {
            return Ok(());
        }
        self.file.sync_data().map_err(Error::file("write the journal", &self.path))
    }
}

fn header(settings: &Settings) -> Header<'_> {
    Header { format: FORMAT, referee: env!("CARGO_PKG_VERSION"), settings }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use crate::referee::fuzz_journal;
    use crate::rules::random::seeded;

    const SAMPLE: &str = include_str!("../../tests/referee/data/format-1.jsonl");

    #[test]
    fn a_damaged_journal_is_read_or_refused_with_its_line() {
        let values = ["0", "-1", "18446744073709551615", "1e308", "null", "[]", "\"\""];
        let (mut rng, mut refused) = (seeded(3), 0);
        for _ in 0..3000 {
            let mut fields: Vec<String> = SAMPLE.split(',').map(str::to_owned).collect();
            for _ in 0..rng.random_range(1..3) {
                let at = rng.random_range(0..fields.len());
                let key_end = fields[at].rfind(':').map_or(0, |colon| colon + 1);
                let value_end = fields[at].trim_end_matches([']', '}']).len().max(key_end);
                fields[at]
                    .replace_range(key_end..value_end, values[rng.random_range(0..values.len())]);
            }
            if let Err(error) = fuzz_journal(fields.join(",").as_bytes()) {
                assert!(error.to_string().starts_with("journal:"), "{error}");
                refused += 1;
            }
        }
        assert!((1000..2900).contains(&refused), "{refused}");
    }
}
