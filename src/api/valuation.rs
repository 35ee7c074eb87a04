//! What a solver's values mean in one position.

use std::cmp::Ordering;

use crate::search::Score;
use crate::search::alphabeta::value::WINNING_LEAD;
use crate::search::proof::solver::{Scale, plies_to_end, win_in};
use crate::search::proof::table::Bounds;

/// A proven value, for the side to move at the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// `Greater` for a win.
    pub result: Ordering,
    /// Othello's disc difference or Connect's score. `None` if only win, draw or loss was asked
    /// for.
    pub score: Option<i32>,
    /// The moves from the root to the end. `None` for a draw, in Othello, and if only win, draw or
    /// loss was asked for.
    pub plies: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Valuation {
    pub scale: Scale,
    /// The most moves that the game can still last.
    pub remaining: u32,
    /// The bounds that need no search. They are exact if the game is over.
    pub evident: Bounds,
    /// The score that players would quote for a solver value of 1, if the game has such a score.
    pub(super) score_unit: Option<i32>,
}

impl Valuation {
    /// If the question is `weak`, only the sign of `value` matters.
    pub fn verdict(&self, value: i32, weak: bool) -> Verdict {
        Verdict {
            result: value.cmp(&0),
            score: if weak { None } else { self.score_unit.map(|unit| unit * value) },
            plies: (!weak && value != 0 && self.scale == Scale::Distance)
                .then(|| plies_to_end(value, self.remaining)),
        }
    }

    /// Whether a move here can have this value. The game must not be over.
    pub fn is_in_range(&self, value: i32) -> bool {
        let Bounds { lower, upper } = self.scale.range(self.remaining);
        (lower..=upper).contains(&value)
    }

    /// The lower and the upper bound. A bound that rules nothing out is `None`. The game must not
    /// be over.
    pub fn limits(&self, bounds: Bounds, weak: bool) -> [Option<Verdict>; 2] {
        let range =
            if weak { Bounds { lower: -1, upper: 1 } } else { self.scale.range(self.remaining) };
        [
            (bounds.lower > range.lower).then(|| self.verdict(bounds.lower, weak)),
            (bounds.upper < range.upper).then(|| self.verdict(bounds.upper, weak)),
        ]
    }

    /// The likeliest value, going by a search's `score`.
    pub fn guess(&self, score: Score) -> i32 {
        match (score, self.scale) {
            (Score::Mate(plies), _) => {
                plies.signum() * win_in(plies.unsigned_abs(), self.remaining)
            }
            (Score::Centi(value), Scale::Margin) => self.scale.nearest(value),
            (Score::Centi(value), Scale::Distance) => (value / WINNING_LEAD).signum() as i32,
        }
    }
}
