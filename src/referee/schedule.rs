//! Which game comes next. A game depends on its index alone, never on who plays it or when.

use std::sync::Arc;

use super::halt::Halt;
use super::history::History;
use super::settings::{Settings, Shard};
use super::tally::Tally;

/// One game to be played.
pub struct Fixture {
    pub index: u64,
    /// The places on the command line of the first and the second player.
    pub engines: [usize; 2],
    pub opening: Arc<History>,
}

pub struct Schedule {
    pairings: Vec<[usize; 2]>,
    share: Shard,
    total_pairs: u64,
    openings: Box<dyn Iterator<Item = History> + Send>,
    /// How many openings have been drawn, and the last of them.
    drawn: u64,
    opening: Option<Arc<History>>,
    next_index: u64,
    ran_out: bool,
}

impl Schedule {
    pub fn new(settings: &Settings, openings: Box<dyn Iterator<Item = History> + Send>) -> Self {
        Self {
            pairings: settings.pairings(),
            share: settings.share(),
            total_pairs: settings.total_pairs(),
            openings,
            drawn: 0,
            opening: None,
            next_index: 2 * (settings.share().index - 1),
            ran_out: false,
        }
    }

    /// The next game that `tally` lacks. Once its test has ended, only pairs begun are completed.
    pub fn next(&mut self, tally: &Tally, halt: &Halt) -> Option<Fixture> {
        loop {
            let (index, pair) = (self.next_index, self.next_index / 2);
            let is_second_game = index % 2 == 1;
            let is_begun = is_second_game || tally.last_index() >= Some(index);
            if pair >= self.total_pairs || (tally.test_has_ended() && !is_begun) {
                return None;
            }
            let (round, pairing) =
                (pair / self.pairings.len() as u64, pair % self.pairings.len() as u64);
            let opening = self.opening(round, halt)?;
            self.next_index =
                if is_second_game { 2 * (pair + self.share.count) } else { index + 1 };
            if !tally.has(index) {
                let [host, guest] = self.pairings[pairing as usize];
                let engines = if is_second_game { [guest, host] } else { [host, guest] };
                return Some(Fixture { index, engines, opening });
            }
        }
    }

    /// How many openings there were, if the schedule wanted more.
    pub fn openings_spent(&self) -> Option<u64> {
        self.ran_out.then_some(self.drawn)
    }

    /// Other shards' openings are drawn too, since each depends on all those before it.
    fn opening(&mut self, round: u64, halt: &Halt) -> Option<Arc<History>> {
        while self.drawn <= round && !self.ran_out && !halt.is_set() {
            self.opening = self.openings.next().map(Arc::new);
            self.ran_out = self.opening.is_none();
            self.drawn += u64::from(!self.ran_out);
        }
        self.opening.clone().filter(|_| !halt.is_set())
    }
}
