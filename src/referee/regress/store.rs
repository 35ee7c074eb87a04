//! The cache of builds. Each build's log, lock file and record are stored beside its folder.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::referee::error::Error;
use crate::referee::halt::Halt;
use crate::referee::process::stamp::Stamp;
use crate::referee::results::tally::hash;
use crate::rules::random::derive_seed;

/// The most builds that are kept. The least recently used are removed first.
const BUILDS_KEPT: usize = 20;
/// The version of the record format. A build whose record has another version is rebuilt.
const VERSION: u32 = 1;
/// How often the halt flag is checked while waiting for another run.
const TICK: Duration = Duration::from_millis(20);
/// Variables that differ from one shell or job to the next, and that compilers do not read.
const INCIDENTAL_VARIABLES: [&str; 7] =
    ["_", "PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES", "WINDOWID"];
const INCIDENTAL_PREFIXES: [&str; 6] =
    ["SLURM_", "PARALLEL_", "GITHUB_", "SSH_", "TMUX", "XDG_SESSION_"];

/// How a build was made.
#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// A hash of the environment variables.
    environment: u64,
    pub started: SystemTime,
    pub finished: SystemTime,
    /// `None` if the build's file accesses could not be traced.
    pub reads: Option<Reads>,
}

/// The files that a build read.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Reads {
    /// The commit's own files, relative to the root of the copy.
    pub own: BTreeSet<PathBuf>,
    /// Compilers, headers and other files outside the copy, except those that the build wrote. A
    /// file that it looked for but did not find has no stamp.
    pub outside: Vec<(PathBuf, Option<Stamp>)>,
}

impl Record {
    /// The record of a build by `command` that has just ended.
    pub fn new(command: Option<&str>, started: SystemTime, reads: Option<Reads>) -> Self {
        let (environment, finished) = (environment_of(command), SystemTime::now());
        Self { version: VERSION, environment, started, finished, reads }
    }

    /// Whether running `command` now would find the same environment and the same tools.
    pub fn is_current(&self, command: Option<&str>) -> bool {
        let is_unchanged = |(path, stamp): &(PathBuf, _)| Stamp::of(path) == *stamp;
        (self.version, self.environment) == (VERSION, environment_of(command))
            && self.reads.as_ref().is_some_and(|reads| reads.outside.iter().all(is_unchanged))
    }

    /// Whether `other` used a file that is newer than this build, such as a compiler installed since.
    pub fn is_outdated_by(&self, other: &Self) -> bool {
        let mut stamps = other.reads.iter().flat_map(|it| &it.outside).filter_map(|it| it.1);
        stamps.any(|stamp| stamp.changed > self.finished)
    }

    /// Whether `file` was last changed while this build was being made.
    pub fn wrote(&self, file: &Path) -> bool {
        Stamp::of(file).is_some_and(|it| (self.started..=self.finished).contains(&it.changed))
    }
}

fn environment_of(command: Option<&str>) -> u64 {
    let Some(command) = command else { return 0 };
    let matters = |(name, _): &(OsString, OsString)| {
        let name = name.to_string_lossy();
        let is_incidental = INCIDENTAL_VARIABLES.contains(&&*name)
            || INCIDENTAL_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        !is_incidental || (name.len() > 3 && command.contains(&*name))
    };
    hash(std::env::vars_os().filter(matters).collect::<BTreeSet<_>>())
}

/// The cache location for the builds of one source tree with one build command.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shelf(PathBuf);

/// A folder for one build. No other run removes or rebuilds the folder until this is dropped.
pub struct Slot {
    pub folder: PathBuf,
    lock: File,
}

impl Shelf {
    pub fn new(shelves: &Path, tree: &str, command: Option<&str>) -> Self {
        let digest = command.unwrap_or_default().bytes().map(u64::from).fold(0, derive_seed);
        Self(shelves.join(format!("{tree:.20}-{digest:016x}")))
    }

    /// Waits until no other run is building here, and returns the lock file. Dropping it releases
    /// the lock.
    pub fn take_turn(&self, halt: &Halt) -> Result<File, Error> {
        let turn = open_lock(&self.0.with_extension("turn"))?;
        // Some file systems do not support locks, so carry on without one.
        while matches!(turn.try_lock(), Err(TryLockError::WouldBlock)) {
            if halt.is_interrupted() {
                return Err(Error::public(
                    "the wait for another run's build was interrupted".into(),
                ));
            }
            std::thread::sleep(TICK);
        }
        Ok(turn)
    }

    /// A finished build whose record is `acceptable`.
    pub fn find(&self, acceptable: impl Fn(&Record) -> bool) -> Option<(Slot, Record)> {
        self.folders().take_while(|it| it.with_extension("lock").exists()).find_map(|folder| {
            let lock = open_lock(&folder.with_extension("lock")).ok()?;
            let _ = lock.lock_shared();
            let path = folder.with_extension("built");
            let record = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
            if !folder.is_dir() || !acceptable(&record) {
                return None;
            }
            let _ = File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
            Some((Slot { folder, lock }, record))
        })
    }

    /// Empties and returns the first folder that no run is using.
    pub fn clear_slot(&self) -> Result<Slot, Error> {
        for folder in self.folders() {
            let lock = open_lock(&folder.with_extension("lock"))?;
            if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
                remove(&folder).map_err(Error::file("remove the old build", &folder))?;
                return Ok(Slot { folder, lock });
            }
        }
        Err(Error::input("too many runs are using builds of one commit"))
    }

    fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let numbered = (2..1000).map(|number| format!("{}-{number}", self.0.display()).into());
        std::iter::once(self.0.clone()).chain(numbered)
    }
}

impl Slot {
    /// Marks the build as finished, and lets other runs share it.
    pub fn keep(&self, record: &Record) -> Result<(), Error> {
        let path = self.folder.with_extension("built");
        // A record with a path that is not Unicode cannot be written, and its build is not reused.
        let text = serde_json::to_vec(record).unwrap_or_default();
        fs::write(&path, text).map_err(Error::file("write", &path))?;
        let _ = self.lock.lock_shared();
        let _ = self.folder.parent().map(prune);
        Ok(())
    }

    /// Keeps any later run from reusing the build. Its files stay, for the user to look at.
    pub fn discredit(&self) {
        let _ = fs::write(self.folder.with_extension("built"), "");
    }
}

fn open_lock(path: &Path) -> Result<File, Error> {
    File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
        .map_err(Error::file("make", path))
}

/// Removes the record first, so that a partly removed build is never mistaken for a complete one.
pub fn remove(folder: &Path) -> io::Result<()> {
    let unless_absent = |removed: io::Result<()>| match removed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    };
    unless_absent(fs::remove_file(folder.with_extension("built")))?;
    unless_absent(fs::remove_dir_all(folder))
}

fn prune(builds: &Path) -> io::Result<()> {
    let paths = fs::read_dir(builds)?.flatten().map(|entry| entry.path());
    let records = paths.filter(|path| path.extension().is_some_and(|it| it == "built"));
    let mut records: Vec<_> =
        records.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it))).collect();
    records.sort();
    for (_, record) in records.iter().rev().skip(BUILDS_KEPT) {
        let lock = File::options().append(true).open(record.with_extension("lock"))?;
        if lock.try_lock().is_ok() {
            remove(&record.with_extension(""))?;
            let _ = fs::remove_file(record.with_extension("log"));
        }
    }
    Ok(())
}
