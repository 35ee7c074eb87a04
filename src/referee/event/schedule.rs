//! Decides which game comes next. A game's players and opening depend only on its index, never on
//! which thread plays it or when.

use std::sync::{Arc, OnceLock};

use crate::formats::journal::settings::{Event, Settings, Share};
use crate::referee::error::Failure;
use crate::referee::game::MoveList;
use crate::referee::halt::Halt;
use crate::referee::openings::{Drafts, Openings};
use crate::referee::results::tally::Tally;

/// An opening that several tables may play. The first one to need it does the costly balancing.
pub struct SharedOpening {
    number: u64,
    draft: MoveList,
    completed: OnceLock<Option<MoveList>>,
}

impl SharedOpening {
    /// `None` if the run is halted.
    pub fn moves(&self, openings: &Openings, halt: &Halt) -> Option<&MoveList> {
        self.completed.get_or_init(|| openings.complete(self.number, &self.draft, halt)).as_ref()
    }
}

/// Hands out a run's games in playing order: by opening, and within an opening by round.
pub struct Schedule<'a> {
    pairings: Vec<[usize; 2]>,
    /// The pairings' numbers, in the order of play.
    order: Vec<u64>,
    share: Share,
    /// Where the playing order ends, in pairs.
    total_pairs: u64,
    /// The position in the playing order, counting the games of all shards.
    turn: u64,
    drafts: Drafts<'a>,
    /// How many openings have been generated.
    drawn: u64,
    /// The opening that was generated last.
    opening: Option<Arc<SharedOpening>>,
    ran_out: bool,
}

impl<'a> Schedule<'a> {
    /// `drafts` begin with opening number `first_draft`.
    pub fn new(settings: &Settings, drafts: Drafts<'a>, first_draft: u64) -> Self {
        let pairings = settings.pairings();
        let mut order: Vec<u64> = (0..pairings.len() as u64).collect();
        if settings.event == Event::RoundRobin {
            order.sort_by_key(|&at| round(pairings[at as usize], settings.engines.len()));
        }
        // Within one opening, pairs are not played in numerical order, so round the range out to
        // whole openings.
        let (share, per_opening) = (settings.share(), pairings.len() as u64);
        Self {
            pairings,
            order,
            share,
            total_pairs: settings.total_pairs().min(share.end).next_multiple_of(per_opening),
            turn: 2 * (share.first - share.first % per_opening),
            drafts: Box::new(drafts.fuse()),
            drawn: first_draft,
            opening: None,
            ran_out: false,
        }
    }

    /// The indices of the next unplayed games for one table. In a tournament this is a whole pair,
    /// so that the two engines are started once for both games.
    pub fn next_games(&mut self, tally: &Tally) -> Option<Vec<u64>> {
        let index = self.next_index(tally)?;
        let takes_both = self.pairings.len() > 1 && index % 2 == 0 && !tally.has(index + 1);
        self.turn += u64::from(takes_both);
        Some((index..=index + u64::from(takes_both)).collect())
    }

    /// The next unplayed game. Once the SPRT has ended, it gives only games that complete a pair.
    fn next_index(&mut self, tally: &Tally) -> Option<u64> {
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

    /// The indices in `Settings::engines` of the first and the second player of game `index`.
    pub fn players(&self, index: u64) -> [usize; 2] {
        let [host, guest] = self.pairings[(index / 2 % self.pairings.len() as u64) as usize];
        if index % 2 == 1 { [guest, host] } else { [host, guest] }
    }

    /// The opening for game `index`, or `None` if the openings have run out. This also generates
    /// other shards' openings, since each opening depends on the ones before it.
    pub fn opening(
        &mut self,
        index: u64,
        halt: &Halt,
    ) -> Result<Option<Arc<SharedOpening>>, Failure> {
        while self.drawn <= index / 2 / self.pairings.len() as u64 && !halt.is_set() {
            let Some(draft) = self.drafts.next().transpose()? else {
                self.ran_out = !halt.is_set();
                return Ok(None);
            };
            let (number, completed) = (self.drawn, OnceLock::new());
            self.opening = Some(Arc::new(SharedOpening { number, draft, completed }));
            self.drawn += 1;
        }
        Ok(if halt.is_set() { None } else { self.opening.clone() })
    }

    /// How many openings there were, if they ran out before the games did.
    pub fn openings_spent(&self) -> Option<u64> {
        self.ran_out.then_some(self.drawn)
    }
}

/// The round in which two engines meet. By the circle method, no engine plays twice in a round.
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
