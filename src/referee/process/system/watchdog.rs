//! A helper process that kills the engines if the referee itself is killed.
//!
//! It is a shell in its own process group, so it survives a kill of the referee by name or by
//! group. The referee tells it through a pipe when each engine starts and ends.

use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::platform::process::announce_id;

struct Watchdog {
    shell: Child,
    input: PipeWriter,
    /// The name of an environment variable that only this referee's engines and their children have.
    mark: String,
}

impl Watchdog {
    fn tell(&mut self, change: &str) {
        // Use a single write, so that an id is never split. If the watchdog is dead, carry on
        // without it.
        let _ = self.input.write_all(format!("{change}\n").as_bytes());
    }
}

static WATCHDOG: Mutex<Option<Watchdog>> = Mutex::new(None);

fn watchdog() -> MutexGuard<'static, Option<Watchdog>> {
    WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the watchdog. If there is no shell, the referee runs without one.
pub fn start() {
    let Ok((changes, input)) = io::pipe() else { return };
    // Include the time in the mark, because process ids repeat across containers.
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let mark = format!("PLYLINE_REFEREE_{}_{now}", std::process::id());
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", include_str!("watchdog.sh"), "watchdog", &mark]);
    shell.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    shell.stdin(changes).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
    *watchdog() = shell.spawn().ok().map(|shell| Watchdog { shell, input, mark });
}

/// Ends the watchdog, once the engines are gone.
pub fn dismiss() {
    if let Some(Watchdog { mut shell, .. }) = watchdog().take() {
        let _ = shell.kill().and_then(|()| shell.wait());
    }
}

/// Has the watchdog kill whatever the engines left running, as if the referee had died, and waits
/// for it to end.
pub fn sweep() {
    if let Some(Watchdog { mut shell, input, .. }) = watchdog().take() {
        drop(input);
        let _ = shell.wait();
    }
}

/// Sets an environment variable by which the watchdog finds the command and its descendants.
pub fn mark(command: &mut Command) {
    command.envs(watchdog().as_ref().map(|it| (&it.mark, "1")));
}

/// Starts `command` and registers its process group with the watchdog. It must lead that group.
pub fn spawn_watched(command: &mut Command) -> io::Result<Child> {
    // Hold the lock throughout: the watchdog can track only one group under the name `starting`.
    let mut guard = watchdog();
    let Some(watchdog) = guard.as_mut() else {
        drop(guard);
        return command.spawn();
    };
    // The child announces its own id, in case the referee dies before `spawn` returns.
    announce_id(command, watchdog.input.try_clone()?, "add starting");
    let leader = command.spawn();
    if let Ok(id) = leader.as_ref().map(Child::id) {
        watchdog.tell(&format!("add {id} {id}"));
    }
    watchdog.tell("remove starting");
    leader
}

/// Unregisters `leader`'s group. Call it before reaping `leader`, after which its id may be reused.
pub fn forget(leader: &Child) {
    if let Some(watchdog) = watchdog().as_mut() {
        watchdog.tell(&format!("remove {}", leader.id()));
    }
}
