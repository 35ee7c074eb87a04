//! ABDADA: each thread marks the nodes that it is searching, and the others defer those and try other moves first.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::search::{Stopped, Worker};

const SLOTS: usize = 1 << 12;

/// A search that owns a [`Worker`], and so can share nodes with other threads.
pub trait Abdada<'w>: Sized {
    fn worker(&mut self) -> &mut Worker<'w>;

    /// Runs `search` with the node `key` marked as in progress.
    ///
    /// If another thread finishes the node first, the search is stopped and run again, and then finds the answer in the table.
    #[inline(never)]
    fn shared<R>(
        &mut self,
        key: u64,
        mut search: impl FnMut(&mut Self) -> Result<R, Stopped>,
    ) -> Result<R, Stopped> {
        loop {
            if let Some(member) = &mut self.worker().member {
                member.enter(key);
            }
            let result = search(self);
            let member = self.worker().member.as_mut();
            let is_overtaken = member.is_some_and(|member| member.leave(result.is_ok()));
            if !is_overtaken {
                return result;
            }
        }
    }
}

/// The nodes that threads are searching. It is only a hint: a collision costs some time, and never
/// changes a result.
///
/// A slot holds a node's key while a thread is searching the node, and the key's complement once a
/// thread has finished it.
pub(super) struct InProgress([AtomicU64; SLOTS]);

impl InProgress {
    pub fn new() -> Self {
        Self([const { AtomicU64::new(0) }; SLOTS])
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize % SLOTS]
    }

    #[inline(always)]
    pub fn is_busy(&self, key: u64) -> bool {
        self.slot(key).load(Relaxed) == key
    }

    pub fn is_finished(&self, key: u64) -> bool {
        self.slot(key).load(Relaxed) == !key
    }

    #[inline(always)]
    pub fn enter(&self, key: u64) {
        self.slot(key).store(key, Relaxed);
    }

    #[inline(always)]
    pub fn finish(&self, key: u64) {
        self.slot(key).store(!key, Relaxed);
    }

    pub fn abandon(&self, key: u64) {
        let _ = self.slot(key).compare_exchange(key, 0, Relaxed, Relaxed);
    }
}
