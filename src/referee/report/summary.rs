//! What the games so far show, and what the gates make of it. `--json` prints this as it stands.

use serde::Serialize;

use crate::referee::engine_config::EngineConfig;
use crate::referee::settings::{Event, Settings, Shard};
use crate::referee::tally::{EngineTally, FaultReport, PairingTally, Tally, Test};
use crate::stats::{Encounter, Estimate, Pentanomial, Sprt, Verdict, ratings};

#[derive(Debug, Serialize)]
pub struct Summary {
    pub game: String,
    pub seed: u64,
    pub shard: Option<Shard>,
    #[serde(flatten)]
    pub results: Results,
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
pub struct RatingRow {
    pub rank: usize,
    pub name: String,
    /// Above the average of the field.
    pub elo: Option<f64>,
    pub elo95: Option<[f64; 2]>,
    pub games: u64,
    pub score: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct SprtGate {
    #[serde(flatten)]
    pub sprt: Sprt,
    pub bounds: [f64; 2],
    /// The pairs that the test took, which are the first ones.
    pub pentanomial: Pentanomial,
    pub verdict: Verdict,
}

#[derive(Debug, Serialize)]
pub struct ScoreGate {
    pub required: f64,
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
}

impl Summary {
    /// With `is_partial`, games are missing by accident, so the score so far decides nothing.
    pub fn new(settings: &Settings, tally: &Tally, is_partial: bool) -> Self {
        let mut pairings: Vec<_> =
            tally.pairings.iter().map(|it| PairingSummary::new(settings, it)).collect();
        let engines: Vec<_> =
            settings.engines.iter().zip(&tally.engines).map(EngineSummary::new).collect();
        let sprt = tally.test.as_ref().map(|test| SprtGate::new(test, &tally.pairings[0]));
        let score = pairings[0].score.filter(|_| !is_partial);
        let min_score = settings.gates.min_score.filter(|_| settings.shard.is_none());
        let min_score = min_score.map(|required| ScoreGate::new(required, score));
        let verdicts =
            [sprt.as_ref().map(|it| it.verdict), min_score.as_ref().map(|it| it.verdict)];
        let shared_faults: u64 =
            engines.iter().filter(|it| it.max_faults.is_none()).map(|it| it.faults).sum();
        Self {
            game: settings.game.clone(),
            seed: settings.seed,
            shard: settings.shard,
            notes: notes(settings, tally),
            results: match settings.event {
                Event::Match => Results::Match(pairings.remove(0)),
                _ => Results::Tournament {
                    games: tally.games(),
                    ratings: rate(settings, tally),
                    pairings,
                },
            },
            faults: engines.iter().map(|engine| engine.faults).sum(),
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

    /// Every two engines that met.
    pub fn pairings(&self) -> &[PairingSummary] {
        match &self.results {
            Results::Match(pairing) => std::slice::from_ref(pairing),
            Results::Tournament { pairings, .. } => pairings,
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self.verdict {
            _ if self.too_many_faults => 4,
            None | Some(Verdict::Pass) => 0,
            Some(Verdict::Fail) => 1,
            Some(Verdict::Undecided) => 3,
        }
    }
}

/// The share of the points in these losses, draws and wins.
fn score([losses, draws, wins]: [u64; 3]) -> Option<f64> {
    let games = losses + draws + wins;
    (games > 0).then(|| (2 * wins + draws) as f64 / (2 * games) as f64)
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
                tally.pairs.estimate()
            },
        }
    }

    /// The games as `+wins =draws -losses`.
    pub fn tally_text(&self) -> String {
        format!("+{} ={} -{}", self.wins, self.draws, self.losses)
    }
}

impl SprtGate {
    fn new(test: &Test, results: &PairingTally) -> Self {
        let verdict = if results.is_repetitive() { Verdict::Undecided } else { test.verdict };
        Self { sprt: test.sprt, bounds: test.sprt.bounds(), pentanomial: test.pairs, verdict }
    }
}

impl ScoreGate {
    fn new(required: f64, score: Option<f64>) -> Self {
        let judge = |score| if score >= required { Verdict::Pass } else { Verdict::Fail };
        Self { required, verdict: score.map_or(Verdict::Undecided, judge) }
    }
}

impl EngineSummary {
    fn new((config, tally): (&EngineConfig, &EngineTally)) -> Self {
        let millis = |micros: Option<u128>| micros.map(|micros| micros as f64 / 1000.0);
        Self {
            name: config.name.clone(),
            limits: config.limits.as_settings().join(" "),
            faults: tally.faults,
            max_faults: config.max_faults,
            moves: tally.timed_moves,
            ms_per_move: millis(tally.total_micros.checked_div(tally.timed_moves.into())),
            longest_move_ms: millis((tally.timed_moves > 0).then_some(tally.longest_micros.into())),
        }
    }
}

/// The rating table, best first. Unless every pairing is a fair sample, it goes by score alone.
fn rate(settings: &Settings, tally: &Tally) -> Vec<RatingRow> {
    let is_sample = |pairing: &PairingTally| pairing.pairs.pairs() > 0 && !pairing.is_repetitive();
    let encounters: Vec<_> = tally
        .pairings
        .iter()
        .map(|it| Encounter { players: it.engines, pairs: it.pairs })
        .collect();
    let ratings =
        tally.pairings.iter().all(is_sample).then(|| ratings(settings.engines.len(), &encounters));
    let row = |(place, engine): (usize, &EngineConfig)| {
        let mut games = [0; 3];
        for pairing in tally.pairings.iter().filter(|pairing| pairing.engines.contains(&place)) {
            for (points, count) in pairing.games.into_iter().enumerate() {
                games[if pairing.engines[0] == place { points } else { 2 - points }] += count;
            }
        }
        let rating = ratings.as_ref().map(|ratings| ratings[place]);
        RatingRow {
            rank: 0,
            name: engine.name.clone(),
            elo: rating.map(|rating| rating.elo),
            elo95: rating.and_then(|it| Some([it.elo - it.margin?, it.elo + it.margin?])),
            games: games.iter().sum(),
            score: score(games),
        }
    };
    let mut rows: Vec<RatingRow> = settings.engines.iter().enumerate().map(row).collect();
    let merit = |row: &RatingRow| row.elo.or(row.score).unwrap_or_default();
    rows.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    (1..).zip(rows).map(|(rank, row)| RatingRow { rank, ..row }).collect()
}

fn notes(settings: &Settings, tally: &Tally) -> Vec<String> {
    let mut notes = Vec::new();
    for pairing in tally.pairings.iter().filter(|pairing| pairing.is_repetitive()) {
        let [engine, opponent] = pairing.engines.map(|place| &settings.engines[place].name);
        let pairs = pairing.pairs.pairs();
        notes.push(format!(
            "{} of the {pairs} pairs of {engine} vs {opponent} repeat an earlier pair move for move, \
             so Elo and any SPRT verdict are withheld. Use more varied openings.",
            pairs - pairing.distinct_pairs()
        ));
    }
    let (games, planned) = (tally.games(), settings.planned_games());
    if games < planned && !tally.test_has_ended() {
        notes.push(format!("Only {games} of the {planned} planned games were played."));
    }
    if let Some(test) = tally.test.as_ref().filter(|test| test.pairs != tally.pairings[0].pairs) {
        let taken = test.pairs.pairs();
        notes.push(format!(
            "The SPRT took the first {taken} pairs; the other figures count all games."
        ));
    }
    if let Some(shard) = settings.shard {
        notes.push(format!("This is shard {shard}; gates are left to `report`."));
    }
    notes
}
