//! Spends a task's time and nodes, on one thread or several.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use super::parallel::abdada::InProgress;
use super::parallel::pool;
pub use super::parallel::stack::STACK_BYTES;
use super::{Line, Report, Task};

/// Work smaller than this is not worth waking threads for.
const SOLO_NODES: u64 = 2000;
/// How often a worker aims to look at the clock and the stop flag.
const POLL_PERIOD: Duration = Duration::from_micros(50);

/// A search ran out of time or nodes, or was told to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// What is left of a [`Task`]'s limits.
pub struct Budget<'a> {
    task: &'a Task<'a>,
    deadline: Option<Instant>,
    soft_limit: Option<Duration>,
    /// The percentage of the soft limit that applies.
    patience: u32,
    nodes: u64,
    /// The node count at which the present slice of work ends.
    slice_end: u64,
}

impl<'a> Budget<'a> {
    /// The budget for a move in a game that can last `plies_left` more plies.
    pub fn new(task: &'a Task<'a>, plies_left: u32) -> Self {
        Self::with_stakes(task, plies_left, 100)
    }

    /// As [`Budget::new`], for a move that deserves `stakes` percent of an even share of a clock.
    pub fn with_stakes(task: &'a Task<'a>, plies_left: u32, stakes: u32) -> Self {
        let allowance = task.limits.clock.map(|clock| clock.allowance(plies_left, stakes));
        let hard_limit =
            allowance.map(|allowance| allowance.hard).into_iter().chain(task.limits.movetime).min();
        Self {
            task,
            deadline: hard_limit.and_then(|limit| task.started.checked_add(limit)),
            soft_limit: allowance.map(|allowance| allowance.soft),
            patience: 100,
            nodes: 0,
            slice_end: task.limits.nodes.unwrap_or(u64::MAX),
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
        self.nodes >= self.slice_end || is_over(self.task.stop, self.deadline)
    }

    /// Whether it is worth starting on something that takes as long as all the work so far.
    pub fn allows_more(&self) -> bool {
        let is_early = |limit: Duration| {
            self.task.started.elapsed() < (limit / 100).saturating_mul(self.patience)
        };
        !self.is_spent() && self.soft_limit.is_none_or(is_early)
    }

    /// Under a clock, has the move take this `percentage` of its usual time.
    pub fn set_patience(&mut self, percentage: u32) {
        self.patience = percentage;
    }

    /// Runs `work` with a limit of `nodes` more nodes.
    pub fn slice<R>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> R) -> R {
        self.extension(nodes.min(self.slice_end.saturating_sub(self.nodes)), work)
    }

    /// Like [`Budget::slice`], but it may outlast the slice that it is called in.
    pub fn extension<R>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer_end = self.slice_end;
        self.slice_end =
            self.nodes.saturating_add(nodes).min(self.task.limits.nodes.unwrap_or(u64::MAX));
        let result = work(self);
        self.slice_end = outer_end;
        result
    }

    /// Tells the task's owner of the lines found so far, best first.
    pub fn report(&self, lines: impl IntoIterator<Item = Line>) {
        let (nodes, elapsed) = (self.nodes, self.task.started.elapsed());
        for (rank, line) in (1..).zip(lines) {
            (self.task.on_report)(&Report { rank, line, nodes, elapsed });
        }
    }

    /// Runs `job` on this thread alone.
    pub fn solo<R>(&mut self, job: impl FnOnce(&mut Worker) -> R) -> R {
        let mut worker = self.share(1).worker(0, None);
        let result = job(&mut worker);
        self.nodes += worker.nodes;
        result
    }

    /// Runs `job` on each of the task's threads and returns the first answer.
    ///
    /// The threads help each other through the tables that the job shares. It is given the thread's
    /// number, which is 0 for this one.
    pub fn race<R: Send + Sync>(&mut self, job: &Job<R>) -> Result<R, Stopped> {
        let threads = self.task.threads.max(1);
        let alone = if threads == 1 { u64::MAX } else { SOLO_NODES };
        let attempt = self.slice(alone, |budget| budget.solo(|worker| job(0, worker)));
        if attempt.is_ok() || self.is_spent() {
            return attempt;
        }
        let team = Team { in_progress: InProgress::new(), done: AtomicBool::new(false) };
        let (answer, nodes, share) = (OnceLock::new(), AtomicU64::new(0), self.share(threads));
        pool::on_each_thread(threads, &|number| {
            let mut worker = share.worker(number, Some(&team));
            if let Ok(result) = job(number, &mut worker) {
                answer.get_or_init(|| result);
                team.done.store(true, Relaxed);
            }
            nodes.fetch_add(worker.nodes, Relaxed);
        });
        self.nodes += nodes.into_inner();
        answer.into_inner().ok_or(Stopped)
    }

    fn share(&self, threads: usize) -> Share<'a> {
        let nodes = self.slice_end.saturating_sub(self.nodes).div_ceil(threads as u64);
        Share { nodes, deadline: self.deadline, stop: self.task.stop }
    }
}

/// What each thread may spend.
struct Share<'a> {
    nodes: u64,
    deadline: Option<Instant>,
    stop: &'a AtomicBool,
}

impl<'a> Share<'a> {
    fn worker(&self, number: usize, team: Option<&'a Team>) -> Worker<'a> {
        Worker {
            number,
            nodes: 0,
            next_poll: 0,
            node_limit: self.nodes,
            poll_interval: 16,
            last_poll: Instant::now(),
            deadline: self.deadline,
            stop: self.stop,
            team,
            path: Vec::new(),
            overtaken_at: None,
        }
    }
}

type Job<'a, R> = dyn Fn(usize, &mut Worker) -> Result<R, Stopped> + Sync + 'a;

fn is_over(stop: &AtomicBool, deadline: Option<Instant>) -> bool {
    stop.load(Relaxed) || deadline.is_some_and(|deadline| Instant::now() >= deadline)
}

struct Team {
    in_progress: InProgress,
    done: AtomicBool,
}

/// One thread's part in a search: it counts nodes and says when to stop.
pub struct Worker<'a> {
    number: usize,
    nodes: u64,
    next_poll: u64,
    node_limit: u64,
    poll_interval: u64,
    last_poll: Instant,
    deadline: Option<Instant>,
    stop: &'a AtomicBool,
    team: Option<&'a Team>,
    /// The keys of the shared nodes that this thread is in, outermost first.
    path: Vec<u64>,
    /// The place in `path` of a node that another thread has finished meanwhile.
    overtaken_at: Option<usize>,
}

impl Worker<'_> {
    /// Counts a node, unless the search has to stop.
    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        Ok(())
    }

    /// Counts nodes where stopping would cost more than it saves.
    #[inline(always)]
    pub fn count(&mut self, nodes: u64) {
        self.nodes += nodes;
    }

    #[inline(always)]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The nodes that this thread may still spend.
    #[inline(always)]
    pub fn nodes_left(&self) -> u64 {
        self.node_limit.saturating_sub(self.nodes)
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.node_limit || is_over(self.stop, self.deadline) {
            return Err(Stopped);
        }
        if let Some(team) = self.team {
            if team.done.load(Relaxed) {
                return Err(Stopped);
            }
            self.overtaken_at = self.path.iter().position(|&key| team.in_progress.is_finished(key));
            if self.overtaken_at.is_some() {
                return Err(Stopped);
            }
        }
        // Nodes differ a thousandfold in cost between games, so the interval follows the clock.
        let now = Instant::now();
        let early = now - self.last_poll < POLL_PERIOD;
        self.poll_interval =
            if early { self.poll_interval * 2 } else { self.poll_interval / 2 }.clamp(4, 4096);
        self.last_poll = now;
        self.next_poll = self.node_limit.min(self.nodes + self.poll_interval);
        Ok(())
    }

    /// The thread's number in its team, from 0.
    #[inline(always)]
    pub fn number(&self) -> usize {
        self.number
    }

    /// Whether other threads search beside this one.
    #[inline(always)]
    pub fn has_team(&self) -> bool {
        self.team.is_some()
    }

    /// Whether another thread is in the node `key`, so that it is better put off.
    #[inline(always)]
    pub fn is_busy(&self, key: u64) -> bool {
        self.team.is_some_and(|team| team.in_progress.is_busy(key))
    }

    /// Tells the other threads that this one is in the node `key`, until [`Worker::leave`].
    fn enter(&mut self, key: u64) {
        if let Some(team) = self.team {
            team.in_progress.enter(key);
            self.path.push(key);
        }
    }

    /// Leaves the innermost node, whose search ended in `result`.
    ///
    /// Returns `None` if it was cut short because another thread finished it. Searching it again
    /// then finds the answer in the table.
    fn leave<R>(&mut self, result: Result<R, Stopped>) -> Option<Result<R, Stopped>> {
        let Some((team, key)) = self.team.zip(self.path.pop()) else { return Some(result) };
        match result {
            Ok(_) => team.in_progress.finish(key),
            Err(Stopped) => team.in_progress.abandon(key),
        }
        let overtaken = self.overtaken_at.take_if(|&mut at| at == self.path.len()).is_some();
        (!overtaken).then_some(result)
    }
}

/// A search that owns a [`Worker`].
pub trait Abdada<'w>: Sized {
    fn worker(&mut self) -> &mut Worker<'w>;

    /// Runs `search` on the node `key` in sight of the other threads.
    #[inline(never)]
    fn shared<R>(
        &mut self,
        key: u64,
        mut search: impl FnMut(&mut Self) -> Result<R, Stopped>,
    ) -> Result<R, Stopped> {
        loop {
            self.worker().enter(key);
            let result = search(self);
            if let Some(result) = self.worker().leave(result) {
                return result;
            }
        }
    }
}
