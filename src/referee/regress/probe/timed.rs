//! Asks the new build to play by `movetime` and on a clock.
//!
//! One quick game screens for trouble. A suspicion counts only if it repeats at a long limit,
//! where a busy machine matters little, and if the base has no trouble there.

use super::Findings;
use super::table::{BASE, NEW, Prober, Terms};
use crate::formats::journal::engine::{EngineConfig, Limits, TimeControl};
use crate::formats::journal::preflight::{Statement, Topic};
use crate::formats::journal::record::{Fault, GameRecord, Reason};
use crate::referee::dialects;
use crate::referee::error::Failure;
use crate::referee::game::MoveList;
use crate::rules::Side;

const SHORTEST_MOVE_MS: u64 = 10;
/// A clock holds the time for this many moves.
const MOVES_ON_A_CLOCK: u64 = 40;
/// The least time for a move at which a suspicion is confirmed, by `movetime` and on a clock.
const LONG_MOVETIME_MS: u64 = 1000;
const LONG_CLOCK_MOVE_MS: u64 = 75;
/// How often the new build must offend before the base is tried. It must offend once more after.
const OFFENCES_BEFORE_BASE: usize = 2;
/// To spend this share of a clock on so few moves, early in a game, is to run it down.
const RUN_DOWN_SHARE: f64 = 0.75;
const RUN_DOWN_MOVES: usize = 4;
/// A build is hasty if the base takes this many times as long, when both are given the time.
const HASTE: f64 = 5.0;
/// A hasty build is excused if it holds its own against the base in this many timed pairs.
const HASTE_PAIRS: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Movetime,
    Clock,
}

/// A way to limit an engine, with the time that it gives for one move.
#[derive(Clone, Copy)]
struct Timing {
    kind: Kind,
    move_ms: u64,
}

enum Confirmation {
    Cleared,
    BaseIsNoBetter,
    Offence(Reason, Fault),
}

pub struct TimedPlay<'a> {
    pub prober: Prober<'a>,
    /// Where a build plays itself from.
    pub opening: &'a MoveList,
    /// Where the builds play each other from, if the new one is hasty.
    pub openings: &'a [MoveList],
    /// The base's mean time a move under the match's limits. A slow engine gets longer limits.
    pub usual_ms: f64,
}

impl TimedPlay<'_> {
    pub fn examine(&self, kind: Kind, findings: &mut Findings) -> Result<(), Failure> {
        let move_ms = ((2.0 * self.usual_ms) as u64).clamp(SHORTEST_MOVE_MS, LONG_MOVETIME_MS);
        let quick = Timing { kind, move_ms };
        let (how, engine) = (kind.phrase(), &self.prober.settings.engines[NEW]);
        if kind.is_in(engine.limits) && engine.limits.as_settings().len() == 1 {
            findings.hold(format!("The match itself is played {how}."));
            return Ok(());
        }
        let limited = EngineConfig { limits: quick.limits(), ..engine.clone() };
        if dialects::check_support(&limited, self.prober.game, false).is_err() {
            findings.hold(format!("The engine's protocol cannot play {how} alone."));
            return Ok(());
        }
        let new = self.play(NEW, quick, self.opening, None)?;
        let (is_late, is_quick) =
            (quick.is_strained(&new), near_longest(&new) < 0.4 * move_ms as f64);
        let mut outcome = Confirmation::Cleared;
        if is_late || is_quick {
            let base = self.play(BASE, quick, self.opening, None)?;
            if is_late {
                outcome = self.confirm_offence(quick, &new, &base, findings)?;
            } else if let Some(haste) = self.confirm_haste(quick, &new, &base)? {
                findings.add(haste);
                return Ok(());
            }
        }
        match outcome {
            Confirmation::Cleared => findings.hold(format!("new played {how} without a fault.")),
            Confirmation::BaseIsNoBetter => {
                findings.hold(format!("base cannot play {how}, so new is not asked to."));
            }
            Confirmation::Offence(..) => {
                let text = format!("new fails each time that it plays {how}, and base does not.");
                findings.add(Statement::against(Topic::Coverage, text));
            }
        }
        Ok(())
    }

    fn play(
        &self,
        build: usize,
        timing: Timing,
        opening: &MoveList,
        plies: Option<usize>,
    ) -> Result<GameRecord, Failure> {
        let max_plies = plies.map(|plies| opening.moves.len() + plies);
        let terms = Terms { limits: Some(timing.limits()), max_plies, ..Terms::self_play(build) };
        self.prober.play(terms, opening)
    }

    /// Follows up the quick games `new` and `base`, of which the first was strained.
    fn confirm_offence(
        &self,
        quick: Timing,
        new: &GameRecord,
        base: &GameRecord,
        findings: &mut Findings,
    ) -> Result<Confirmation, Failure> {
        let is_crash =
            |game: &GameRecord| game.offender().is_some() && game.reason != Reason::Timeout;
        if base.offender().is_some() && new.offender().is_some() && is_crash(base) == is_crash(new)
        {
            return Ok(Confirmation::BaseIsNoBetter);
        }
        if new.offender().is_none() && quick.is_as_slow(base, new) {
            return Ok(Confirmation::Cleared);
        }
        // A crash may need the short limit, and cannot be the fault of a busy machine.
        let (timing, opening, plies) = match quick.kind {
            _ if is_crash(new) => (quick, self.opening.clone(), None),
            Kind::Movetime => (quick.lengthened(), before_slowest_move(new), Some(1)),
            Kind::Clock => (quick.lengthened(), self.opening.clone(), None),
        };
        let mut offence = Confirmation::Cleared;
        for attempt in 0..=OFFENCES_BEFORE_BASE {
            if attempt == OFFENCES_BEFORE_BASE
                && !timing.is_at_ease(&self.play(BASE, timing, &opening, plies)?, is_crash(new))
            {
                return Ok(Confirmation::BaseIsNoBetter);
            }
            match timing.offence(self.play(NEW, timing, &opening, plies)?) {
                Some((reason, fault)) => offence = Confirmation::Offence(reason, fault),
                None => return Ok(Confirmation::Cleared),
            }
        }
        if let Confirmation::Offence(reason, fault) = &offence {
            findings.convict(format!("with {}", timing.setting()), *reason, fault.clone());
        }
        Ok(offence)
    }

    /// Finds out whether the new build leaves unused the time that the base puts to use.
    fn confirm_haste(
        &self,
        quick: Timing,
        new: &GameRecord,
        base: &GameRecord,
    ) -> Result<Option<Statement>, Failure> {
        if base.offender().is_some() || near_longest(base) < HASTE * near_longest(new) {
            return Ok(None);
        }
        let long = Timing { move_ms: 10 * quick.move_ms, ..quick };
        let opening = before_slowest_move(base);
        let mut times = [0.0; 2];
        for build in [NEW, BASE] {
            let game = self.play(build, long, &opening, Some(4))?;
            times[build] = if game.offender().is_some() { f64::NAN } else { near_longest(&game) };
        }
        let [new_ms, base_ms] = times;
        // A base that takes no longer with more time is merely slow.
        let base_uses_time =
            base_ms > 3.0 * near_longest(base) && base_ms > 0.2 * long.move_ms as f64;
        if !(base_uses_time && base_ms > HASTE * new_ms) {
            return Ok(None);
        }
        let openings: Vec<_> = self.openings.iter().rev().take(HASTE_PAIRS).cloned().collect();
        let pairs = self.prober.play_pairs(Some(quick.limits()), &openings, |_| false)?;
        let score = pairs.mean_and_error().map_or(0.5, |(score, _)| score);
        Ok((score < self.prober.least_score()).then(|| {
            let (setting, percent) = (long.setting(), 100.0 * score);
            let text = format!(
                "With {setting}, new thinks for {new_ms:.1} ms where base thinks for {base_ms:.0} ms, \
                 and it scored {percent:.0} % in a few timed games. The match's limits cannot show \
                 that; measure it with --each {setting} as the only limit."
            );
            Statement::missing(Topic::Coverage, text)
        }))
    }
}

impl Kind {
    fn phrase(self) -> &'static str {
        match self {
            Self::Movetime => "by movetime",
            Self::Clock => "on a clock",
        }
    }

    fn is_in(self, limits: Limits) -> bool {
        match self {
            Self::Movetime => limits.movetime_ms.is_some(),
            Self::Clock => limits.tc.is_some(),
        }
    }
}

impl Timing {
    fn clock(self) -> TimeControl {
        let base_ms = MOVES_ON_A_CLOCK * self.move_ms;
        TimeControl { base_ms, increment_ms: base_ms / 100, moves: None, increment_first: true }
    }

    fn limits(self) -> Limits {
        match self.kind {
            Kind::Movetime => Limits { movetime_ms: Some(self.move_ms), ..Limits::default() },
            Kind::Clock => Limits { tc: Some(self.clock()), ..Limits::default() },
        }
    }

    fn setting(self) -> String {
        self.limits().as_settings().join(" ")
    }

    fn lengthened(self) -> Self {
        let least = if self.kind == Kind::Clock { LONG_CLOCK_MOVE_MS } else { LONG_MOVETIME_MS };
        Self { move_ms: least.max(4 * self.move_ms), ..self }
    }

    /// Whether a game suggests that its engine would offend at a longer limit. The margin forgives
    /// much at a short one, so the times themselves are looked at.
    fn is_strained(self, game: &GameRecord) -> bool {
        let limit = self.move_ms as f64;
        game.offender().is_some()
            || match self.kind {
                Kind::Movetime => {
                    median(game) > 1.15 * limit + 1.0 || longest(game) > 2.0 * limit + 50.0
                }
                Kind::Clock => {
                    self.run_down_share(game) > RUN_DOWN_SHARE || self.is_overdrawn(game)
                }
            }
    }

    /// Whether `base` takes about as long as `new` does.
    fn is_as_slow(self, base: &GameRecord, new: &GameRecord) -> bool {
        match self.kind {
            Kind::Movetime => {
                median(new) <= 1.1 * median(base) + 1.0
                    && longest(new) <= 2.0 * longest(base) + 50.0
            }
            Kind::Clock => {
                self.is_strained(base)
                    && self.run_down_share(new) <= self.run_down_share(base) + 0.1
            }
        }
    }

    /// Whether the base played a game with so much to spare that chance cannot explain an offence.
    fn is_at_ease(self, game: &GameRecord, is_about_a_crash: bool) -> bool {
        game.offender().is_none()
            && match self.kind {
                _ if is_about_a_crash => true,
                Kind::Movetime => longest(game) < 1.1 * self.move_ms as f64,
                Kind::Clock => self.run_down_share(game) < 0.55 && !self.is_overdrawn(game),
            }
    }

    /// A forfeit, or a clock that was run down.
    fn offence(self, game: GameRecord) -> Option<(Reason, Fault)> {
        if game.offender().is_some() {
            return Some((game.reason, game.fault.unwrap_or_default()));
        }
        let share = self.run_down_share(&game);
        (self.kind == Kind::Clock && share > RUN_DOWN_SHARE).then(|| {
            let percent = 100.0 * share;
            let detail =
                format!("spent {percent:.0} % of its clock on {RUN_DOWN_MOVES} early moves");
            let position = before_slowest_move(&game).to_string();
            (Reason::Timeout, Fault { detail, position, ..Fault::default() })
        })
    }

    /// The largest share of its starting clock that a side spent on a few moves in a row, in the
    /// first third of a game that went on for some time after them.
    fn run_down_share(self, game: &GameRecord) -> f64 {
        let spent = [Side::First, Side::Second].into_iter().flat_map(|side| {
            let times = times_of(game, side);
            let windows = if times.len() >= RUN_DOWN_MOVES + 2 { times.len() / 3 } else { 0 };
            let sums = times.windows(RUN_DOWN_MOVES).take(windows).map(|it| it.iter().sum::<f64>());
            sums.reduce(f64::max)
        });
        spent.fold(0.0, f64::max) / self.clock().start_ms() as f64
    }

    /// Whether a side took more time than its clock held, and was saved only by the margin.
    fn is_overdrawn(self, game: &GameRecord) -> bool {
        let TimeControl { base_ms, increment_ms, .. } = self.clock();
        [Side::First, Side::Second].into_iter().any(|side| {
            let mut left = base_ms as f64;
            times_of(game, side).into_iter().any(|millis| {
                left += increment_ms as f64 - millis;
                left < 0.0
            })
        })
    }
}

fn times_of(game: &GameRecord, side: Side) -> Vec<f64> {
    let own = game.times_ms.iter().enumerate().filter(|&(ply, _)| game.mover(ply) == side);
    own.filter_map(|(_, millis)| *millis).collect()
}

/// The time of the move at this place among a game's moves, counting from the slowest.
fn ranked_time(game: &GameRecord, place: impl FnOnce(usize) -> usize) -> f64 {
    let mut times: Vec<f64> = game.times_ms.iter().flatten().copied().collect();
    times.sort_by(|one, other| other.total_cmp(one));
    times.get(place(times.len())).or(times.last()).copied().unwrap_or(0.0)
}

fn longest(game: &GameRecord) -> f64 {
    ranked_time(game, |_| 0)
}

/// The time of the third slowest move, since each side's first move may include starting up.
fn near_longest(game: &GameRecord) -> f64 {
    ranked_time(game, |_| 2)
}

fn median(game: &GameRecord) -> f64 {
    ranked_time(game, |count| count / 2)
}

/// The position in which a game was forfeited, or else that before its slowest move.
fn before_slowest_move(game: &GameRecord) -> MoveList {
    let timed = game.times_ms.iter().enumerate().filter_map(|(ply, it)| Some((ply, (*it)?)));
    let slowest = timed.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(ply, _)| ply);
    let plies = if game.offender().is_some() { None } else { slowest }.unwrap_or(game.moves.len());
    MoveList { fen: game.fen.clone(), moves: game.moves[..plies].into() }
}
