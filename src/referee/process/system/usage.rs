//! Reads the CPU time and memory of processes from `/proc`. Without `/proc`, it finds nothing.

use std::fs;
use std::time::Duration;

/// The unit of the CPU times in `/proc`, which is the same on every Linux.
const TICK: Duration = Duration::from_millis(10);
const MAX_FAMILY: usize = 4096;
/// On Windows `/proc` would be an ordinary folder, or under Wine would list other processes.
const MAY_HAVE_PROC: bool = cfg!(unix);

#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub now: u64,
    pub peak: u64,
}

struct Stat {
    parent: u32,
    group: u32,
    /// The CPU time of the children that the process has waited for.
    reaped: Duration,
}

pub fn is_available() -> bool {
    memory(std::process::id()).is_some()
}

/// The ids of `leader`, its descendants, and any orphans from its process group.
pub fn family(leader: u32) -> Vec<u32> {
    if !MAY_HAVE_PROC {
        return vec![leader];
    }
    let own = std::process::id();
    let Some(adopted) = children_of_thread(own, own) else { return family_by_census(leader) };
    let is_orphan = |&id: &u32| id != leader && group_of(id) == Some(leader);
    let mut family: Vec<u32> =
        [leader].into_iter().chain(adopted.into_iter().filter(is_orphan)).collect();
    let mut next = 0;
    while next < family.len() && family.len() < MAX_FAMILY {
        let id = family[next];
        let threads = numbered_entries(&format!("/proc/{id}/task"));
        family.extend(threads.filter_map(|thread| children_of_thread(id, thread)).flatten());
        next += 1;
    }
    family
}

/// Finds the same processes by scanning all of `/proc`, for kernels that do not list children.
fn family_by_census(leader: u32) -> Vec<u32> {
    let mut others: Vec<(u32, Stat)> =
        numbered_entries("/proc").filter_map(|id| Some((id, stat(id)?))).collect();
    let mut family = vec![leader];
    others.retain(|&(id, _)| id != leader);
    let is_kin =
        |stat: &Stat, family: &[u32]| stat.group == leader || family.contains(&stat.parent);
    while let Some(at) = others.iter().position(|(_, stat)| is_kin(stat, &family)) {
        family.push(others.swap_remove(at).0);
    }
    family
}

pub fn memory(id: u32) -> Option<Memory> {
    let status = read(id, "status")?;
    let status = String::from_utf8_lossy(&status);
    let kib = |key: &str| status.split_once(key)?.1.split_whitespace().next()?.parse().ok();
    let now = kib("\nVmRSS:")?;
    Some(Memory { now, peak: kib("\nVmHWM:").unwrap_or(now) })
}

/// The proportional set size in KiB: resident memory, with each shared page divided among the
/// processes that share it.
pub fn proportional_memory(id: u32) -> Option<u64> {
    let rollup = String::from_utf8(read(id, "smaps_rollup")?).ok()?;
    rollup.split_once("\nPss:")?.1.split_whitespace().next()?.parse().ok()
}

/// The CPU time of the children that process `id` has waited for.
pub fn reaped_cpu_time(id: u32) -> Option<Duration> {
    stat(id).map(|stat| stat.reaped)
}

#[cfg(unix)]
pub fn own_children() -> impl Iterator<Item = u32> {
    numbered_entries("/proc")
        .filter(|&id| stat(id).is_some_and(|it| it.parent == std::process::id()))
}

#[cfg(unix)]
fn group_of(id: u32) -> Option<u32> {
    let id = rustix::process::Pid::from_raw(id.try_into().ok()?)?;
    rustix::process::getpgid(Some(id)).ok()?.as_raw_pid().try_into().ok()
}

#[cfg(not(unix))]
fn group_of(_id: u32) -> Option<u32> {
    None
}

fn read(id: u32, file: &str) -> Option<Vec<u8>> {
    MAY_HAVE_PROC.then(|| fs::read(format!("/proc/{id}/{file}")).ok())?
}

fn stat(id: u32) -> Option<Stat> {
    let stat = read(id, "stat")?;
    let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let field = |place| after_name.split_whitespace().nth(place)?.parse::<u32>().ok();
    Some(Stat {
        parent: field(1)?,
        group: field(2)?,
        reaped: TICK * field(13)? + TICK * field(14)?,
    })
}

fn children_of_thread(id: u32, thread: u32) -> Option<Vec<u32>> {
    let list = fs::read_to_string(format!("/proc/{id}/task/{thread}/children")).ok()?;
    Some(list.split_whitespace().filter_map(|child| child.parse().ok()).collect())
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = u32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn both_ways_find_a_shell_and_its_child() {
        let mut shell = Command::new("sh");
        shell.args(["-c", "sleep 60 & echo $!; read -r _; kill $!"]).process_group(0);
        let mut shell = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let child = BufReader::new(shell.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let found = [family(shell.id()), family_by_census(shell.id())];
        shell.wait().unwrap();
        assert_eq!(found, [0; 2].map(|_| vec![shell.id(), child.parse().unwrap()]));
    }
}
