//! Match statistics as pure functions: Elo estimates, the sequential test and tournament ratings.

mod pentanomial;
mod ratings;
mod sprt;

pub use pentanomial::{Estimate, LEAST_PAIRS, Pentanomial};
pub use ratings::{Encounter, LEAST_OPENINGS, ratings};
pub use sprt::{Model, Sprt, Verdict};

/// The two-sided 95% point of the normal distribution.
const Z95: f64 = 1.959964;

/// Normalized Elo for one standard deviation of a game's score.
const NORMALIZED_ELO_SCALE: f64 = 800.0 / std::f64::consts::LN_10;

/// The logistic Elo difference that predicts `score`, which must lie strictly between 0 and 1.
fn elo_from_score(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn score_from_elo(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

#[cfg(test)]
mod tests;
