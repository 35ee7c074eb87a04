//! The one step of starting an engine that must run between `fork` and `exec`.

use std::process::Command;

/// Has the kernel kill the command's process when the thread that spawns it ends, as it does when
/// this process gets `kill -9`.
#[cfg(target_os = "linux")]
pub fn die_with_parent(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Signal, getpid, getppid, set_parent_process_death_signal};

    let parent = getpid();
    let arm = move || {
        set_parent_process_death_signal(Some(Signal::KILL))?;
        // A parent that died before the signal was armed will never send it.
        if getppid() == Some(parent) { Ok(()) } else { Err(rustix::io::Errno::SRCH.into()) }
    };
    // SAFETY: `arm` makes two system calls, and neither allocates nor locks, so it is sound in the
    // child of a multi-threaded fork.
    unsafe { command.pre_exec(arm) };
}

/// Only Linux has a parent-death signal. Elsewhere an orphan sees the end of its input.
#[cfg(not(target_os = "linux"))]
pub fn die_with_parent(_command: &mut Command) {}
