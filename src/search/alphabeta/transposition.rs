//! The lock-free transposition table of heuristic searches.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::value::{self, Value};
use super::window::Window;
use crate::platform::memory::{SharedWords, prefetch};
use crate::rules::Move;
use crate::search::Bound;
use crate::search::proof::table::FOREIGN;

/// What a search of `depth` plies found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub value: Value,
    pub bound: Bound,
    pub depth: u32,
    pub best: Option<Move>,
}

impl Entry {
    /// Whether its value is exact, or is a bound that lies outside `window`.
    #[inline(always)]
    pub fn answers(&self, window: Window) -> bool {
        self.bound == Bound::Exact || self.bound == window.bound(self.value)
    }
}

/// Two words: the value, and the other fields. The value is folded into the second word's check
/// field, so that an entry torn by two writers fails its check. Both words are marked [`FOREIGN`].
type Slot = [AtomicU64; 2];
type Bucket = [Slot; 4];

// The bit fields of a slot's second word, from its low end: move, depth, bound, age, epoch, check.
const DEPTH_SHIFT: u32 = Move::BITS;
const DEPTH_MASK: u64 = 0x1ff;
const BOUND_SHIFT: u32 = 18;
const AGE_SHIFT: u32 = 20;
const AGE_MASK: u64 = 0xf;
const EPOCH_SHIFT: u32 = 24;

/// A bound does not replace an entry for the same position from the current search that is this
/// many plies deeper.
const DEEPER_PLIES: u32 = 3;

/// Search results by position. Each bucket is one cache line.
pub struct TranspositionTable {
    words: SharedWords,
    /// Entries of any other epoch count as empty, so emptying the table is free. It is never 0.
    epoch: u8,
    /// Counts searches, so that entries from earlier moves are replaced first.
    age: u64,
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self::within(SharedWords::new(bytes.max(size_of::<Bucket>()))?))
    }

    pub fn within(words: SharedWords) -> Self {
        Self { words, epoch: 1, age: 0 }
    }

    /// Moves to another part of the same mapping. Most entries are then no longer found.
    pub fn move_to(&mut self, words: SharedWords) {
        self.words = words;
    }

    /// Empties the table, and touches its pages so that a search does not wait for them.
    pub fn forget(&mut self) {
        self.epoch = self.epoch.checked_add(1).unwrap_or_else(|| {
            self.words.clear_mapping();
            1
        });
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
        FOREIGN >> EPOCH_SHIFT
            | u64::from((key ^ value ^ value >> 32) as u32) << 8
            | u64::from(self.epoch)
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
                    value: (value << 1) as Value >> 1,
                    bound: [Bound::Exact, Bound::Lower, Bound::Upper, Bound::Upper]
                        [(rest >> BOUND_SHIFT & 3) as usize],
                    depth: (rest >> DEPTH_SHIFT & DEPTH_MASK) as u32,
                    best: Move::unpack(rest),
                });
            }
        }
        None
    }

    /// Replaces the position's own entry unless that is much deeper, or else the shallowest and oldest in its bucket.
    #[inline(always)]
    pub fn store(&self, key: u64, mut entry: Entry) {
        let bucket = self.bucket(key);
        let (mut victim, mut least_worth) = (&bucket[0], u64::MAX);
        for slot in bucket {
            let (value, rest) = (slot[0].load(Relaxed), slot[1].load(Relaxed));
            if rest >> EPOCH_SHIFT == self.tag(key, value) {
                let is_deeper =
                    rest >> DEPTH_SHIFT & DEPTH_MASK >= u64::from(entry.depth + DEEPER_PLIES);
                let is_current = rest >> AGE_SHIFT & AGE_MASK == self.age;
                if is_deeper
                    && is_current
                    && entry.bound != Bound::Exact
                    && value::is_estimate(entry.value)
                {
                    return;
                }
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
        let value = FOREIGN | entry.value as u64;
        let rest = self.tag(key, value) << EPOCH_SHIFT
            | self.age << AGE_SHIFT
            | (entry.bound as u64) << BOUND_SHIFT
            | u64::from(entry.depth).min(DEPTH_MASK) << DEPTH_SHIFT
            | Move::pack(entry.best);
        victim[0].store(value, Relaxed);
        victim[1].store(rest, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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

    #[test]
    fn a_shallow_bound_replaces_a_deep_entry_only_in_a_later_search() {
        let mut table = TranspositionTable::new(1024).unwrap();
        let deep = Entry { value: 7, bound: Bound::Lower, depth: 9, best: Some(Move::new(3)) };
        let shallow = Entry { value: -2, bound: Bound::Upper, depth: 2, best: None };
        [deep, shallow].into_iter().for_each(|entry| table.store(42, entry));
        assert_eq!(table.probe(42), Some(deep));
        table.begin_search();
        table.store(42, shallow);
        assert_eq!(table.probe(42), Some(Entry { best: deep.best, ..shallow }));
    }
}
