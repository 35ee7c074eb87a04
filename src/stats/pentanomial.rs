//! Counts of game pairs by score, and the strength difference that they show.

use std::str::FromStr;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

use super::elo::{NORMALIZED_ELO_SCALE, Z95, elo_from_score};
use crate::text::number;

/// The score of a pair in each of the five cells, as a share of its two points.
pub(super) const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Stands in for a count of zero, so that no outcome is taken to be impossible.
const EMPTY_CELL: f64 = 0.001;

/// With fewer pairs than this, a 95% interval contains the true value less than 90% of the time.
pub const LEAST_PAIRS: u64 = 20;

const MAX_COUNT: u64 = 1_000_000_000_000;

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pentanomial(pub [u64; 5]);

/// An estimated difference in strength. A figure that the sample cannot support is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub elo: Option<f64>,
    pub elo95: Option<[f64; 2]>,
    pub nelo: Option<f64>,
    pub nelo95: Option<[f64; 2]>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: Option<f64>,
}

impl Pentanomial {
    /// Counts one pair, whose two games scored `half_points` (0 to 4) together.
    pub fn add(&mut self, half_points: u8) {
        self.0[usize::from(half_points)] += 1;
    }

    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The estimates by the usual formulas, even if there are too few pairs to trust them.
    pub fn estimate(&self) -> Estimate {
        let pairs = self.pairs();
        if self.0[0] == pairs || self.0[4] == pairs {
            return Estimate::default();
        }
        let (total, frequencies) = self.frequencies();
        let (mean, variance) = moments(&frequencies);
        if let Some(only_cell) = self.0.iter().position(|&count| count == pairs) {
            let elo = elo_from_score(PAIR_SCORES[only_cell]);
            return Estimate { elo: Some(elo), ..Estimate::default() };
        }
        let error = (variance / total).sqrt();
        let interval = [mean - Z95 * error, mean + Z95 * error];
        let normalized =
            |score: f64| NORMALIZED_ELO_SCALE * (score - 0.5) / (2.0 * variance).sqrt();
        Estimate {
            elo: Some(elo_from_score(mean)),
            elo95: (interval[0] > 0.0 && interval[1] < 1.0).then(|| interval.map(elo_from_score)),
            nelo: Some(normalized(mean)),
            nelo95: Some(interval.map(normalized)),
            los: Some(Normal::standard().cdf((mean - 0.5) / error)),
        }
    }

    /// Like `estimate`, but without the intervals and the LOS if there are too few pairs.
    pub fn supported_estimate(&self) -> Estimate {
        let estimate = self.estimate();
        if self.pairs() >= LEAST_PAIRS {
            return estimate;
        }
        Estimate { elo: estimate.elo, nelo: estimate.nelo, ..Estimate::default() }
    }

    /// The mean score and its standard error, or `None` with no pairs. To be cautious, the error is
    /// computed with one extra lost pair and one extra won pair.
    pub fn mean_and_error(&self) -> Option<(f64, f64)> {
        let mut padded = *self;
        padded.add(0);
        padded.add(4);
        let points: f64 =
            self.0.iter().zip(PAIR_SCORES).map(|(&count, it)| count as f64 * it).sum();
        let (total, frequencies) = padded.frequencies();
        let error = (moments(&frequencies).1 / total).sqrt();
        (self.pairs() > 0).then(|| (points / self.pairs() as f64, error))
    }

    /// Half the width of a 95% interval for the Elo, from the slope of the Elo curve at the score.
    /// It stays finite near a clean sweep, where the interval of `estimate` does not.
    pub fn elo_margin(&self) -> Option<f64> {
        let (score, error) = self.mean_and_error()?;
        let margin = Z95 * error * 400.0 / (std::f64::consts::LN_10 * score * (1.0 - score));
        (self.pairs() >= LEAST_PAIRS && margin.is_finite()).then_some(margin)
    }

    /// A 95% interval for the score, or `None` if there are too few pairs.
    ///
    /// A small sample can understate its spread, so this also covers the interval with one extra
    /// lost pair and one extra won pair.
    pub fn score_interval(&self) -> Option<[f64; 2]> {
        let mut padded = *self;
        padded.add(0);
        padded.add(4);
        let [usual, padded] = [self, &padded].map(|counts| {
            let (total, frequencies) = counts.frequencies();
            let (mean, variance) = moments(&frequencies);
            [-Z95, Z95].map(|z| mean + z * (variance / total).sqrt())
        });
        (self.pairs() >= LEAST_PAIRS).then(|| [usual[0].min(padded[0]), usual[1].max(padded[1])])
    }

    /// The total count and each cell's share of it. An empty cell counts as `EMPTY_CELL`.
    pub(super) fn frequencies(&self) -> (f64, [f64; 5]) {
        let counts = self.0.map(|count| (count as f64).max(EMPTY_CELL));
        let total: f64 = counts.iter().sum();
        (total, counts.map(|count| count / total))
    }
}

/// The mean and variance of a pair's score under `distribution`.
pub(super) fn moments(distribution: &[f64; 5]) -> (f64, f64) {
    let cells = || distribution.iter().zip(PAIR_SCORES);
    let mean: f64 = cells().map(|(share, score)| share * score).sum();
    (mean, cells().map(|(share, score)| share * (score - mean).powi(2)).sum())
}

impl FromStr for Pentanomial {
    type Err = String;

    /// Reads `A,B,C,D,E`, with or without the brackets and spaces that match runners print.
    fn from_str(text: &str) -> Result<Self, String> {
        let count = |word: &str| number(word, 0..=MAX_COUNT).ok();
        let cells = text.trim().trim_start_matches('[').trim_end_matches(']').split(',');
        let counts: Option<Vec<u64>> = cells.map(count).collect();
        counts.and_then(|counts| counts.try_into().ok()).map(Self).ok_or_else(|| {
            format!("expected five counts from 0 to {MAX_COUNT}, worst pair first: 3,20,51,24,2")
        })
    }
}
