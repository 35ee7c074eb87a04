//! A tournament's rating table.

use serde::Serialize;

use crate::formats::journal::settings::Settings;
use crate::referee::results::tally::{PairingTally, Tally};
use crate::stats::{ratings, score};

#[derive(Debug, Serialize)]
pub struct RatingRow {
    pub rank: usize,
    pub name: String,
    /// Above the average of the field.
    pub elo: Option<f64>,
    pub elo95: Option<[f64; 2]>,
    pub games: u64,
    pub score: Option<f64>,
}

/// The table, best first. Unless every pairing is a fair sample, it goes by score alone.
pub fn rank(settings: &Settings, tally: &Tally) -> Vec<RatingRow> {
    let is_sample = |pairing: &PairingTally| pairing.pairs.pairs() > 0 && !pairing.is_repetitive();
    let ratings = tally.pairings.iter().all(is_sample).then(|| {
        let encounters: Vec<_> = tally.pairings.iter().map(|it| it.encounter.clone()).collect();
        ratings(settings.engines.len(), &encounters)
    });
    let mut games = vec![[0; 3]; settings.engines.len()];
    for pairing in &tally.pairings {
        let [host, guest] = pairing.engines;
        for (points, count) in pairing.games.into_iter().enumerate() {
            games[host][points] += count;
            games[guest][2 - points] += count;
        }
    }
    let row = |(place, games): (usize, [u64; 3])| {
        let rating = ratings.as_ref().map(|ratings| ratings[place]);
        RatingRow {
            rank: 0,
            name: settings.engines[place].name.clone(),
            elo: rating.map(|rating| rating.elo),
            elo95: rating.and_then(|it| Some([it.elo - it.margin?, it.elo + it.margin?])),
            games: games.iter().sum(),
            score: score(games),
        }
    };
    let mut rows: Vec<RatingRow> = games.into_iter().enumerate().map(row).collect();
    let merit = |row: &RatingRow| row.elo.or(row.score).unwrap_or(f64::NEG_INFINITY);
    rows.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    (1..).zip(rows).map(|(rank, row)| RatingRow { rank, ..row }).collect()
}
