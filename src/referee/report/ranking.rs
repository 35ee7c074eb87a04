//! A tournament's rating table.

use std::str::FromStr;

use serde::Serialize;

use crate::formats::journal::settings::Settings;
use crate::referee::results::tally::{PairingTally, Tally};
use crate::stats::{Encounter, LEAST_OPENINGS, Rating, ratings, score};
use crate::text::number;

/// Ratings or scores closer than this share a rank.
const TIE: f64 = 1e-4;

#[derive(Clone, Debug, Serialize)]
pub struct Anchor {
    pub name: String,
    pub elo: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Ranking {
    pub ratings: Vec<RatingRow>,
    pub anchor: Option<Anchor>,
    /// The engines that have no Elo, since no games connect them with those that have.
    pub unconnected: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RatingRow {
    pub rank: usize,
    pub name: String,
    /// The engine's index in `Settings::engines`.
    #[serde(skip)]
    pub place: usize,
    /// Relative to the anchor, or to the average of the field if there is none.
    pub elo: Option<f64>,
    pub elo95: Option<[f64; 2]>,
    pub games: u64,
    pub score: Option<f64>,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub faults: u64,
}

impl Ranking {
    /// Ranks the engines by Elo. Those without an Elo come last, ordered by score.
    pub fn new(settings: &Settings, tally: &Tally, anchor: Option<Anchor>) -> Self {
        let place_of =
            |anchor: &Anchor| settings.engines.iter().position(|it| it.name == anchor.name);
        let ratings = rate(tally, anchor.as_ref().and_then(place_of));
        let origin = anchor.as_ref().map_or(0.0, |anchor| anchor.elo);
        let mut games = vec![[0; 3]; settings.engines.len()];
        for pairing in &tally.pairings {
            let [host, guest] = pairing.engines;
            for (points, count) in pairing.games.into_iter().enumerate() {
                games[host][points] += count;
                games[guest][2 - points] += count;
            }
        }
        let row = |(place, [losses, draws, wins]): (usize, [u64; 3])| {
            let elo = ratings[place].map(|rating: Rating| origin + rating.elo);
            let margin = ratings[place].and_then(|rating| rating.margin);
            RatingRow {
                rank: 1,
                name: settings.engines[place].name.clone(),
                place,
                elo,
                elo95: elo.zip(margin).map(|(elo, margin)| [elo - margin, elo + margin]),
                games: wins + draws + losses,
                score: score([losses, draws, wins]),
                wins,
                draws,
                losses,
                faults: tally.engines[place].faults,
            }
        };
        let mut rows: Vec<RatingRow> = games.into_iter().enumerate().map(row).collect();
        put_in_order(&mut rows);
        let unrated = rows.iter().filter(|row| row.elo.is_none());
        Self { unconnected: unrated.map(|row| row.name.clone()).collect(), ratings: rows, anchor }
    }
}

/// Whether the pairing's distinct pairs are a fair sample, and not a few games repeated many times.
pub fn is_rated(pairing: &PairingTally) -> bool {
    let least = if pairing.is_repetitive() { LEAST_OPENINGS as u64 } else { 1 };
    pairing.distinct_pairs() >= least || pairing.unpaired_games > 0
}

/// Rates the engines that are connected by games to the anchor, or else the largest connected
/// group.
fn rate(tally: &Tally, anchor: Option<usize>) -> Vec<Option<Rating>> {
    let rated = || tally.pairings.iter().filter(|pairing| is_rated(pairing));
    let mut groups: Vec<usize> = (0..tally.engines.len()).collect();
    for pairing in rated() {
        let [kept, merged] = pairing.engines.map(|place| groups[place]);
        if kept != merged {
            groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
        }
    }
    let size = |group: &usize| groups.iter().filter(|other| *other == group).count();
    let chosen = anchor
        .map(|anchor| groups[anchor])
        .or_else(|| groups.iter().copied().rev().max_by_key(size));
    let members: Vec<usize> =
        (0..groups.len()).filter(|&place| Some(groups[place]) == chosen).collect();
    let number = |place: usize| members.binary_search(&place).ok();
    let encounters = rated().filter_map(|pairing| {
        let mut encounter = pairing.encounter.clone();
        encounter.players = [number(pairing.engines[0])?, number(pairing.engines[1])?];
        Some(encounter)
    });
    let encounters: Vec<Encounter> = encounters.collect();
    let fitted =
        (members.len() > 1).then(|| ratings(members.len(), &encounters, anchor.and_then(number)));
    (0..groups.len()).map(|place| Some(fitted.as_ref()?[number(place)?])).collect()
}

fn put_in_order(rows: &mut [RatingRow]) {
    let merit = |row: &RatingRow| (row.elo.is_some(), row.elo.or(row.score).unwrap_or(-1.0));
    rows.sort_by(|a, b| merit(b).0.cmp(&merit(a).0).then(merit(b).1.total_cmp(&merit(a).1)));
    for at in 1..rows.len() {
        let (above, own) = (merit(&rows[at - 1]), merit(&rows[at]));
        rows[at].rank =
            if above.0 == own.0 && above.1 - own.1 < TIE { rows[at - 1].rank } else { at + 1 };
    }
    rows.sort_by_key(|row| (row.rank, row.place));
}

/// `NAME` or `NAME=ELO`.
impl FromStr for Anchor {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let rated = text
            .rsplit_once('=')
            .and_then(|(name, elo)| Some((name, number(elo, -1e6..=1e6).ok()?)));
        let (name, elo) = rated.unwrap_or((text, 0.0));
        Ok(Self { name: name.to_owned(), elo })
    }
}
