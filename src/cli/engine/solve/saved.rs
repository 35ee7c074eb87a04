//! Keeps a run's checkpoint in its file.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::api::{Attempt, Board, Question, Solver, Valuation};
use crate::cli::engine::checkpoint;
use crate::cli::engine::failure::Failure;
use crate::formats::checkpoint::{Checkpoint, CheckpointError, Solved};
use crate::output::Output;
use crate::platform::file::try_lock;

/// The longest time between two saves. The interval starts shorter and grows to this.
const PERIOD: Duration = Duration::from_secs(30);
const FIRST_PERIOD: Duration = Duration::from_secs(2);
const MAX_FILE_BYTES: usize = 4 << 30;
/// A run that was just killed keeps its lock until the system has freed its table.
const LOCK_TRIES: u32 = 6;
const LOCK_PAUSE: Duration = Duration::from_millis(500);

pub struct Saved {
    file: Output,
    /// Keeps a second run from using the file, since each would undo the other's saves.
    lock: Option<File>,
    contents: Checkpoint,
    has_changed: bool,
    period: Duration,
    written_at: Instant,
}

/// Locks the file, if there is one and its file system has locks.
fn lock(path: &Path) -> Result<Option<File>, Failure> {
    for _ in 0..LOCK_TRIES {
        let Ok(file) = File::open(path) else { return Ok(None) };
        match try_lock(&file) {
            Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PAUSE),
            locked => return Ok(locked.ok().map(|()| file)),
        }
    }
    Err(checkpoint::unusable(path, "another run is using it"))
}

impl Saved {
    /// Reads the checkpoint at `path`, or starts one there. Any other file is refused.
    pub fn open(path: &Path, input: &Path, game: &Board, solver: &Solver) -> Result<Self, Failure> {
        let file = checkpoint::claim(path, [input])?;
        let lock = lock(path)?;
        let contents = Checkpoint::new(game.spec(), solver.key_words(game));
        let mut saved = Self {
            file,
            lock,
            contents,
            has_changed: false,
            period: FIRST_PERIOD,
            written_at: Instant::now(),
        };
        // Write at once, so that an unwritable path is reported now and not after hours of work.
        saved.has_changed = !saved.go_on_from(path)?;
        saved.write()?;
        Ok(saved)
    }

    /// Takes over the contents of the checkpoint at `path`. Returns false if it is missing or empty.
    pub fn go_on_from(&mut self, path: &Path) -> Result<bool, Failure> {
        match checkpoint::load(path, 64)? {
            None => return Ok(false),
            Some(head) if !Checkpoint::may_begin(&head) => {
                return Err(checkpoint::unusable(path, CheckpointError::Foreign));
            }
            Some(_) => {}
        }
        let file = checkpoint::load(path, MAX_FILE_BYTES)?.unwrap_or_default();
        self.contents.read(&file).map_err(|cause| checkpoint::unusable(path, cause))?;
        Ok(true)
    }

    /// The answer of an earlier run.
    pub fn answer(
        &self,
        board: &Board,
        valuation: &Valuation,
        question: Question,
    ) -> Option<Attempt> {
        let Solved { values, nodes, .. } = self.contents.solved(&board.fen(), question)?;
        let read = |(name, value): &(String, i32)| {
            let is_possible = question.weak || valuation.is_in_range(*value);
            is_possible.then_some((board.parse_move(name).ok()?, *value))
        };
        Some(Attempt::finished(
            valuation,
            question,
            values.iter().map(read).collect::<Option<_>>()?,
            *nodes,
        ))
    }

    pub fn keep_answer(&mut self, board: &Board, question: Question, attempt: &Attempt) {
        let values =
            attempt.values.iter().map(|&(mv, value)| (board.format_move(mv), value)).collect();
        self.contents.add_solved(&board.fen(), Solved { question, values, nodes: attempt.nodes });
        self.has_changed = true;
    }

    pub fn restore_table(&self, board: &Board, solver: &Solver) {
        solver.import(board, &mut self.contents.entries(&board.fen()));
    }

    /// Keeps the solver's table as the work so far on `board`.
    pub fn keep_table(&mut self, board: &Board, solver: &Solver) {
        self.contents.set_entries(&board.fen(), |least, visit| solver.export(board, least, visit));
        self.has_changed = true;
    }

    pub fn is_due(&self) -> bool {
        self.written_at.elapsed() >= self.period
    }

    /// If this fails, the file keeps its earlier contents.
    pub fn write(&mut self) -> Result<(), Failure> {
        if self.has_changed {
            // A save replaces the file, so the lock moves to the new one. Windows may refuse to
            // replace a file that is open.
            self.lock.take_if(|_| cfg!(windows));
            checkpoint::save(&self.file, &self.contents.file())?;
            self.lock = lock(self.file.real_path()).ok().flatten();
            self.has_changed = false;
        }
        Ok(())
    }

    /// A full disk should not end a long proof, so the next save tries again.
    pub fn write_or_warn(&mut self) {
        if let Err(error) = self.write() {
            let _ = writeln!(
                io::stderr(),
                "warning: {error}; the checkpoint still holds its last save"
            );
        }
        (self.written_at, self.period) = (Instant::now(), PERIOD.min(2 * self.period));
    }
}
