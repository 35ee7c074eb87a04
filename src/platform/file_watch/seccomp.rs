//! Watches files through seccomp's user notifications, which need no privilege.
//!
//! A filter belongs to one thread and to the processes that it starts. So the work gets a thread
//! of its own, whose filter pauses each `open` and `exec` until this thread has noted its path.
//! This is for noticing mistakes, and is no sandbox.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, PipeReader};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use libc::{c_long, seccomp_notif, seccomp_notif_resp, sock_filter};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

/// The kernel's `AUDIT_ARCH` for this CPU. Each CPU numbers its system calls differently.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };

const WATCHED_CALLS: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    libc::SYS_open,
    libc::SYS_openat,
    libc::SYS_openat2,
    libc::SYS_execve,
    libc::SYS_execveat,
];

pub fn watch<T: Send>(work: impl FnOnce() -> T + Send) -> (T, Option<BTreeSet<PathBuf>>) {
    let (true, Ok((finished, running))) = (can_resume_calls(), io::pipe()) else {
        return (work(), None);
    };
    let (send_listener, receive_listener) = mpsc::channel();
    std::thread::scope(|scope| {
        let worker = scope.spawn(move || {
            // The pipe closes when the work ends, even by a panic.
            let _running = running;
            let _ = send_listener.send(install_filter());
            work()
        });
        let listener = receive_listener.recv().ok().and_then(Result::ok);
        let paths = listener.map(|listener| listen(&listener, &finished));
        (worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), paths)
    })
}

/// Before Linux 5.5 a paused call could be answered, but not allowed to go on.
fn can_resume_calls() -> bool {
    let release = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    let numbers: Vec<u32> = release.split('.').take(2).map_while(|it| it.parse().ok()).collect();
    numbers[..] >= [5, 5][..]
}

/// Filters the calling thread, and gives the descriptor on which its calls are announced.
fn install_filter() -> io::Result<OwnedFd> {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, seccomp_data};
    let step = |code: u32, k: u32, jt: usize, jf: usize| sock_filter {
        code: code as u16,
        jt: jt as u8,
        jf: jf as u8,
        k,
    };
    let load = |offset: usize| step(BPF_LD | BPF_W | BPF_ABS, offset as u32, 0, 0);
    let skip_if_equal =
        |value, equal, unequal| step(BPF_JMP | BPF_JEQ | BPF_K, value, equal, unequal);
    let count = WATCHED_CALLS.len();
    let mut program = vec![
        load(std::mem::offset_of!(seccomp_data, arch)),
        skip_if_equal(ARCHITECTURE, 0, count + 1),
        load(std::mem::offset_of!(seccomp_data, nr)),
    ];
    let calls = WATCHED_CALLS.iter().enumerate();
    program.extend(calls.map(|(at, &call)| skip_if_equal(call as u32, count - at, 0)));
    program.push(step(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW, 0, 0));
    program.push(step(BPF_RET | BPF_K, libc::SECCOMP_RET_USER_NOTIF, 0, 0));
    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr() };

    rustix::thread::set_no_new_privs(true)?;
    let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER);
    // SAFETY: the kernel only reads `program`, which points to a live vector of its stated length.
    let listener = unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) };
    if listener < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the call has returned a new descriptor, which nothing else owns.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
}

/// Notes each call's path and lets the call go on, until `finished` is closed at its other end.
fn listen(listener: &OwnedFd, finished: &PipeReader) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    loop {
        let mut polled =
            [PollFd::new(listener, PollFlags::IN), PollFd::new(finished, PollFlags::IN)];
        match poll(&mut polled, None) {
            Ok(_) if polled[1].revents().is_empty() => {}
            Err(Errno::INTR) => continue,
            _ => return paths,
        }
        // SAFETY: the structure holds only integers, and the kernel wants them zeroed.
        let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
        let descriptor = listener.as_raw_fd();
        // SAFETY: the kernel writes one `seccomp_notif` to a live local.
        if unsafe { libc::ioctl(descriptor, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } != 0 {
            // The caller was killed or interrupted in the meantime.
            continue;
        }
        paths.extend(path_read_by(&call));
        let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        let answer = seccomp_notif_resp { id: call.id, val: 0, error: 0, flags };
        // SAFETY: the kernel reads one `seccomp_notif_resp` from a live local.
        unsafe { libc::ioctl(descriptor, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const answer) };
    }
}

/// The absolute path that a paused call is about to read or run. `None` if it will only write.
fn path_read_by(call: &seccomp_notif) -> Option<PathBuf> {
    let [first, second, third, ..] = call.data.args;
    let (folder, address, flags) = match c_long::from(call.data.nr) {
        libc::SYS_openat => (first as i32, second, third as i32),
        libc::SYS_openat2 | libc::SYS_execveat => (first as i32, second, libc::O_RDONLY),
        libc::SYS_execve => (libc::AT_FDCWD, first, libc::O_RDONLY),
        _ => (libc::AT_FDCWD, first, second as i32),
    };
    if flags & libc::O_ACCMODE == libc::O_WRONLY || flags & libc::O_DIRECTORY != 0 {
        return None;
    }
    let process = PathBuf::from(format!("/proc/{}", call.pid));
    let mut bytes = [0; libc::PATH_MAX as usize];
    let length = File::open(process.join("mem")).ok()?.read_at(&mut bytes, address).ok()?;
    let path = Path::new(OsStr::from_bytes(bytes[..length].split(|&byte| byte == 0).next()?));
    let link = if folder == libc::AT_FDCWD { "cwd".to_owned() } else { format!("fd/{folder}") };
    let path = if path.is_absolute() {
        path.into()
    } else {
        process.join(link).read_link().ok()?.join(path)
    };
    // Ignore these paths, since they resolve differently in each process.
    let is_virtual = ["/proc", "/sys", "/dev/fd", "/dev/stdin", "/dev/stdout", "/dev/stderr"]
        .iter()
        .any(|root| path.starts_with(root));
    (!is_virtual).then_some(path)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    #[test]
    fn what_a_grandchild_reads_is_seen_and_what_it_only_writes_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        std::fs::write(root.join("input"), "text").unwrap();
        let (status, paths) = super::watch(|| {
            let script = "sh -c 'cat input absent >output 2>/dev/null'; exit 7";
            Command::new("sh").args(["-c", script]).current_dir(&root).status().unwrap()
        });
        assert_eq!(status.code(), Some(7));
        assert_eq!(std::fs::read_to_string(root.join("output")).unwrap(), "text");
        let own: Vec<_> = paths.unwrap().into_iter().filter(|it| it.starts_with(&root)).collect();
        assert_eq!(own, [root.join("absent"), root.join("input")]);
    }
}
