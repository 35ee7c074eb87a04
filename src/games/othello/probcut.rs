//! How far a shallow search may be from a deep one, which sets the margins of Multi-ProbCut.
//!
//! A position's value drifts with depth like a random walk whose steps shrink. The variance between two
//! depths is the phase's noise squared times the difference of their [`horizon`]s. Training fits the noise.

use super::weights::{ENDGAME_NOISE, MIDGAME_NOISE, Weights, phase};

/// The variance that a search of `depth` has taken out of the static evaluation's error, in units of noise squared.
#[inline(always)]
fn horizon(depth: u32) -> f32 {
    depth as f32 / (depth as f32 + 8.0)
}

/// The standard deviation, in units of noise, between searches of two depths.
#[inline(always)]
pub fn midgame_spread(shallow: u32, deep: u32) -> f32 {
    (horizon(deep) - horizon(shallow)).sqrt()
}

/// The standard deviation, in units of noise, between a search and the exact value.
#[inline(always)]
pub fn endgame_spread(shallow: u32) -> f32 {
    (1.0 - horizon(shallow)).sqrt()
}

impl Weights {
    /// The standard deviation between searches of two depths, in parts of a disc.
    #[inline(always)]
    pub fn midgame_deviation(&self, empties: u32, shallow: u32, deep: u32) -> f32 {
        self.get(phase(empties), MIDGAME_NOISE) as f32 * midgame_spread(shallow, deep)
    }

    /// The standard deviation between a search and the exact value, in parts of a disc.
    #[inline(always)]
    pub fn endgame_deviation(&self, empties: u32, shallow: u32) -> f32 {
        self.get(phase(empties), ENDGAME_NOISE) as f32 * endgame_spread(shallow)
    }
}
