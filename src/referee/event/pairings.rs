//! Who plays whom in an event, and how many games that makes.

use std::collections::BTreeSet;

use crate::formats::journal::settings::{Block, Event, Settings};

impl Settings {
    /// The pairs of engines that meet, as indices into `engines`. Game pair `p` is played by entry
    /// `p % len` from opening `p / len`, so that all engines play the same openings.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let hosts = if self.is_all_against_all() { count } else { 1 };
        (0..hosts).flat_map(|host| (host + 1..count).map(move |guest| [host, guest])).collect()
    }

    /// The indices of the engines that this run needs: those of a task's pairs, or else all.
    pub fn players(&self) -> Vec<usize> {
        let Some(Block { first, end }) = self.block else {
            return (0..self.engines.len()).collect();
        };
        let pairings = self.pairings();
        let pairs = (first..end).take(pairings.len());
        let places = pairs.flat_map(|pair| pairings[(pair % pairings.len() as u64) as usize]);
        places.collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn pairing_count(&self) -> u64 {
        let count = self.engines.len() as u64;
        if self.is_all_against_all() { count * (count - 1) / 2 } else { count - 1 }
    }

    fn is_all_against_all(&self) -> bool {
        matches!(self.event, Event::RoundRobin | Event::RatingList)
    }

    /// The number of game pairs in the whole event, across all shards.
    pub fn total_pairs(&self) -> u64 {
        self.games / 2 * self.pairing_count()
    }

    pub fn planned_games(&self) -> u64 {
        self.share().games_among(self.total_pairs())
    }
}
