//! What an iterative deepening search knows of its root moves, and how that is reported.

use super::value::{self, Value};
use crate::rules::{Game, Move};
use crate::search::{Bound, Line, Score};

/// The certainty reported by a selective search that reached the end of the game. The figure is
/// nominal: it is not a measure of how often such a search is right.
const SELECTIVE_CERTAINTY: u8 = 50;

/// The steps between depths start to grow this many plies before the end of the game.
const EARLY_PLIES: u32 = 4;
/// From there on, a step grows by two plies for each this many plies of depth.
const EXCESS_A_STEP: u32 = 7;

/// A root move, with the latest value that was found for it.
#[derive(Clone, Copy, Debug)]
pub struct RootMove {
    pub mv: Move,
    pub value: Value,
    pub bound: Bound,
    /// The depth at which the value was found. It is 0 until the move has been the best.
    pub depth: u32,
}

impl RootMove {
    pub fn new(mv: Move) -> Self {
        Self { mv, value: 0, bound: Bound::Exact, depth: 0 }
    }
}

/// How far a search has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The last depth that was searched completely.
    pub depth: u32,
    pub max_depth: u32,
    /// [`Game::remaining`] at the root.
    pub remaining: u32,
    /// The least `Game::remaining` at any node that was reached.
    pub least_remaining: u32,
    /// Whether the search reduces or skips unlikely moves.
    pub is_selective: bool,
}

impl Progress {
    pub fn new(remaining: u32, depth_limit: Option<u32>, is_selective: bool) -> Self {
        let max_depth = remaining.min(depth_limit.unwrap_or(u32::MAX)).max(1);
        Self { depth: 0, max_depth, remaining, least_remaining: remaining, is_selective }
    }

    /// Lets the search go on to `max_depth`, beyond the end of the game, unless a depth limit stops it
    /// short of that end.
    pub fn extended_to(self, max_depth: u32) -> Self {
        if self.max_depth < self.remaining {
            self
        } else {
            Self { max_depth: max_depth.max(self.max_depth), ..self }
        }
    }

    /// The depth of the next iteration. Beyond `double_step_depth`, every other depth is skipped,
    /// but never the depth limit. The depths that are searched leave an odd number of moves to
    /// play, so the searches of successive positions have their leaves on the same plies.
    ///
    /// Near the end of the game and beyond it, a ply adds less and less work, so the steps grow.
    pub fn next_depth(&self, double_step_depth: u32) -> u32 {
        let next = self.depth + 1;
        if self.depth < double_step_depth {
            return next;
        }
        let next = next + u32::from(self.remaining % 2 == next % 2);
        let excess = (next + EARLY_PLIES).saturating_sub(self.remaining);
        let next = next + 2 * (excess / EXCESS_A_STEP);
        // A depth beyond the end of the game is no limit of the user's, so a step may pass it.
        if self.max_depth > self.remaining { next } else { next.min(self.max_depth) }
    }

    /// Whether each of `moves` is a forced win or loss that no deeper search can shorten.
    pub fn has_decided(&self, moves: &[RootMove]) -> bool {
        let horizon = value::win(self.remaining.saturating_sub(self.depth));
        moves.iter().all(|root| root.bound == Bound::Exact && root.value.abs() >= horizon)
    }

    /// How certain a move's value is; see [`Line::certainty`]. `solved` is the certainty that a selective solve gave, if any.
    pub fn certainty(&self, root: &RootMove, solved: Option<u8>) -> Option<u8> {
        if !value::is_estimate(root.value) {
            Line::PROVEN
        } else if root.depth < self.remaining {
            None
        } else {
            solved.or(if self.is_selective { Some(SELECTIVE_CERTAINTY) } else { Line::PROVEN })
        }
    }

    /// The line to report for a root move. `variation` starts with that move, and is cut to the depth of the search.
    pub fn line<G: Game>(
        &self,
        game: &G,
        root: &RootMove,
        certainty: Option<u8>,
        variation: impl Iterator<Item = Move>,
    ) -> Line {
        let score = value::to_score(root.value, self.remaining);
        // The search finds every end of the game within this many plies.
        let full_width =
            root.depth.min(self.depth).min(if self.is_selective { 2 } else { u32::MAX });
        let bound = match score {
            // A mate score is exact only within the plies searched at full width. A longer one is a
            // bound, since a quicker end may have been missed.
            Score::Mate(plies) if plies.unsigned_abs() <= full_width + 1 => Bound::Exact,
            Score::Mate(1..) => Bound::Lower,
            Score::Mate(_) => Bound::Upper,
            // The iteration is unfinished, so another move may still prove better.
            Score::Centi(_) if certainty == Line::PROVEN && root.depth > self.depth => Bound::Lower,
            Score::Centi(_) => root.bound,
        };
        // As in the search, a pass costs no depth.
        let mut plies = 0;
        let is_within_depth = |&mv: &Move| {
            let has_room = plies < root.depth;
            plies += u32::from(!game.is_pass(mv));
            has_room
        };
        let depth = root.depth.min(self.remaining.max(1));
        Line {
            depth,
            seldepth: depth.max(self.remaining - self.least_remaining),
            score,
            bound,
            certainty,
            moves: variation.take_while(is_within_depth).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn depths(mut progress: Progress, double_step_depth: u32) -> Vec<u32> {
        let next = || {
            (progress.depth < progress.max_depth).then(|| {
                progress.depth = progress.next_depth(double_step_depth);
                progress.depth
            })
        };
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn double_steps_end_exactly_at_the_depth_limit_or_the_end_of_the_game() {
        let depths = |remaining, limit, from| depths(Progress::new(remaining, limit, true), from);
        assert_eq!(depths(10, None, 3), [1, 2, 3, 5, 7, 9, 10]);
        assert_eq!(depths(11, None, 3), [1, 2, 3, 4, 6, 8, 10, 11]);
        assert_eq!(depths(40, Some(8), 3), [1, 2, 3, 5, 7, 8]);
        assert_eq!(depths(40, Some(5), 1000), [1, 2, 3, 4, 5]);
    }

    #[test]
    fn steps_grow_beyond_the_end_of_the_game_unless_a_depth_limit_comes_first() {
        let depths = |limit| depths(Progress::new(8, limit, true).extended_to(25), 3);
        assert_eq!(depths(None), [1, 2, 3, 5, 7, 9, 13, 17, 23, 31]);
        assert_eq!(depths(Some(8)), depths(None));
        assert_eq!(depths(Some(7)), [1, 2, 3, 5, 7]);
    }
}
