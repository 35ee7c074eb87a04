//! Converts between scores and Elo.

/// The two-sided 95% point of the normal distribution.
pub const Z95: f64 = 1.959964;

/// Normalized Elo for one standard deviation of a game's score.
pub const NORMALIZED_ELO_SCALE: f64 = 800.0 / std::f64::consts::LN_10;

/// The logistic Elo difference that predicts `score`. It is finite only if the score lies strictly
/// between 0 and 1.
pub fn elo_from_score(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

pub fn score_from_elo(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// The share of the points in these losses, draws and wins.
pub fn score([losses, draws, wins]: [u64; 3]) -> Option<f64> {
    let games = losses + draws + wins;
    (games > 0).then(|| (2 * wins + draws) as f64 / (2 * games) as f64)
}
