//! One thread's part in a search: it counts nodes, and notices when to stop.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::parallel::team::Member;
use super::watch::Watch;

/// How often a worker aims to check the clock and the stop flag, and whether another thread has
/// finished the node that it is in.
const POLL_PERIOD: Duration = Duration::from_micros(20);

/// A search ran out of time or nodes, or was told to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// What one thread may spend.
#[derive(Clone, Copy)]
pub(super) struct Quota<'a> {
    pub nodes: u64,
    pub deadline: Option<Instant>,
    pub stop: &'a AtomicBool,
    pub watch: Option<&'a Watch>,
}

impl Quota<'_> {
    pub fn is_spent_after(&self, nodes: u64) -> bool {
        nodes >= self.nodes
            || self.stop.load(Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

pub struct Worker<'a> {
    quota: Quota<'a>,
    nodes: u64,
    /// The node count at which the limits are next checked.
    next_poll: u64,
    poll_interval: u64,
    /// The nodes that have been reported to the watch.
    shown: u64,
    last_poll: Instant,
    /// Set if other threads search the same position.
    pub(super) member: Option<Member<'a>>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(quota: Quota<'a>, member: Option<Member<'a>>) -> Self {
        Self {
            quota,
            nodes: 0,
            next_poll: 0,
            poll_interval: 16,
            shown: 0,
            last_poll: Instant::now(),
            member,
        }
    }

    /// Counts a node, unless the search has to stop.
    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        Ok(())
    }

    /// Counts nodes without checking the limits, where stopping would cost more than it saves.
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
        self.quota.nodes.saturating_sub(self.nodes)
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        if self.quota.is_spent_after(self.nodes) {
            return Err(Stopped);
        }
        if let Some(watch) = self.quota.watch {
            watch
                .nodes
                .fetch_add(self.nodes - std::mem::replace(&mut self.shown, self.nodes), Relaxed);
        }
        if let Some(member) = &mut self.member {
            member.poll()?;
        }
        // The cost of a node differs a thousandfold between games, so adapt the number of nodes
        // between polls to the time that they take.
        let now = Instant::now();
        let early = now - self.last_poll < POLL_PERIOD;
        self.poll_interval =
            if early { self.poll_interval * 2 } else { self.poll_interval / 2 }.clamp(4, 4096);
        self.last_poll = now;
        self.next_poll = self.quota.nodes.min(self.nodes + self.poll_interval);
        Ok(())
    }

    /// The thread's number in its team, from 0.
    #[inline(always)]
    pub fn number(&self) -> usize {
        self.member.as_ref().map_or(0, |member| member.number)
    }

    /// Whether other threads search the same position.
    #[inline(always)]
    pub fn has_team(&self) -> bool {
        self.member.is_some()
    }

    /// Whether another thread is searching the node `key`, so that this one had better defer it.
    #[inline(always)]
    pub fn is_busy(&self, key: u64) -> bool {
        self.member.as_ref().is_some_and(|member| member.is_busy(key))
    }
}
