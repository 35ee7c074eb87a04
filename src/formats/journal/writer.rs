//! Writes a journal a line at a time, and resumes one that was left unfinished.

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
use crate::platform::file::try_lock;

/// An open journal, locked so that no other process can add to it.
pub struct Writer {
    file: File,
    path: PathBuf,
    line: Vec<u8>,
    /// The byte length of the first line.
    header_end: u64,
    /// The build checksums listed on the first line.
    first_builds: Vec<String>,
}

/// A journal that has been read to its end, and is ready for more games.
pub struct Resumed {
    pub writer: Writer,
    pub settings: Settings,
    pub builds: Vec<String>,
}

impl Writer {
    /// Starts a journal. The file may already exist only if `resume` is set and the file is empty.
    pub fn create(
        path: &Path,
        settings: &Settings,
        builds: &[String],
        resume: bool,
    ) -> Result<Self, JournalError> {
        let mut writer = Self::open(path, !resume && !path.exists())?;
        if path.is_file() {
            // Another referee may have started this journal after we last checked.
            if read_settings(path)?.is_some() {
                return Err(JournalError::InUse(path.to_owned()));
            }
            writer.file.set_len(0).map_err(JournalError::writing(path))?;
        }
        writer.append(&Header::new(settings, builds))?;
        (writer.header_end, writer.first_builds) = (writer.line.len() as u64, builds.to_vec());
        Ok(writer)
    }

    /// Passes a journal's games to `count`, and prepares it for more games with the settings
    /// `wanted`. Returns `None` if the journal was never started.
    pub fn resume(
        path: &Path,
        wanted: &Settings,
        warn: fn(JournalError),
        mut count: impl FnMut(&GameRecord) -> Result<(), String>,
    ) -> Result<Option<Resumed>, JournalError> {
        let mut writer = Self::lock(path)?;
        let mut reader = Reader::open(path, warn)?;
        let Some(settings) = reader.settings()? else { return Ok(None) };
        if let Some(refusal) = settings.refusal_to_resume(wanted) {
            return Err(reader.error(refusal));
        }
        while let Some(record) = reader.next_game()? {
            count(&record).map_err(|cause| reader.error(cause))?;
        }
        writer.mend(&reader)?;
        (writer.header_end, writer.first_builds) = (reader.header_end, reader.first_builds.clone());
        Ok(Some(Resumed { writer, settings, builds: reader.builds.unwrap_or(reader.first_builds) }))
    }

    /// Sets the build checksums to write the next time that the first line is replaced.
    pub fn set_first_builds(&mut self, builds: &[String]) {
        self.first_builds = builds.to_vec();
    }

    /// Opens and locks a journal. Call it before reading, so that no game is added in between.
    fn lock(path: &Path) -> Result<Self, JournalError> {
        Self::open(path, false)
    }

    fn open(path: &Path, must_be_new: bool) -> Result<Self, JournalError> {
        let mut options = File::options();
        // Windows cannot shorten a file that was opened for appending.
        options.read(true).write(true).append(!cfg!(windows));
        let file = options.create(true).create_new(must_be_new).open(path);
        let file = file.map_err(JournalError::writing(path))?;
        // Some network file systems do not support locks, so carry on without one.
        if path.is_file() && matches!(try_lock(&file), Err(TryLockError::WouldBlock)) {
            return Err(JournalError::InUse(path.to_owned()));
        }
        Ok(Self {
            file,
            path: path.to_owned(),
            line: Vec::new(),
            header_end: 0,
            first_builds: Vec::new(),
        })
    }

    /// Removes a torn last line, and adds a missing final line break. `reader` must be at the end.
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

    /// Replaces the journal with a copy that has `settings` on its first line. Does nothing if the
    /// journal is a pipe.
    pub fn replace_settings(&mut self, settings: &Settings) -> Result<(), JournalError> {
        if !self.path.is_file() {
            return Ok(());
        }
        let mut copy = || -> io::Result<u64> {
            let header = serde_json::to_string(&Header::new(settings, &self.first_builds))?;
            let mut copy = AtomicWriteFile::open(self.path.canonicalize()?)?;
            writeln!(copy, "{header}")?;
            self.file.seek(SeekFrom::Start(self.header_end))?;
            io::copy(&mut self.file, &mut copy)?;
            if cfg!(windows) {
                // Close the old file, since not every file system there can replace an open one.
                self.file = copy.as_file().try_clone()?;
            }
            copy.commit().map(|()| header.len() as u64 + 1)
        };
        self.header_end = copy().map_err(JournalError::writing(&self.path))?;
        self.file = Self::lock(&self.path)?.file;
        self.file.seek(SeekFrom::End(0)).map(drop).map_err(JournalError::writing(&self.path))
    }

    /// Appends one line in a single write. After an error the line may be torn, so append no more.
    pub fn append(&mut self, value: &impl Serialize) -> Result<(), JournalError> {
        self.line.clear();
        serde_json::to_writer(&mut self.line, value)
            .map_err(io::Error::from)
            .map_err(JournalError::writing(&self.path))?;
        self.line.push(b'\n');
        self.file.write_all(&self.line).map_err(JournalError::writing(&self.path))
    }

    /// Syncs the file, since some file systems report a full disk only then.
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
