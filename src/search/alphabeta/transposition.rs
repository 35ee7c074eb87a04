//! The lock-free transposition table of heuristic searches.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::value::Value;
use crate::platform::memory::{SharedWords, prefetch};
use crate::rules::Move;
use crate::search::Bound;

/// What a search of `depth` plies found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub value: Value,
    pub bound: Bound,
    pub depth: u32,
    pub best: Option<Move>,
}

/// Two words: the value, and the rest. The rest's check field has the value folded into it,
/// so that an entry torn by two writers fails its check.
type Slot = [AtomicU64; 2];
type Bucket = [Slot; 4];

// The second word, from its low end: move, depth, bound, age, epoch, check.
const DEPTH_SHIFT: u32 = Move::BITS;
const DEPTH_MASK: u64 = 0x1ff;
const BOUND_SHIFT: u32 = 18;
const AGE_SHIFT: u32 = 20;
const AGE_MASK: u64 = 0xf;
const EPOCH_SHIFT: u32 = 24;

/// Estimates by position, in a cache line a bucket.
pub struct TranspositionTable {
    words: SharedWords,
    /// Entries of any other epoch count as empty, so forgetting is free. It is never 0.
    epoch: u8,
    /// Counts searches, so that entries from earlier moves give way first.
    age: u64,
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self { words: SharedWords::new(bytes.max(size_of::<Bucket>()))?, epoch: 1, age: 0 })
    }

    /// Empties the table and has its memory ready.
    pub fn forget(&mut self) {
        self.words.next_epoch(&mut self.epoch);
        self.words.touch();
        self.age = 0;
    }

    pub fn begin_search(&mut self) {
        self.age = (self.age + 1) & AGE_MASK;
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        let buckets: &[Bucket] = self.words.as_chunks().0.as_chunks().0;
        &buckets[((u128::from(key) * buckets.len() as u128) >> 64) as usize]
    }

    /// The check and epoch fields of an entry.
    #[inline(always)]
    fn tag(&self, key: u64, value: u64) -> u64 {
        u64::from((key ^ value ^ value >> 32) as u32) << 8 | u64::from(self.epoch)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        for [value, rest] in self.bucket(key) {
            let (value, rest) = (value.load(Relaxed), rest.load(Relaxed));
            if rest >> EPOCH_SHIFT == self.tag(key, value) {
                return Some(Entry {
                    value: value as Value,
                    bound: [Bound::Exact, Bound::Lower, Bound::Upper, Bound::Upper]
                        [(rest >> BOUND_SHIFT & 3) as usize],
                    depth: (rest >> DEPTH_SHIFT & DEPTH_MASK) as u32,
                    best: Move::unpack(rest),
                });
            }
        }
        None
    }

    /// Replaces the position's own entry, or else the shallowest and oldest in its bucket.
    #[inline(always)]
    pub fn store(&self, key: u64, mut entry: Entry) {
        let bucket = self.bucket(key);
        let (mut victim, mut least_worth) = (&bucket[0], u64::MAX);
        for slot in bucket {
            let (value, rest) = (slot[0].load(Relaxed), slot[1].load(Relaxed));
            if rest >> EPOCH_SHIFT == self.tag(key, value) {
                entry.best = entry.best.or(Move::unpack(rest));
                victim = slot;
                break;
            }
            let freshness = AGE_MASK - (self.age.wrapping_sub(rest >> AGE_SHIFT) & AGE_MASK);
            let worth = 1 + (rest >> DEPTH_SHIFT & DEPTH_MASK) + 4 * freshness;
            let worth = if (rest >> EPOCH_SHIFT) as u8 == self.epoch { worth } else { 0 };
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        let rest = self.tag(key, entry.value as u64) << EPOCH_SHIFT
            | self.age << AGE_SHIFT
            | (entry.bound as u64) << BOUND_SHIFT
            | u64::from(entry.depth).min(DEPTH_MASK) << DEPTH_SHIFT
            | Move::pack(entry.best);
        victim[0].store(entry.value as u64, Relaxed);
        victim[1].store(rest, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::alphabeta::value;

    #[test]
    fn an_entry_is_kept_whole_and_never_returns_once_forgotten() {
        let mut table = TranspositionTable::new(1024).unwrap();
        let entry = Entry {
            value: -value::win(361),
            bound: Bound::Upper,
            depth: 361,
            best: Some(Move::new(379)),
        };
        table.store(42, entry);
        assert_eq!(table.probe(42), Some(entry));
        assert_eq!(table.probe(43), None);
        for _ in 0..600 {
            table.forget();
            assert_eq!(table.probe(42), None);
        }
    }
}
