//! Divides the CPUs among threads for `--pin`. An engine inherits the CPUs of its thread.

use std::io;

/// Restricts the current thread to some CPUs until it is dropped.
pub struct Pinned {
    before: Vec<usize>,
}

/// Divides the available CPUs into `count` equal sets, keeping a core's hardware threads together.
pub fn shares(count: usize) -> io::Result<Vec<Vec<usize>>> {
    let mut cpus = allowed()?;
    if cpus.len() < count {
        let cause = format!("{count} tables need as many CPUs, and there are {}", cpus.len());
        return Err(io::Error::other(cause));
    }
    cpus.sort_by_cached_key(|&cpu| first_of_core(cpu).unwrap_or(cpu));
    Ok(cpus.chunks(cpus.len() / count).take(count).map(<[_]>::to_vec).collect())
}

pub fn pin(cpus: &[usize]) -> io::Result<Pinned> {
    let before = allowed()?;
    restrict(cpus).map(|()| Pinned { before })
}

impl Drop for Pinned {
    fn drop(&mut self) {
        let _ = restrict(&self.before);
    }
}

fn first_of_core(cpu: usize) -> Option<usize> {
    let path = format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list");
    std::fs::read_to_string(path).ok()?.trim().split([',', '-']).next()?.parse().ok()
}

#[cfg(target_os = "linux")]
fn allowed() -> io::Result<Vec<usize>> {
    let set = rustix::thread::sched_getaffinity(None)?;
    Ok((0..rustix::thread::CpuSet::MAX_CPU).filter(|&cpu| set.is_set(cpu)).collect())
}

#[cfg(target_os = "linux")]
fn restrict(cpus: &[usize]) -> io::Result<()> {
    let mut set = rustix::thread::CpuSet::new();
    cpus.iter().for_each(|&cpu| set.set(cpu));
    Ok(rustix::thread::sched_setaffinity(None, &set)?)
}

#[cfg(not(target_os = "linux"))]
fn allowed() -> io::Result<Vec<usize>> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "it needs Linux"))
}

#[cfg(not(target_os = "linux"))]
fn restrict(_cpus: &[usize]) -> io::Result<()> {
    allowed().map(drop)
}
