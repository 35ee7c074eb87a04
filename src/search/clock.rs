//! The time manager: how much of a clock one move may take.

use std::time::Duration;

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time that is left.
    pub remaining: Duration,
    /// Added after each move.
    pub increment: Duration,
    /// Moves until the clock is topped up, this one included.
    pub moves_to_go: Option<u32>,
    /// Kept back from `remaining`, for the time that a move takes to reach the runner.
    pub overhead: Duration,
}

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Allowance {
    /// No new iteration starts after this.
    pub soft: Duration,
    /// The search is cut off here.
    pub hard: Duration,
}

impl Clock {
    /// Shares the clock out over a game that can last `plies_left` more plies. This move gets `time_share` percent of an even share.
    pub(super) fn allowance(&self, plies_left: u32, time_share: u32) -> Allowance {
        // The number of moves to share the time among. Endings are solved at once, so only about
        // two thirds of the mover's remaining moves count.
        let moves = (plies_left / 3).clamp(2, 25).min(self.moves_to_go.unwrap_or(u32::MAX)).max(1);
        let usable = self.remaining.saturating_sub(self.overhead);
        let ceiling = if moves == 1 { usable / 10 * 9 } else { usable / 2 };
        let share = (usable / moves).saturating_add(self.increment / 4 * 3);
        let target = (share / 100).saturating_mul(time_share).min(ceiling);
        // An iteration takes about as long as all the earlier ones, so one that starts by 2/3 of
        // the target time ends near the target.
        Allowance { soft: target / 3 * 2, hard: target.saturating_mul(3).min(ceiling) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_played_at_the_hard_limit_never_eats_into_the_overhead() {
        let overhead = Duration::from_millis(10);
        for (seconds, increment, moves_to_go) in
            [(1, 0, None), (1, 5000, None), (60, 10, Some(1)), (5, 0, Some(40))]
        {
            let increment = Duration::from_millis(increment);
            let mut clock =
                Clock { remaining: Duration::from_secs(seconds), increment, moves_to_go, overhead };
            for plies_left in (1..361).rev().step_by(2) {
                let Allowance { soft, hard } = clock.allowance(plies_left, 30 + plies_left);
                assert!(soft <= hard && hard + overhead <= clock.remaining, "{clock:?}");
                clock.remaining = clock.remaining - hard + increment;
            }
        }
    }

    #[test]
    fn a_larger_share_fewer_moves_to_go_and_a_larger_increment_each_buy_more_time() {
        let clock = Clock { remaining: Duration::from_secs(10), ..Clock::default() };
        let soft = |clock: Clock| clock.allowance(60, 100).soft;
        assert!(clock.allowance(60, 200).soft > soft(clock));
        assert!(soft(Clock { moves_to_go: Some(3), ..clock }) > soft(clock));
        assert!(soft(Clock { increment: Duration::from_secs(1), ..clock }) > soft(clock));
        assert!(soft(clock) > Duration::from_millis(100));
    }
}
