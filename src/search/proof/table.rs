//! The table of exact solvers. Unlike the heuristic table it holds whole keys, so it is never wrong.

use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use serde::{Deserialize, Serialize};

use crate::platform::memory::{SharedWords, prefetch};
use crate::rules::Move;
use crate::rules::bits::mix;

/// What is known of a value. Both ends are included, and lie within ±511.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bounds {
    pub lower: i32,
    pub upper: i32,
}

impl Bounds {
    pub const UNKNOWN: Self = Self { lower: -511, upper: 511 };

    pub const fn exactly(value: i32) -> Self {
        Self { lower: value, upper: value }
    }

    /// The bounds implied by a win, draw or loss, given as 1, 0 or -1.
    pub const fn of_result(result: i32) -> Self {
        match result {
            1.. => Self { lower: 1, ..Self::UNKNOWN },
            0 => Self::exactly(0),
            _ => Self { upper: -1, ..Self::UNKNOWN },
        }
    }

    /// The bounds implied when a null-window search at `alpha` returns `value`.
    #[inline(always)]
    pub const fn shown(value: i32, alpha: i32) -> Self {
        if value > alpha {
            Self { lower: value, ..Self::UNKNOWN }
        } else {
            Self { upper: value, ..Self::UNKNOWN }
        }
    }

    /// The answer to whether the value exceeds `alpha`, as a bound, if these bounds give it.
    #[inline(always)]
    pub const fn answer(self, alpha: i32) -> Option<i32> {
        if self.lower > alpha {
            Some(self.lower)
        } else if self.upper <= alpha {
            Some(self.upper)
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn narrowed(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// The bounds on the greater of two values.
    pub fn greater(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.max(other.upper) }
    }

    /// These bounds with both ends brought within `goal`.
    pub fn clamped(self, goal: Self) -> Self {
        let within = |value: i32| value.clamp(goal.lower, goal.upper);
        Self { lower: within(self.lower), upper: within(self.upper) }
    }

    /// Whether they give the value, or show that it lies at or beyond one end of `goal`.
    pub fn settle(self, goal: Self) -> bool {
        let Self { lower, upper } = self.clamped(goal);
        lower == upper
    }

    pub const fn negated(self) -> Self {
        Self { lower: -self.upper, upper: -self.lower }
    }
}

/// What is stored for a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    pub bounds: Bounds,
    pub best: Option<Move>,
    /// 0 if the bounds are proven; at most 7.
    pub selectivity: u8,
}

/// A full key, with the hash that picks its bucket.
#[derive(Clone, Copy, Debug)]
pub struct Key<'a> {
    pub words: &'a [u64],
    pub hash: u64,
}

/// The keys that one solver stores. Checkpoints hold them, so a change needs a migration there.
#[derive(Clone, Copy)]
pub struct KeyForm {
    pub words: usize,
    pub hash: fn(&[u64]) -> u64,
}

/// An entry outside the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exported<'a> {
    pub key: &'a [u64],
    pub fact: Fact,
    /// The binary logarithm of the nodes that the fact took to find.
    pub log_nodes: u8,
}

// An entry is a header, then the key. The header from its low end: move, lower, upper, selectivity, cost, epoch, version.
const LOWER_SHIFT: u32 = Move::BITS;
const UPPER_SHIFT: u32 = 19;
const SELECTIVITY_SHIFT: u32 = 29;
const COST_SHIFT: u32 = 32;
const EPOCH_SHIFT: u32 = 38;
/// The version is odd while an entry is being written, so that readers never accept a torn entry (a
/// seqlock).
const VERSION_SHIFT: u32 = 54;
const BUSY: u64 = 1 << VERSION_SHIFT;
/// Marks a word that another table has left in this memory. No header has this bit, so such an
/// entry counts as empty.
pub const FOREIGN: u64 = 1 << 63;
const MAX_COST: u64 = 63;
const LINE_WORDS: usize = 8;
const CACHED_BYTES: usize = 1 << 20;

/// Proven bounds by position. All keys in one table must have the same length.
pub struct ProofTable {
    words: SharedWords,
    /// Entries of any other epoch count as empty, so emptying the table is free. It is never 0.
    epoch: u16,
    lifetime: u32,
    cached_shift: u32,
}

fn new_lifetime() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Relaxed)
}

impl ProofTable {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self::within(SharedWords::new(bytes.max(1024))?))
    }

    pub fn within(words: SharedWords) -> Self {
        let cached_shift = (size_of_val(&*words) / CACHED_BYTES).max(1).ilog2();
        Self { words, epoch: 1, lifetime: new_lifetime(), cached_shift }
    }

    /// Moves the table to another part of the same mapping, and empties it. Any words that another
    /// table has left there must be marked [`FOREIGN`].
    pub fn move_to(&mut self, words: SharedWords) {
        *self = Self { epoch: self.epoch, ..Self::within(words) };
        self.forget();
    }

    /// Maps a hash into a part of the table small enough to stay in the CPU's cache.
    ///
    /// That suits nodes which cost less to search again than to fetch from main memory, or from
    /// another core. So each thread has its own part, if the table is large enough.
    #[inline(always)]
    pub fn cached(&self, hash: u64, thread: usize) -> u64 {
        (hash >> self.cached_shift) | (thread as u64).unbounded_shl(64 - self.cached_shift)
    }

    /// Identifies this table until it is next emptied. A thread's own cache uses it to tell when it is out of date.
    pub fn lifetime(&self) -> u32 {
        self.lifetime
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.words)
    }

    pub fn forget(&mut self) {
        self.lifetime = new_lifetime();
        self.epoch = self.epoch.checked_add(1).unwrap_or_else(|| {
            self.words.clear_mapping();
            1
        });
    }

    /// Calls `visit` with each entry that took at least `2^least_log_nodes` nodes. Other threads
    /// may go on searching meanwhile.
    pub fn export(&self, form: KeyForm, least_log_nodes: u8, visit: &mut dyn FnMut(Exported)) {
        let mut key = vec![0; form.words];
        for bucket in self.words.chunks_exact(bucket_words(form.words)) {
            for entry in bucket.chunks_exact(1 + form.words) {
                let header = entry[0].load(Acquire);
                let log_nodes = (header >> COST_SHIFT & MAX_COST) as u8 / 2;
                if log_nodes >= least_log_nodes && self.is_live(header) {
                    key.iter_mut().zip(&entry[1..]).for_each(|(it, word)| *it = word.load(Relaxed));
                    fence(Acquire);
                    if entry[0].load(Relaxed) == header {
                        visit(Exported { key: &key, fact: unpack(header), log_nodes });
                    }
                }
            }
        }
    }

    /// Stores an entry that a table of any size has exported.
    pub fn import(&self, form: KeyForm, Exported { key, fact, log_nodes }: Exported) {
        self.store(Key { words: key, hash: (form.hash)(key) }, fact, 1 << log_nodes);
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &[AtomicU64] {
        let size = bucket_words(key.words.len());
        let index = (u128::from(key.hash) * (self.words.len() / size) as u128) >> 64;
        &self.words[index as usize * size..][..size]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(&self.bucket(key)[0]);
    }

    #[inline(always)]
    fn is_live(&self, header: u64) -> bool {
        header & (FOREIGN | BUSY | 0xffff << EPOCH_SHIFT) == u64::from(self.epoch) << EPOCH_SHIFT
    }

    #[inline(always)]
    pub fn probe(&self, key: Key) -> Option<Fact> {
        for entry in self.bucket(key).chunks_exact(1 + key.words.len()) {
            let header = entry[0].load(Acquire);
            if holds(entry, key) && self.is_live(header) {
                fence(Acquire);
                return (entry[0].load(Relaxed) == header).then(|| unpack(header));
            }
        }
        None
    }

    /// Adds `fact`, which took `nodes` to find, to what is known. A new position evicts the cheapest in its bucket.
    #[inline(always)]
    pub fn store(&self, key: Key, mut fact: Fact, nodes: u64) {
        let mut cost = u64::from(2 * (nodes | 1).ilog2()).min(MAX_COST);
        let bucket = self.bucket(key);
        let (mut victim, mut old_header, mut least_worth) = (bucket, 0, u64::MAX);
        for entry in bucket.chunks_exact(1 + key.words.len()) {
            let header = entry[0].load(Acquire);
            if holds(entry, key) && self.is_live(header) {
                fact = merged(unpack(header), fact);
                cost = cost.max(header >> COST_SHIFT & MAX_COST);
                (victim, old_header) = (entry, header);
                break;
            }
            let worth =
                if self.is_live(header) { 1 + (header >> COST_SHIFT & MAX_COST) } else { 0 };
            if worth < least_worth {
                (victim, old_header, least_worth) = (entry, header, worth);
            }
        }
        // Lock the entry. If another thread is writing it or locks it first, drop this store.
        let held = old_header & !FOREIGN | BUSY;
        if old_header & (FOREIGN | BUSY) == BUSY
            || victim[0].compare_exchange(old_header, held, Acquire, Relaxed).is_err()
        {
            return;
        }
        fence(Release);
        for (word, &part) in victim[1..].iter().zip(key.words) {
            word.store(part, Relaxed);
        }
        let version = ((held >> VERSION_SHIFT) + 1) << VERSION_SHIFT & !FOREIGN;
        victim[0].store(
            version | u64::from(self.epoch) << EPOCH_SHIFT | cost << COST_SHIFT | pack(fact),
            Release,
        );
    }
}

/// A bucket is the fewest whole cache lines that hold two entries.
#[inline(always)]
fn bucket_words(key_words: usize) -> usize {
    (2 * (1 + key_words)).next_multiple_of(LINE_WORDS)
}

/// The usual hash of a key.
#[inline(always)]
pub fn hash_of(words: &[u64]) -> u64 {
    words.iter().fold(1, |hash, word| mix(hash ^ word))
}

#[inline(always)]
fn holds(entry: &[AtomicU64], key: Key) -> bool {
    entry[1..].iter().zip(key.words).all(|(word, &part)| word.load(Relaxed) == part)
}

/// Bounds combine only at one level of selectivity; otherwise the more certain fact is kept.
#[inline(always)]
fn merged(old: Fact, new: Fact) -> Fact {
    let both = old.bounds.narrowed(new.bounds);
    let best = new.best.or(old.best);
    match new.selectivity.cmp(&old.selectivity) {
        std::cmp::Ordering::Equal if both.lower <= both.upper => Fact { bounds: both, best, ..new },
        std::cmp::Ordering::Greater => old,
        _ => Fact { best, ..new },
    }
}

#[inline(always)]
fn pack(fact: Fact) -> u64 {
    let field = |bound: i32| (bound + 512) as u64;
    u64::from(fact.selectivity) << SELECTIVITY_SHIFT
        | field(fact.bounds.upper) << UPPER_SHIFT
        | field(fact.bounds.lower) << LOWER_SHIFT
        | Move::pack(fact.best)
}

#[inline(always)]
fn unpack(header: u64) -> Fact {
    let bound = |shift: u32| (header >> shift & 0x3ff) as i32 - 512;
    Fact {
        bounds: Bounds { lower: bound(LOWER_SHIFT), upper: bound(UPPER_SHIFT) },
        best: Move::unpack(header),
        selectivity: (header >> SELECTIVITY_SHIFT & 7) as u8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fact(lower: i32, upper: i32, selectivity: u8) -> Fact {
        Fact { bounds: Bounds { lower, upper }, best: None, selectivity }
    }

    #[test]
    fn a_selective_bound_never_mixes_into_a_proven_one() {
        let table = ProofTable::new(0).unwrap();
        let key = Key { words: &[1, 2], hash: 0 };
        for stored in [fact(5, 9, 2), fact(-181, 7, 0), fact(6, 6, 1), fact(-3, 181, 0)] {
            table.store(key, stored, 1);
        }
        assert_eq!(table.probe(key), Some(fact(-3, 7, 0)));
        assert_eq!(table.probe(Key { words: &[1, 3], hash: 0 }), None);
    }

    #[test]
    fn a_forgotten_fact_never_returns_though_the_memory_is_seldom_cleared() {
        let mut table = ProofTable::new(0).unwrap();
        let key = Key { words: &[1, 2], hash: 0 };
        table.store(key, fact(3, 3, 0), 1);
        for round in 0..70_000 {
            table.forget();
            assert_eq!(table.probe(key), None);
            assert!(round > 60_000 || table.words[0].load(Relaxed) != 0);
        }
    }

    #[test]
    fn threads_that_fight_over_one_bucket_never_read_a_torn_entry() {
        let table = ProofTable::new(0).unwrap();
        let hammer = |first: u64| {
            for round in 0..200_000 {
                let id = (first + round) % 5;
                let key = Key { words: &[id / 2, id % 2], hash: 0 };
                let own = fact(id as i32, id as i32, 0);
                assert!(table.probe(key).is_none_or(|found| found == own));
                table.store(key, own, 1);
            }
        };
        std::thread::scope(|scope| {
            (0..3).for_each(|first| drop(scope.spawn(move || hammer(first))))
        });
    }
}
