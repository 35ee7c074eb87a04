//! The result of `bisect`. Its `--json` serialises this directly.

use serde::Serialize;

use super::series::SeriesReport;
use super::summary::Summary;
use super::text::with_margin;
use crate::formats::journal::preflight::{Commit, Status};
use crate::referee::error::Error;
use crate::referee::results::verdict;
use crate::stats::Verdict;

#[derive(Serialize)]
pub struct Bisection {
    /// A pass if the first bad commit was found, and otherwise undecided.
    verdict: Verdict,
    #[serde(rename = "final")]
    is_final: bool,
    first_bad: Option<String>,
    /// The ids of the commits that may be the first bad one, the oldest first.
    candidates: Vec<String>,
    good: Commit,
    /// In the order in which they were made.
    tests: Vec<CommitTest>,
    #[serde(skip)]
    has_bad_commit: bool,
}

/// One commit's matches against the good one.
#[derive(Serialize)]
pub struct CommitTest {
    #[serde(flatten)]
    commit: Commit,
    /// Too many faults count as a failure. `None` if the commit could not be built or run.
    pub verdict: Option<Verdict>,
    error: Option<String>,
    /// Why the commit was skipped, in words that are safe to publish.
    #[serde(skip)]
    excuse: Option<String>,
    games: Vec<Summary>,
}

impl CommitTest {
    pub fn new(commit: Commit, tested: Result<Vec<Summary>, Error>) -> Self {
        let games = match tested {
            Ok(games) => games,
            Err(error) => {
                let (error, excuse) = (Some(error.with_causes()), Some(error.headline()));
                return Self { commit, verdict: None, error, excuse, games: Vec::new() };
            }
        };
        let of_game =
            |it: &Summary| if it.too_many_faults { Some(Verdict::Fail) } else { it.verdict };
        let verdict = games.iter().filter_map(of_game).min();
        let missing =
            games.iter().flat_map(|it| &it.evidence).find(|it| it.status == Status::Missing);
        let excuse = (verdict == Some(Verdict::Undecided))
            .then(|| missing.map_or("The games ran out; raise --games.", |it| &it.text).to_owned());
        Self { commit, verdict, error: None, excuse, games }
    }
}

impl Bisection {
    pub fn new(good: Commit) -> Self {
        Self {
            verdict: Verdict::Undecided,
            is_final: false,
            first_bad: None,
            candidates: Vec::new(),
            good,
            tests: Vec::new(),
            has_bad_commit: false,
        }
    }

    /// Adds a test, after which these `candidates` remain.
    pub fn add(&mut self, test: CommitTest, candidates: &[String]) {
        self.has_bad_commit |= test.verdict == Some(Verdict::Fail);
        self.tests.push(test);
        self.candidates = candidates.to_vec();
    }

    /// Call it once no commit is left to test.
    pub fn conclude(&mut self) {
        self.is_final = true;
        if let ([only], true) = (&self.candidates[..], self.has_bad_commit) {
            (self.first_bad, self.verdict) = (Some(only.clone()), Verdict::Pass);
        }
    }

    pub fn exit_code(&self) -> u8 {
        verdict::exit_code(Some(self.verdict))
    }

    fn finding(&self) -> String {
        let tested = |id: &String| self.tests.iter().find(|test| test.commit.commit == *id);
        if let Some(CommitTest { commit, .. }) = self.first_bad.as_ref().and_then(tested) {
            return format!("the first bad commit is {} ({})", commit.commit, commit.subject);
        }
        let candidates =
            || self.candidates.iter().map(|id| format!("{id:.10}")).collect::<Vec<_>>().join(", ");
        match (self.is_final, self.has_bad_commit) {
            (false, _) => "not final".to_owned(),
            (true, true) => format!(
                "the first bad commit is one of {}, which cannot all be judged",
                candidates()
            ),
            (true, false) if self.candidates.is_empty() => "BAD is not weaker".to_owned(),
            (true, false) => {
                format!("no commit was shown to be weaker; not judged: {}", candidates())
            }
        }
    }
}

impl SeriesReport for Bisection {
    const COLUMNS: [&'static str; 6] = ["Commit", "Date", "Result", "Games", "Elo", "Subject"];

    fn headline(&self) -> String {
        format!("Bisection against {}: {}", self.good.short_id(), self.finding())
    }

    fn rows(&self) -> impl Iterator<Item = [String; 6]> {
        self.tests.iter().map(|CommitTest { commit, verdict, excuse, games, .. }| {
            let result = match verdict {
                Some(Verdict::Pass) => "good",
                Some(Verdict::Fail) => "bad",
                Some(Verdict::Undecided) | None => "skipped",
            };
            let estimates = games.iter().map(|game| game.pairings()[0].estimate);
            let elos: Vec<_> = estimates.map(|it| with_margin(it.elo, it.elo95)).collect();
            [
                commit.short_id().to_owned(),
                commit.date.clone(),
                result.to_owned(),
                games.iter().map(Summary::games).sum::<u64>().to_string(),
                elos.join(", "),
                commit.subject_with(excuse.as_deref()),
            ]
        })
    }
}
