//! A revision, built in the cache. It is known by its files and its build command.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::git::{Repository, Revision, command_in};
use crate::referee::cache;
use crate::referee::console::Console;
use crate::referee::error::Error;
use crate::referee::halt::Halt;
use crate::referee::process::system;
use crate::rules::random::derive_seed;
use crate::text::printable;

/// Builds beyond this many are removed, those used longest ago first.
const BUILDS_KEPT: usize = 20;
/// How often a running build looks at the halt switch.
const TICK: Duration = Duration::from_millis(10);
const LOG_LINES_SHOWN: usize = 20;
const LOG_BYTES_READ: u64 = 1 << 14;

/// Beside each build's folder lie its log, its lock, and a mark that it is whole.
pub struct Build {
    pub folder: PathBuf,
    /// Held shared, so that no other run removes the build.
    _lock: File,
}

impl Build {
    /// Finds the build, or makes it by running `command` in a copy of the revision.
    pub fn of(
        repository: &Repository,
        revision: &Revision,
        command: Option<&str>,
        console: Console,
        halt: &Halt,
    ) -> Result<Self, Error> {
        let builds = cache::folder("builds")?;
        let digest = command.unwrap_or_default().bytes().map(u64::from).fold(0, derive_seed);
        let folder = builds.join(format!("{}-{digest:016x}", &revision.tree[..20]));
        let [lock, mark] = ["lock", "built"].map(|extension| folder.with_extension(extension));
        let lock = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&lock)
            .map_err(Error::file("make", &lock))?;
        let is_whole = || mark.exists() && folder.is_dir();
        // Some file systems have no locks, and that is no reason to refuse them.
        let _ = lock.lock_shared();
        if !is_whole() {
            // Whoever holds this one makes the build, and others then find it whole.
            let turn = folder.with_extension("turn");
            let turn = File::create(&turn).map_err(Error::file("make", &turn))?;
            let _ = turn.lock();
            if !is_whole() {
                console.say(format_args!("Building {} in {}", revision.name, folder.display()));
                make(repository, revision, command, &folder, halt)?;
                fs::write(&mark, &revision.commit).map_err(Error::file("write", &mark))?;
            }
        }
        let _ = File::options()
            .append(true)
            .open(&mark)
            .and_then(|it| it.set_modified(SystemTime::now()));
        let _ = prune(&builds);
        Ok(Self { folder, _lock: lock })
    }
}

fn make(
    repository: &Repository,
    revision: &Revision,
    command: Option<&str>,
    folder: &Path,
    halt: &Halt,
) -> Result<(), Error> {
    let Revision { name, commit, .. } = revision;
    remove(folder).map_err(Error::file("remove the unfinished build", folder))?;
    let copied = repository.copy(commit, folder);
    copied.map_err(|cause| {
        Error::Input(format!("cannot copy {name} to {}: {cause}", folder.display()))
    })?;
    let Some(command) = command else { return Ok(()) };
    let log = folder.with_extension("log");
    let run = || {
        let output = File::create(&log)?;
        let mut shell = command_in(folder, "sh");
        shell.args(["-c", command]).stderr(output.try_clone()?).stdout(output);
        let mut shell = system::mark(&mut shell).spawn()?;
        while !halt.is_interrupted() && shell.try_wait()?.is_none() {
            std::thread::sleep(TICK);
        }
        shell.try_wait()
    };
    // The supervisor ends a build that is left running.
    let status = run().map_err(Error::file("run the build in", folder))?;
    let status =
        status.ok_or_else(|| Error::Input(format!("the build of {name} was interrupted")))?;
    if status.success() {
        return Ok(());
    }
    let (short, tail) = (&commit[..10], tail(&log).unwrap_or_default());
    let _ = remove(folder);
    Err(Error::Input(format!(
        "the build of {name} ({short}) failed: {command:?} ended with {status} at the root of its copy; its output is in {}{tail}",
        log.display()
    )))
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

/// Removes the mark first, so that half a build is never taken for a whole one.
fn remove(folder: &Path) -> io::Result<()> {
    let unless_absent = |removed: io::Result<()>| match removed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    };
    unless_absent(fs::remove_file(folder.with_extension("built")))?;
    unless_absent(fs::remove_dir_all(folder))
}

fn prune(builds: &Path) -> io::Result<()> {
    let paths = fs::read_dir(builds)?.flatten().map(|entry| entry.path());
    let marks = paths.filter(|path| path.extension().is_some_and(|it| it == "built"));
    let mut marks: Vec<_> =
        marks.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it))).collect();
    marks.sort();
    for (_, mark) in marks.iter().rev().skip(BUILDS_KEPT) {
        let lock = File::options().append(true).open(mark.with_extension("lock"))?;
        if lock.try_lock().is_ok() {
            remove(&mark.with_extension(""))?;
            let _ = fs::remove_file(mark.with_extension("log"));
        }
    }
    Ok(())
}
