//! The time limits of probe games, and checks of how well an engine keeps to them.

use std::time::Duration;

use crate::formats::journal::engine::{Limits, TimeControl};
use crate::formats::journal::record::{Fault, GameRecord, Reason};
use crate::referee::game::{Clock, MoveList};
use crate::rules::Side;

/// A clock counts as run down if this share of the whole game's time goes on a few early moves.
const RUN_DOWN_SHARE: f64 = 0.75;
const RUN_DOWN_MOVES: usize = 4;
const MOVES_IN_A_PERIOD: u32 = 4;
/// How many plies are enough to test a clock that lasts only a few moves.
const SHORT_CLOCK_PLIES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Movetime,
    /// A clock for the whole game, with a small increment.
    Clock,
    /// A short clock on which most of the time comes from the increment.
    Increment,
    /// A clock that is renewed every few moves, so that `go` has `movestogo`.
    Periods,
    /// Like `Clock`, for one move against an opponent who has far more time.
    Unequal,
}

/// A kind of time limit, and roughly how much time it allows per move.
#[derive(Clone, Copy)]
pub struct Timing {
    pub kind: Kind,
    pub move_ms: u64,
}

impl Timing {
    fn clock(self) -> TimeControl {
        let move_ms = self.move_ms;
        let (base_ms, increment_ms, moves) = match self.kind {
            Kind::Movetime | Kind::Clock | Kind::Unequal => {
                (40 * move_ms, 40 * move_ms / 100, None)
            }
            Kind::Increment => (2 * move_ms, move_ms, None),
            Kind::Periods => (u64::from(MOVES_IN_A_PERIOD) * move_ms, 0, Some(MOVES_IN_A_PERIOD)),
        };
        TimeControl { base_ms, increment_ms, moves, increment_first: increment_ms > 0 }
    }

    pub fn limits(self) -> Limits {
        match self.kind {
            Kind::Movetime => Limits { movetime_ms: Some(self.move_ms), ..Limits::default() },
            _ => Limits { tc: Some(self.clock()), ..Limits::default() },
        }
    }

    /// How many plies must be played to test this time limit; `None` for a whole game.
    pub fn plies(self) -> Option<usize> {
        match self.kind {
            Kind::Movetime | Kind::Clock => None,
            Kind::Increment | Kind::Periods => Some(SHORT_CLOCK_PLIES),
            Kind::Unequal => Some(1),
        }
    }

    /// The first player's limits, if they are not the second's.
    pub fn first_limits(self) -> Option<Limits> {
        (self.kind == Kind::Unequal).then(|| Self { move_ms: 250 * self.move_ms, ..self }.limits())
    }

    /// Whether a game's CPU time alone exceeds the time limit. Machine load cannot cause that.
    pub fn is_overspent(self, game: &GameRecord) -> bool {
        self.kind == Kind::Movetime && cpu_ms_per_move(game) > 1.1 * self.move_ms as f64
    }

    /// A position in which the engine thinks for long. If the game's median move time is over a
    /// fifth of the limit, this is the position before the first move that took at least the
    /// median or was late. Otherwise it is [`before_slowest_move`].
    pub fn telling_position(self, game: &GameRecord) -> MoveList {
        let typical = median(game).min(self.late_ms());
        let is_long = |millis: &Option<f64>| millis.is_some_and(|millis| millis >= typical);
        match game.times_ms.iter().position(is_long) {
            Some(plies) if typical > 0.2 * self.move_ms as f64 => {
                MoveList { fen: game.fen.clone(), moves: game.moves[..plies].into() }
            }
            _ => before_slowest_move(game),
        }
    }

    /// A move that takes longer than this has overrun the time for a move.
    fn late_ms(self) -> f64 {
        1.15 * self.move_ms as f64 + 1.0
    }

    pub fn setting(self) -> String {
        let setting = self.limits().as_settings().join(" ");
        if self.kind == Kind::Unequal { setting + " against a longer clock" } else { setting }
    }

    /// The same kind of limit, made so long that machine load cannot make an engine exceed it.
    pub fn lengthened(self) -> Self {
        let least = match self.kind {
            Kind::Movetime => 1000,
            Kind::Clock | Kind::Unequal => 75,
            Kind::Increment | Kind::Periods => 300,
        };
        Self { move_ms: least.max(4 * self.move_ms), ..self }
    }

    /// Whether a game suggests that its engine would forfeit or run its clock down at a longer
    /// limit. At a short limit the margin hides most overruns, so this checks the move times too.
    pub fn is_strained(self, game: &GameRecord) -> bool {
        let limit = self.move_ms as f64;
        game.offender().is_some()
            || match self.kind {
                Kind::Movetime => {
                    median(game) > self.late_ms() || longest(game) > 2.0 * limit + 50.0
                }
                _ => self.run_down_share(game) > RUN_DOWN_SHARE || self.is_overdrawn(game),
            }
    }

    /// Whether `base` takes about as long as `new` does.
    pub fn is_as_slow(self, base: &GameRecord, new: &GameRecord) -> bool {
        match self.kind {
            Kind::Movetime => {
                median(new) <= 1.1 * median(base) + 1.0
                    && longest(new) <= 2.0 * longest(base) + 50.0
            }
            _ => {
                self.is_strained(base)
                    && self.run_down_share(new) <= self.run_down_share(base) + 0.1
            }
        }
    }

    /// Whether the base finished `game` so far within the limit that chance cannot explain an
    /// offence by the new build. If the offence was a crash, the base only has to avoid a forfeit.
    pub fn is_at_ease(self, game: &GameRecord, is_about_a_crash: bool) -> bool {
        game.offender().is_none()
            && match self.kind {
                _ if is_about_a_crash => true,
                Kind::Movetime => longest(game) < 1.1 * self.move_ms as f64,
                _ => self.run_down_share(game) < 0.55 && !self.is_overdrawn(game),
            }
    }

    /// The game's offence, if any: a forfeit, or a clock that was run down.
    pub fn offence(self, game: GameRecord) -> Option<(Reason, Fault)> {
        if game.offender().is_some() {
            return Some((game.reason, game.fault.unwrap_or_default()));
        }
        let share = self.run_down_share(&game);
        (share > RUN_DOWN_SHARE).then(|| {
            let percent = 100.0 * share;
            let detail =
                format!("spent {percent:.0} % of its clock on {RUN_DOWN_MOVES} early moves");
            let position = before_slowest_move(&game).to_string();
            (Reason::Timeout, Fault { detail, position, ..Fault::default() })
        })
    }

    /// The largest share of its starting clock that a side spent on a few consecutive moves. Only
    /// moves in the first third of the game count, and only if the game continued for some time
    /// after them.
    fn run_down_share(self, game: &GameRecord) -> f64 {
        if self.kind != Kind::Clock {
            return 0.0;
        }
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
        [Side::First, Side::Second].into_iter().any(|side| {
            let mut clock = Clock::new(self.clock(), Duration::ZERO);
            times_of(game, side).into_iter().any(|millis| {
                let (taken, left) = (Duration::from_secs_f64(millis / 1000.0), clock.left());
                clock.charge(taken);
                taken > left
            })
        })
    }
}

fn times_of(game: &GameRecord, side: Side) -> Vec<f64> {
    let own = game.times_ms.iter().enumerate().filter(|&(ply, _)| game.mover(ply) == side);
    own.filter_map(|(_, millis)| *millis).collect()
}

/// Sorts the game's move times, slowest first, and returns the one at index `place(count)`, in
/// milliseconds.
fn ranked_time(game: &GameRecord, place: impl FnOnce(usize) -> usize) -> f64 {
    let mut times: Vec<f64> = game.times_ms.iter().flatten().copied().collect();
    times.sort_by(|one, other| other.total_cmp(one));
    times.get(place(times.len())).or(times.last()).copied().unwrap_or(0.0)
}

fn longest(game: &GameRecord) -> f64 {
    ranked_time(game, |_| 0)
}

/// The time of the third slowest move, since each side's first move may include starting up.
pub fn near_longest(game: &GameRecord) -> f64 {
    ranked_time(game, |_| 2)
}

pub fn median(game: &GameRecord) -> f64 {
    ranked_time(game, |count| count / 2)
}

/// The position in which a game was forfeited, or else the position before its slowest move.
pub fn before_slowest_move(game: &GameRecord) -> MoveList {
    let timed = game.times_ms.iter().enumerate().filter_map(|(ply, it)| Some((ply, (*it)?)));
    let slowest = timed.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(ply, _)| ply);
    let plies = if game.offender().is_some() { None } else { slowest }.unwrap_or(game.moves.len());
    MoveList { fen: game.fen.clone(), moves: game.moves[..plies].into() }
}

/// The CPU time of both players in a game; 0 where the system does not measure it.
pub fn cpu_ms(game: &GameRecord) -> f64 {
    game.usage.iter().flatten().map(|usage| usage.cpu_us as f64 / 1000.0).sum()
}

pub fn cpu_ms_per_move(game: &GameRecord) -> f64 {
    cpu_ms(game) / (game.moves.len() - game.opening_plies).max(1) as f64
}
