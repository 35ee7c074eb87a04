//! How far a shallow search may be from a deep one, which sets the margins of Multi-ProbCut.
//!
//! A position's value drifts with depth like a random walk whose steps shrink. The variance between two
//! depths is the phase's noise squared times the difference of their [`horizon`]s.

use super::weights::{PHASES, UNIT, phase};

/// Each phase's noise in discs, as `plyline train probcut` measures it.
const MIDGAME_NOISE: [f32; PHASES] = include!("data/probcut.json");
/// Each phase's noise in discs, in selective solves. Its shape follows the difference between the
/// evaluation and the game's final result, and its scale was tuned on the time of exact solves.
const ENDGAME_NOISE: [f32; PHASES] = [6.0, 7.1, 8.1, 8.7, 9.1, 9.4, 9.4, 9.4, 9.3, 9.2, 5.1];

/// The variance that a search of `depth` removes from the static evaluation's error, in units of
/// noise squared.
#[inline(always)]
pub fn horizon(depth: u32) -> f32 {
    depth as f32 / (depth as f32 + 8.0)
}

/// The depth of the search that predicts one of `depth`. It has the same parity, since a search
/// tends to favour the side that moves last in it.
#[inline(always)]
pub fn shallow_depth(depth: u32) -> u32 {
    depth / 4 * 2 + depth % 2
}

/// The standard deviation between searches of two depths, in 128ths of a disc.
#[inline(always)]
pub fn midgame_deviation(empties: u32, shallow: u32, deep: u32) -> f32 {
    UNIT as f32 * MIDGAME_NOISE[phase(empties)] * (horizon(deep) - horizon(shallow)).sqrt()
}

/// The standard deviation between a search and the exact value, in 128ths of a disc.
#[inline(always)]
pub fn endgame_deviation(empties: u32, shallow: u32) -> f32 {
    UNIT as f32 * ENDGAME_NOISE[phase(empties)] * (1.0 - horizon(shallow)).sqrt()
}
