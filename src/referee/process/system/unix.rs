use std::fs;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
pub use std::process::Child;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use arrayvec::ArrayVec;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, WaitOptions};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

use super::status::{Exit, Ready};
use super::{usage, watchdog};
use crate::platform::process::die_with_parent;

/// Turns signals into a flag. When dropped, it kills any processes that engines left running.
pub struct Supervisor {
    /// Children that this process already had when it started. They are not ours to kill.
    inherited: Vec<Pid>,
    /// Whether the orphans of engines become children of this process.
    adopts_orphans: bool,
}

impl Supervisor {
    pub fn install(interrupted: &Arc<AtomicBool>) -> io::Result<Self> {
        // Under `nohup` SIGHUP is ignored. Installing a handler for it would undo that.
        let is_ignored = is_ignored(SIGHUP).unwrap_or_else(|| !io::stderr().is_terminal());
        let hangup = (!is_ignored).then_some(SIGHUP);
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup) {
            signal_hook::flag::register(signal, Arc::clone(interrupted))?;
        }
        // With a handler for SIGXFSZ, exceeding a file size limit gives an error and does not kill
        // us.
        signal_hook::flag::register(SIGXFSZ, Arc::default())?;
        // Become a subreaper, so that we can find even orphans that left their engine's process
        // group. Emulators such as QEMU refuse.
        #[cfg(target_os = "linux")]
        let adopts_orphans = process::set_child_subreaper(Some(process::getpid())).is_ok();
        #[cfg(not(target_os = "linux"))]
        let adopts_orphans = false;
        allow_many_files();
        let inherited = children();
        watchdog::start();
        Ok(Self { inherited, adopts_orphans })
    }
}

/// Whether this process ignores `signal`; `None` if `/proc` does not say.
fn is_ignored(signal: i32) -> Option<bool> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    Some(u128::from_str_radix(mask.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // The watchdog can find orphans too, but only through Linux's `/proc`.
        if cfg!(target_os = "linux") && !self.adopts_orphans {
            watchdog::sweep();
        } else {
            watchdog::dismiss();
        }
        // A killed child's own children become ours, so repeat until none is left.
        loop {
            let mut strays = children();
            strays.retain(|&pid| {
                !self.inherited.contains(&pid) && process::kill_process(pid, Signal::KILL).is_ok()
            });
            if strays.is_empty() {
                return;
            }
            for pid in strays {
                let _ = process::waitpid(Some(pid), WaitOptions::empty());
            }
        }
    }
}

/// Raises the usual soft limit of 1,024 descriptors: an engine takes three, and a journal one.
pub fn allow_many_files() {
    const WANTED: u64 = 32_768;
    let Rlimit { current, maximum } = process::getrlimit(Resource::Nofile);
    if current.is_some_and(|current| current < WANTED) {
        let current = Some(maximum.map_or(WANTED, |maximum| maximum.min(WANTED)));
        let _ = process::setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

fn children() -> Vec<Pid> {
    usage::own_children().filter_map(|id| Pid::from_raw(id.try_into().ok()?)).collect()
}

/// Arranges for the command and its descendants to be killed if the referee dies. It has an effect
/// only while a [`Supervisor`] is installed.
pub fn mark(command: &mut Command) -> &mut Command {
    watchdog::mark(command);
    command
}

/// Starts `command` in a process group of its own, on three pipes that never block.
///
/// On Linux the child is killed when the calling thread ends. Under a [`Supervisor`], so are its
/// descendants when this process dies.
pub fn spawn(mut command: Command) -> io::Result<Child> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    die_with_parent(&mut command);
    let child = watchdog::spawn_watched(mark(&mut command))?;
    for pipe in pipes(&child).into_iter().flatten() {
        rustix::io::ioctl_fionbio(pipe, true)?;
    }
    Ok(child)
}

fn pipes(child: &Child) -> [Option<BorrowedFd<'_>>; 3] {
    [
        child.stdout.as_ref().map(AsFd::as_fd),
        child.stderr.as_ref().map(AsFd::as_fd),
        child.stdin.as_ref().map(AsFd::as_fd),
    ]
}

/// Sleeps until the child has output, or room for input if `writing`, or `timeout` has passed.
pub fn wait(child: &Child, writing: bool, timeout: Duration) -> io::Result<Ready> {
    let [stdout, stderr, stdin] = pipes(child);
    let wanted = [
        (stdout, PollFlags::IN),
        (stderr, PollFlags::IN),
        (if writing { stdin } else { None }, PollFlags::OUT),
    ];
    let mut polled: ArrayVec<PollFd, 3> = wanted
        .into_iter()
        .filter_map(|(pipe, events)| Some(PollFd::from_borrowed_fd(pipe?, events)))
        .collect();
    match poll(&mut polled, Some(&Timespec::try_from(timeout).map_err(io::Error::other)?)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut events = polled.iter().map(|pipe| !pipe.revents().is_empty());
    Ok(Ready {
        stdout: stdout.is_some() && events.next() == Some(true),
        stderr: stderr.is_some() && events.next() == Some(true),
    })
}

/// Whether the child has closed its end of its standard input.
pub fn input_is_closed(child: &Child) -> bool {
    child.stdin.as_ref().is_some_and(|stdin| {
        let mut polled = [PollFd::new(stdin, PollFlags::empty())];
        poll(&mut polled, Some(&Timespec::default())).is_ok_and(|closed| closed > 0)
    })
}

/// How the child exited, if it has. The child is not reaped, so its pid still identifies its
/// process group.
pub fn exit_of(child: &mut Child) -> Option<Exit> {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let status = process::waitid(WaitId::Pid(Pid::from_child(child)), options).ok()??;
    status.exit_status().map(Exit::Status).or(status.terminating_signal().map(Exit::Signal))
}

/// Kills and reaps the child and its process group. Call it once: the id is then free for reuse.
pub fn kill_group(child: &mut Child) {
    let group = Pid::from_child(child);
    let _ = process::kill_process_group(group, Signal::KILL);
    watchdog::forget(child);
    if child.kill().is_ok() {
        let _ = child.wait();
    }
    // Reap the group's orphans for a moment. The supervisor deals with any that take longer.
    for _ in 0..20 {
        match process::waitpgid(group, WaitOptions::NOHANG) {
            Ok(_) => std::thread::sleep(Duration::from_millis(1)),
            Err(_) => break,
        }
    }
}
