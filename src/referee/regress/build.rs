//! Builds the two revisions in the same way, each in its own copy of the repository.
//!
//! A cached build is reused only if its environment, compilers and other input files are unchanged,
//! and match those of the other revision's build.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, SystemTime};

use super::checkout::Checkout;
use super::git::{Revision, command_in};
use super::store::{self, Reads, Record, Shelf, Slot};
use crate::platform::file_watch::watch;
use crate::referee::console::Console;
use crate::referee::error::Error;
use crate::referee::halt::Halt;
use crate::referee::process::stamp::Stamp;
use crate::referee::process::system::{self, Supervisor};
use crate::text::printable;

/// How often the halt flag is checked during a build.
const TICK: Duration = Duration::from_millis(10);
const LOG_LINES_SHOWN: usize = 20;
const LOG_BYTES_READ: u64 = 1 << 14;

/// A revision, with its files.
pub struct Source {
    pub revision: Revision,
    pub checkout: Checkout,
}

pub struct Build {
    pub slot: Slot,
    pub record: Record,
}

pub struct Builder<'a> {
    /// `None` if there is nothing to build.
    pub command: Option<&'a str>,
    /// The folder that keeps the builds.
    pub shelves: &'a Path,
    pub console: Console,
    pub halt: &'a Halt,
}

impl Builder<'_> {
    /// Builds both sources, and returns the builds in the same order. `changed` lists the files
    /// that differ between them.
    pub fn both(
        &self,
        sources: &[Source; 2],
        changed: &BTreeSet<PathBuf>,
    ) -> Result<[Build; 2], Error> {
        let shelf =
            |side: usize| Shelf::new(self.shelves, &sources[side].revision.tree, self.command);
        let shelves = [shelf(0), shelf(1)];
        // Every run takes the locks in the same order, to avoid deadlock.
        let in_order = shelves.iter().collect::<BTreeSet<_>>().into_iter();
        let _turns = in_order.map(|it| it.take_turn(self.halt)).collect::<Result<Vec<_>, _>>()?;

        let find = |side: usize, other: Option<&Build>| {
            let agrees = |own: &Record, other: &Record| {
                !own.is_outdated_by(other) && !other.is_outdated_by(own)
            };
            let (slot, record) = shelves[side].find(|record| {
                record.is_current(self.command) && other.is_none_or(|it| agrees(record, &it.record))
            })?;
            Some(Build { slot, record })
        };
        let make = |side: usize| self.make(&sources[side], &shelves[side], changed);
        // A fresh build shows which tools are currently in use, so make the missing build first,
        // and then check the other side's cached build against it.
        let fresh_side = match find(0, None) {
            None => 0,
            Some(first) => match find(1, Some(&first)) {
                Some(second) => return Ok([first, second]),
                None => 1,
            },
        };
        let fresh = make(fresh_side)?;
        let other = find(1 - fresh_side, Some(&fresh)).map_or_else(|| make(1 - fresh_side), Ok)?;
        Ok(if fresh_side == 0 { [fresh, other] } else { [other, fresh] })
    }

    fn make(
        &self,
        source: &Source,
        shelf: &Shelf,
        changed: &BTreeSet<PathBuf>,
    ) -> Result<Build, Error> {
        let slot = shelf.clear_slot()?;
        let (name, folder) = (&source.revision.name, &slot.folder);
        self.console.say(format_args!("Building {name} in {}", folder.display()));
        let started = SystemTime::now();
        let reads = self.copy_and_build(source, folder, changed, started).inspect_err(|_| {
            let _ = store::remove(folder);
        })?;
        let record = Record::new(self.command, started, reads);
        slot.keep(&record)?;
        Ok(Build { slot, record })
    }

    /// Returns the files that the build read, if its file accesses could be traced.
    fn copy_and_build(
        &self,
        source: &Source,
        folder: &Path,
        changed: &BTreeSet<PathBuf>,
        started: SystemTime,
    ) -> Result<Option<Reads>, Error> {
        let Source { revision: Revision { name, commit, .. }, checkout } = source;
        let copy = || checkout.copy_to(folder, changed).map_err(|cause| cannot_copy(name, cause));
        copy()?;
        let Some(command) = self.command else { return Ok(Some(Reads::default())) };
        let log = folder.with_extension("log");
        let run = || self.run(command, folder, &log);
        // The supervisor ends whatever the build leaves running.
        let _supervisor = Supervisor::install(self.halt.interrupt_flag()).map_err(Error::System)?;
        let (mut status, mut paths) = watch(run);
        if paths.iter().flatten().any(|path| gains_privileges(path)) {
            // A traced process cannot use `sudo` or a snap, so repeat the build without tracing.
            store::remove(folder).map_err(Error::file("remove the unfinished build", folder))?;
            copy()?;
            (status, paths) = (run(), None);
        }
        match status.map_err(Error::file("run the build in", folder))? {
            None => Err(Error::public(format!("the build of {name} was interrupted"))),
            Some(status) if status.success() => {
                Ok(paths.map(|paths| sort_reads(paths, checkout, folder, started)))
            }
            Some(status) => Err(Error::Explained {
                headline: match commit.short_id() {
                    id if id == name => format!("the build of {id} failed"),
                    id => format!("the build of {name} ({id}) failed"),
                },
                details: format!(
                    ": {command:?} ended with {status} at the root of its copy; its output is in {}{}",
                    log.display(),
                    tail(&log).unwrap_or_default()
                ),
            }),
        }
    }

    /// Returns no exit status if the referee is interrupted first.
    fn run(&self, command: &str, folder: &Path, log: &Path) -> io::Result<Option<ExitStatus>> {
        let output = File::create(log)?;
        let mut shell = command_in(folder, "sh");
        shell.args(["-c", command]).stderr(output.try_clone()?).stdout(output);
        let mut shell = system::mark(&mut shell).spawn()?;
        while !self.halt.is_interrupted() && shell.try_wait()?.is_none() {
            std::thread::sleep(TICK);
        }
        shell.try_wait()
    }
}

pub fn cannot_copy(revision: &str, cause: String) -> Error {
    Error::Explained { headline: format!("cannot copy {revision}"), details: format!(": {cause}") }
}

fn gains_privileges(program: &Path) -> bool {
    #[cfg(unix)]
    if program.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o4000 != 0) {
        return true;
    }
    program.ends_with("snap-confine")
}

/// Sorts the paths that a build read into the commit's own files and those outside its copy.
fn sort_reads(
    paths: BTreeSet<PathBuf>,
    checkout: &Checkout,
    folder: &Path,
    started: SystemTime,
) -> Reads {
    let mut reads = Reads::default();
    for path in paths {
        let resolved = path.canonicalize().unwrap_or_else(|_| path.clone());
        match (resolved.strip_prefix(folder), Stamp::of(&path)) {
            (Ok(own), _) if checkout.files.contains_key(own) => drop(reads.own.insert(own.into())),
            (Ok(_), _) => {}
            (Err(_), Some(stamp)) if stamp.changed >= started => {}
            // Keep the path unresolved, so that a later change to a symbolic link is detected too.
            (Err(_), stamp) => reads.outside.push((path, stamp)),
        }
    }
    reads
}

/// The last lines of `log`, each indented on a line of its own.
fn tail(log: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (File::open(log)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LOG_BYTES_READ)))?;
    file.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let shown = text.lines().skip(text.lines().count().saturating_sub(LOG_LINES_SHOWN));
    Ok(shown.flat_map(|line| ["\n    ".to_owned(), printable(line)]).collect())
}
