//! How each engine's pairs stood as the event went on, in bounded memory.

use crate::stats::Pentanomial;

/// At this many snapshots every other one is dropped, and they are taken half as often.
const MAX_SNAPSHOTS: usize = 400;

pub struct Timeline {
    /// Each engine's pairs against all its opponents, from its own side.
    now: Vec<Pentanomial>,
    snapshots: Vec<Vec<Pentanomial>>,
    pairs: u64,
    pairs_between_snapshots: u64,
}

impl Timeline {
    pub fn new(engines: usize) -> Self {
        let now = vec![Pentanomial::default(); engines];
        Self { now, snapshots: Vec::new(), pairs: 0, pairs_between_snapshots: 1 }
    }

    /// Counts a pair in which `host` scored `half_points`.
    pub fn add(&mut self, [host, guest]: [usize; 2], half_points: u8) {
        self.now[host].add(half_points);
        self.now[guest].add(4 - half_points);
        self.pairs += 1;
        if self.pairs.is_multiple_of(self.pairs_between_snapshots) {
            self.snapshots.push(self.now.clone());
        }
        if self.snapshots.len() == MAX_SNAPSHOTS {
            self.snapshots = self.snapshots.drain(..).skip(1).step_by(2).collect();
            self.pairs_between_snapshots *= 2;
        }
    }

    /// The counts of the engine at `place`, at even steps and then at the end.
    pub fn of(&self, place: usize) -> Vec<Pentanomial> {
        let mut counts: Vec<_> =
            self.snapshots.iter().chain([&self.now]).map(|engines| engines[place]).collect();
        counts.dedup();
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_match_keeps_a_few_evenly_spaced_snapshots_and_the_end() {
        let mut timeline = Timeline::new(2);
        (0..50_001).for_each(|_| timeline.add([0, 1], 3));
        let pairs: Vec<u64> = timeline.of(0).iter().map(Pentanomial::pairs).collect();
        assert_eq!(pairs, (128..50_000).step_by(128).chain([50_001]).collect::<Vec<_>>());
        assert_eq!(timeline.of(1).last(), Some(&Pentanomial([0, 50_001, 0, 0, 0])));
    }
}
