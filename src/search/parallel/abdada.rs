//! Which nodes the threads of one search are in, so that they can keep out of each other's way (ABDADA).

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const SLOTS: usize = 1 << 12;

/// A hint only: a collision costs some time and never changes a result.
///
/// A slot holds a node's key while a thread is in it, and the key's complement once one has finished it.
pub struct InProgress([AtomicU64; SLOTS]);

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
