//! Finds out which files a program and its descendants read.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod seccomp;

use std::collections::BTreeSet;
use std::path::PathBuf;

/// Runs `work`, and returns every path that the processes it starts tried to read or execute.
///
/// The paths are absolute, but may not exist. They are `None` where the system cannot tell: that
/// needs Linux 5.5. The processes cannot gain privileges, as by `sudo`, and any that outlive `work`
/// can open no more files.
pub fn watch<T: Send>(work: impl FnOnce() -> T + Send) -> (T, Option<BTreeSet<PathBuf>>) {
    #[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
    return seccomp::watch(work);
    #[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
    (work(), None)
}
