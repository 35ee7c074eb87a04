//! Tests the new build under `movetime` and on a clock.
//!
//! One quick game screens for problems. A problem counts only if it repeats at a long time limit,
//! where machine load matters little, and if the base does not have it there.

use super::Findings;
use super::table::{BASE, NEW, Prober, Terms};
use super::timed_strength;
use super::timing::{Kind, Timing, before_slowest_move, cpu_ms, median};
use crate::formats::journal::record::{GameRecord, Reason};
use crate::referee::error::Failure;
use crate::referee::game::MoveList;

const SHORTEST_MOVE_MS: u64 = 10;
const LONGEST_MOVE_MS: u64 = 1000;
/// How many offences (forfeits or run-down clocks) the new build must commit before the base is
/// tested. It must then commit one more.
const OFFENCES_BEFORE_BASE: usize = 2;
/// How many games the base gets to show that it keeps to a limit, unless it forfeits one.
const LOOKS_AT_BASE: usize = 3;

enum Outcome {
    Sound,
    /// The base has the same trouble, so the new build is not blamed for it.
    BaseIsNoBetter,
    /// A fault or a statement against the new build has been added to the findings.
    Reported,
}

pub struct TimedPlay<'a> {
    pub prober: Prober<'a>,
    /// The opening for self-play games.
    pub opening: &'a MoveList,
    /// An opening after which the second player is to move, if one is known.
    pub second_to_move: Option<&'a MoveList>,
    /// The openings for games between the two builds.
    pub openings: &'a [MoveList],
    /// The base's mean time per move under the match's limits. A slow engine gets longer limits.
    pub usual_ms: f64,
}

impl TimedPlay<'_> {
    pub fn examine(&self, findings: &mut Findings) -> Result<(), Failure> {
        let move_ms = ((2.0 * self.usual_ms) as u64).clamp(SHORTEST_MOVE_MS, LONGEST_MOVE_MS);
        let (mut sound, mut excused) = (Vec::new(), Vec::new());
        for kind in [Kind::Movetime, Kind::Clock, Kind::Increment, Kind::Periods, Kind::Unequal] {
            let quick = Timing { kind, move_ms };
            let Some(opening) = self.opening_for(kind) else { continue };
            // If the base fails on one kind of clock, skip the other kinds to save time.
            let is_hopeless =
                kind != Kind::Clock && excused.iter().any(|it: &String| it.starts_with("tc"));
            if findings.is_faulty() || is_hopeless || !self.prober.supports(quick.limits(), false) {
                continue;
            }
            match (TimedPlay { opening, ..*self }).try_out(quick, findings)? {
                Outcome::Sound => sound.push(quick.setting()),
                Outcome::BaseIsNoBetter => excused.push(quick.setting()),
                Outcome::Reported => {}
            }
        }
        let own = self.prober.settings.engines[NEW].limits;
        let is_timed = own.movetime_ms.is_some() || own.tc.is_some();
        if !is_timed
            && !findings.is_faulty()
            && sound.first().is_some_and(|it| it.starts_with("movetime"))
        {
            findings.preflight.statements.extend(timed_strength::examine(
                self.prober,
                self.openings,
                move_ms,
            )?);
        }
        if !sound.is_empty() {
            findings.hold(format!("new kept to these time limits: {}.", sound.join(", ")));
        }
        if !excused.is_empty() {
            findings
                .hold(format!("base cannot play with {}, so new need not.", excused.join(" or ")));
        }
        Ok(())
    }

    fn opening_for(&self, kind: Kind) -> Option<&MoveList> {
        if kind == Kind::Unequal { self.second_to_move } else { Some(self.opening) }
    }

    fn try_out(&self, quick: Timing, findings: &mut Findings) -> Result<Outcome, Failure> {
        let play = |build| self.play(build, quick, self.opening, quick.plies());
        let new = play(NEW)?;
        if quick.is_strained(&new) {
            match self.confirm_offence(quick, &new, &play(BASE)?, findings)? {
                Outcome::Sound => {}
                outcome => return Ok(outcome),
            }
        }
        if let Some(haste) = self.find_haste(quick, &new)? {
            findings.add(haste);
            return Ok(Outcome::Reported);
        }
        Ok(Outcome::Sound)
    }

    pub(super) fn play(
        &self,
        build: usize,
        timing: Timing,
        opening: &MoveList,
        plies: Option<usize>,
    ) -> Result<GameRecord, Failure> {
        let max_plies = plies.map(|plies| opening.moves.len() + plies);
        let (limits, first_limits) = (Some(timing.limits()), timing.first_limits());
        let terms = Terms { limits, first_limits, max_plies, ..Terms::self_play(build) };
        self.prober.play(terms, opening)
    }

    /// Follows up the quick games `new` and `base`, after `new` suggested a problem with the time
    /// limit.
    fn confirm_offence(
        &self,
        quick: Timing,
        new: &GameRecord,
        base: &GameRecord,
        findings: &mut Findings,
    ) -> Result<Outcome, Failure> {
        let is_crash =
            |game: &GameRecord| game.offender().is_some() && game.reason != Reason::Timeout;
        if base.offender().is_some() && new.offender().is_some() && is_crash(base) == is_crash(new)
        {
            return Ok(Outcome::BaseIsNoBetter);
        }
        // A busy machine can delay each move by as much as a short `movetime`, which makes both
        // builds seem equally slow. Only the long limit can then tell them apart.
        let is_as_slow = new.offender().is_none() && quick.is_as_slow(base, new);
        if is_as_slow && quick.kind != Kind::Movetime {
            return Ok(Outcome::Sound);
        }
        // A crash may occur only at the short limit, and machine load cannot cause one.
        let (timing, opening, plies) = match quick.kind {
            _ if is_crash(new) => (quick, self.opening.clone(), quick.plies()),
            Kind::Movetime if median(new) > quick.move_ms as f64 => {
                (quick.lengthened(), quick.telling_position(new), Some(1))
            }
            Kind::Movetime => (quick.lengthened(), before_slowest_move(new), Some(1)),
            _ => (quick.lengthened(), self.opening.clone(), quick.plies()),
        };
        let is_shown_by_cpu =
            quick.is_overspent(new) && !quick.is_overspent(base) && cpu_ms(base) > 0.0;
        let mut offence = None;
        for attempt in 0..=OFFENCES_BEFORE_BASE {
            if attempt == OFFENCES_BEFORE_BASE
                && !is_shown_by_cpu
                && !self.is_base_at_ease(timing, &opening, plies, is_crash(new))?
            {
                return Ok(if is_as_slow { Outcome::Sound } else { Outcome::BaseIsNoBetter });
            }
            offence = timing.offence(self.play(NEW, timing, &opening, plies)?);
            if offence.is_none() {
                return Ok(Outcome::Sound);
            }
        }
        if let Some((reason, fault)) = offence {
            findings.convict(format!("with {}", timing.setting()), reason, fault);
        }
        Ok(Outcome::Reported)
    }

    /// Whether the base keeps well within `timing`. One late move may be the machine's fault, so
    /// under `movetime` the base gets another try, provided that the new build offends again.
    fn is_base_at_ease(
        &self,
        timing: Timing,
        opening: &MoveList,
        plies: Option<usize>,
        is_about_a_crash: bool,
    ) -> Result<bool, Failure> {
        for look in 0..LOOKS_AT_BASE {
            if look > 0 && timing.offence(self.play(NEW, timing, opening, plies)?).is_none() {
                break;
            }
            let game = self.play(BASE, timing, opening, plies)?;
            if timing.is_at_ease(&game, is_about_a_crash) {
                return Ok(true);
            }
            if game.offender().is_some() || timing.kind != Kind::Movetime {
                break;
            }
        }
        Ok(false)
    }
}
