//! A cache of static evaluations. A search meets most positions again: in ranking, in re-searches and in the next iteration.

use std::cell::Cell;

use thread_local::ThreadLocal;

use crate::platform::memory::prefetch;

/// The slots take 512 KiB, which stay in a core's own cache.
const SLOTS: usize = 1 << u16::BITS;

/// Each thread has its own slots. A key's low 16 bits pick the slot, which stores the key with
/// those bits replaced by the value.
#[derive(Default)]
pub struct EvaluationCache(ThreadLocal<Box<[Cell<u64>; SLOTS]>>);

impl EvaluationCache {
    #[inline(always)]
    fn slot(&self, key: u64) -> &Cell<u64> {
        &self.0.get_or(empty_slots)[usize::from(key as u16)]
    }

    /// Starts to fetch the slot of `key` from memory.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.slot(key));
    }

    /// What `evaluate` gives for the position whose well-mixed hash is `key`.
    #[inline(always)]
    pub fn get_or(&self, key: u64, evaluate: impl FnOnce() -> i16) -> i16 {
        let slot = self.slot(key);
        if slot.get() >> u16::BITS != key >> u16::BITS {
            slot.set(key >> u16::BITS << u16::BITS | u64::from(evaluate() as u16));
        }
        slot.get() as i16
    }
}

#[cold]
fn empty_slots() -> Box<[Cell<u64>; SLOTS]> {
    bytemuck::zeroed_box()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_kept_until_another_key_takes_its_slot() {
        let (cache, key) = (EvaluationCache::default(), 0xabcd_0000_0000_1234);
        assert_eq!(cache.get_or(key, || -7), -7);
        assert_eq!(cache.get_or(key + 1, || i16::MAX), i16::MAX);
        assert_eq!(cache.get_or(key, || 0), -7);
        assert_eq!(cache.get_or(key + SLOTS as u64, || 5), 5);
        assert_eq!(cache.get_or(key, || i16::MIN), i16::MIN);
    }
}
