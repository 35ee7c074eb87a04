//! System calls about other processes for which our dependencies have no safe wrapper.

use std::time::Duration;
#[cfg(unix)]
use std::{io::PipeWriter, process::Command};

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

/// Does nothing, since only Linux has a parent-death signal. An orphaned child sees the end of its
/// input instead.
#[cfg(all(unix, not(target_os = "linux")))]
pub fn die_with_parent(_command: &mut Command) {}

/// Has the command's process write a line of `label` and its own id to `pipe`, before its program
/// can run. If nobody reads the pipe, the program runs all the same.
#[cfg(unix)]
pub fn announce_id(command: &mut Command, mut pipe: PipeWriter, label: &'static str) {
    use std::fmt::Write as _;
    use std::io::{ErrorKind, Write as _};
    use std::os::unix::process::CommandExt;

    let announce = move || {
        let mut line = arrayvec::ArrayString::<64>::new();
        writeln!(line, "{label} {}", std::process::id()).or(Err(ErrorKind::InvalidInput))?;
        // SAFETY: no handler is installed: the signal is ignored, and then put back as it was.
        unsafe {
            let action = libc::signal(libc::SIGPIPE, libc::SIG_IGN);
            let _ = pipe.write_all(line.as_bytes());
            libc::signal(libc::SIGPIPE, action);
        }
        Ok(())
    };
    // SAFETY: `announce` formats on the stack and makes system calls. It neither allocates nor
    // locks, so it is sound in the child of a multi-threaded fork.
    unsafe { command.pre_exec(announce) };
}

/// Makes a crash or a missing DLL end this process and its descendants at once. Windows would
/// otherwise show a dialog, and wait for a click.
#[cfg(windows)]
pub fn suppress_error_dialogs() {
    use windows_sys::Win32::System::Diagnostics::Debug::{
        SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
    };

    // SAFETY: the call takes no pointer, and only sets flags of this process.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
}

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

#[cfg(all(test, unix))]
mod tests {
    use std::io::{pipe, read_to_string};
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    fn announced_shell(script: &str, pipe: PipeWriter) -> Command {
        let mut shell = Command::new("/bin/sh");
        announce_id(shell.args(["-c", script]), pipe, "id");
        shell
    }

    #[test]
    fn a_process_is_announced_before_its_program_says_a_word() {
        let (reader, writer) = pipe().unwrap();
        let output = writer.try_clone().unwrap();
        let mut shell = announced_shell("echo running", writer).stdout(output).spawn().unwrap();
        assert_eq!(read_to_string(reader).unwrap(), format!("id {}\nrunning\n", shell.id()));
        assert!(shell.wait().unwrap().success());
    }

    #[test]
    fn an_unread_announcement_neither_stops_the_program_nor_leaves_sigpipe_ignored() {
        let status = |script| {
            let (_, unread) = pipe().unwrap();
            announced_shell(script, unread).status().unwrap()
        };
        assert_eq!(status("exit 7").code(), Some(7));
        assert_eq!(status("kill -s PIPE $$").signal(), Some(libc::SIGPIPE));
    }
}
