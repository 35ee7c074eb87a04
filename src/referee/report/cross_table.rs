//! The points that each engine scored against each other engine, in order of rank.

use super::summary::{PairingSummary, Results, Summary};

/// Text and Markdown reports omit the cross table if there are more engines than this.
pub const MAX_PRINTED: usize = 64;

pub struct CrossTable<'a> {
    /// The engines' indices in `Settings::engines`, best first.
    pub places: Vec<usize>,
    /// The results of each pairing, indexed by engine and then by opponent.
    pairings: Vec<Vec<Option<&'a PairingSummary>>>,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl<'a> CrossTable<'a> {
    pub fn of(summary: &'a Summary) -> Self {
        let places = match &summary.results {
            Results::Tournament { ranking, .. } => {
                ranking.ratings.iter().map(|row| row.place).collect()
            }
            Results::Match(pairing) if pairing.losses > pairing.wins => vec![1, 0],
            _ => vec![0, 1],
        };
        let mut pairings = vec![vec![None; places.len()]; places.len()];
        for pairing in summary.pairings().iter().filter(|pairing| pairing.games > 0) {
            let [host, guest] = pairing.places;
            (pairings[host][guest], pairings[guest][host]) = (Some(pairing), Some(pairing));
        }
        Self { places, pairings }
    }

    /// The cells of the engine at `place`, with `None` for an opponent that it has not met.
    pub fn row(&self, place: usize) -> impl Iterator<Item = Option<Cell>> {
        self.places.iter().map(move |&opponent| {
            let &PairingSummary { places, wins, draws, losses, .. } =
                self.pairings[place][opponent]?;
            let [wins, losses] = if places[0] == place { [wins, losses] } else { [losses, wins] };
            Some(Cell { wins, draws, losses })
        })
    }

    /// The row of the engine at `place` as points, with `blank` for opponents that it has not met.
    pub fn points(&self, place: usize, blank: &str) -> impl Iterator<Item = String> {
        self.row(place)
            .map(move |cell| cell.map_or(blank.to_owned(), |cell| cell.points().to_string()))
    }
}

impl Cell {
    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }
}
