//! A process that outlives a killed referee just long enough to end its engines.
//!
//! It is a shell in a process group of its own, so that killing the referee by name or by group
//! spares it. It sleeps on a pipe, and hears only of engines starting and ending.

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
        // One write, so that no id is cut short. A watchdog that was killed is no reason to stop.
        let _ = self.input.write_all(format!("{change}\n").as_bytes());
    }
}

static WATCHDOG: Mutex<Option<Watchdog>> = Mutex::new(None);

fn watchdog() -> MutexGuard<'static, Option<Watchdog>> {
    WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where there is no shell, the referee does without.
pub fn start() {
    let Ok((changes, input)) = io::pipe() else { return };
    // Containers reuse process ids.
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

/// Marks the command's process and its descendants, so that even those that leave its group are found.
pub fn mark(command: &mut Command) {
    command.envs(watchdog().as_ref().map(|it| (&it.mark, "1")));
}

/// Starts `command`, which must head a process group, with that group in the watchdog's care.
pub fn spawn_watched(command: &mut Command) -> io::Result<Child> {
    // Held throughout, since only one group at a time can go by the name `starting`.
    let mut guard = watchdog();
    let Some(watchdog) = guard.as_mut() else {
        drop(guard);
        return command.spawn();
    };
    // The engine may have children, and the referee be dead, before `spawn` returns its id.
    announce_id(command, watchdog.input.try_clone()?, "add starting");
    let leader = command.spawn();
    if let Ok(id) = leader.as_ref().map(Child::id) {
        watchdog.tell(&format!("add {id} {id}"));
    }
    watchdog.tell("remove starting");
    leader
}

/// Takes it out again. That must come before `leader` is reaped, which frees its id for reuse.
pub fn forget(leader: &Child) {
    if let Some(watchdog) = watchdog().as_mut() {
        watchdog.tell(&format!("remove {}", leader.id()));
    }
}
