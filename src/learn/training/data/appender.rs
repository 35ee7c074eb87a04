//! Appends games to a data file, resuming an earlier run with the same settings.

use std::fs::{File, TryLockError};
use std::io::{BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::format::{Item, Reader, Run, encode_header, encode_record};
use super::{DataError, GameRecord};
use crate::learn::training::TrainingError;

/// An open data file, locked against other writers.
pub struct Appender {
    path: PathBuf,
    file: File,
    run: Run,
    /// The run's header, until it is written with the first new game. Empty if the file already ends with this run.
    header: Vec<u8>,
    games: u64,
    other_games: u64,
}

impl Appender {
    /// Opens or creates a data file for `game`. A truncated last record, as a killed writer leaves,
    /// is removed; any other fault is an error.
    pub fn open(path: &Path, game: &'static str, run: Run) -> Result<Self, TrainingError> {
        Self::try_open(path, game, run).map_err(|cause| TrainingError::in_file(path, cause))
    }

    fn try_open(path: &Path, game: &'static str, run: Run) -> Result<Self, DataError> {
        // Opening a pipe or a terminal could wait for ever.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(DataError::NotAFile);
        }
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // Some cluster file systems have no locks at all, and must still be usable.
        if matches!(crate::platform::file::try_lock(&file), Err(TryLockError::WouldBlock)) {
            return Err(DataError::InUse);
        }
        let mut reader = Reader::new(BufReader::new(&file), game, 0);
        let (mut last_run, mut games, mut other_games) = (None, 0, 0);
        while let Some(item) = reader.next_item()? {
            match item {
                Item::Header(found) => last_run = Some(found),
                Item::Game(game) if last_run == Some(run) => {
                    games = games.max(u64::from(game.number) + 1);
                }
                Item::Game(_) => other_games += 1,
            }
        }
        let end = reader.offset();
        if reader.is_cut_short() {
            file.set_len(end)?;
        }
        file.seek(SeekFrom::Start(end))?;
        let header = if last_run == Some(run) { Vec::new() } else { encode_header(game, run) };
        Ok(Self { path: path.to_owned(), file, run, header, games, other_games })
    }

    pub fn run(&self) -> Run {
        self.run
    }

    /// How many games of this run the file holds, which is also the number of the next one.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// How many games in the file come from runs with other settings.
    pub fn other_games(&self) -> u64 {
        self.other_games
    }

    /// Hands the next game to the operating system at once, so that killing the process cannot lose it.
    pub fn append(&mut self, game: &GameRecord) -> Result<(), TrainingError> {
        let bytes = [std::mem::take(&mut self.header), encode_record(game)].concat();
        self.file.write_all(&bytes).map_err(|cause| TrainingError::in_file(&self.path, cause))?;
        self.games += 1;
        Ok(())
    }

    /// Waits until the games are on the disk.
    pub fn sync(&self) -> Result<(), TrainingError> {
        self.file.sync_data().map_err(|cause| TrainingError::in_file(&self.path, cause))
    }
}
