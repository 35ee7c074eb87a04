//! A thread's own small table, for nodes that cost less to search again than to fetch from main memory.
//!
//! No other thread sees it, so it needs no locks, and it stays in the CPU's cache.

use std::cell::RefCell;

use crate::games::othello::rules::Discs;
use crate::platform::memory::prefetch;
use crate::search::proof::table::{Bounds, ProofTable};

const BITS: u32 = 15;

#[derive(Clone, Copy)]
pub struct Entry {
    discs: Discs,
    /// The [`ProofTable::lifetime`] of the table that this cache goes with, so that emptying the
    /// table invalidates the cache.
    lifetime: u32,
    lower: i8,
    upper: i8,
}

type Entries = [Entry; 1 << BITS];

pub struct Cache<'a> {
    entries: &'a mut Entries,
    lifetime: u32,
}

/// Runs `work` with this thread's cache beside `table`.
pub fn with_cache<R>(table: &ProofTable, work: impl FnOnce(Cache) -> R) -> R {
    const BLANK: Entry =
        Entry { discs: Discs { own: 0, theirs: 0 }, lifetime: 0, lower: 0, upper: 0 };
    thread_local!(static ENTRIES: RefCell<Vec<Entry>> = RefCell::new(vec![BLANK; 1 << BITS]));
    ENTRIES.with_borrow_mut(|entries| {
        let entries = entries.first_chunk_mut().expect("it has that length");
        work(Cache { entries, lifetime: table.lifetime() })
    })
}

/// Where a position belongs.
#[derive(Clone, Copy)]
pub struct Slot(usize);

impl Slot {
    #[inline(always)]
    pub fn of(discs: Discs) -> Self {
        let mixed = discs.own.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ discs.theirs;
        Self((mixed.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (64 - BITS)) as usize % (1 << BITS))
    }
}

impl Cache<'_> {
    #[inline(always)]
    pub fn prefetch(&self, slot: Slot) {
        prefetch(&self.entries[slot.0]);
    }

    #[inline(always)]
    pub fn probe(&self, slot: Slot, discs: Discs) -> Option<Bounds> {
        let entry = &self.entries[slot.0];
        let differences = (entry.discs.own ^ discs.own)
            | (entry.discs.theirs ^ discs.theirs)
            | u64::from(entry.lifetime ^ self.lifetime);
        (differences == 0)
            .then_some(Bounds { lower: entry.lower.into(), upper: entry.upper.into() })
    }

    /// Stores the bound implied when a null-window search at `alpha` returns `value`.
    #[inline(always)]
    pub fn store(&mut self, slot: Slot, discs: Discs, value: i32, alpha: i32) {
        let (lower, upper) =
            if value > alpha { (value as i8, i8::MAX) } else { (i8::MIN, value as i8) };
        self.entries[slot.0] = Entry { discs, lifetime: self.lifetime, lower, upper };
    }
}
