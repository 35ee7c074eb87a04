//! Ratings for several players at once, by the Bradley-Terry model.

use statrs::distribution::{ContinuousCDF, StudentsT};

const MAX_SWEEPS: usize = 20_000;

/// The jackknife groups the openings into this many batches, to bound time and memory.
const BATCHES: u64 = 100;

/// With fewer openings than this, a 95% interval would be too narrow to trust.
pub const LEAST_OPENINGS: usize = 8;

/// The pairs played between two players, counted from the side of `players[0]`.
#[derive(Clone, Debug, Default)]
pub struct Encounter {
    pub players: [usize; 2],
    batches: Vec<Totals>,
    all: Totals,
}

#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    pairs: u32,
    half_points: u32,
}

/// A player's Elo above the anchor, or above the average of the field.
#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub elo: f64,
    /// Half the width of the 95% interval. `None` with too few openings, or if the score was the
    /// same in all of them.
    pub margin: Option<f64>,
}

/// A player's results against one opponent, in pairs.
struct Results {
    opponent: usize,
    won: f64,
    lost: f64,
}

impl Encounter {
    pub fn new(players: [usize; 2]) -> Self {
        Self { players, ..Self::default() }
    }

    /// Counts a pair that scored `half_points` (0 to 4), and was played from opening number
    /// `opening`.
    pub fn add(&mut self, opening: u64, half_points: u8) {
        let batch = (opening % BATCHES) as usize;
        self.batches.resize(self.batches.len().max(batch + 1), Totals::default());
        for totals in [&mut self.batches[batch], &mut self.all] {
            totals.pairs += 1;
            totals.half_points += u32::from(half_points);
        }
    }

    /// The pairs won and lost, counting a draw as half of each, and ignoring the batch `left_out`.
    fn points(&self, left_out: Option<usize>) -> [f64; 2] {
        let batch = left_out.and_then(|at| self.batches.get(at)).copied().unwrap_or_default();
        let won = f64::from(self.all.half_points - batch.half_points) / 4.0;
        [won, f64::from(self.all.pairs - batch.pairs) - won]
    }
}

/// Rates players `0..count`, whom the encounters must connect.
///
/// Each player is given about one extra drawn pair, shared among its encounters, which keeps a
/// clean sweep finite. Games from one opening are alike whoever plays them, so the margins come
/// from refitting with each batch of openings left out in turn (the jackknife).
pub fn ratings(count: usize, encounters: &[Encounter], anchor: Option<usize>) -> Vec<Rating> {
    let elos = fit(&results(count, encounters, None), &vec![0.0; count]);
    let batches = encounters.iter().map(|it| it.batches.len()).max().unwrap_or(0);
    let refits: Vec<Vec<f64>> =
        (0..batches).map(|batch| fit(&results(count, encounters, Some(batch)), &elos)).collect();
    let varied = |player: usize| {
        varied_batches(player, encounters.iter().filter(|it| it.players.contains(&player)), batches)
    };
    let anchor_openings = anchor.map_or(usize::MAX, varied);
    let rating = |player: usize| {
        let relative = |elos: &Vec<f64>| elos[player] - anchor.map_or(0.0, |anchor| elos[anchor]);
        let estimates: Vec<f64> = refits.iter().map(relative).collect();
        let openings = varied(player).min(anchor_openings);
        let margin = (openings >= LEAST_OPENINGS).then(|| margin(&estimates, openings));
        Rating { elo: relative(&elos), margin }
    };
    (0..count).map(rating).collect()
}

/// How many batches `player` played in, or 0 if its score was the same in all of them.
fn varied_batches<'a>(
    player: usize,
    encounters: impl Iterator<Item = &'a Encounter>,
    batches: usize,
) -> usize {
    let mut totals = vec![(0u64, 0u64); batches];
    for encounter in encounters {
        for ((pairs, points), batch) in totals.iter_mut().zip(&encounter.batches) {
            let [all, first] = [4 * u64::from(batch.pairs), batch.half_points.into()];
            *pairs += all;
            *points += if encounter.players[0] == player { first } else { all - first };
        }
    }
    let played = totals.iter().filter(|(pairs, _)| *pairs > 0);
    let scores: Vec<f64> = played.map(|&(pairs, points)| points as f64 / pairs as f64).collect();
    if scores.iter().all(|&score| score == scores[0]) { 0 } else { scores.len() }
}

fn margin(estimates: &[f64], openings: usize) -> f64 {
    let count = estimates.len() as f64;
    let mean = estimates.iter().sum::<f64>() / count;
    let squares: f64 = estimates.iter().map(|elo| (elo - mean).powi(2)).sum();
    let student = StudentsT::new(0.0, 1.0, openings as f64 - 1.0).expect("there are openings");
    student.inverse_cdf(0.975) * (squares * (count - 1.0) / count).sqrt()
}

/// Each player's results by opponent, including its share of the extra drawn pair.
fn results(count: usize, encounters: &[Encounter], left_out: Option<usize>) -> Vec<Vec<Results>> {
    let mut opponents = vec![0.0f64; count];
    encounters.iter().flat_map(|it| it.players).for_each(|player| opponents[player] += 1.0);
    let mut results: Vec<Vec<Results>> = (0..count).map(|_| Vec::new()).collect();
    for encounter in encounters {
        let [first, second] = encounter.players;
        let extra = 0.5 / opponents[first].min(opponents[second]);
        let [won, lost] = encounter.points(left_out).map(|points| points + extra);
        results[first].push(Results { opponent: second, won, lost });
        results[second].push(Results { opponent: first, won: lost, lost: won });
    }
    results
}

/// Improves `elos` until they predict every player's points (Newman's iteration).
fn fit(results: &[Vec<Results>], elos: &[f64]) -> Vec<f64> {
    let mut strengths: Vec<f64> = elos.iter().map(|elo| 10f64.powf(elo / 400.0)).collect();
    for _ in 0..MAX_SWEEPS {
        let mut largest_change = 0f64;
        for (player, results) in results.iter().enumerate() {
            let (mut gained, mut given) = (0.0, 0.0);
            for &Results { opponent, won, lost } in results {
                let both = strengths[player] + strengths[opponent];
                gained += won * strengths[opponent] / both;
                given += lost / both;
            }
            largest_change = largest_change.max((gained / given / strengths[player] - 1.0).abs());
            strengths[player] = gained / given;
        }
        if largest_change < 1e-9 {
            break;
        }
    }
    let elos: Vec<f64> = strengths.iter().map(|strength| 400.0 * strength.log10()).collect();
    let average = elos.iter().sum::<f64>() / elos.len() as f64;
    elos.iter().map(|elo| elo - average).collect()
}
