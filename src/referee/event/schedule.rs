//! Which game comes next. A game depends on its index alone, never on who plays it or when.

use std::sync::Arc;

use crate::formats::journal::settings::{Event, Settings, Shard};
use crate::referee::game::history::History;
use crate::referee::halt::Halt;
use crate::referee::openings::Sequence;
use crate::referee::results::tally::Tally;

/// One game to be played.
pub struct Fixture {
    pub index: u64,
    /// The places on the command line of the first and the second player.
    pub engines: [usize; 2],
    pub opening: Arc<History>,
}

/// The games of a shard in the order of play: opening by opening, and for each, round by round.
pub struct Schedule {
    pairings: Vec<[usize; 2]>,
    /// The pairings' numbers, in the order of play.
    order: Vec<u64>,
    share: Shard,
    total_pairs: u64,
    /// How far play has got, in games of all shards.
    turn: u64,
    openings: Sequence,
    /// How many openings have been drawn, and the last of them.
    drawn: u64,
    opening: Option<Arc<History>>,
    ran_out: bool,
}

impl Schedule {
    pub fn new(settings: &Settings, openings: Sequence) -> Self {
        let pairings = settings.pairings();
        let mut order: Vec<u64> = (0..pairings.len() as u64).collect();
        if settings.event == Event::RoundRobin {
            order.sort_by_key(|&at| round(pairings[at as usize], settings.engines.len()));
        }
        Self {
            pairings,
            order,
            share: settings.share(),
            total_pairs: settings.total_pairs(),
            turn: 0,
            openings,
            drawn: 0,
            opening: None,
            ran_out: false,
        }
    }

    /// The index of the next game that `tally` lacks. Once its test has ended, only pairs begun
    /// are completed.
    pub fn next_index(&mut self, tally: &Tally) -> Option<u64> {
        let per_opening = self.order.len() as u64;
        while self.turn / 2 < self.total_pairs && !self.ran_out {
            let (slot, game) = (self.turn / 2, self.turn % 2);
            let pair = slot - slot % per_opening + self.order[(slot % per_opening) as usize];
            let index = 2 * pair + game;
            let is_begun = game == 1 || tally.last_index() >= Some(index);
            if tally.test_has_ended() && !is_begun {
                return None;
            }
            self.turn += 1;
            if self.share.holds(pair) && !tally.has(index) {
                return Some(index);
            }
        }
        None
    }

    /// The game that `next_index` has just given. Other shards' openings are drawn too, since each
    /// depends on all those before it.
    pub fn fixture(&mut self, index: u64, halt: &Halt) -> Option<Fixture> {
        let per_opening = self.pairings.len() as u64;
        while self.drawn <= index / 2 / per_opening && !halt.is_set() {
            let Some(opening) = self.openings.next() else {
                self.ran_out = !halt.is_set();
                return None;
            };
            self.opening = Some(Arc::new(opening));
            self.drawn += 1;
        }
        let [host, guest] = self.pairings[(index / 2 % per_opening) as usize];
        let engines = if index % 2 == 1 { [guest, host] } else { [host, guest] };
        Some(Fixture { index, engines, opening: self.opening.clone().filter(|_| !halt.is_set())? })
    }

    /// How many openings there were, if the schedule wanted more.
    pub fn openings_spent(&self) -> Option<u64> {
        self.ran_out.then_some(self.drawn)
    }
}

/// The round of a pairing by the circle method: no engine plays twice in one.
fn round([host, guest]: [usize; 2], engines: usize) -> usize {
    let rounds = engines - 1 + engines % 2;
    (host + if guest == rounds { host } else { guest }) % rounds
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::round;

    #[test]
    fn no_engine_plays_twice_in_a_round_and_no_round_is_spare() {
        for engines in 2..40 {
            let mut seats = HashSet::new();
            for (host, guest) in (0..engines).flat_map(|it| (0..it).map(move |host| (host, it))) {
                let round = round([host, guest], engines);
                assert!(
                    round < engines && seats.insert((round, host)) && seats.insert((round, guest))
                );
            }
        }
    }
}
