//! Snapshots of a value at regular intervals during an event, in bounded memory.

/// At this many snapshots every other one is dropped, and they are taken half as often.
const MAX_SNAPSHOTS: usize = 400;

#[derive(Clone, Debug)]
pub struct Timeline<T> {
    /// Each snapshot, with the number of pairs played by then.
    snapshots: Vec<(u64, T)>,
    pairs_between_snapshots: u64,
}

impl<T: Clone> Timeline<T> {
    pub fn new() -> Self {
        Self { snapshots: Vec::new(), pairs_between_snapshots: 1 }
    }

    /// Call it after each pair, with the number of pairs so far.
    pub fn add(&mut self, pairs: u64, state: &T) {
        if pairs.is_multiple_of(self.pairs_between_snapshots) {
            self.snapshots.push((pairs, state.clone()));
        }
        if self.snapshots.len() == MAX_SNAPSHOTS {
            self.pairs_between_snapshots *= 2;
            self.snapshots.retain(|(pairs, _)| pairs.is_multiple_of(self.pairs_between_snapshots));
        }
    }

    /// The snapshots taken before `pairs` pairs, followed by the final state `last`.
    pub fn until(&self, pairs: u64, last: &T) -> Vec<(u64, T)> {
        let earlier = self.snapshots.iter().filter(|(then, _)| *then < pairs).cloned();
        earlier.chain([(pairs, last.clone())]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_match_keeps_a_few_evenly_spaced_snapshots_and_the_end() {
        let mut timeline = Timeline::new();
        (1..=50_001).for_each(|pairs| timeline.add(pairs, &pairs));
        let states: Vec<u64> = timeline.until(50_001, &7).into_iter().map(|it| it.1).collect();
        assert_eq!(states, (128..50_000).step_by(128).chain([7]).collect::<Vec<_>>());
    }
}
