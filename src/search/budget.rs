//! Keeps account of a task's time and nodes, and hands them out to workers.

use std::time::{Duration, Instant};

use super::parallel::team::{self, Job};
use super::watch::RootState;
use super::worker::{Quota, Stopped, Worker};
use super::{Line, Report, Task};

/// Work smaller than this is not worth waking other threads for.
const SOLO_NODES: u64 = 2000;
/// A job is expected to be this many times as large as the one before it.
const JOB_GROWTH: u64 = 3;

/// What is left of a [`Task`]'s limits.
pub struct Budget<'a> {
    task: &'a Task<'a>,
    deadline: Option<Instant>,
    soft_limit: Option<Duration>,
    /// Scales the soft time limit, in percent.
    time_scale: u32,
    nodes: u64,
    /// The node count at which the current slice of work ends.
    slice_end: u64,
    /// The nodes that the latest [`Budget::race`] took.
    last_job_nodes: u64,
}

impl<'a> Budget<'a> {
    /// The budget for a move in a game that can last `plies_left` more plies.
    pub fn new(task: &'a Task<'a>, plies_left: u32) -> Self {
        Self::with_time_share(task, plies_left, 100)
    }

    /// As [`Budget::new`], for a move that deserves `time_share` percent of an even share of a clock.
    pub fn with_time_share(task: &'a Task<'a>, plies_left: u32, time_share: u32) -> Self {
        let allowance = task.limits.clock.map(|clock| clock.allowance(plies_left, time_share));
        let hard_limit =
            allowance.map(|allowance| allowance.hard).into_iter().chain(task.limits.movetime).min();
        Self {
            task,
            deadline: hard_limit.and_then(|limit| task.started.checked_add(limit)),
            soft_limit: allowance.map(|allowance| allowance.soft),
            time_scale: 100,
            nodes: 0,
            slice_end: task.limits.nodes.unwrap_or(u64::MAX),
            last_job_nodes: 0,
        }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The nodes that the task's own limit still allows.
    pub fn nodes_left(&self) -> u64 {
        self.task.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.nodes)
    }

    /// Whether a limit has been reached.
    pub fn is_spent(&self) -> bool {
        self.quota(1).is_spent_after(0)
    }

    /// Whether there is time to start another iteration, which may take as long as all the work so far.
    pub fn allows_more(&self) -> bool {
        let is_early = |limit: Duration| {
            self.task.started.elapsed() < (limit / 100).saturating_mul(self.time_scale)
        };
        !self.is_spent() && self.soft_limit.is_none_or(is_early)
    }

    /// Whether the limits would allow `factor` times the time and the nodes that are spent so far.
    pub fn allows_growth(&self, factor: u32) -> bool {
        let Task { started, limits, .. } = self.task;
        let has_time = |end: Instant| started.elapsed() <= (end - *started) / factor;
        self.deadline.is_none_or(has_time)
            && limits.nodes.is_none_or(|limit| self.nodes <= limit / u64::from(factor))
    }

    /// On a clock, lets the move take this `percentage` of its usual time.
    pub fn set_time_scale(&mut self, percentage: u32) {
        self.time_scale = percentage;
    }

    /// Runs `work` with a limit of `nodes` more nodes.
    pub fn slice<R>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> R) -> R {
        self.extension(nodes.min(self.slice_end.saturating_sub(self.nodes)), work)
    }

    /// Like [`Budget::slice`], but it may go beyond the end of the enclosing slice.
    pub fn extension<R>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer_end = self.slice_end;
        self.slice_end =
            self.nodes.saturating_add(nodes).min(self.task.limits.nodes.unwrap_or(u64::MAX));
        let result = work(self);
        self.slice_end = outer_end;
        result
    }

    /// Reports the lines found so far, best first.
    pub fn report(&self, lines: impl IntoIterator<Item = Line>) {
        let (nodes, elapsed) = (self.nodes, self.task.started.elapsed());
        for (rank, line) in (1..).zip(lines) {
            (self.task.on_report)(&Report { rank, line, nodes, elapsed });
        }
    }

    /// Tells whoever watches the task where a proof stands.
    pub fn show(&self, state: impl FnOnce() -> RootState) {
        self.task.watch.inspect(|watch| watch.show(state()));
    }

    /// Runs `job` on this thread alone.
    pub fn solo<R>(&mut self, job: impl FnOnce(&mut Worker) -> R) -> R {
        let mut worker = Worker::new(self.quota(1), None);
        let result = job(&mut worker);
        self.nodes += worker.nodes();
        result
    }

    /// Runs `job` on each of the task's threads and returns the first answer.
    ///
    /// The threads help each other through the tables that the job shares. This thread first tries
    /// the job alone, unless the last job shows that it will be large.
    pub fn race<R: Send + Sync>(&mut self, job: &Job<R>) -> Result<R, Stopped> {
        let (threads, nodes_before) = (self.task.threads.max(1), self.nodes);
        let alone = match threads {
            1 => u64::MAX,
            _ if self.last_job_nodes >= SOLO_NODES / JOB_GROWTH => 0,
            _ => SOLO_NODES,
        };
        let mut answer = self.slice(alone, |budget| budget.solo(|worker| job(0, worker)));
        if answer.is_err() && !self.is_spent() {
            let nodes;
            (answer, nodes) = team::race(threads, self.quota(threads), job);
            self.nodes += nodes;
        }
        self.last_job_nodes = self.nodes - nodes_before;
        answer
    }

    /// What each of `threads` threads may spend in the current slice.
    fn quota(&self, threads: usize) -> Quota<'a> {
        let nodes = self.slice_end.saturating_sub(self.nodes).div_ceil(threads as u64);
        Quota { nodes, deadline: self.deadline, stop: self.task.stop, watch: self.task.watch }
    }
}
