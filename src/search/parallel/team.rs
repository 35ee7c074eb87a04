//! Runs one search on several threads, which share its tables and avoid each other's nodes.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::abdada::InProgress;
use super::pool;
use crate::search::worker::{Quota, Stopped, Worker};

/// A search that each thread runs. It is given the thread's number, which is 0 for the calling thread.
pub type Job<'a, R> = dyn Fn(usize, &mut Worker) -> Result<R, Stopped> + Sync + 'a;

/// Runs `job` on `threads` threads, each within `quota`. Returns the first answer, and the nodes that all of them spent.
pub(in crate::search) fn race<R: Send + Sync>(
    threads: usize,
    quota: Quota,
    job: &Job<R>,
) -> (Result<R, Stopped>, u64) {
    let team = Team { in_progress: InProgress::new(), has_answer: AtomicBool::new(false) };
    let (answer, nodes) = (OnceLock::new(), AtomicU64::new(0));
    pool::on_each_thread(threads, &|number| {
        let member = Member { number, team: &team, path: Vec::new(), overtaken_at: None };
        let mut worker = Worker::new(quota, Some(member));
        if let Ok(result) = job(number, &mut worker) {
            answer.get_or_init(|| result);
            team.has_answer.store(true, Relaxed);
        }
        nodes.fetch_add(worker.nodes(), Relaxed);
    });
    (answer.into_inner().ok_or(Stopped), nodes.into_inner())
}

struct Team {
    in_progress: InProgress,
    has_answer: AtomicBool,
}

/// One thread's link to the others.
pub(in crate::search) struct Member<'a> {
    pub number: usize,
    team: &'a Team,
    /// The keys of the shared nodes that this thread is in, outermost first.
    path: Vec<u64>,
    /// The index in `path` of a node that another thread has finished in the meantime.
    overtaken_at: Option<usize>,
}

impl Member<'_> {
    /// Stops this thread if another has finished the whole search, or a node that this one is still in.
    pub fn poll(&mut self) -> Result<(), Stopped> {
        if self.team.has_answer.load(Relaxed) {
            return Err(Stopped);
        }
        self.overtaken_at =
            self.path.iter().position(|&key| self.team.in_progress.is_finished(key));
        if self.overtaken_at.is_some() { Err(Stopped) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn is_busy(&self, key: u64) -> bool {
        self.team.in_progress.is_busy(key)
    }

    /// Tells the other threads that this one is in the node `key`, until [`Member::leave`].
    pub fn enter(&mut self, key: u64) {
        self.team.in_progress.enter(key);
        self.path.push(key);
    }

    /// Leaves the innermost node. Returns whether its search was stopped because another thread finished it.
    pub fn leave(&mut self, is_finished: bool) -> bool {
        match self.path.pop() {
            Some(key) if is_finished => self.team.in_progress.finish(key),
            Some(key) => self.team.in_progress.abandon(key),
            None => {}
        }
        self.overtaken_at.take_if(|&mut at| at == self.path.len()).is_some()
    }
}
