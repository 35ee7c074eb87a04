//! An event's results and the verdicts of its gates. `--json` serialises this directly.

use std::collections::BTreeMap;

use serde::Serialize;

use super::breakdown::Breakdowns;
use super::gates::{AuditGate, GateResults};
use super::notes::notes;
use super::ranking::{Anchor, Ranking};
use super::tuning::Tuning;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::preflight::{Commits, Statement, Status, Topic};
use crate::formats::journal::settings::{Event, Settings, Shard};
use crate::referee::results::conduct::{EngineTotals, FaultReport};
use crate::referee::results::tally::{MAX_FAULTS_SHOWN, PairingTally, Tally};
use crate::referee::results::verdict::Extent;
use crate::referee::results::{evidence, verdict};
use crate::stats::{Estimate, Pentanomial, Verdict, score};

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub game: String,
    pub seed: u64,
    pub shard: Option<Shard>,
    pub started: Option<String>,
    /// False while the event is still being played.
    #[serde(rename = "final")]
    pub is_final: bool,
    /// The commits that the engines were built from, in a match of `regress`.
    pub commits: Option<Commits>,
    #[serde(flatten)]
    pub results: Results,
    #[serde(flatten)]
    pub breakdowns: Breakdowns,
    /// Whether games that were to be played are missing.
    pub cut_short: bool,
    /// The error that gives exit code 2, if it happened before the reports were written.
    pub error: Option<String>,
    /// The part of the error that is safe to publish.
    #[serde(skip)]
    pub error_headline: Option<String>,
    pub faults: u64,
    /// Forfeits tolerated in total, among the engines that have no `max-faults` of their own.
    pub max_faults: u64,
    pub too_many_faults: bool,
    pub llr: Option<f64>,
    /// The worst verdict among the gates and the evidence statements; `None` without gates.
    pub verdict: Option<Verdict>,
    /// Whether the engines played identically. Under `--pass-identical` that replaces the SPRT and
    /// the minimum score.
    pub no_change: bool,
    #[serde(flatten)]
    pub gates: GateResults,
    pub evidence: Vec<Statement>,
    pub engines: Vec<EngineSummary>,
    /// The names of the engines that were left out because they did not start.
    pub skipped: Vec<String>,
    /// Warnings, and explanations of any figures that are missing.
    pub notes: Vec<String>,
    pub fault_reports: Vec<FaultReport>,
    /// The pentanomial counts at intervals during a match, for the plots.
    #[serde(skip)]
    pub timeline: Vec<Pentanomial>,
    #[serde(skip)]
    pub event: Event,
    #[serde(skip)]
    is_gated: bool,
    #[serde(skip)]
    wants_audit: bool,
    #[serde(skip)]
    is_unplayable: bool,
}

#[derive(Clone, Debug, Serialize)]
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
#[derive(Clone, Debug, Serialize)]
pub struct PairingSummary {
    pub engine: String,
    pub opponent: String,
    /// The indices of those two engines in `Settings::engines`.
    #[serde(skip)]
    pub places: [usize; 2],
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub score: Option<f64>,
    pub pentanomial: Pentanomial,
    pub distinct_pairs: u64,
    /// Pairs whose two games had the same moves.
    pub identical_pairs: u64,
    /// Whether so many pairs repeat that the estimates are withheld.
    #[serde(skip)]
    pub is_repetitive: bool,
    #[serde(flatten)]
    pub estimate: Estimate,
}

#[derive(Clone, Debug, Serialize)]
pub struct EngineSummary {
    pub name: String,
    pub limits: String,
    pub faults: u64,
    /// The number of faults, not counting those in probe games.
    #[serde(skip)]
    pub forfeited_games: u64,
    pub max_faults: Option<u64>,
    pub moves: u64,
    pub ms_per_move: Option<f64>,
    pub longest_move_ms: Option<f64>,
    pub cpu_ms_per_move: Option<f64>,
    pub peak_mib: Option<f64>,
    pub nps: Option<u64>,
    pub depth: Option<f64>,
    /// How many of its expected lines held an illegal move.
    pub bad_pvs: u64,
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
        let mut engines: Vec<_> =
            settings.engines.iter().zip(&tally.engines).map(EngineSummary::new).collect();
        let evidence = evidence::gather(settings, tally, extent);
        let has_evidence = evidence.iter().all(|statement| statement.status != Status::Missing);
        let is_unopposed =
            evidence.iter().all(|it| it.status == Status::Holds || it.topic == Topic::Gate);
        let timeline = &tally.pairings[0].pairs;
        let timeline = tally.timeline.until(timeline.pairs(), timeline);
        let results = Results::new(settings, tally, anchor);
        let breakdowns = Breakdowns::of(&tally.breakdown);
        let preflight = settings.preflight.as_ref();
        engines[0].faults += preflight.map_or(0, |it| it.faults.len() as u64);
        let mut summary = Self {
            game: settings.game.clone(),
            seed: settings.seed,
            shard: settings.shard,
            started: settings.started.clone(),
            is_final: extent != Extent::Running,
            commits: preflight.map(|it| it.commits.clone()),
            notes: [notes(settings, tally, extent, results.ranking()), breakdowns.warnings()]
                .concat(),
            breakdowns,
            cut_short: extent != Extent::Whole,
            error: None,
            error_headline: None,
            results,
            faults: engines.iter().map(|engine| engine.faults).sum(),
            max_faults: settings.gates.max_faults,
            too_many_faults: preflight.is_some_and(|it| it.is_faulty)
                || exceeds_allowance(settings, &engines),
            llr: tally.test.as_ref().and_then(|test| test.llr),
            verdict: None,
            no_change: !extent.is_open() && is_unopposed && tally.shows_no_change(),
            gates: GateResults::new(settings, tally, extent, has_evidence),
            evidence,
            engines,
            skipped: settings.skipped.clone(),
            fault_reports: fault_reports(settings, tally),
            timeline: timeline.into_iter().map(|(_, pairs)| pairs).collect(),
            event: settings.event,
            is_gated: settings.is_gated(),
            is_unplayable: preflight.is_some_and(|it| it.is_unplayable),
            wants_audit: preflight.is_some_and(|it| it.audit) && !extent.is_open(),
        };
        summary.judge();
        summary
    }

    /// Whether the match has an audit gate that could still change its verdict.
    pub fn awaits_audit(&self) -> bool {
        let is_settled = self.no_change || self.too_many_faults || self.error.is_some();
        self.wants_audit && self.is_gated && !is_settled && self.games() > 0
    }

    /// Records the blunder counts of the first and the second engine.
    pub fn add_audit(&mut self, blunders: [u64; 2]) {
        self.gates.audit = Some(AuditGate::new(blunders));
        self.judge();
    }

    fn judge(&mut self) {
        let speed = self.gates.slowdown.as_ref().map(|gate| gate.verdict);
        self.verdict = self.strength().into_iter().chain(speed).min();
        if !self.is_final {
            self.verdict = self.verdict.and(Some(Verdict::Undecided));
        }
    }

    /// The worst verdict among the evidence statements and the strength gates. It ignores
    /// `--max-slowdown`.
    pub fn strength(&self) -> Option<Verdict> {
        let evidence = self.evidence.iter().map(Statement::best_verdict).min();
        if !self.is_gated {
            // A shard normally leaves the verdict to `report`. The exception is a shard whose match
            // was not played because of its probe games: that is undecided.
            return self.is_unplayable.then_some(Verdict::Undecided);
        }
        let gates = if self.no_change { Some(Verdict::Pass) } else { self.gates.strength() };
        gates.into_iter().chain(evidence).min()
    }

    /// Whether the gate requires a gain in strength but the engines play identically.
    pub fn is_short_of_gain(&self) -> bool {
        self.evidence.iter().any(|it| (it.topic, it.status) == (Topic::Gate, Status::Against))
    }

    pub fn lacks_evidence(&self) -> bool {
        self.evidence.iter().any(|statement| statement.status == Status::Missing)
    }

    /// The seed, unless the games were gathered from other events.
    pub fn own_seed(&self) -> Option<u64> {
        (self.event != Event::RatingList).then_some(self.seed)
    }

    pub fn games(&self) -> u64 {
        self.pairings().iter().map(|pairing| pairing.games).sum()
    }

    /// The results of each pairing that was played.
    pub fn pairings(&self) -> &[PairingSummary] {
        match &self.results {
            Results::Match(pairing) | Results::Tuning { pairing, .. } => {
                std::slice::from_ref(pairing)
            }
            Results::Tournament { pairings, .. } => pairings,
        }
    }

    pub fn exit_code(&self) -> u8 {
        verdict::event_exit_code(self.is_final, self.too_many_faults, self.verdict)
    }
}

/// Whether an engine has exceeded its own `max-faults`, or the other engines have exceeded their
/// shared allowance.
fn exceeds_allowance(settings: &Settings, engines: &[EngineSummary]) -> bool {
    let sharing = engines.iter().filter(|engine| engine.max_faults.is_none());
    sharing.map(|engine| engine.faults).sum::<u64>() > settings.gates.max_faults
        || engines.iter().any(|engine| engine.max_faults.is_some_and(|most| engine.faults > most))
}

/// The earliest faults. In a tournament each engine's first is added, since one engine may have
/// made all of the earliest.
fn fault_reports(settings: &Settings, tally: &Tally) -> Vec<FaultReport> {
    let mut reports: BTreeMap<_, _> = tally.faults.values().map(|it| (it.index, it)).collect();
    if settings.event.is_tournament() {
        let firsts = tally.engines.iter().filter_map(|engine| engine.first_fault.as_ref());
        reports.extend(firsts.map(|report| (report.index, report)));
    }
    let of_probes = settings.preflight.iter().flat_map(|it| &it.faults).take(MAX_FAULTS_SHOWN);
    let of_probes = of_probes.map(|fault| FaultReport::of_probe(&settings.engines[0].name, fault));
    of_probes.chain(reports.into_values().cloned()).collect()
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
            } else if tally.unpaired_games > 0 {
                // Each game is a sample of its own, so normalized Elo, which is by pairs, is left out.
                let by_games = Pentanomial([losses, 0, draws, 0, wins]).supported_estimate();
                Estimate { nelo: None, nelo95: None, ..by_games }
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
    fn new((config, tally): (&EngineConfig, &EngineTotals)) -> Self {
        Self {
            name: config.name.clone(),
            limits: config.limits.as_settings().join(" "),
            faults: tally.faults,
            forfeited_games: tally.faults,
            max_faults: config.max_faults,
            moves: tally.times.moves,
            ms_per_move: tally.times.mean_ms(),
            longest_move_ms: tally.times.longest_ms(),
            cpu_ms_per_move: tally.cpu_ms_per_move(),
            peak_mib: tally.peak_mib(),
            nps: tally.searches.nps(),
            depth: tally.searches.mean_depth(),
            bad_pvs: tally.bad_lines,
        }
    }
}
