//! The calls about other processes that no safe crate of ours makes.

#[cfg(unix)]
use std::process::Command;
use std::time::Duration;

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
#[cfg(all(unix, not(target_os = "linux")))]
pub fn die_with_parent(_command: &mut Command) {}

/// The CPU time of all the threads of process `id`, to the nanosecond. `/proc` has only hundredths.
#[cfg(target_os = "linux")]
pub fn cpu_time(id: u32) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec::default());
    // SAFETY: each call writes only through its last argument, which points to a live local.
    let is_read = unsafe {
        libc::clock_getcpuclockid(id.try_into().ok()?, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(not(target_os = "linux"))]
pub fn cpu_time(_id: u32) -> Option<Duration> {
    None
}
