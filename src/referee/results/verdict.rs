//! The one rule for whether a gate has enough to decide.
//!
//! An event that ran to its end is judged by its games. One that was cut short is decided only if
//! the unplayed games could not change the verdict, or if enough whole pairs put the 95% interval
//! on one side. Shards that are missing or unfinished decide nothing.

use super::tally::{PairingTally, Tally, Test};
use crate::formats::journal::settings::Settings;
use crate::stats::{LEAST_PAIRS, Verdict};

/// How much of an event its games cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All its games or all its openings were played, or its SPRT ended it.
    Whole,
    CutShort {
        unplayed: u64,
    },
    /// Some shards are not all there.
    Patchy,
}

impl Extent {
    pub fn of(tally: &Tally) -> Self {
        match tally.possible_games().saturating_sub(tally.games()) {
            unplayed if unplayed > 0 && !tally.test_has_ended() => Self::CutShort { unplayed },
            _ => Self::Whole,
        }
    }

    /// Whether no engine moved, or `--pass-identical` stands alone and games that it needs are missing.
    pub fn lacks_evidence(self, settings: &Settings, tally: &Tally) -> bool {
        let gates = &settings.gates;
        let is_gated = settings.shard.is_none() && (gates.pass_identical || gates.judge_strength());
        is_gated
            && (is_unplayed(settings, tally) || (self != Self::Whole && !gates.judge_strength()))
    }

    /// A test that has met a bound needs no later game.
    pub fn judge_sprt(self, test: &Test, results: &PairingTally) -> Verdict {
        if self == Self::Patchy || results.is_repetitive() {
            Verdict::Undecided
        } else {
            test.verdict
        }
    }

    /// Whether the first engine of `results` scores at least `required`.
    pub fn judge_score(self, required: f64, results: &PairingTally) -> Verdict {
        let unplayed = match self {
            Self::Whole => 0,
            Self::CutShort { unplayed } => unplayed,
            Self::Patchy => return Verdict::Undecided,
        };
        let [losses, draws, wins] = results.games;
        if losses + draws + wins == 0 {
            return Verdict::Undecided;
        }
        let score = |more_wins: u64| {
            (2 * (wins + more_wins) + draws) as f64
                / (2 * (losses + draws + wins + unplayed)) as f64
        };
        let side = |[least, most]: [f64; 2]| match (least >= required, most >= required) {
            (true, _) => Some(Verdict::Pass),
            (_, false) => Some(Verdict::Fail),
            _ => None,
        };
        let interval = results.pairs.score_interval().filter(|_| !results.is_repetitive());
        side([score(0), score(unplayed)])
            .or_else(|| interval.and_then(side))
            .unwrap_or(Verdict::Undecided)
    }

    /// Whether the first engine of `results` is at most `allowed` per cent slower.
    pub fn judge_slowdown(
        self,
        allowed: f64,
        found: Option<f64>,
        results: &PairingTally,
    ) -> Verdict {
        let is_enough = match self {
            Self::Whole => true,
            Self::CutShort { .. } => results.pairs.pairs() >= LEAST_PAIRS,
            Self::Patchy => false,
        };
        match found.filter(|_| is_enough) {
            None => Verdict::Undecided,
            Some(found) if found <= allowed => Verdict::Pass,
            Some(_) => Verdict::Fail,
        }
    }

    /// Whether an engine with `judged` moves made no blunder. Any unplayed game could hold one.
    pub fn judge_blunders(self, blunders: u64, judged: u64) -> Verdict {
        match self {
            _ if blunders > 0 => Verdict::Fail,
            Self::Whole if judged > 0 => Verdict::Pass,
            _ => Verdict::Undecided,
        }
    }
}

/// Whether `--max-plies` has ended every game within its opening.
pub fn is_unplayed(settings: &Settings, tally: &Tally) -> bool {
    let is_idle = tally.engines.iter().all(|engine| engine.times.moves + engine.faults == 0);
    settings.adjudication.max_plies.is_some() && tally.games() > 0 && is_idle
}

/// The exit code for the worst that any gate says.
pub fn exit_code(verdict: Option<Verdict>) -> u8 {
    match verdict {
        None | Some(Verdict::Pass) => 0,
        Some(Verdict::Fail) => 1,
        Some(Verdict::Undecided) => 3,
    }
}
