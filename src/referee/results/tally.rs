//! The running totals of an event. Games may arrive in any order, and each pair takes a few bytes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::breakdown::Breakdown;
use super::conduct::{EngineTotals, FaultReport};
use super::sample::{GameFacts, Sample, Terms, is_void};
use super::timeline::Timeline;
use super::tuner::Tuner;
use crate::formats::journal::adjudication::Adjudication;
use crate::formats::journal::preflight::{Preflight, Status};
use crate::formats::journal::record::{GameRecord, Reason};
use crate::formats::journal::settings::{Event, Settings, Share};
use crate::referee::game::MoveList;
use crate::rules::Side;
use crate::stats::{Encounter, Pentanomial, Sprt, Verdict};

/// Reports show this many faults, the earliest. The journal has them all.
pub const MAX_FAULTS_SHOWN: usize = 20;
/// A match is abandoned after this many pairs if too many are repeats, or if it cannot pass.
const PAIRS_BEFORE_GIVING_UP: u64 = 500;
/// Engines that play this many pairs identically are taken to be the same.
const PAIRS_FOR_NO_CHANGE: u64 = 200;

pub struct Tally {
    names: Vec<String>,
    share: Share,
    is_tournament: bool,
    /// How many openings the settings need.
    wanted_openings: u64,
    /// How many openings exist, if that is fewer than `wanted_openings`.
    openings: Option<u64>,
    /// A bit set of the games that have been counted, with 64 games per entry.
    counted: HashMap<u64, u64>,
    games: u64,
    last_index: Option<u64>,
    /// Pairs that have one game so far, each with its opening.
    halves: HashMap<u64, (GameResult, MoveList)>,
    /// Finished pairs that are waiting for an earlier pair, since the SPRT takes pairs in order.
    waiting: BTreeMap<u64, PairResult>,
    next_pair: u64,
    pub pairings: Vec<PairingTally>,
    pub engines: Vec<EngineTotals>,
    pub breakdown: Breakdown,
    /// The pairs of a match that count towards its gates.
    pub sample: Sample,
    terms: Terms,
    adjudication: Adjudication,
    /// Whether the gates judge strength, and so need games that count.
    needs_sample: bool,
    /// Whether probe games have already ruled out a pass.
    cannot_pass: bool,
    /// Whether the match ended because it cannot give the evidence that its gates need.
    is_given_up: bool,
    pub test: Option<Test>,
    /// The SPRT that stopped the games when they were played, if `report` now applies other gates.
    original_test: Option<Test>,
    /// Under `--pass-identical`, the number of pairs so far whose two games were identical. It
    /// becomes `None` at the first pair whose games differ.
    identical_run: Option<u64>,
    pub tuner: Option<Tuner>,
    /// Snapshots of a match's pentanomial counts, for the plots.
    pub timeline: Timeline<Pentanomial>,
    /// The earliest faults, by game index.
    pub faults: BTreeMap<u64, FaultReport>,
}

#[derive(Clone, Copy)]
struct GameResult {
    facts: GameFacts,
    /// A hash of the moves.
    fingerprint: u64,
}

/// The two games of a pair, in the order of their indices.
#[derive(Clone, Copy)]
struct PairResult([GameResult; 2]);

/// The results of two engines against each other, from the side of `engines[0]`.
#[derive(Default)]
pub struct PairingTally {
    pub engines: [usize; 2],
    /// Losses, draws and wins.
    pub games: [u64; 3],
    /// The same, among the games of `pairs`.
    pub paired_games: [u64; 3],
    /// The games that are rated one by one, since they come from PGN.
    pub unpaired_games: u64,
    pub pairs: Pentanomial,
    /// The results of the pairs that do not repeat an earlier pair.
    pub encounter: Encounter,
    /// Pairs whose two games had the same moves.
    pub identical_pairs: u64,
    fingerprints: HashSet<u64>,
}

/// The state of an SPRT. It takes no more pairs once it has ended.
pub struct Test {
    pub sprt: Sprt,
    /// The pairs that the SPRT has counted.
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
            is_tournament: settings.event.is_tournament(),
            wanted_openings,
            openings: settings.openings_in_file().filter(|&count| count < wanted_openings),
            counted: HashMap::new(),
            games: 0,
            last_index: None,
            halves: HashMap::new(),
            waiting: BTreeMap::new(),
            next_pair: settings.share().first,
            pairings: settings.pairings().into_iter().map(pairing).collect(),
            engines: vec![EngineTotals::default(); settings.engines.len()],
            breakdown: Breakdown::default(),
            sample: Sample::default(),
            terms: Terms::of(settings),
            adjudication: settings.adjudication,
            needs_sample: settings.is_gated()
                && (settings.gates.judge_strength() || settings.gates.pass_identical),
            cannot_pass: settings
                .preflight
                .iter()
                .flat_map(|it| &it.statements)
                .any(|it| it.status != Status::Holds),
            is_given_up: settings.preflight.as_ref().is_some_and(Preflight::stops_match),
            test: if settings.is_gated() { settings.gates.sprt.map(Test::new) } else { None },
            original_test: None,
            identical_run: (settings.gates.pass_identical && settings.is_gated()).then_some(0),
            tuner: (settings.event == Event::Tune && settings.is_whole())
                .then(|| Tuner::new(&settings.parameters, wanted_openings, settings.seed)),
            timeline: Timeline::new(),
            faults: BTreeMap::new(),
        }
    }

    /// Records that `sprt` was the stopping rule during play, although other gates now judge the
    /// games.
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

    /// How many pairs can be played in all shards, given the number of openings.
    pub fn possible_pairs(&self) -> u64 {
        self.openings.unwrap_or(self.wanted_openings) * self.pairings.len() as u64
    }

    /// How many games this shard can play, given the number of openings.
    pub fn possible_games(&self) -> u64 {
        self.share.games_among(self.possible_pairs())
    }

    /// Counts a game. Fails if it was counted before, or does not match the schedule or the
    /// settings.
    pub fn add(&mut self, record: &GameRecord) -> Result<(), String> {
        let (index, pair) = (record.index, record.index / 2);
        let pairing = self.pairing_of(pair);
        let host_side = Side::after((index % 2) as u32 + u32::from(record.has_swapped()));
        let [host, guest] = self.pairings[pairing].engines;
        let (first, second) = host_side.arrange(host, guest);
        if record.reason == Reason::Adjudication && !self.adjudication.bears_out(record) {
            let result = record.result;
            return Err(format!(
                "game {index}: its moves do not end in its result, {result} by adjudication"
            ));
        }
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
        let opening = MoveList { fen: record.fen.clone(), moves: record.shared_opening().to_vec() };
        if self.opening_of(pair).is_some_and(|other| *other != opening) {
            return Err(format!("game {index} has another opening than game {}", index ^ 1));
        }
        *self.counted.entry(index / 64).or_default() |= 1 << (index % 64);
        self.games += 1;
        self.last_index = self.last_index.max(Some(index));
        let facts = self.terms.facts(record, host_side);
        self.pairings[pairing].games[usize::from(facts.half_points)] += 1;
        self.add_conduct(record, [first, second]);
        self.breakdown.add(record, (!self.is_tournament).then_some(host_side));
        let fingerprint = hash((&record.fen, &record.moves));
        self.add_half(index, GameResult { facts, fingerprint }, opening);
        Ok(())
    }

    /// Counts a game of which only the result is known: the `half_points` of the pairing's first
    /// engine.
    pub fn add_unpaired(&mut self, pairing: usize, half_points: u8) {
        let pairing = &mut self.pairings[pairing];
        // Two games in a row often share their opening, so they stay together for the margins.
        pairing.encounter.add(pairing.unpaired_games / 2, 2 * half_points);
        pairing.unpaired_games += 1;
        pairing.games[usize::from(half_points)] += 1;
        self.games += 1;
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

    fn add_half(&mut self, index: u64, game: GameResult, opening: MoveList) {
        let pair = index / 2;
        let Some((other, _)) = self.halves.remove(&pair) else {
            self.halves.insert(pair, (game, opening));
            return;
        };
        let games = if index.is_multiple_of(2) { [game, other] } else { [other, game] };
        self.waiting.insert(pair, PairResult(games));
        while let Some(result) = self.waiting.remove(&self.next_pair) {
            self.count_pair(self.next_pair, result);
            self.next_pair += self.share.step;
            self.take_in_order(result);
        }
    }

    /// Passes the next pair, in index order, to the tuner, the no-change check and the SPRT.
    fn take_in_order(&mut self, result: PairResult) {
        if let Some(tuner) = &mut self.tuner {
            tuner.learn(result.half_points());
        }
        let is_void = is_void(result.facts());
        if !is_void && self.identical_run != Some(PAIRS_FOR_NO_CHANGE) {
            let run = if result.is_identical() { self.identical_run } else { None };
            self.identical_run = run.map(|run| run + 1);
        }
        // While the engines play identically, the match may still end with the result "no change".
        let may_end = self.identical_run.is_none();
        if self.needs_sample && !self.test_has_ended() {
            self.is_given_up = self.sample.is_hopeless()
                || (self.cannot_pass && self.sample.pairs.pairs() >= PAIRS_BEFORE_GIVING_UP)
                || (may_end && self.sample.unchecked_games > 0);
        }
        if !is_void && !self.is_given_up {
            for test in self.test.iter_mut().chain(&mut self.original_test) {
                test.advance(&self.sample, may_end);
            }
        }
    }

    /// At the end, counts the pairs that were waiting behind a missing one. The SPRT ignores them.
    pub fn close(&mut self) {
        for (pair, result) in std::mem::take(&mut self.waiting) {
            self.count_pair(pair, result);
        }
    }

    fn count_pair(&mut self, pair: u64, result: PairResult) {
        let (opening, pairing) = (pair / self.pairings.len() as u64, self.pairing_of(pair));
        let is_match = self.pairings.len() == 1;
        let pairing = &mut self.pairings[pairing];
        let is_new = pairing.fingerprints.insert(hash(result.0.map(|game| game.fingerprint)));
        if is_new {
            pairing.encounter.add(opening, result.half_points());
        }
        pairing.pairs.add(result.half_points());
        for game in result.facts() {
            pairing.paired_games[usize::from(game.half_points)] += 1;
        }
        pairing.identical_pairs += u64::from(result.is_identical());
        if is_match {
            self.timeline.add(pairing.pairs.pairs(), &pairing.pairs);
            self.sample.add(result.facts(), !is_new);
        }
    }

    /// The first engine's losses, draws and wins that count towards the gates, including those in
    /// unfinished pairs.
    pub fn games_that_count(&self) -> [u64; 3] {
        let mut games = self.sample.games;
        for (GameResult { facts, .. }, _) in self.halves.values() {
            games[usize::from(facts.half_points)] += u64::from(!facts.is_opponents_forfeit);
        }
        games
    }

    /// Whether more than one build of some engine has played.
    pub fn mixes_builds(&self) -> bool {
        self.engines.iter().any(|engine| engine.builds.len() > 1)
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

    /// The first pair of this run that is not finished.
    pub fn next_pair(&self) -> u64 {
        self.next_pair
    }

    pub fn last_index(&self) -> Option<u64> {
        self.last_index
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    /// Whether the engines have played identically for enough pairs, or in every possible game.
    pub fn shows_no_change(&self) -> bool {
        let Some(run) = self.identical_run else { return false };
        let is_every_pair = run > 0 && 2 * (run + self.sample.void_pairs) == self.possible_games();
        (run == PAIRS_FOR_NO_CHANGE || is_every_pair) && !self.sample.is_mostly_void()
    }

    /// Whether a gate may end the event before all its games are played.
    pub fn may_end_early(&self) -> bool {
        self.needs_sample
    }

    pub fn is_given_up(&self) -> bool {
        self.is_given_up
    }

    /// Whether the event needs no more games: an SPRT has ended, the engines have played
    /// identically for enough pairs, or the match was abandoned.
    pub fn test_has_ended(&self) -> bool {
        self.is_given_up
            || self.identical_run == Some(PAIRS_FOR_NO_CHANGE)
            || self.test.iter().chain(&self.original_test).any(|test| test.has_ended)
    }
}

impl PairResult {
    fn facts(self) -> [GameFacts; 2] {
        self.0.map(|game| game.facts)
    }

    fn half_points(self) -> u8 {
        self.facts().iter().map(|game| game.half_points).sum()
    }

    /// Whether both games were finished, with the same moves.
    fn is_identical(self) -> bool {
        let is_finished = |game: &GameFacts| !game.is_own_forfeit && !game.is_opponents_forfeit;
        self.0[0].fingerprint == self.0[1].fingerprint
            && self.half_points() == 2
            && self.facts().iter().all(is_finished)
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

    /// Whether more than a tenth of the pairs repeat an earlier one, which makes estimates
    /// unreliable.
    pub fn is_repetitive(&self) -> bool {
        10 * (self.pairs.pairs() - self.distinct_pairs()) > self.pairs.pairs()
    }
}

impl Test {
    fn new(sprt: Sprt) -> Self {
        let (pairs, verdict) = (Pentanomial::default(), Verdict::Undecided);
        Self { sprt, pairs, llr: None, verdict, has_ended: false }
    }

    fn advance(&mut self, results: &Sample, may_end: bool) {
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
