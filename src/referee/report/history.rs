//! The result of `history`. Its `--json` serialises this directly.

use maud::Markup;
use serde::Serialize;

use super::html::{Estimate, estimates};
use super::series::SeriesReport;
use super::text::with_margin;
use crate::formats::journal::preflight::Commit;
use crate::referee::error::Error;
use crate::referee::results::tally::Tally;
use crate::referee::results::verdict::event_exit_code;
use crate::stats::Pentanomial;

#[derive(Serialize)]
pub struct History {
    game: String,
    /// Always null, as in the summary of any event without gates.
    verdict: (),
    /// Whether every commit has been rated.
    #[serde(rename = "final")]
    is_final: bool,
    /// How many commits are to be rated.
    #[serde(skip)]
    planned: usize,
    commits: Vec<CommitRating>,
}

#[derive(Clone, Serialize)]
pub struct CommitRating {
    #[serde(flatten)]
    commit: Commit,
    elo: Option<f64>,
    elo95: Option<[f64; 2]>,
    /// The id of the commit that it played.
    opponent: Option<String>,
    games: u64,
    /// The pairs that its rating is based on. Repeated pairs, and pairs in which the opponent
    /// forfeited, are left out.
    pentanomial: Pentanomial,
    faults: u64,
    /// Why it could not be built or run.
    error: Option<String>,
    /// The part of the error that is safe to publish.
    #[serde(skip)]
    error_headline: Option<String>,
}

impl CommitRating {
    fn unrated(commit: &Commit) -> Self {
        Self {
            commit: commit.clone(),
            elo: None,
            elo95: None,
            opponent: None,
            games: 0,
            pentanomial: Pentanomial::default(),
            faults: 0,
            error: None,
            error_headline: None,
        }
    }

    /// The commit that defines 0 Elo.
    pub fn origin(commit: &Commit) -> Self {
        Self { elo: Some(0.0), elo95: Some([0.0; 2]), ..Self::unrated(commit) }
    }

    pub fn unplayable(commit: &Commit, error: &Error) -> Self {
        let (error, error_headline) = (Some(error.with_causes()), Some(error.headline()));
        Self { error, error_headline, ..Self::unrated(commit) }
    }

    /// The rating that follows from a match against `reference`.
    pub fn measured(commit: &Commit, tally: &Tally, reference: &Self) -> Self {
        let (lead, interval) = lead(tally);
        let elo = lead.zip(reference.elo).map(|(lead, origin)| origin + lead);
        let elo95 = || {
            let (own, origin, elo) = (interval?, reference.elo95?, elo?);
            let (lead, base) = (lead?, reference.elo?);
            // The two errors are independent, so their squares add up.
            let margin = |end: usize| (own[end] - lead).hypot(origin[end] - base);
            Some([elo - margin(0), elo + margin(1)])
        };
        Self {
            elo,
            elo95: elo95(),
            opponent: Some(reference.commit.commit.clone()),
            games: tally.games(),
            pentanomial: tally.sample.distinct,
            faults: tally.engines[0].faults,
            ..Self::unrated(commit)
        }
    }

    /// Whether this commit has an interval, and is rated more than `elo` above `other`.
    pub fn leads(&self, other: &Self, elo: f64) -> bool {
        self.elo95.is_some()
            && self.elo.zip(other.elo).is_some_and(|(own, other)| own - other > elo)
    }
}

/// The first engine's lead in Elo, and its 95% interval.
fn lead(tally: &Tally) -> (Option<f64>, Option<[f64; 2]>) {
    let (pairing, mut pairs) = (&tally.pairings[0], tally.sample.distinct);
    if pairs.pairs() == 0 || tally.sample.is_mostly_void() {
        return (None, None);
    }
    if pairing.identical_pairs == pairing.pairs.pairs() {
        return (Some(0.0), Some([0.0; 2]));
    }
    let estimate = pairs.supported_estimate();
    // A clean sweep has no finite Elo, so it is given one drawn pair, as in a tournament.
    pairs.add(2);
    let elo = estimate.elo.or(pairs.estimate().elo);
    let around = || elo.zip(pairs.elo_margin()).map(|(elo, margin)| [elo - margin, elo + margin]);
    (elo, estimate.elo95.or_else(around))
}

impl History {
    pub fn new(game: String, planned: usize) -> Self {
        Self { game, verdict: (), is_final: false, planned, commits: Vec::new() }
    }

    pub fn add(&mut self, rating: CommitRating) {
        self.commits.push(rating);
        self.is_final = self.commits.len() == self.planned;
    }

    pub fn exit_code(&self) -> u8 {
        event_exit_code(self.is_final, false, None)
    }
}

impl SeriesReport for History {
    const COLUMNS: [&'static str; 6] = ["Commit", "Date", "Elo", "Games", "Faults", "Subject"];

    fn headline(&self) -> String {
        let Self { game, planned, commits, .. } = self;
        match self.is_final {
            true => format!("Ratings of {planned} commits at {game}"),
            false => {
                format!("Ratings of {} of {planned} commits at {game}: not final", commits.len())
            }
        }
    }

    fn rows(&self) -> impl Iterator<Item = [String; 6]> {
        self.commits.iter().map(
            |CommitRating { commit, elo, elo95, games, faults, error_headline, .. }| {
                let [games, faults] = [games, faults].map(u64::to_string);
                let subject = commit.subject_with(error_headline.as_deref());
                [
                    commit.short_id().to_owned(),
                    commit.date.clone(),
                    with_margin(*elo, *elo95),
                    games,
                    faults,
                    subject,
                ]
            },
        )
    }

    fn chart(&self) -> Option<Markup> {
        let points = self.commits.iter().map(|CommitRating { commit, elo, elo95, .. }| Estimate {
            label: format!("{:.7}", commit.commit),
            description: format!(
                "{}: {}, Elo {}",
                commit.short_id(),
                commit.subject,
                with_margin(*elo, *elo95)
            ),
            value: *elo,
            interval: *elo95,
        });
        Some(estimates("Elo of each commit, with its 95% interval", &points.collect::<Vec<_>>()))
    }
}
