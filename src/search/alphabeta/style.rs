//! How a heuristic search goes about its work.

use super::parameters::Parameters;

/// How the root finds its value at one depth. Unless the search is selective, all three find the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// Principal variation search in a window round the last value.
    AlphaBeta,
    /// Null windows only, closing in from the last value.
    Mtdf,
    /// Prunes nothing.
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub driver: Driver,
    /// Whether unlikely moves are searched less deeply, or not at all.
    pub is_selective: bool,
    /// Whether to ignore what deeper searches stored, so that a depth gives just its minimax value.
    pub exact_depth: bool,
    /// Keeps apart in one table the values of evaluators that disagree, such as one for each searching side.
    pub key_salt: u64,
    pub parameters: Parameters,
}

impl Style {
    /// Principal variation search of every move to the full depth.
    pub const FULL_WIDTH: Self = Self {
        driver: Driver::AlphaBeta,
        is_selective: false,
        exact_depth: false,
        key_salt: 0,
        parameters: Parameters::PLAIN,
    };

    pub const fn selective(parameters: Parameters) -> Self {
        Self { is_selective: true, parameters, ..Self::FULL_WIDTH }
    }

    /// The plies within which a search of `depth` misses no end of the game.
    pub(super) fn full_width(&self, depth: u32) -> u32 {
        if self.is_selective { depth.min(2) } else { depth }
    }

    /// The classic agents' late move reduction, for a move with `depth` below it that comes after `tried` others.
    #[inline(always)]
    pub(super) fn textbook_reduction(&self, depth: u32, tried: u32) -> u32 {
        if self.is_selective && depth >= 2 && tried >= 2 {
            (depth.ilog2() * tried.ilog2()).div_ceil(2).min(depth - 1)
        } else {
            0
        }
    }
}
