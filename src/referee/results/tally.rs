//! The running totals of an event: a few bytes a pair, whatever order the games come in.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

use super::timeline::Timeline;
use crate::formats::journal::record::{Fault, GameRecord, Reason, Score};
use crate::formats::journal::settings::{Settings, Shard};
use crate::rules::Side;
use crate::stats::{Encounter, Pentanomial, Sprt, Verdict};

/// Reports show this many faults, the earliest. The journal has them all.
pub const MAX_FAULTS_SHOWN: usize = 20;
/// A test whose pairs still repeat after this many is given up.
const PAIRS_BEFORE_GIVING_UP: u64 = 500;

pub struct Tally {
    names: Vec<String>,
    share: Shard,
    /// The openings that the settings call for, and how many there are if that is fewer.
    wanted_openings: u64,
    openings: Option<u64>,
    /// A bit for each game counted, 64 to an entry.
    counted: HashMap<u64, u64>,
    last_index: Option<u64>,
    /// Pairs that have one game so far.
    halves: HashMap<u64, PairResult>,
    /// Whole pairs that wait for an earlier one, since the test takes them in order.
    waiting: BTreeMap<u64, PairResult>,
    next_pair: u64,
    pub pairings: Vec<PairingTally>,
    pub engines: Vec<EngineTally>,
    pub test: Option<Test>,
    /// The test that the games were played under, if they are now judged by other gates.
    original_test: Option<Test>,
    pub timeline: Timeline,
    /// By game index.
    pub faults: BTreeMap<u64, FaultReport>,
}

#[derive(Clone, Copy)]
struct PairResult {
    half_points: u8,
    /// A hash of the opening.
    opening: u64,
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
    pub encounter: Encounter,
    /// Pairs whose two games went move for move alike.
    pub identical_pairs: u64,
    fingerprints: HashSet<u64>,
}

#[derive(Clone, Default)]
pub struct EngineTally {
    pub games: u64,
    pub faults: u64,
    pub times: MoveTimes,
    /// Without the moves that it scored as a forced end or a dead draw, which may need no time.
    pub unsettled_times: MoveTimes,
    /// The checksums of the builds that played.
    pub builds: BTreeSet<String>,
}

#[derive(Clone, Copy, Default)]
pub struct MoveTimes {
    pub moves: u64,
    total_micros: u128,
    longest_micros: u64,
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

#[derive(Clone, Debug, Serialize)]
pub struct FaultReport {
    pub index: u64,
    pub engine: String,
    pub reason: Reason,
    #[serde(flatten)]
    pub fault: Fault,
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
            last_index: None,
            halves: HashMap::new(),
            waiting: BTreeMap::new(),
            next_pair: settings.share().index - 1,
            pairings: settings.pairings().into_iter().map(pairing).collect(),
            engines: vec![EngineTally::default(); settings.engines.len()],
            test: settings.gates.sprt.filter(|_| settings.shard.is_none()).map(Test::new),
            original_test: None,
            timeline: Timeline::new(settings.engines.len()),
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
        let opening = hash((&record.fen, record.moves.get(..record.opening_plies)));
        if self.halves.get(&pair).is_some_and(|other| other.opening != opening) {
            return Err(format!("game {index} has another opening than game {}", index ^ 1));
        }
        *self.counted.entry(index / 64).or_default() |= 1 << (index % 64);
        self.last_index = self.last_index.max(Some(index));
        let half_points = record.result.half_points(host_side);
        self.pairings[pairing].games[usize::from(half_points)] += 1;
        self.add_conduct(record, [first, second]);
        let mut fingerprints = [0; 2];
        fingerprints[host_side.index()] = hash((&record.fen, &record.moves));
        self.add_half(pair, PairResult { half_points, opening, fingerprints });
        Ok(())
    }

    fn add_conduct(&mut self, record: &GameRecord, places: [usize; 2]) {
        places.into_iter().for_each(|place| self.engines[place].games += 1);
        for (engine, build) in self.engines.iter_mut().zip(record.builds.iter().flatten()) {
            engine.builds.insert(build.clone());
        }
        for (ply, millis) in record.times_ms.iter().enumerate() {
            let Some(millis) = *millis else { continue };
            let engine = &mut self.engines[places[record.mover(ply).index()]];
            engine.times.add(millis);
            if !matches!(record.scores.get(ply), Some(Some(Score::Mate(_) | Score::Cp(0)))) {
                engine.unsettled_times.add(millis);
            }
        }
        if let Some(report) = FaultReport::of(record) {
            self.engines[places[usize::from(report.engine != record.first)]].faults += 1;
            self.faults.insert(record.index, report);
            if self.faults.len() > MAX_FAULTS_SHOWN {
                self.faults.pop_last();
            }
        }
    }

    fn add_half(&mut self, pair: u64, mut result: PairResult) {
        let Some(other) = self.halves.remove(&pair) else {
            self.halves.insert(pair, result);
            return;
        };
        result.half_points += other.half_points;
        result.fingerprints =
            [0, 1].map(|game| result.fingerprints[game] | other.fingerprints[game]);
        self.waiting.insert(pair, result);
        while let Some(result) = self.waiting.remove(&self.next_pair) {
            self.count_pair(self.next_pair, result);
            self.next_pair += self.share.count;
            for test in self.test.iter_mut().chain(&mut self.original_test) {
                test.advance(&self.pairings[0]);
            }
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
        let pairing = &mut self.pairings[pairing];
        pairing.encounter.add(opening, result.half_points);
        pairing.pairs.add(result.half_points);
        self.timeline.add(pairing.engines, result.half_points);
        pairing.identical_pairs += u64::from(result.fingerprints[0] == result.fingerprints[1]);
        pairing.fingerprints.insert(hash(result.fingerprints));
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
        self.pairings.iter().flat_map(|pairing| pairing.games).sum()
    }

    pub fn test_has_ended(&self) -> bool {
        self.test.iter().chain(&self.original_test).any(|test| test.has_ended)
    }
}

fn hash(value: impl Hash) -> u64 {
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

impl MoveTimes {
    fn add(&mut self, millis: f64) {
        let micros = (millis * 1000.0).round() as u64;
        self.moves += 1;
        self.total_micros += u128::from(micros);
        self.longest_micros = self.longest_micros.max(micros);
    }

    pub fn mean_ms(&self) -> Option<f64> {
        self.total_micros.checked_div(self.moves.into()).map(|micros| micros as f64 / 1000.0)
    }

    pub fn longest_ms(&self) -> Option<f64> {
        (self.moves > 0).then_some(self.longest_micros as f64 / 1000.0)
    }
}

impl Test {
    fn new(sprt: Sprt) -> Self {
        let (pairs, verdict) = (Pentanomial::default(), Verdict::Undecided);
        Self { sprt, pairs, llr: None, verdict, has_ended: false }
    }

    fn advance(&mut self, results: &PairingTally) {
        if self.has_ended {
            return;
        }
        self.pairs = results.pairs;
        self.llr = self.sprt.llr(&self.pairs);
        if results.is_repetitive() {
            self.has_ended = self.pairs.pairs() >= PAIRS_BEFORE_GIVING_UP;
        } else {
            self.verdict = self.sprt.verdict(self.llr);
            self.has_ended = self.verdict != Verdict::Undecided;
        }
    }
}

impl FaultReport {
    pub fn of(record: &GameRecord) -> Option<Self> {
        Some(Self {
            engine: record.name(record.offender()?).to_owned(),
            index: record.index,
            reason: record.reason,
            fault: record.fault.clone().unwrap_or_default(),
        })
    }
}

impl std::fmt::Display for FaultReport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { index, engine, reason, fault: Fault { detail, position, evidence } } = self;
        write!(f, "Fault in game {index} ({reason}): {engine} {detail}")?;
        write!(f, "\n  position: {position}{evidence}")
    }
}
