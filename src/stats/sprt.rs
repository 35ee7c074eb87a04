//! The generalized sequential probability ratio test on pentanomial counts.

use std::f64::consts::SQRT_2;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::elo::{NORMALIZED_ELO_SCALE, score_from_elo};
use super::pentanomial::{PAIR_SCORES, Pentanomial, moments};

const MAX_REFITS: usize = 50;
const MAX_ROOT_STEPS: usize = 200;

/// The scale on which the two hypotheses are stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    Normalized,
    Logistic,
}

/// The outcome of a test. The order is from worst to best, so that verdicts combine by `min`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Fail,
    Undecided,
    Pass,
}

/// A test of `elo0` against `elo1`, with false pass rate `alpha` and false failure rate `beta`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub alpha: f64,
    pub beta: f64,
    pub model: Model,
}

/// Why a test cannot be run.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum SprtError {
    #[error("elo0 must be less than elo1")]
    BoundsOutOfOrder,
    #[error("alpha and beta must be above 0 and add up to less than 1")]
    ErrorRates,
    #[error("no results fit a {0} Elo of {1}; choose bounds nearer to 0")]
    NoSolution(Model, f64),
}

impl Sprt {
    pub fn validate(&self) -> Result<(), SprtError> {
        for elo in [self.elo0, self.elo1] {
            self.fit(&[0.2; 5], elo).ok_or(SprtError::NoSolution(self.model, elo))?;
        }
        if self.elo0 >= self.elo1 {
            return Err(SprtError::BoundsOutOfOrder);
        }
        let rates_are_sound = self.alpha > 0.0 && self.beta > 0.0 && self.alpha + self.beta < 1.0;
        rates_are_sound.then_some(()).ok_or(SprtError::ErrorRates)
    }

    /// Whether an engine exactly as strong as its opponent lies on the passing side of the test.
    pub fn accepts_equal_strength(&self) -> bool {
        self.elo0 + self.elo1 <= 0.0
    }

    /// The log-likelihood ratios at which the test fails and passes.
    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The log-likelihood ratio of `elo1` to `elo0`, if there are pairs and both can be fitted.
    pub fn llr(&self, counts: &Pentanomial) -> Option<f64> {
        if counts.pairs() == 0 {
            return None;
        }
        let (total, observed) = counts.frequencies();
        let null = self.fit(&observed, self.elo0)?;
        let alternative = self.fit(&observed, self.elo1)?;
        let per_pair: f64 = (0..5).map(|i| observed[i] * (alternative[i] / null[i]).ln()).sum();
        Some(total * per_pair).filter(|llr| llr.is_finite())
    }

    pub fn verdict(&self, llr: Option<f64>) -> Verdict {
        let [lower, upper] = self.bounds();
        match llr {
            Some(llr) if llr >= upper => Verdict::Pass,
            Some(llr) if llr <= lower => Verdict::Fail,
            _ => Verdict::Undecided,
        }
    }

    /// The maximum-likelihood distribution for `observed`, among those whose strength is `elo`.
    fn fit(&self, observed: &[f64; 5], elo: f64) -> Option<[f64; 5]> {
        match self.model {
            Model::Logistic => {
                let expected = score_from_elo(elo);
                constrain(observed, &PAIR_SCORES.map(|score| score - expected))
            }
            Model::Normalized => fit_normalized(observed, SQRT_2 * elo / NORMALIZED_ELO_SCALE),
        }
    }
}

/// Fits a mean that is `advantage` standard deviations above one half.
///
/// The constraint depends on the fit's own deviation, so it is linearized and refitted.
fn fit_normalized(observed: &[f64; 5], advantage: f64) -> Option<[f64; 5]> {
    let mut fitted = [0.2; 5];
    for _ in 0..MAX_REFITS {
        let (mean, variance) = moments(&fitted);
        let deviation = variance.sqrt();
        let excess = PAIR_SCORES.map(|score| {
            score - 0.5 - advantage * deviation * (1.0 + (score - mean).powi(2) / variance) / 2.0
        });
        let previous = std::mem::replace(&mut fitted, constrain(observed, &excess)?);
        if previous.iter().zip(fitted).all(|(old, new)| (old - new).abs() < 1e-9 * new) {
            break;
        }
    }
    Some(fitted)
}

/// The likeliest distribution for `observed` under which `excess` averages zero.
///
/// Its Lagrange multiplier is the root of a falling function with a pole at each end of its
/// range, found by Newton's method and, where that leaves the bracket, by bisection.
fn constrain(observed: &[f64; 5], excess: &[f64; 5]) -> Option<[f64; 5]> {
    let least = excess.iter().copied().fold(f64::INFINITY, f64::min);
    let most = excess.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if least >= 0.0 || most <= 0.0 {
        return None;
    }
    let (mut low, mut high) = (-1.0 / most, -1.0 / least);
    let mut multiplier = 0.0;
    for _ in 0..MAX_ROOT_STEPS {
        let (mut value, mut steepness) = (0.0, 0.0);
        for (share, excess) in observed.iter().zip(excess) {
            let term = excess / (1.0 + multiplier * excess);
            value += share * term;
            steepness += share * term * term;
        }
        if value.abs() < 1e-15 {
            break;
        }
        *(if value > 0.0 { &mut low } else { &mut high }) = multiplier;
        let newton = multiplier + value / steepness;
        let middle = f64::midpoint(low, high);
        if newton == multiplier || middle == low || middle == high {
            break;
        }
        multiplier = if low < newton && newton < high { newton } else { middle };
    }
    Some(std::array::from_fn(|i| observed[i] / (1.0 + multiplier * excess[i])))
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Normalized => "normalized",
            Self::Logistic => "logistic",
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fail => "fail",
            Self::Undecided => "undecided",
            Self::Pass => "pass",
        })
    }
}
