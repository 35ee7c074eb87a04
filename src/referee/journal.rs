//! The journal: JSON Lines, the settings first and then each game as it ends.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};

use super::console::{printable, warn};
use super::error::Error;
use super::event::settings::Settings;
use super::game::record::GameRecord;
use crate::api::Board;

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
    /// A checksum of each engine, as it was for the first games.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    builds: &'a [String],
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
    /// What the first line says: the settings with their start position, and the first builds.
    event: Option<(Settings, Board)>,
    first_builds: Vec<String>,
    /// The builds of the last game read.
    builds: Option<Vec<String>>,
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
        Self {
            input,
            path,
            line: Vec::new(),
            line_number: 0,
            header_end: 0,
            whole_end: 0,
            event: None,
            first_builds: Vec::new(),
            builds: None,
        }
    }

    /// Reads the first line. There is none if the writer was stopped before it was out.
    pub fn settings(&mut self) -> Result<Option<Settings>, Error> {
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
            Ok(Version { format: FORMAT, builds }) => builds,
            Ok(Version { format, .. }) => {
                return Err(self.error(format!("this release reads format {FORMAT}, not {format}")));
            }
            Err(error) if error.is_eof() && is_cut_short && self.is_unended() => return Ok(None),
            Err(_) => {
                return Err(self.error("not a journal, which is UTF-8 and begins {\"format\":1"));
            }
        };
        let settings: Settings = serde_json::from_slice(line).map_err(|it| self.json_error(&it))?;
        settings.validate().map_err(|error| self.error(error))?;
        self.header_end = self.whole_end;
        self.event = Some((settings.clone(), settings.start()?));
        self.first_builds = builds;
        Ok(Some(settings))
    }

    /// Reads the first line of a journal that must have been begun.
    pub fn required_settings(&mut self) -> Result<Settings, Error> {
        self.settings()?.ok_or_else(|| self.error("the journal is empty"))
    }

    /// The next game, replayed by the rules. The first always names its builds, if they are known.
    /// A last line that was cut short is passed over with a warning.
    pub fn next_game(&mut self) -> Result<Option<GameRecord>, Error> {
        if !self.advance()? {
            return Ok(None);
        }
        match serde_json::from_slice::<GameRecord>(self.text()) {
            Ok(mut record) => {
                self.verify(&mut record).map_err(|cause| self.error(cause))?;
                if self.builds.is_none() {
                    record.builds.get_or_insert_with(|| self.first_builds.clone());
                }
                self.builds = record.builds.clone().or(self.builds.take());
                Ok(Some(record))
            }
            Err(error) if self.is_unended() && !error.is_data() => {
                warn(self.error("the last line is torn; its game does not count"));
                self.whole_end -= self.line.len() as u64;
                Ok(None)
            }
            Err(error) => Err(self.json_error(&error)),
        }
    }

    fn verify(&self, record: &mut GameRecord) -> Result<(), String> {
        let (settings, start) = self.event.as_ref().ok_or("no settings come before it")?;
        let index = record.index;
        if !settings.share().holds(index / 2) {
            return Err(format!("game {index} belongs to another shard"));
        }
        record.verify(start).map_err(|cause| format!("game {index}: {cause}"))
    }

    /// An error in the line last read.
    pub fn error(&self, cause: impl ToString) -> Error {
        let cause = printable(&cause.to_string());
        Error::Line { path: self.path.clone(), line: self.line_number, cause }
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
    pub fn create(
        path: &Path,
        settings: &Settings,
        builds: &[String],
        resume: bool,
    ) -> Result<Self, Error> {
        let mut writer = Self::open(path, !resume && !path.exists())?;
        if path.is_file() {
            // Another referee may have begun it since it was looked at.
            if Reader::open(path)?.settings()?.is_some() {
                return Err(Error::Input(format!("{} is in use by another match", path.display())));
            }
            writer.file.set_len(0).map_err(Error::file("write", path))?;
        }
        writer.append(&header(settings, builds))?;
        Ok(writer)
    }

    /// Takes the lock on a journal, which must come before reading the games to go on from.
    fn lock(path: &Path) -> Result<Self, Error> {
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
    fn mend(&mut self, reader: &Reader) -> Result<(), Error> {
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
    fn replace_settings(&mut self, reader: &Reader, settings: &Settings) -> Result<(), Error> {
        let header = header(settings, &reader.first_builds);
        let mut copy = || -> io::Result<()> {
            let mut copy = AtomicWriteFile::open(self.path.canonicalize()?)?;
            writeln!(copy, "{}", serde_json::to_string(&header)?)?;
            self.file.seek(SeekFrom::Start(reader.header_end))?;
            io::copy(&mut self.file, &mut copy)?;
            copy.commit()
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

fn header<'a>(settings: &'a Settings, builds: &'a [String]) -> Header<'a> {
    Header { format: FORMAT, referee: env!("CARGO_PKG_VERSION"), settings, builds }
}

/// Hands a journal's games to `count`, and readies it for more. Gives `None` if it was never
/// begun, and else the writer and the builds that its next line would be taken to have.
pub fn resume(
    path: &Path,
    settings: &Settings,
    mut count: impl FnMut(&GameRecord) -> Result<(), String>,
) -> Result<Option<(Writer, Vec<String>)>, Error> {
    let mut writer = Writer::lock(path)?;
    let mut reader = Reader::open(path)?;
    let Some(recorded) = reader.settings()? else { return Ok(None) };
    // A match may be made longer: its games do not depend on how many follow.
    let extended = Settings { games: recorded.games.max(settings.games), ..recorded.clone() };
    if let Some(difference) = extended.difference(settings) {
        return Err(
            reader.error(format!("cannot resume with different settings: its {difference}"))
        );
    }
    while let Some(record) = reader.next_game()? {
        count(&record).map_err(|cause| reader.error(cause))?;
    }
    writer.mend(&reader)?;
    if recorded.games < settings.games {
        writer.replace_settings(&reader, settings)?;
    }
    Ok(Some((writer, reader.builds.unwrap_or(reader.first_builds))))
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
        assert!((1000..2990).contains(&refused), "{refused}");
    }
}
