//! Writes a journal a line at a time, and takes up one that was left unfinished.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use serde::Serialize;

use super::error::JournalError;
use super::header::Header;
use super::reader::{Reader, read_settings};
use super::record::GameRecord;
use super::settings::Settings;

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
    ) -> Result<Self, JournalError> {
        let mut writer = Self::open(path, !resume && !path.exists())?;
        if path.is_file() {
            // Another referee may have begun it since it was looked at.
            if read_settings(path)?.is_some() {
                return Err(JournalError::InUse(path.to_owned()));
            }
            writer.file.set_len(0).map_err(JournalError::writing(path))?;
        }
        writer.append(&Header::new(settings, builds))?;
        Ok(writer)
    }

    /// Takes the lock on a journal, which must come before reading the games to go on from.
    fn lock(path: &Path) -> Result<Self, JournalError> {
        Self::open(path, false)
    }

    fn open(path: &Path, must_be_new: bool) -> Result<Self, JournalError> {
        let mut options = File::options();
        let file = options.read(true).append(true).create(true).create_new(must_be_new).open(path);
        let file = file.map_err(JournalError::writing(path))?;
        // Some network file systems have no locks, and that is no reason to refuse them.
        if path.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(JournalError::InUse(path.to_owned()));
        }
        Ok(Self { file, path: path.to_owned(), line: Vec::new() })
    }

    /// Cuts off what `reader`, which has read to the end, found torn, and ends the last line.
    fn mend(&mut self, reader: &Reader) -> Result<(), JournalError> {
        let mut mend = || {
            let mut last = [0];
            self.file.set_len(reader.whole_end)?;
            self.file.seek(SeekFrom::End(-1))?;
            self.file.read_exact(&mut last)?;
            if last == *b"\n" { Ok(()) } else { self.file.write_all(b"\n") }
        };
        mend().map_err(JournalError::writing(&self.path))
    }

    /// Swaps in a copy of the journal that has `settings` in place of those that `reader` read.
    fn replace_settings(
        &mut self,
        reader: &Reader,
        settings: &Settings,
    ) -> Result<(), JournalError> {
        let header = Header::new(settings, &reader.first_builds);
        let mut copy = || -> io::Result<()> {
            let mut copy = AtomicWriteFile::open(self.path.canonicalize()?)?;
            writeln!(copy, "{}", serde_json::to_string(&header)?)?;
            self.file.seek(SeekFrom::Start(reader.header_end))?;
            io::copy(&mut self.file, &mut copy)?;
            copy.commit()
        };
        copy().map_err(JournalError::writing(&self.path))?;
        *self = Self::lock(&self.path)?;
        Ok(())
    }

    /// Adds one line, in one write. After an error nothing more may be added: it may be torn.
    pub fn append(&mut self, value: &impl Serialize) -> Result<(), JournalError> {
        self.line.clear();
        serde_json::to_writer(&mut self.line, value)
            .map_err(io::Error::from)
            .map_err(JournalError::writing(&self.path))?;
        self.line.push(b'\n');
        self.file.write_all(&self.line).map_err(JournalError::writing(&self.path))
    }

    /// Waits for the disk, since some file systems report being full only then.
    pub fn close(self) -> Result<(), JournalError> {
        #[cfg(unix)]
        if self
            .file
            .metadata()
            .is_ok_and(|it| it.is_file() && std::os::unix::fs::MetadataExt::nlink(&it) == 0)
        {
            return Err(JournalError::writing(&self.path)(io::Error::other(
                "it was removed during the run",
            )));
        }
        if !self.path.is_file() {
            return Ok(());
        }
        self.file.sync_data().map_err(JournalError::writing(&self.path))
    }
}

/// Hands a journal's games to `count`, and readies it for more. Gives `None` if it was never
/// begun, and else the writer and the builds that its next line would be taken to have.
pub fn resume(
    path: &Path,
    settings: &Settings,
    warn: fn(JournalError),
    mut count: impl FnMut(&GameRecord) -> Result<(), String>,
) -> Result<Option<(Writer, Vec<String>)>, JournalError> {
    let mut writer = Writer::lock(path)?;
    let mut reader = Reader::open(path, warn)?;
    let Some(recorded) = reader.settings()? else { return Ok(None) };
    if let Some(refusal) = recorded.refusal_to_resume(settings) {
        return Err(reader.error(refusal));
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
