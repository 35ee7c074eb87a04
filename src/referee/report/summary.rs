//! What the games so far show, and what the gates make of it. `--json` prints this as it stands.

use serde::Serialize;

use super::notes::notes;
use super::ranking::{RatingRow, rank};
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::settings::{Event, Settings, Shard};
use crate::referee::error::Error;
use crate::referee::results::tally::{EngineTally, FaultReport, PairingTally, Tally};
use crate::referee::results::verdict;
use crate::referee::results::verdict::Extent;
use crate::stats::{Estimate, Pentanomial, Sprt, Verdict, score};

#[derive(Debug, Serialize)]
pub struct Summary {
    pub game: String,
    pub seed: u64,
    pub shard: Option<Shard>,
    #[serde(flatten)]
    pub results: Results,
    /// Whether games that were to be played are missing.
    pub cut_short: bool,
    /// What makes the exit code 2, if it was known before the reports were written.
    pub error: Option<String>,
    pub faults: u64,
    /// The forfeits tolerated among the engines that have no allowance of their own.
    pub max_faults: u64,
    pub too_many_faults: bool,
    pub llr: Option<f64>,
    /// The worst that any gate says; `None` without gates.
    pub verdict: Option<Verdict>,
    pub sprt: Option<SprtGate>,
    pub min_score: Option<ScoreGate>,
    pub engines: Vec<EngineSummary>,
    /// Why something is missing or withheld.
    pub notes: Vec<String>,
    pub fault_reports: Vec<FaultReport>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Results {
    Match(PairingSummary),
    Tournament { games: u64, ratings: Vec<RatingRow>, pairings: Vec<PairingSummary> },
}

/// The games between two engines, from the side of `engine`.
#[derive(Debug, Serialize)]
pub struct PairingSummary {
    pub engine: String,
    pub opponent: String,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub score: Option<f64>,
    pub pentanomial: Pentanomial,
    pub distinct_pairs: u64,
    /// Pairs whose two games went alike: all of them, for engines that play the same.
    pub identical_pairs: u64,
    /// Whether so many pairs repeat that the estimates are withheld.
    #[serde(skip)]
    pub is_repetitive: bool,
    #[serde(flatten)]
    pub estimate: Estimate,
}

#[derive(Debug, Serialize)]
pub struct SprtGate {
    #[serde(flatten)]
    pub sprt: Sprt,
    pub bounds: [f64; 2],
    /// The pairs that the test took, which are the first ones.
    pub pentanomial: Pentanomial,
    pub verdict: Verdict,
    pub forfeits: u64,
}

#[derive(Debug, Serialize)]
pub struct ScoreGate {
    pub required: f64,
    pub verdict: Verdict,
    pub forfeits: u64,
}

#[derive(Debug, Serialize)]
pub struct EngineSummary {
    pub name: String,
    pub limits: String,
    pub faults: u64,
    pub max_faults: Option<u64>,
    pub moves: u64,
    pub ms_per_move: Option<f64>,
    pub longest_move_ms: Option<f64>,
}

impl Summary {
    pub fn new(settings: &Settings, tally: &Tally, extent: Extent) -> Self {
        let mut pairings: Vec<_> =
            tally.pairings.iter().map(|it| PairingSummary::new(settings, it)).collect();
        let engines: Vec<_> =
            settings.engines.iter().zip(&tally.engines).map(EngineSummary::new).collect();
        let (results, forfeits) = (&tally.pairings[0], engines.iter().map(|it| it.faults).sum());
        let sprt = tally.test.as_ref().map(|test| SprtGate {
            sprt: test.sprt,
            bounds: test.sprt.bounds(),
            pentanomial: test.pairs,
            verdict: extent.judge_sprt(test, results),
            forfeits,
        });
        let min_score = settings.gates.min_score.filter(|_| settings.shard.is_none());
        let min_score = min_score.map(|required| ScoreGate {
            required,
            verdict: extent.judge_score(required, results),
            forfeits,
        });
        let verdicts =
            [sprt.as_ref().map(|it| it.verdict), min_score.as_ref().map(|it| it.verdict)];
        let shared_faults: u64 =
            engines.iter().filter(|it| it.max_faults.is_none()).map(|it| it.faults).sum();
        Self {
            game: settings.game.clone(),
            seed: settings.seed,
            shard: settings.shard,
            notes: notes(settings, tally, extent),
            cut_short: extent != Extent::Whole,
            error: None,
            results: match settings.event {
                Event::Match => Results::Match(pairings.remove(0)),
                _ => Results::Tournament {
                    games: tally.games(),
                    ratings: rank(settings, tally),
                    pairings,
                },
            },
            faults: forfeits,
            max_faults: settings.gates.max_faults,
            too_many_faults: shared_faults > settings.gates.max_faults
                || engines.iter().any(|it| it.max_faults.is_some_and(|most| it.faults > most)),
            llr: tally.test.as_ref().and_then(|test| test.llr),
            verdict: verdicts.into_iter().flatten().min(),
            sprt,
            min_score,
            engines,
            fault_reports: tally.faults.values().cloned().collect(),
        }
    }

    pub fn with_error(self, error: Option<&Error>) -> Self {
        Self { error: error.map(Error::with_causes), ..self }
    }

    /// The games played in all.
    pub fn games(&self) -> u64 {
        self.pairings().iter().map(|pairing| pairing.games).sum()
    }

    /// Every two engines that met.
    pub fn pairings(&self) -> &[PairingSummary] {
        match &self.results {
            Results::Match(pairing) => std::slice::from_ref(pairing),
            Results::Tournament { pairings, .. } => pairings,
        }
    }

    pub fn exit_code(&self) -> u8 {
        if self.too_many_faults { 4 } else { verdict::exit_code(self.verdict) }
    }
}

impl PairingSummary {
    fn new(settings: &Settings, tally: &PairingTally) -> Self {
        let [engine, opponent] = tally.engines.map(|place| settings.engines[place].name.clone());
        let [losses, draws, wins] = tally.games;
        Self {
            engine,
            opponent,
            games: wins + draws + losses,
            wins,
            draws,
            losses,
            score: score(tally.games),
            pentanomial: tally.pairs,
            distinct_pairs: tally.distinct_pairs(),
            identical_pairs: tally.identical_pairs,
            is_repetitive: tally.is_repetitive(),
            estimate: if tally.is_repetitive() {
                Estimate::default()
            } else {
                tally.pairs.supported_estimate()
            },
        }
    }

    /// The games as `+wins =draws -losses`.
    pub fn tally_text(&self) -> String {
        format!("+{} ={} -{}", self.wins, self.draws, self.losses)
    }
}

impl EngineSummary {
    fn new((config, tally): (&EngineConfig, &EngineTally)) -> Self {
        Self {
            name: config.name.clone(),
            limits: config.limits.as_settings().join(" "),
            faults: tally.faults,
            max_faults: config.max_faults,
            moves: tally.times.moves,
            ms_per_move: tally.times.mean_ms(),
            longest_move_ms: tally.times.longest_ms(),
        }
    }
}
