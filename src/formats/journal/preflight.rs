//! What `regress` establishes about two builds before their match. The journal keeps it, so that
//! `report` reaches the same verdict.

use serde::{Deserialize, Serialize};

use super::record::{Fault, Reason};
use crate::stats::Verdict;
use crate::text::printable;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preflight {
    pub commits: Commits,
    /// Whether the match is also gated by an audit of its moves.
    pub audit: bool,
    pub statements: Vec<Statement>,
    /// Statements that apply only if the builds play identically in the match.
    pub if_identical: Vec<Statement>,
    /// How many times the base's CPU time the new build took for the same long search.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slowdown: Option<f64>,
    /// The probe games that the new build forfeited.
    pub faults: Vec<ProbeFault>,
    /// Whether those forfeits fail the new build, whatever the match would show.
    pub is_faulty: bool,
    /// Whether the match would be useless, because a build makes no move or the probe games were
    /// cut short.
    pub is_unplayable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commits {
    pub new: Commit,
    pub base: Commit,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    /// The full commit id.
    pub commit: String,
    /// The committer's date, in RFC 3339.
    pub date: String,
    pub subject: String,
}

/// One piece of evidence for a gate, or a note that the evidence is missing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    pub topic: Topic,
    pub status: Status,
    /// Whole sentences. They may be published, so they hold no command line and no local path.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Holds,
    Missing,
    Against,
}

/// The four things that a gate needs evidence of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    /// Which code ran.
    Builds,
    /// What the engine was asked to do.
    Coverage,
    /// Which games count.
    Games,
    /// Which gate was applied.
    Gate,
}

/// A forfeit in a probe game. Probe games look for faults, and do not count towards the score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProbeFault {
    /// Completes "a probe game", as in "with movetime=1000".
    pub probe: String,
    pub reason: Reason,
    #[serde(flatten)]
    pub fault: Fault,
}

impl Preflight {
    /// Whether the match is skipped, because no result of it could change the verdict.
    pub fn stops_match(&self) -> bool {
        self.is_faulty || self.is_unplayable
    }

    /// Whether none of these findings prevents a pass.
    pub fn is_clean(&self) -> bool {
        let mut statements = self.statements.iter().chain(&self.if_identical);
        !self.stops_match() && statements.all(|it| it.status == Status::Holds)
    }

    /// Escapes the control characters that an edited journal might hold.
    pub fn make_printable(&mut self) {
        let Self { commits: Commits { new, base }, statements, if_identical, faults, .. } = self;
        let of_commits =
            [new, base].into_iter().flat_map(|it| [&mut it.commit, &mut it.date, &mut it.subject]);
        let of_statements = statements.iter_mut().chain(if_identical).map(|it| &mut it.text);
        let of_faults = faults.iter_mut().flat_map(|it| it.fault.texts().chain([&mut it.probe]));
        for text in of_commits.chain(of_statements).chain(of_faults) {
            *text = printable(text);
        }
    }
}

impl Commits {
    /// Each commit with its engine's name.
    pub fn named(&self) -> [(&'static str, &Commit); 2] {
        [("new", &self.new), ("base", &self.base)]
    }
}

impl Commit {
    pub fn short_id(&self) -> &str {
        &self.commit[..self.commit.floor_char_boundary(10)]
    }
}

impl Statement {
    /// The best verdict that a gate can give with this statement.
    pub fn best_verdict(&self) -> Verdict {
        match self.status {
            Status::Holds => Verdict::Pass,
            Status::Missing => Verdict::Undecided,
            Status::Against => Verdict::Fail,
        }
    }

    /// Evidence that is present.
    pub fn holds(topic: Topic, text: impl Into<String>) -> Self {
        Self { topic, status: Status::Holds, text: text.into() }
    }

    /// Evidence that is missing. The text says what to do about it.
    pub fn missing(topic: Topic, text: impl Into<String>) -> Self {
        Self { topic, status: Status::Missing, text: text.into() }
    }

    /// Evidence against the first engine.
    pub fn against(topic: Topic, text: impl Into<String>) -> Self {
        Self { topic, status: Status::Against, text: text.into() }
    }
}
