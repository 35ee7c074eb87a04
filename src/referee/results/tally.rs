//! The running totals of an event: a few bytes a pair, whatever order the games come in.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::conduct::{Conduct, FaultReport};
use super::timeline::Timeline;
use super::tuner::Tuner;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::{Event, Settings, Shard};
use crate::referee::game::MoveList;
use crate::rules::Side;
use crate::stats::{Encounter, Pentanomial, Sprt, Verdict};

/// Reports show this many faults, the earliest. The journal has them all.
pub const MAX_FAULTS_SHOWN: usize = 20;
/// A test whose pairs still repeat after this many is given up.
const PAIRS_BEFORE_GIVING_UP: u64 = 500;
/// Engines that play so many pairs alike are taken to be the same.
const PAIRS_FOR_NO_CHANGE: u64 = 200;

pub struct Tally {
    names: Vec<String>,
    share: Shard,
    /// The openings that the settings call for, and how many there are if that is fewer.
    wanted_openings: u64,
    openings: Option<u64>,
    /// A bit for each game counted, 64 to an entry.
    counted: HashMap<u64, u64>,
    games: u64,
    last_index: Option<u64>,
    /// Pairs that have one game so far, each with its opening.
    halves: HashMap<u64, (PairResult, MoveList)>,
    /// Whole pairs that wait for an earlier one, since the test takes them in order.
    waiting: BTreeMap<u64, PairResult>,
    next_pair: u64,
    pub pairings: Vec<PairingTally>,
    pub engines: Vec<Conduct>,
    pub test: Option<Test>,
    /// The test that the games were played under, if they are now judged by other gates.
    original_test: Option<Test>,
    /// How many pairs were played alike, while all have been and that is to pass.
    identical_run: Option<u64>,
    pub tuner: Option<Tuner>,
    /// A match's pairs.
    pub timeline: Timeline<Pentanomial>,
    /// By game index.
    pub faults: BTreeMap<u64, FaultReport>,
}

#[derive(Clone, Copy)]
struct PairResult {
    half_points: u8,
    /// A hash of the moves of each game; 0 for one that is still to come.
    fingerprints: [u64; 2],
}

/// The results of two engines against each other, from the side of `engines[0]`.
#[derive(Default)]
pub struct PairingTally {
    pub engines: [usize; 2],
    /// Losses, draws and wins.
    pub games: [u64; 3],
    pub pairs: Pentanomial,
    /// The pairs that repeat no earlier one.
    pub encounter: Encounter,
    /// Pairs whose two games went move for move alike.
    pub identical_pairs: u64,
    fingerprints: HashSet<u64>,
}

/// The sequential test, which stands still once it has ended.
pub struct Test {
    pub sprt: Sprt,
    /// The pairs that it has taken.
    pub pairs: Pentanomial,
    pub llr: Option<f64>,
    pub verdict: Verdict,
    has_ended: bool,
}

impl Tally {
    pub fn new(settings: &Settings) -> Self {
        let pairing = |engines| PairingTally {
            engines,
            encounter: Encounter::new(engines),
            ..PairingTally::default()
        };
        let wanted_openings = settings.games / 2;
        Self {
            names: settings.engines.iter().map(|engine| engine.name.clone()).collect(),
            share: settings.share(),
            wanted_openings,
            openings: settings.openings_in_file().filter(|&count| count < wanted_openings),
            counted: HashMap::new(),
            games: 0,
            last_index: None,
            halves: HashMap::new(),
            waiting: BTreeMap::new(),
            next_pair: settings.share().index - 1,
            pairings: settings.pairings().into_iter().map(pairing).collect(),
            engines: vec![Conduct::default(); settings.engines.len()],
            test: settings.gates.sprt.filter(|_| settings.shard.is_none()).map(Test::new),
            original_test: None,
            identical_run: (settings.gates.pass_identical && settings.shard.is_none()).then_some(0),
            tuner: (settings.event == Event::Tune)
                .then(|| Tuner::new(&settings.parameters, wanted_openings, settings.seed)),
            timeline: Timeline::new(),
            faults: BTreeMap::new(),
        }
    }

    /// Has the event end where `sprt` ended it, though other gates judge it.
    pub fn played_under(&mut self, sprt: Sprt) {
        self.original_test = Some(Test::new(sprt));
    }

    /// Notes that there are no more than `count` openings.
    pub fn end_openings_at(&mut self, count: u64) {
        self.openings = Some(count).filter(|&count| count < self.wanted_openings);
    }

    /// How many openings there are, if they are known to run out.
    pub fn openings(&self) -> Option<u64> {
        self.openings
    }

    /// The pairs of all shards for which there may be an opening.
    pub fn possible_pairs(&self) -> u64 {
        self.openings.unwrap_or(self.wanted_openings) * self.pairings.len() as u64
    }

    /// The games of this shard for which there may be an opening.
    pub fn possible_games(&self) -> u64 {
        self.share.games_among(self.possible_pairs())
    }

    /// Counts a game, unless it has been counted or is not the schedule's game of that index.
    pub fn add(&mut self, record: &GameRecord) -> Result<(), String> {
        let (index, pair) = (record.index, record.index / 2);
        let pairing = self.pairing_of(pair);
        let host_side = Side::after((index % 2) as u32);
        let [host, guest] = self.pairings[pairing].engines;
        let (first, second) = host_side.arrange(host, guest);
        if self.has(index) {
            return Err(format!("game {index} is there twice"));
        }
        if record.first != self.names[first] || record.second != self.names[second] {
            let (first, second) = (&self.names[first], &self.names[second]);
            return Err(format!("game {index} should be {first:?} against {second:?}"));
        }
        if pair >= self.possible_pairs() {
            return Err(format!("game {index} is past the last of {}", 2 * self.possible_pairs()));
        }
        let moves = record.moves.iter().take(record.opening_plies).cloned().collect();
        let opening = MoveList { fen: record.fen.clone(), moves };
        if self.opening_of(pair).is_some_and(|other| *other != opening) {
            return Err(format!("game {index} has another opening than game {}", index ^ 1));
        }
        *self.counted.entry(index / 64).or_default() |= 1 << (index % 64);
        self.games += 1;
        self.last_index = self.last_index.max(Some(index));
        let half_points = record.result.half_points(host_side);
        self.pairings[pairing].games[usize::from(half_points)] += 1;
        self.add_conduct(record, [first, second]);
        let mut fingerprints = [0; 2];
        fingerprints[host_side.index()] = hash((&record.fen, &record.moves));
        self.add_half(pair, PairResult { half_points, fingerprints }, opening);
        Ok(())
    }

    fn add_conduct(&mut self, record: &GameRecord, places: [usize; 2]) {
        for side in [Side::First, Side::Second] {
            self.engines[places[side.index()]].add(record, side);
        }
        for (engine, build) in self.engines.iter_mut().zip(record.builds.iter().flatten()) {
            engine.builds.extend((!build.is_empty()).then(|| build.clone()));
        }
        if let Some(report) = FaultReport::of(record) {
            self.faults.insert(record.index, report);
            if self.faults.len() > MAX_FAULTS_SHOWN {
                self.faults.pop_last();
            }
        }
    }

    fn add_half(&mut self, pair: u64, mut result: PairResult, opening: MoveList) {
        let Some((other, _)) = self.halves.remove(&pair) else {
            self.halves.insert(pair, (result, opening));
            return;
        };
        result.half_points += other.half_points;
        result.fingerprints =
            [0, 1].map(|game| result.fingerprints[game] | other.fingerprints[game]);
        self.waiting.insert(pair, result);
        while let Some(result) = self.waiting.remove(&self.next_pair) {
            self.count_pair(self.next_pair, result);
            self.next_pair += self.share.count;
            self.take_in_order(result);
        }
    }

    /// Hands the next pair to all that depends on the order.
    fn take_in_order(&mut self, result: PairResult) {
        if let Some(tuner) = &mut self.tuner {
            tuner.learn(result.half_points);
        }
        if self.identical_run != Some(PAIRS_FOR_NO_CHANGE) {
            self.identical_run =
                self.identical_run.filter(|_| result.is_identical()).map(|run| run + 1);
        }
        // Pairs that all score alike say nothing of strength, so they must not end a test first.
        let may_end = self.identical_run.is_none();
        for test in self.test.iter_mut().chain(&mut self.original_test) {
            test.advance(&self.pairings[0], may_end);
        }
    }

    /// Counts the pairs that come after a gap which will not be filled. The test never takes them.
    pub fn close(&mut self) {
        for (pair, result) in std::mem::take(&mut self.waiting) {
            self.count_pair(pair, result);
        }
    }

    fn count_pair(&mut self, pair: u64, result: PairResult) {
        let (opening, pairing) = (pair / self.pairings.len() as u64, self.pairing_of(pair));
        let is_match = self.pairings.len() == 1;
        let pairing = &mut self.pairings[pairing];
        if pairing.fingerprints.insert(hash(result.fingerprints)) {
            pairing.encounter.add(opening, result.half_points);
        }
        pairing.pairs.add(result.half_points);
        pairing.identical_pairs += u64::from(result.is_identical());
        if is_match {
            self.timeline.add(pairing.pairs.pairs(), &pairing.pairs);
        }
    }

    /// The opening of a pair that has one game so far.
    pub fn opening_of(&self, pair: u64) -> Option<&MoveList> {
        self.halves.get(&pair).map(|(_, opening)| opening)
    }

    fn pairing_of(&self, pair: u64) -> usize {
        (pair % self.pairings.len() as u64) as usize
    }

    pub fn has(&self, index: u64) -> bool {
        self.counted.get(&(index / 64)).is_some_and(|bits| bits >> (index % 64) & 1 == 1)
    }

    pub fn last_index(&self) -> Option<u64> {
        self.last_index
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    /// Whether the engines have played alike for long enough to pass, or in all the games there are.
    pub fn shows_no_change(&self) -> bool {
        self.identical_run.is_some_and(|run| {
            run == PAIRS_FOR_NO_CHANGE || (run > 0 && 2 * run == self.possible_games())
        })
    }

    /// Whether a gate has ended the event, so that it needs no more games.
    pub fn test_has_ended(&self) -> bool {
        self.identical_run == Some(PAIRS_FOR_NO_CHANGE)
            || self.test.iter().chain(&self.original_test).any(|test| test.has_ended)
    }
}

impl PairResult {
    fn is_identical(self) -> bool {
        // With the same moves, one engine may still have forfeited both games before its first.
        self.fingerprints[0] == self.fingerprints[1] && self.half_points == 2
    }
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl PairingTally {
    pub fn distinct_pairs(&self) -> u64 {
        self.fingerprints.len() as u64
    }

    /// Whether more than a tenth of the pairs repeat an earlier one, so that they are no sample.
    pub fn is_repetitive(&self) -> bool {
        10 * (self.pairs.pairs() - self.distinct_pairs()) > self.pairs.pairs()
    }
}

impl Test {
    fn new(sprt: Sprt) -> Self {
        let (pairs, verdict) = (Pentanomial::default(), Verdict::Undecided);
        Self { sprt, pairs, llr: None, verdict, has_ended: false }
    }

    fn advance(&mut self, results: &PairingTally, may_end: bool) {
        if self.has_ended {
            return;
        }
        self.pairs = results.pairs;
        self.llr = self.sprt.llr(&self.pairs);
        if !may_end {
            return;
        }
        if results.is_repetitive() {
            self.has_ended = self.pairs.pairs() >= PAIRS_BEFORE_GIVING_UP;
        } else {
            self.verdict = self.sprt.verdict(self.llr);
            self.has_ended = self.verdict != Verdict::Undecided;
        }
    }
}
