//! Elo and its error by the plain formulas, as other match runners print them.

use std::f64::consts::SQRT_2;

use statrs::function::erf::erfc;

use super::elo::{NORMALIZED_ELO_SCALE, Z95, elo_from_score};

/// A difference in strength. Unlike an [`Estimate`](super::Estimate), it withholds nothing: if the
/// results do not vary, a figure is infinite or not a number.
pub struct PlainEstimate {
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub elo_margin: f64,
    pub nelo: f64,
    pub nelo_margin: f64,
    /// The likelihood of superiority, from 0 to 1.
    pub los: f64,
}

impl PlainEstimate {
    /// `counts[n]` samples scored `n` half points. There are three counts if a sample is a game,
    /// and five if it is a pair.
    pub fn of<const CELLS: usize>(counts: [u64; CELLS]) -> Self {
        let (samples, most) = (counts.iter().sum::<u64>() as f64, (CELLS - 1) as f64);
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            let cells = (0..).zip(counts);
            cells.map(|(cell, count)| count as f64 * value(f64::from(cell) / most)).sum::<f64>()
                / samples
        };
        let mean = mean_of(&|score| score);
        let variance = mean_of(&|score| (score - mean).powi(2));
        let error = (variance / samples).sqrt();
        let margin = |scale: &dyn Fn(f64) -> f64| {
            (scale(mean + Z95 * error) - scale(mean - Z95 * error)) / 2.0
        };
        // Negating the opponent's figure gives an even score the -0.00 that fastchess prints.
        let elo = |score: f64| -elo_from_score(1.0 - score);
        let deviation_of_a_game = (variance * most / 2.0).sqrt();
        let nelo = |score: f64| NORMALIZED_ELO_SCALE * (score - 0.5) / deviation_of_a_game;
        Self {
            elo: elo(mean),
            elo_margin: margin(&elo),
            nelo: nelo(mean),
            nelo_margin: margin(&nelo),
            los: erfc((0.5 - mean) / (SQRT_2 * error)) / 2.0,
        }
    }
}
