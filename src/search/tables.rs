//! An agent's transposition table and proof table, in one allocation. Whichever search does more of
//! the work gets the larger table.

use std::io;

use super::alphabeta::transposition::TranspositionTable;
use super::parallel::pool;
use super::proof::table::ProofTable;
use crate::platform::memory::SharedWords;

/// The memory is shared out in this many parts, each of whole cache lines.
const PARTS: usize = 8;
const LINE_WORDS: usize = 8;
const LEAST_BYTES: usize = 8 << 10;

/// Which search does most of the work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Midgame,
    Ending,
}

pub struct Tables {
    pub transpositions: TranspositionTable,
    pub proofs: ProofTable,
    memory: SharedWords,
    phase: Phase,
}

impl Tables {
    pub fn new(bytes: usize) -> io::Result<Self> {
        let (memory, phase) = (SharedWords::new(bytes.max(LEAST_BYTES))?, Phase::Ending);
        let (for_proofs, rest) = split(&memory, phase);
        let (proofs, transpositions) =
            (ProofTable::within(for_proofs), TranspositionTable::within(rest));
        Ok(Self { transpositions, proofs, memory, phase })
    }

    /// Empties both tables. Each of `threads` threads touches its share of the pages, so that they
    /// are allocated near its core.
    pub fn forget(&mut self, threads: usize) {
        pool::on_each_thread(threads, &|number| self.memory.touch_share(number, threads));
        self.transpositions.forget();
        self.proofs.forget();
    }

    /// Prepares for a search. A change of phase empties both tables.
    pub fn begin_search(&mut self, phase: Phase) {
        if std::mem::replace(&mut self.phase, phase) != phase {
            let (for_proofs, rest) = split(&self.memory, phase);
            self.proofs.move_to(for_proofs);
            self.transpositions.move_to(rest);
        }
        self.transpositions.begin_search();
    }
}

/// Splits `memory` into the proof table's part and the transposition table's.
fn split(memory: &SharedWords, phase: Phase) -> (SharedWords, SharedWords) {
    let parts = match phase {
        Phase::Midgame => 1,
        Phase::Ending => 6,
    };
    let boundary = memory.len() / PARTS / LINE_WORDS * LINE_WORDS * parts;
    (memory.part(0..boundary), memory.part(boundary..memory.len()))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rules::random::seeded;
    use crate::search::Bound;
    use crate::search::alphabeta::transposition::Entry;
    use crate::search::proof::table::{Bounds, Fact, Key};

    #[test]
    fn memory_that_held_estimates_holds_no_proof_and_takes_every_new_one() {
        let (mut tables, mut rng) = (Tables::new(0).unwrap(), seeded(1));
        for _ in 0..20 {
            tables.begin_search(Phase::Midgame);
            for _ in 0..2000 {
                // This value has the bits of a live header at the epochs that the test goes through.
                let value = rng.random_range(1..=41) << 38 | rng.random_range(0..2) << 54;
                let entry = Entry { value, bound: Bound::Exact, depth: 1, best: None };
                tables.transpositions.store(rng.random(), entry);
            }
            tables.begin_search(Phase::Ending);
            // A key of no words matches every entry that is live.
            assert!(
                (0..2000)
                    .all(|_| tables.proofs.probe(Key { words: &[], hash: rng.random() }).is_none())
            );
            for hash in (0..2000).map(|_| rng.random()) {
                let fact = Fact { bounds: Bounds::exactly(3), best: None, selectivity: 0 };
                tables.proofs.store(Key { words: &[hash], hash }, fact, 1);
                assert_eq!(tables.proofs.probe(Key { words: &[hash], hash }), Some(fact));
            }
        }
    }
}
