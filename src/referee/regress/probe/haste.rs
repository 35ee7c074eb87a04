//! Detects a hasty new build: one that uses much less of its time than the base does.
//!
//! Load stretches the wall time of an engine that counts its CPU time, and shrinks the CPU time of
//! one that counts wall time. So either measure may raise the suspicion, and both must confirm it.

use super::table::{BASE, NEW, Prober};
use super::timed::TimedPlay;
use super::timing::{Kind, Timing, cpu_ms, cpu_ms_per_move, median, near_longest};
use crate::formats::journal::preflight::{Statement, Topic};
use crate::formats::journal::record::GameRecord;
use crate::referee::error::Failure;

/// The new build is hasty if the base takes this many times as long under the same time limit.
const HASTE: f64 = 2.0;
/// A hasty build is excused if, in this many timed pairs, it loses no pair or is shown to be no
/// weaker.
const HASTE_PAIRS: usize = 30;
/// Haste is not checked if the gate passes a score this low.
const LENIENT_SCORE: f64 = 0.4;
/// How often the builds are timed if their CPU times show haste and their wall times do not.
const LOOKS: usize = 4;
/// The smallest time margin while the builds are timed. On a busy machine, a base that counts its
/// CPU time would overrun the usual margin, and leave nothing to compare.
const MARGIN_MS: u64 = 3000;

impl TimedPlay<'_> {
    /// Returns a statement if the new build is hasty and may be weaker for it. `new` is its game
    /// under the `quick` limit.
    pub(super) fn find_haste(
        &self,
        quick: Timing,
        new: &GameRecord,
    ) -> Result<Option<Statement>, Failure> {
        // A match with a time limit already measures the cost of leaving time unused.
        let own = self.prober.settings.engines[NEW].limits;
        let is_measured = match quick.kind {
            Kind::Movetime => own.movetime_ms.is_some(),
            _ => own.tc.is_some() || quick.kind != Kind::Clock,
        };
        let uses_its_time =
            median(new).min(cpu_ms_per_move(new)) >= 0.9 / HASTE * quick.move_ms as f64;
        if is_measured || uses_its_time || self.prober.least_score() <= LENIENT_SCORE {
            return Ok(None);
        }
        let base = self.play(BASE, quick, self.opening, quick.plies())?;
        // A busy machine distorts wall times, and a book or a solver distorts the median.
        let measures = [median, near_longest, cpu_ms_per_move];
        let seems_hasty = measures.iter().any(|time| time(&base) > HASTE * time(new));
        if base.offender().is_some() || !seems_hasty {
            return Ok(None);
        }
        let long = Timing { move_ms: 10 * quick.move_ms, ..quick };
        let Some([new_ms, base_ms]) = self.confirm_haste([quick, long], &base)? else {
            return Ok(None);
        };
        let openings: Vec<_> = self.openings.iter().take(HASTE_PAIRS).cloned().collect();
        let pairs = self.prober.play_pairs(Some(quick.limits()), &openings, |_| false)?;
        let score = pairs.mean_and_error().map_or(0.5, |(score, _)| score);
        let has_lost_a_pair = pairs.0[0] + pairs.0[1] > 0;
        Ok((has_lost_a_pair && !self.prober.is_shown_no_weaker(&pairs)).then(|| {
            let (setting, percent) = (long.setting(), 100.0 * score);
            let text = format!(
                "With {setting}, new thinks for {new_ms:.1} ms where base thinks for {base_ms:.0} ms, \
                 and it scored {percent:.0} % in a few timed games. The match's limits cannot show \
                 that; measure it with --each {setting} as the only limit."
            );
            Statement::missing(Topic::Coverage, text)
        }))
    }

    /// If the new build is hasty under the `long` limit too, returns its time for a move there and
    /// the base's. `quick_base` is the base's game under the `quick` limit.
    fn confirm_haste(
        &self,
        [quick, long]: [Timing; 2],
        quick_base: &GameRecord,
    ) -> Result<Option<[f64; 2]>, Failure> {
        let (opening, limit) = (quick.telling_position(quick_base), long.move_ms as f64);
        let mut settings = self.prober.settings.clone();
        for engine in &mut settings.engines {
            engine.margin_ms = Some(engine.margin_ms.unwrap_or(settings.margin_ms).max(MARGIN_MS));
        }
        let patient = TimedPlay { prober: Prober { settings: &settings, ..self.prober }, ..*self };
        let play = |build| patient.play(build, long, &opening, Some(4));
        for _ in 0..LOOKS {
            let (new, base) = (play(NEW)?, play(BASE)?);
            if new.offender().or(base.offender()).is_some() {
                break;
            }
            let [new_ms, base_ms] = [&new, &base].map(near_longest);
            // A base that takes no longer when it is given more time is merely slow.
            let takes_longer = base_ms > 3.0 * median(quick_base)
                || cpu_ms_per_move(&base) > 3.0 * cpu_ms_per_move(quick_base).max(0.05 * limit);
            let is_shown_by_wall = takes_longer && base_ms > (0.2 * limit).max(HASTE * new_ms);
            let is_shown_by_cpu = cpu_ms(&base) > HASTE * cpu_ms(&new);
            // CPU time says nothing about an engine that sleeps, or hands its work to a server.
            let is_base_idle = cpu_ms(&base) < base_ms.min(limit);
            if is_shown_by_wall && (is_shown_by_cpu || is_base_idle) {
                return Ok(Some([new_ms, base_ms]));
            }
            if !is_shown_by_cpu {
                break;
            }
        }
        Ok(None)
    }
}
