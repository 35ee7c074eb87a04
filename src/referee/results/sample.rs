//! The pairs of a match that count towards its gates.
//!
//! A pair in which the second engine forfeited a game is void: it says nothing about how well the
//! first engine plays. The first engine's own forfeits count as losses.

use crate::formats::journal::record::{GameRecord, GameResult, Reason};
use crate::formats::journal::settings::Settings;
use crate::rules::Side;
use crate::stats::Pentanomial;

/// A match is abandoned if this many pairs at its start are all void and contain no finished game.
const PAIRS_OF_FORFEITS: u64 = 3;
/// A match is also abandoned once it has this many void pairs, and three void pairs for each pair
/// that counts.
const MANY_VOID_PAIRS: u64 = 12;

/// What the gates need to know of one game, from the first engine's side.
#[derive(Clone, Copy, Debug)]
pub struct GameFacts {
    pub half_points: u8,
    pub is_own_forfeit: bool,
    pub is_opponents_forfeit: bool,
    /// Whether nobody checked that the first engine's moves were legal.
    is_unchecked: bool,
    /// Whether `--max-plies` ended it.
    is_cut_off: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub pairs: Pentanomial,
    /// The losses, draws and wins in the pairs that count.
    pub games: [u64; 3],
    /// The pairs that count and do not repeat an earlier pair.
    pub distinct: Pentanomial,
    pub void_pairs: u64,
    /// The void pairs in which both games were forfeits.
    forfeited_pairs: u64,
    pub unchecked_games: u64,
    pub cut_off_games: u64,
}

/// The settings that [`GameFacts`] depend on.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    max_plies: Option<usize>,
    /// What to assume of a generic game whose record does not say whether its moves were checked.
    has_arbiter: bool,
}

impl Terms {
    pub fn of(settings: &Settings) -> Self {
        Self { max_plies: settings.adjudication.max_plies, has_arbiter: settings.arbiter.is_some() }
    }

    /// The facts of a game in which the first engine played `side`.
    pub fn facts(self, record: &GameRecord, side: Side) -> GameFacts {
        let is_checked = match record.checked {
            Some(checked) => checked[side.index()],
            None => record.movers.is_none() || self.has_arbiter,
        };
        let is_adjudged_draw =
            (record.reason, record.result) == (Reason::Adjudication, GameResult::Draw);
        GameFacts {
            half_points: record.result.half_points(side),
            is_own_forfeit: record.offender() == Some(side),
            is_opponents_forfeit: record.offender() == Some(side.opponent()),
            is_unchecked: !is_checked,
            is_cut_off: is_adjudged_draw
                && self.max_plies.is_some_and(|most| record.moves.len() >= most),
        }
    }
}

impl Sample {
    pub fn add(&mut self, games: [GameFacts; 2], is_repeat: bool) {
        if is_void(games) {
            self.void_pairs += 1;
            let is_forfeit = |game: &GameFacts| game.is_own_forfeit || game.is_opponents_forfeit;
            self.forfeited_pairs += u64::from(games.iter().all(is_forfeit));
            return;
        }
        let half_points = games[0].half_points + games[1].half_points;
        self.pairs.add(half_points);
        if !is_repeat {
            self.distinct.add(half_points);
        }
        for game in games {
            self.games[usize::from(game.half_points)] += 1;
            self.unchecked_games += u64::from(game.is_unchecked);
            self.cut_off_games += u64::from(game.is_cut_off);
        }
    }

    /// Whether more than a tenth of the pairs repeat an earlier one.
    pub fn is_repetitive(&self) -> bool {
        10 * (self.pairs.pairs() - self.distinct.pairs()) > self.pairs.pairs()
    }

    /// Whether the second engine forfeits in most pairs, so that the rest are not a fair sample.
    pub fn is_mostly_void(&self) -> bool {
        self.void_pairs > self.pairs.pairs()
    }

    /// Whether no game has been finished, because one engine or the other forfeited each.
    pub fn is_all_forfeits(&self) -> bool {
        self.pairs.pairs() == 0 && self.void_pairs > 0 && self.forfeited_pairs == self.void_pairs
    }

    /// Whether so many pairs are void that more games would only waste time.
    pub fn is_hopeless(&self) -> bool {
        (self.is_all_forfeits() && self.void_pairs >= PAIRS_OF_FORFEITS)
            || self.void_pairs >= MANY_VOID_PAIRS.max(3 * self.pairs.pairs())
    }
}

pub fn is_void(games: [GameFacts; 2]) -> bool {
    games.iter().any(|game| game.is_opponents_forfeit)
}
