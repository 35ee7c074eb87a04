//! The combined result of the matches of `regress`. Its `--json` serialises this directly.

use std::fmt;

use serde::Serialize;

use super::summary::Summary;
use super::text::{figure, with_margin};
use crate::formats::journal::preflight::Commits;
use crate::referee::error::Error;
use crate::referee::results::verdict;
use crate::stats::Verdict;

#[derive(Debug, Serialize)]
pub struct Regression {
    /// The revisions, as the user wrote them.
    pub base: String,
    pub new: String,
    /// `None` if a revision was not found.
    pub commits: Option<Commits>,
    /// False while a match is still being played.
    #[serde(rename = "final")]
    pub is_final: bool,
    /// The worst verdict of any match. `None` after an error, and for a shard.
    pub verdict: Option<Verdict>,
    /// Whether the builds played identically in every game.
    pub no_change: bool,
    pub too_many_faults: bool,
    pub error: Option<String>,
    /// The part of the error that is safe to publish.
    #[serde(skip)]
    pub error_headline: Option<String>,
    pub games: Vec<Summary>,
}

impl Regression {
    pub const COLUMNS: [&str; 6] = ["Game", "Result", "Games", "Elo", "CPU ms a move", "Base's"];

    /// `planned` is the number of matches asked for. Any that were not played count as undecided.
    pub fn new(
        [base, new]: [String; 2],
        commits: Option<Commits>,
        games: Vec<Summary>,
        planned: usize,
        error: Option<&Error>,
    ) -> Self {
        let missing = (games.len() < planned).then_some(Verdict::Undecided);
        let too_many_faults = games.iter().any(|game| game.too_many_faults);
        let verdicts = games.iter().filter_map(|game| game.verdict).chain(missing);
        let verdict = verdicts.chain(too_many_faults.then_some(Verdict::Fail)).min();
        let is_final = games.iter().all(|game| game.is_final);
        let verdict = if is_final { verdict } else { Some(Verdict::Undecided) };
        Self {
            is_final,
            base,
            new,
            commits,
            verdict: if error.is_none() { verdict } else { None },
            no_change: missing.is_none() && games.iter().all(|game| game.no_change),
            too_many_faults,
            error: error.map(Error::with_causes),
            error_headline: error.map(Error::headline),
            games,
        }
    }

    pub fn exit_code(&self) -> u8 {
        verdict::event_exit_code(self.is_final, self.too_many_faults, self.verdict)
    }

    /// Such as `HEAD against main: pass`.
    pub fn headline(&self) -> String {
        let outcome = match self.verdict {
            _ if self.error.is_some() => "error".to_owned(),
            _ if !self.is_final => "not final".to_owned(),
            _ if self.too_many_faults => "too many faults".to_owned(),
            Some(Verdict::Pass) if self.no_change => "pass, no change".to_owned(),
            Some(verdict) => verdict.to_string(),
            None => "the gates are left to `report`".to_owned(),
        };
        format!("{} against {}: {outcome}", self.new, self.base)
    }

    pub fn rows(&self) -> impl Iterator<Item = [String; 6]> {
        self.games.iter().map(|summary| {
            let estimate = &summary.pairings()[0].estimate;
            let [new, base] =
                [0, 1].map(|place| milliseconds(summary.engines[place].cpu_ms_per_move));
            let elo = if summary.no_change {
                figure(Some(0.0))
            } else {
                with_margin(estimate.elo, estimate.elo95)
            };
            [
                summary.game.clone(),
                result(summary).to_owned(),
                summary.games().to_string(),
                elo,
                new,
                base,
            ]
        })
    }
}

fn milliseconds(value: Option<f64>) -> String {
    value.map_or_else(|| figure(None), |value| format!("{value:.3}"))
}

fn result(summary: &Summary) -> &'static str {
    let is_slower =
        summary.gates.slowdown.as_ref().is_some_and(|gate| gate.verdict == Verdict::Fail);
    // A slower build also loses probe games on a clock. Its row names the cause.
    let is_only_slower = is_slower && summary.gates.strength() != Some(Verdict::Fail);
    match summary.verdict {
        _ if summary.error.is_some() => "ERROR",
        _ if !summary.is_final => "not final",
        _ if summary.too_many_faults => "FAULTS",
        Some(Verdict::Fail) if is_only_slower => "SLOWER",
        Some(Verdict::Fail) if summary.is_short_of_gain() => "NO GAIN",
        Some(Verdict::Fail) => "WEAKER",
        Some(Verdict::Undecided) => "UNDECIDED",
        Some(Verdict::Pass) if summary.no_change => "no change",
        Some(Verdict::Pass) => "pass",
        None => "not judged",
    }
}

impl fmt::Display for Regression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.games.iter().map(|summary| summary.game.len()).fold(12, usize::max);
        let heading = (!self.games.is_empty()).then(|| Self::COLUMNS.map(str::to_owned));
        for [game, result, games, elo, new, base] in heading.into_iter().chain(self.rows()) {
            write!(f, "\n{game:<width$} {result:<10} {games:>6} {elo:>20} {new:>14} {base:>8}")?;
        }
        write!(f, "\n{}", self.headline())
    }
}
