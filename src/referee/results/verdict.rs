//! Decides when each gate has enough games for a verdict.
//!
//! An event that ran to its end is judged by its games. One that was cut short is decided only if
//! the unplayed games could not change the verdict, or if there are enough complete pairs to put
//! the 95% interval on one side of the threshold. Missing or unfinished shards leave it undecided.

use super::sample::Sample;
use super::tally::{Tally, Test};
use crate::stats::{LEAST_PAIRS, Verdict};

/// How much of an event its games cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All its games or all its openings were played, or a gate ended it.
    Whole,
    CutShort {
        unplayed: u64,
    },
    /// Some shards are missing or unfinished.
    Patchy,
    /// The event is still being played.
    Running,
}

impl Extent {
    /// Whether the games are too incomplete for any gate to be judged by them.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Patchy | Self::Running)
    }

    pub fn of(tally: &Tally) -> Self {
        match tally.possible_games().saturating_sub(tally.games()) {
            unplayed if unplayed > 0 && !tally.test_has_ended() => Self::CutShort { unplayed },
            _ => Self::Whole,
        }
    }

    /// The SPRT's verdict. Once the test has reached a bound, later games are not needed.
    pub fn judge_sprt(self, test: &Test, sample: &Sample) -> Verdict {
        if self.is_open() || sample.is_repetitive() { Verdict::Undecided } else { test.verdict }
    }

    /// Whether the first engine scores at least `required`. With `by_interval`, a score that
    /// reaches it passes only if its 95% interval does too.
    pub fn judge_score(self, required: f64, by_interval: bool, tally: &Tally) -> Verdict {
        let unplayed = match self {
            Self::Whole => 0,
            Self::CutShort { unplayed } => unplayed,
            Self::Patchy | Self::Running => return Verdict::Undecided,
        };
        let [losses, draws, wins] = tally.games_that_count();
        if losses + draws + wins == 0 || tally.is_given_up() {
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
        let sample = &tally.sample;
        let interval = if sample.is_repetitive() { None } else { sample.pairs.score_interval() };
        let is_short_without_repeats =
            sample.distinct.mean_and_error().is_some_and(|(score, _)| score < required);
        let by_the_interval = interval.and_then(side);
        match side([score(0), score(unplayed)]).or(by_the_interval) {
            Some(Verdict::Pass) if by_interval => by_the_interval.unwrap_or(Verdict::Undecided),
            // Repeats of a won pair must not make up for other pairs that were lost.
            Some(Verdict::Pass) if sample.is_repetitive() && is_short_without_repeats => {
                Verdict::Undecided
            }
            verdict => verdict.unwrap_or(Verdict::Undecided),
        }
    }

    /// Whether the first engine is at most `allowed` per cent slower.
    pub fn judge_slowdown(self, allowed: f64, found: Option<f64>, sample: &Sample) -> Verdict {
        let is_enough = match self {
            Self::Whole => true,
            Self::CutShort { .. } => sample.pairs.pairs() >= LEAST_PAIRS,
            Self::Patchy | Self::Running => false,
        };
        match found {
            Some(found) if is_enough && found <= allowed => Verdict::Pass,
            Some(_) if is_enough => Verdict::Fail,
            _ => Verdict::Undecided,
        }
    }

    /// Passes an engine that made no blunder in its `judged` moves. A blunder could still be hidden
    /// in an unplayed game, or in a loss that neither the opening nor a judged move explains.
    pub fn judge_blunders(self, blunders: u64, judged: u64, unexplained_losses: u64) -> Verdict {
        match self {
            _ if blunders > 0 => Verdict::Fail,
            Self::Whole if judged > 0 && unexplained_losses == 0 => Verdict::Pass,
            _ => Verdict::Undecided,
        }
    }
}

/// The exit code of an event. One that is still being played is undecided, even if it has no gate.
pub fn event_exit_code(is_final: bool, too_many_faults: bool, verdict: Option<Verdict>) -> u8 {
    match (is_final, too_many_faults) {
        (false, _) => exit_code(Some(Verdict::Undecided)),
        (true, true) => 4,
        (true, false) => exit_code(verdict),
    }
}

/// The exit code for the worst verdict of any gate.
pub fn exit_code(verdict: Option<Verdict>) -> u8 {
    match verdict {
        None | Some(Verdict::Pass) => 0,
        Some(Verdict::Fail) => 1,
        Some(Verdict::Undecided) => 3,
    }
}
