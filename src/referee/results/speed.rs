//! Compares the speed of a match's two engines.

use super::tally::Tally;
use crate::formats::journal::settings::Settings;
use crate::stats::LEAST_PAIRS;

/// Under a limit in nodes or depth, `regress` does not pass a build that takes this many times as
/// long as the base, unless the games show it to be stronger.
const GROSS_SLOWDOWN: f64 = 3.0;
/// Like `GROSS_SLOWDOWN`, but in CPU time and for a build that makes exactly the same moves as the
/// base, and so gains nothing from the extra time.
const SLOWDOWN_WITH_NO_CHANGE: f64 = 1.5;
/// Up to this much CPU time per move may be due to a few more lines of output, or to the core on
/// which the system runs an engine.
const TRIVIAL_CPU_MS: f64 = 0.05;
/// Two copies of one build may differ by this much CPU time over a whole match. A few page faults
/// or interrupts are enough, and would decide a match of very few or very quick moves.
const NOISE_CPU_MS: f64 = 40.0;
/// A busy machine may add this much waiting per move.
const TRIVIAL_WALL_MS: f64 = 3.0;
/// In moves that take less CPU time than this, the cost of reading and writing lines blurs any
/// comparison of speed.
const VERY_SHORT_CPU_MS: f64 = 0.2;

pub struct Speeds<'a> {
    pub settings: &'a Settings,
    pub tally: &'a Tally,
}

impl Speeds<'_> {
    /// How much more CPU time the first engine takes, in per cent. The figure is the match's, or
    /// that of the long search of `regress` if the match's moves are too quick to compare.
    pub fn slowdown_percent(&self) -> Option<f64> {
        let (own, other) = (&self.tally.engines[0], &self.tally.engines[1]);
        match self.long_search_slowdown() {
            Some(times) if self.cpu_slowdown().is_none() => Some(100.0 * (times - 1.0)),
            _ => own.slowdown_against(other),
        }
    }

    /// How many times as long the new build of `regress` takes, if that is too long and the score
    /// cannot show it. A limit in nodes or depth gives a slow build all the time that it needs.
    pub fn hidden_slowdown(&self) -> Option<f64> {
        if self.settings.preflight.is_none() || self.settings.engines[0].limits.is_timed() {
            return None;
        }
        self.gross_slowdown().or_else(|| self.slowdown_with_no_change())
    }

    /// How many times as long the first engine takes, if that exceeds `GROSS_SLOWDOWN` and the
    /// games do not show it to be stronger.
    fn gross_slowdown(&self) -> Option<f64> {
        let (own, other) = (&self.tally.engines[0], &self.tally.engines[1]);
        let by_cpu = self.cpu_slowdown();
        let by_wall = ratio(own.times.mean_ms(), other.times.mean_ms(), TRIVIAL_WALL_MS);
        // `--max-slowdown` judges CPU time itself, but not time that is spent waiting.
        let times = match self.settings.gates.max_slowdown {
            None => by_cpu.into_iter().chain(by_wall).reduce(f64::max)?,
            Some(_) if by_wall? / by_cpu.unwrap_or(1.0) > GROSS_SLOWDOWN => by_wall?,
            Some(_) => return None,
        };
        let [losses, _, wins] = self.tally.sample.games;
        let is_stronger = match self.tally.sample.pairs.score_interval() {
            Some([least, _]) => least > 0.5,
            None => wins > losses,
        };
        (times > GROSS_SLOWDOWN && !is_stronger).then_some(times)
    }

    /// How many times as long the first engine takes, if that is too long for the same moves.
    fn slowdown_with_no_change(&self) -> Option<f64> {
        let is_judged = self.tally.shows_no_change()
            && self.tally.sample.pairs.pairs() >= LEAST_PAIRS
            && self.settings.gates.max_slowdown.is_none();
        let mut measures = self.cpu_slowdown().into_iter().chain(self.long_search_slowdown());
        measures.find(|&times| is_judged && times > SLOWDOWN_WITH_NO_CHANGE)
    }

    /// The first engine's CPU time per move divided by the second's. `None` unless the first takes
    /// longer by more than output and noise can explain.
    fn cpu_slowdown(&self) -> Option<f64> {
        let (own, other) = (&self.tally.engines[0], &self.tally.engines[1]);
        ratio(own.cpu_ms_per_move(), other.cpu_ms_per_move(), TRIVIAL_CPU_MS)
            .filter(|_| own.extra_cpu_ms(other) > Some(NOISE_CPU_MS))
    }

    /// The ratio of the builds' CPU times in the long search of `regress`. `None` unless the
    /// match's own searches are very short.
    fn long_search_slowdown(&self) -> Option<f64> {
        let is_very_short = self.tally.engines[1].cpu_ms_per_move()? < VERY_SHORT_CPU_MS;
        self.settings.preflight.as_ref()?.slowdown.filter(|_| is_very_short)
    }
}

/// `own_ms` divided by `other_ms`, if it is larger by more than `trivial_ms`.
fn ratio(own_ms: Option<f64>, other_ms: Option<f64>, trivial_ms: f64) -> Option<f64> {
    let (own, other) = own_ms.zip(other_ms)?;
    (own - other > trivial_ms).then(|| own / other)
}
