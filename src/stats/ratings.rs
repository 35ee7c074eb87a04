//! Ratings for several players at once, by the Bradley-Terry model.

use super::pentanomial::moments;
use super::{Pentanomial, Z95};

const MAX_SWEEPS: usize = 20_000;

/// The change of score over which a rating's sensitivity to it is measured.
const NUDGE: f64 = 1e-4;

/// The pairs played between two players, counted from the side of `players[0]`.
#[derive(Clone, Copy, Debug)]
pub struct Encounter {
    pub players: [usize; 2],
    pub pairs: Pentanomial,
}

/// A player's Elo above the average of the field.
#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub elo: f64,
    /// Half the width of the 95% interval; `None` if the player's pairs show no spread.
    pub margin: Option<f64>,
}

#[derive(Clone, Copy)]
struct Evidence {
    players: [usize; 2],
    pairs: f64,
    score: f64,
    variance: f64,
}

/// Rates players `0..count`, each of whom must appear in an encounter.
///
/// Every encounter is given one extra drawn pair, which keeps a clean sweep finite. Margins
/// carry each encounter's own variance through the fit (the delta method).
pub fn ratings(count: usize, encounters: &[Encounter]) -> Vec<Rating> {
    let mut evidence: Vec<Evidence> = encounters.iter().map(Evidence::with_drawn_pair).collect();
    let elos = fit(&evidence, vec![0.0; count]);
    let mut variances = vec![0.0; count];
    for index in 0..evidence.len() {
        let original = evidence[index];
        let nudge = NUDGE * original.score * (1.0 - original.score);
        evidence[index].score += nudge;
        let nudged = fit(&evidence, elos.clone());
        evidence[index] = original;
        for player in 0..count {
            let sensitivity = (nudged[player] - elos[player]) / nudge;
            variances[player] += sensitivity.powi(2) * original.variance / original.pairs;
        }
    }
    let has_spread = |player| {
        let mut own = encounters.iter().filter(|encounter| encounter.players.contains(&player));
        own.any(|encounter| encounter.pairs.estimate().nelo.is_some())
    };
    let rating = |player: usize| Rating {
        elo: elos[player],
        margin: has_spread(player).then(|| Z95 * variances[player].sqrt()),
    };
    (0..count).map(rating).collect()
}

impl Evidence {
    fn with_drawn_pair(encounter: &Encounter) -> Self {
        let mut counts = encounter.pairs;
        counts.add(2);
        let (pairs, frequencies) = counts.frequencies();
        let (score, variance) = moments(&frequencies);
        Self { players: encounter.players, pairs, score, variance }
    }
}

/// Improves `elos` until they predict every player's points (Newman's iteration).
fn fit(evidence: &[Evidence], elos: Vec<f64>) -> Vec<f64> {
    let mut strengths: Vec<f64> = elos.iter().map(|elo| 10f64.powf(elo / 400.0)).collect();
    for _ in 0..MAX_SWEEPS {
        let mut largest_change = 0f64;
        for player in 0..strengths.len() {
            let (mut won, mut lost) = (0.0, 0.0);
            for item in evidence {
                let (opponent, score) = match item.players {
                    [first, second] if first == player => (second, item.score),
                    [first, second] if second == player => (first, 1.0 - item.score),
                    _ => continue,
                };
                let weight = item.pairs / (strengths[player] + strengths[opponent]);
                won += weight * score * strengths[opponent];
                lost += weight * (1.0 - score);
            }
            largest_change = largest_change.max((won / lost / strengths[player] - 1.0).abs());
            strengths[player] = won / lost;
        }
        if largest_change < 1e-11 {
            break;
        }
    }
    let elos: Vec<f64> = strengths.iter().map(|strength| 400.0 * strength.log10()).collect();
    let average = elos.iter().sum::<f64>() / elos.len() as f64;
    elos.iter().map(|elo| elo - average).collect()
}
