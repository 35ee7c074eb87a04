//! What the games so far show, and what the gates make of it. `--json` prints this as it stands.

use std::collections::BTreeMap;

use serde::Serialize;

use super::notes::notes;
use super::ranking::{Anchor, Ranking};
use super::tuning::Tuning;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::settings::{Event, Settings, Shard};
use crate::referee::results::conduct::{Conduct, FaultReport};
use crate::referee::results::tally::{PairingTally, Tally};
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
    /// Whether the engines played alike, which `--pass-identical` puts in place of the next two.
    pub no_change: bool,
    pub sprt: Option<SprtGate>,
    pub min_score: Option<ScoreGate>,
    pub slowdown: Option<SlowdownGate>,
    pub audit: Option<AuditGate>,
    pub engines: Vec<EngineSummary>,
    /// The entries that did not start.
    pub skipped: Vec<String>,
    /// Why something is missing or withheld.
    pub notes: Vec<String>,
    pub fault_reports: Vec<FaultReport>,
    /// A match's pairs as it went on.
    #[serde(skip)]
    pub timeline: Vec<Pentanomial>,
    #[serde(skip)]
    pub event: Event,
    /// Whether a gate was set, and the games tell it nothing.
    #[serde(skip)]
    lacks_evidence: bool,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Results {
    Match(PairingSummary),
    Tournament {
        games: u64,
        #[serde(flatten)]
        ranking: Ranking,
        pairings: Vec<PairingSummary>,
    },
    Tuning {
        games: u64,
        params: Tuning,
        #[serde(skip)]
        pairing: PairingSummary,
    },
}

/// The games between two engines, from the side of `engine`.
#[derive(Debug, Serialize)]
pub struct PairingSummary {
    pub engine: String,
    pub opponent: String,
    /// The places of those two among the settings' engines.
    #[serde(skip)]
    pub places: [usize; 2],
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

/// How much more CPU time a move the first engine takes than the second, in per cent.
#[derive(Debug, Serialize)]
pub struct SlowdownGate {
    pub allowed: f64,
    pub found: Option<f64>,
    pub verdict: Verdict,
}

/// The moves by which each engine threw away a win or a draw of a solved game.
#[derive(Debug, Serialize)]
pub struct AuditGate {
    pub blunders: [u64; 2],
    pub verdict: Verdict,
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
    pub cpu_ms_per_move: Option<f64>,
    pub peak_mib: Option<f64>,
}

impl Summary {
    pub fn new(settings: &Settings, tally: &Tally, extent: Extent) -> Self {
        Self::anchored(settings, tally, extent, None)
    }

    pub fn anchored(
        settings: &Settings,
        tally: &Tally,
        extent: Extent,
        anchor: Option<Anchor>,
    ) -> Self {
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
        let slowdown =
            settings.gates.max_slowdown.filter(|_| settings.shard.is_none()).map(|allowed| {
                let found = tally.engines[0].slowdown_against(&tally.engines[1]);
                SlowdownGate {
                    allowed,
                    found,
                    verdict: extent.judge_slowdown(allowed, found, results),
                }
            });
        let timeline = tally.timeline.until(results.pairs.pairs(), &results.pairs);
        let results = Results::new(settings, tally, anchor);
        let shared_faults: u64 =
            engines.iter().filter(|it| it.max_faults.is_none()).map(|it| it.faults).sum();
        let mut summary = Self {
            game: settings.game.clone(),
            seed: settings.seed,
            shard: settings.shard,
            notes: notes(settings, tally, extent, results.ranking()),
            cut_short: extent != Extent::Whole,
            error: None,
            results,
            faults: forfeits,
            max_faults: settings.gates.max_faults,
            too_many_faults: shared_faults > settings.gates.max_faults
                || engines.iter().any(|it| it.max_faults.is_some_and(|most| it.faults > most)),
            llr: tally.test.as_ref().and_then(|test| test.llr),
            verdict: None,
            no_change: extent != Extent::Patchy
                && !verdict::is_unplayed(settings, tally)
                && tally.shows_no_change(),
            sprt,
            min_score,
            slowdown,
            audit: None,
            engines,
            skipped: settings.skipped.clone(),
            fault_reports: fault_reports(settings, tally),
            timeline: timeline.into_iter().map(|(_, pairs)| pairs).collect(),
            event: settings.event,
            lacks_evidence: extent.lacks_evidence(settings, tally),
        };
        summary.judge();
        summary
    }

    /// Fails a first engine that blunders, if the second does not: only then can more be asked.
    pub fn add_audit(&mut self, blunders: [u64; 2]) {
        let verdict =
            if blunders[0] > 0 && blunders[1] == 0 { Verdict::Fail } else { Verdict::Pass };
        self.audit = Some(AuditGate { blunders, verdict });
        self.judge();
    }

    fn judge(&mut self) {
        self.verdict = self
            .strength()
            .into_iter()
            .chain(self.slowdown.as_ref().map(|gate| gate.verdict))
            .min();
    }

    /// The worst that the gates on the first engine's play say.
    pub fn strength(&self) -> Option<Verdict> {
        let verdicts = [
            self.sprt.as_ref().map(|gate| gate.verdict),
            self.min_score.as_ref().map(|gate| gate.verdict),
            self.audit.as_ref().map(|gate| gate.verdict),
        ];
        if self.lacks_evidence {
            Some(Verdict::Undecided)
        } else if self.no_change {
            Some(Verdict::Pass)
        } else {
            verdicts.into_iter().flatten().min()
        }
    }

    /// The seed, unless the games were gathered from other events.
    pub fn own_seed(&self) -> Option<u64> {
        (self.event != Event::RatingList).then_some(self.seed)
    }

    /// The games played in all.
    pub fn games(&self) -> u64 {
        self.pairings().iter().map(|pairing| pairing.games).sum()
    }

    /// Every two engines that met.
    pub fn pairings(&self) -> &[PairingSummary] {
        match &self.results {
            Results::Match(pairing) | Results::Tuning { pairing, .. } => {
                std::slice::from_ref(pairing)
            }
            Results::Tournament { pairings, .. } => pairings,
        }
    }

    pub fn exit_code(&self) -> u8 {
        if self.too_many_faults { 4 } else { verdict::exit_code(self.verdict) }
    }
}

/// The earliest faults, and in a tournament each engine's first too, since one may have made them all.
fn fault_reports(settings: &Settings, tally: &Tally) -> Vec<FaultReport> {
    let firsts = tally.engines.iter().filter_map(|engine| engine.first_fault.as_ref());
    let reports = tally.faults.values().chain(firsts.filter(|_| settings.event.is_tournament()));
    reports
        .map(|report| (report.index, report.clone()))
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .collect()
}

impl Results {
    fn ranking(&self) -> Option<&Ranking> {
        if let Self::Tournament { ranking, .. } = self { Some(ranking) } else { None }
    }

    fn new(settings: &Settings, tally: &Tally, anchor: Option<Anchor>) -> Self {
        let (games, pairing) = (tally.games(), PairingSummary::new(settings, &tally.pairings[0]));
        if let Some(tuner) = &tally.tuner {
            return Self::Tuning { games, params: Tuning::of(tuner), pairing };
        }
        if !settings.event.is_tournament() {
            return Self::Match(pairing);
        }
        let is_listed = |pairing: &&PairingTally| {
            settings.event != Event::RatingList || pairing.games != [0; 3]
        };
        let pairings =
            tally.pairings.iter().filter(is_listed).map(|it| PairingSummary::new(settings, it));
        Self::Tournament {
            games,
            ranking: Ranking::new(settings, tally, anchor),
            pairings: pairings.collect(),
        }
    }
}

impl PairingSummary {
    fn new(settings: &Settings, tally: &PairingTally) -> Self {
        let [engine, opponent] = tally.engines.map(|place| settings.engines[place].name.clone());
        let [losses, draws, wins] = tally.games;
        Self {
            engine,
            opponent,
            places: tally.engines,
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
    fn new((config, tally): (&EngineConfig, &Conduct)) -> Self {
        Self {
            name: config.name.clone(),
            limits: config.limits.as_settings().join(" "),
            faults: tally.faults,
            max_faults: config.max_faults,
            moves: tally.times.moves,
            ms_per_move: tally.times.mean_ms(),
            longest_move_ms: tally.times.longest_ms(),
            cpu_ms_per_move: tally.cpu_ms_per_move(),
            peak_mib: tally.peak_mib(),
        }
    }
}
